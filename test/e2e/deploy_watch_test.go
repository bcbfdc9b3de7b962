package e2e

import (
	"os"
	"os/exec"
	"path/filepath"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/gbytes"
	"github.com/onsi/gomega/gexec"

	. "functionapp.dev/operator/test/harness"
)

var _ = It("deploy --watch deploys each save of a new folder, follows the log, and goes on after a broken one", Label("plugin", "extended"), func() {
	namespace, folder := "--namespace="+NewNamespace("watch"), filepath.Join(GinkgoT().TempDir(), "hello")
	save := func(code string) {
		Expect(os.WriteFile(filepath.Join(folder, "main.py"), []byte(code), 0o644)).To(Succeed())
	}
	invoke := func() string { return Kubectl("fnapp", "invoke", "hello", namespace, "--router-url="+RouterURL) }
	Kubectl("fnapp", "new", "python", folder)
	watching, err := gexec.Start(exec.Command("kubectl", "fnapp", "deploy", folder, "--watch", namespace), GinkgoWriter, GinkgoWriter)
	Expect(err).NotTo(HaveOccurred())
	DeferCleanup(func() { watching.Kill().Wait() })
	Eventually(watching).Should(gbytes.Say("It answers at"))
	Expect(invoke()).To(HavePrefix("Hello, world!"))

	save("def main(:")
	Eventually(watching.Err).Should(gbytes.Say(`SyntaxError: main.py:1: .*\nWatching`))
	save("\nimport no_such_module\ndef main(): pass")
	Eventually(watching).Should(gbytes.Say(`LoadFailed .*main.py:2`))
	Expect(invoke()).To(HavePrefix("Hello, world!"))

	save("def main():\n    print('called v2')\n    return 'v2'")
	Eventually(watching).Should(gbytes.Say("It answers at"))
	Expect(invoke()).To(Equal("v2"))
	Eventually(watching).Should(gbytes.Say(`\] called v2`))
	Expect(watching.Interrupt().Wait(WaitTimeout)).To(gexec.Exit(0))
})
