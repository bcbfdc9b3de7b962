package integration

import (
	"os"
	"path/filepath"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/internal/cli/pack"
)

var _ = Describe("Deploying a folder", func() {
	var folder, deploy string
	write := func(name, content string) {
		GinkgoHelper()
		Expect(os.WriteFile(filepath.Join(folder, name), []byte(content), 0o644)).To(Succeed())
	}
	specOf := func(app testApp) v1alpha1.FunctionAppSpec {
		GinkgoHelper()
		var stored v1alpha1.FunctionApp
		Expect(kit.Client.Get(ctx, client.ObjectKeyFromObject(app), &stored)).To(Succeed())
		return stored.Spec
	}
	packedCode := func() []corev1.ConfigMap {
		GinkgoHelper()
		var configMaps corev1.ConfigMapList
		Expect(kit.Client.List(ctx, &configMaps, client.InNamespace(ns), client.HasLabels{pack.CodeLabel})).To(Succeed())
		return configMaps.Items
	}
	BeforeEach(func() {
		folder = GinkgoT().TempDir()
		deploy = "deploy " + folder + " --name hello --timeout 30s"
		write("main.py", codeAnswering("folder"))
	})

	It("keeps the app like the folder, through binary files coming and going", func() {
		app := draftApp("hello")
		write("logo.png", "\x89\x00")
		write(pack.SettingsFile, "spec: {timeout: 5s}")
		Expect(fnapp(deploy+" --version v1", 0)).To(And(ContainSubstring("hello created"), ContainSubstring("It answers at "+app.defaultPath())))
		app.expectAllFrom("v1")
		Expect(fnapp(deploy+" --version v1", 0)).To(ContainSubstring("hello unchanged"))

		write("logo.png", "\x89\x01")
		fnapp(deploy+" --version v2 --wait=false", 0)
		app.awaitReady().expectAllFrom("v2")
		Expect(fnapp("status hello", 2)).To(ContainSubstring("Watching"), "v1 has a record of calls")
		Expect(packedCode()).To(ConsistOf(And(
			HaveField("BinaryData", HaveKeyWithValue("logo.png", []byte("\x89\x01"))), HaveField("OwnerReferences", ConsistOf(HaveField("Name", "hello"))))))

		Expect(os.Remove(filepath.Join(folder, "logo.png"))).To(Succeed())
		write(pack.SettingsFile, "# nothing\n")
		fnapp(deploy+" --version v3 --wait=false", 0)
		app.awaitReady()
		Expect(specOf(app)).To(And(HaveField("Code.Files", HaveLen(1)), HaveField("Timeout", BeEmpty())))
		Expect(packedCode()).To(BeEmpty())

		fnapp("rollback hello v1", 0)
		app.awaitReason(v1alpha1.ReasonRolledBack)
		app.expectAllFrom("v1")
	})

	It("takes over another manager's code only when told to, and then all of it and nothing else", func() {
		app := deployApp("hello", routedAt("/"+ns+"/kept"))
		Expect(fnapp(deploy, 1)).To(ContainSubstring("take it over with --force-conflicts"))
		Expect(specOf(app).Code.Inline).NotTo(BeEmpty())

		fnapp(deploy+" --force-conflicts", 0)
		Expect(specOf(app)).To(And(HaveField("Code.Inline", ""), HaveField("Code.Files", HaveLen(1)), HaveField("Route.Path", HaveSuffix("/kept"))))

		write("logo.png", "\x89\x00")
		Expect(fnapp(deploy+" --version mine", 1)).To(And(ContainSubstring(".spec.version"), ContainSubstring("--force-conflicts")))
		Expect(packedCode()).To(BeEmpty())
	})
})
