package e2e

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"

	"functionapp.dev/operator/api/v1alpha1"
	. "functionapp.dev/operator/test/harness"
	"functionapp.dev/operator/test/load"
)

// expectReason waits for the reason, and expects its message to contain the text.
func expectReason(app App, reason, text string) {
	GinkgoHelper()
	Expect(ReadyMessage(app.WaitReason(reason))).To(ContainSubstring(text))
}

// expectRecovery waits until an app that says "hi" is Ready, and calls it.
func expectRecovery(app App) {
	GinkgoHelper()
	app.WaitReady()
	Expect(app.Call()).To(Say("hi"))
}

var _ = Describe("An app that cannot run says why, and recovers by itself,", Label("blocked"), func() {
	It("in a namespace that Fission does not serve", func() {
		const label = "fission.io/enabled"
		name := NewLabelledNamespace("unserved", map[string]string{label: "false"})
		app := NewApp(name, "hello", PythonSaying("hi", 0))
		expectReason(app, v1alpha1.ReasonNamespaceNotServed, label)

		Kubectl("label", "namespace", name, label+"=true", "--overwrite")

		expectRecovery(app)
	})

	It("when its ConfigMap is missing", func() {
		app := NewApp(NewNamespace("missing"), "hello", FromConfigMap("python", "late-source"))
		expectReason(app, v1alpha1.ReasonReferenceNotFound, "late-source")

		Create(&corev1.ConfigMap{
			ObjectMeta: Named(app.Namespace, "late-source"),
			Data:       map[string]string{"main.py": `def main(): return "hi"`},
		})

		expectRecovery(app)
	})

	It("when another namespace holds its route", func() {
		route := v1alpha1.Route{Path: "/" + UniqueName("contested")}
		contested := load.Request{URL: RouterURL + route.Path}
		holder := Deploy(NewNamespace("holder"), "first", PythonSaying("first", 0), Route(route))
		app := NewApp(NewNamespace("rival"), "second", PythonSaying("second", 0), Route(route))
		expectReason(app, v1alpha1.ReasonRouteConflict, route.Path)
		Expect(Call(contested)).To(Say("first"))

		Expect(K8s.Delete(Ctx, holder.Object())).To(Succeed())

		app.WaitReady()
		Expect(Call(contested)).To(Say("second"))
	})
})
