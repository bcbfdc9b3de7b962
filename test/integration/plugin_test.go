package integration

import (
	"os"
	"path/filepath"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"k8s.io/cli-runtime/pkg/genericiooptions"

	"functionapp.dev/operator/internal/cli"
)

// fnapp runs the kubectl plugin in the spec's namespace, expects an exit code, and returns all that it printed.
func fnapp(line string, exitCode int) string {
	GinkgoHelper()
	kubeconfig := filepath.Join(GinkgoT().TempDir(), "kubeconfig")
	Expect(os.WriteFile(kubeconfig, kit.Environment.KubeConfig, 0o600)).To(Succeed())
	var printed strings.Builder
	args := append([]string{"kubectl-fnapp", "--kubeconfig", kubeconfig, "--namespace", ns}, strings.Fields(line)...)
	code := cli.Run(ctx, args, genericiooptions.IOStreams{In: strings.NewReader(""), Out: &printed, ErrOut: &printed})
	Expect(code).To(Equal(exitCode), "%s", printed.String())
	return printed.String()
}

var _ = Describe("The kubectl plugin", func() {
	It("steers a release from its first gate to a rollback", func() {
		const watch = "status hello --until-gate --timeout 30s"
		app := createApp("hello")
		fnapp(watch, 0)
		app.keepCalling()

		app.edit(release("v2"), canarySteps(step{Weight: 10}, step{Weight: 50}, step{Weight: 80}))
		Expect(fnapp(watch, 2)).To(ContainSubstring("step 1 of 3"))
		fnapp("promote hello", 0)
		Expect(fnapp("status hello", 2)).To(MatchRegexp(`50% hello-\w+ \(v1\), 50% hello-\w+ \(v2\)`))
		fnapp("abort hello", 0)
		app.expectAllFrom("v1")
		Expect(fnapp(watch, 1)).To(ContainSubstring("Aborted"))

		fnapp("retry hello", 0)
		fnapp(watch, 2)
		fnapp("promote hello --full", 0)
		app.expectAllFrom("v2")
		Expect(fnapp("status hello", 2)).To(ContainSubstring("Watching"))
		app.retireOldRevisions()
		fnapp(watch, 0)

		fnapp("rollback hello", 0)
		Expect(fnapp(watch, 1)).To(ContainSubstring("RolledBack"))
		app.expectAllFrom("v1")
		Eventually(fnapp).WithArguments("history hello", 0).Should(MatchRegexp(`v1 +Stable +100%.*\n.* v2 .*was rolled back`))
	})
})
