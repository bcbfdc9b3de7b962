package e2e

import (
	"fmt"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"

	"functionapp.dev/operator/api/v1alpha1"
	. "functionapp.dev/operator/test/harness"
	"functionapp.dev/operator/test/load"
)

var _ = Describe("An app that cannot run says why, and recovers by itself,", Label("blocked"), func() {
	expectReason := func(app App, reason, named string) {
		GinkgoHelper()
		Expect(ReadyMessage(app.WaitReason(reason))).To(ContainSubstring(named))
	}
	expectRecovery := func(app App) {
		GinkgoHelper()
		app.WaitReady()
		Expect(app.Call()).To(Say("hi"))
	}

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

	// The two share a spec because each needs the operator restarted.
	It("when its language is unknown, or its image cannot be pulled", Serial, func() {
		const absentImage = "localhost:1/absent:1"
		namespace := NewNamespace("unknown")
		By("applying while the webhook, which would refuse the language, is down")
		StopOperator()
		unknown := NewApp(namespace, "unknown", PythonSaying("hi", 0), func(spec *v1alpha1.FunctionAppSpec) { spec.Language = "cobol" })
		unpulled := NewApp(namespace, "unpulled", NodeSaying("hi", 0))
		SetOperatorFlags("--runtime-image=nodejs=" + absentImage)
		StartOperator()
		expectReason(unknown, v1alpha1.ReasonUnknownLanguage, "cobol")
		expectReason(unpulled, v1alpha1.ReasonImagePullFailed, absentImage)

		unknown.Edit(PythonSaying("hi", 0))
		RestoreOperator()

		expectRecovery(unknown)
		expectRecovery(unpulled)
	})

	It("when Fission is not installed, which does not crash the operator", Serial, func() {
		namespace := NewNamespace("nofission")
		StopOperator()
		DeferCleanup(serveFissionAPI, true)
		serveFissionAPI(false)
		StartOperator()
		app := NewApp(namespace, "hello", PythonSaying("hi", 0))
		expectReason(app, v1alpha1.ReasonFissionNotInstalled, "Fission")

		serveFissionAPI(true)

		expectRecovery(app)
		Expect(OperatorPods()).To(HaveEach(HaveField("Status.ContainerStatuses", HaveEach(HaveField("RestartCount", BeZero())))))
	})
})

// serveFissionAPI hides or shows Fission's CRDs. To a client, one that is not
// served is one that is not there, yet the cluster keeps its objects.
func serveFissionAPI(served bool) {
	GinkgoHelper()
	patch := []string{"patch", "--type=json", fmt.Sprintf(`--patch=[{"op": "replace", "path": "/spec/versions/0/served", "value": %t}]`, served)}
	for crd := range strings.FieldsSeq(Kubectl("get", "crds", "--output=name")) {
		if strings.HasSuffix(crd, ".fission.io") {
			patch = append(patch, crd)
		}
	}
	Kubectl(patch...)
	Eventually(func() bool {
		_, err := TryKubectl("", "get", "--raw=/apis/fission.io/v1")
		return err == nil
	}).Should(Equal(served))
}
