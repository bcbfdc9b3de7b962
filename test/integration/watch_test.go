package integration

import (
	"net/http"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/test/testkit/simulator"
)

var _ = Describe("An update without a canary", func() {
	var app testApp
	BeforeEach(func() { app = deployApp("hello") })

	It("goes back if it fails its calls, though the old revision was never called", func() {
		warm := app.Status.Stable.FunctionName
		app.script("v2", simulator.Behaviour{ErrorRate: 1}).edit(release("v2")).awaitReady().callUntil(v1alpha1.VerdictWorse)
		Expect(app.awaitReason("ReleaseFailing")).To(MatchRegexp(`500, 502, 504 or a late 503 to \d+ of \d+ calls`))
		app.expectAllFrom("v1")
		Expect(app.retireOldRevisions().Status.Stable.FunctionName).To(Equal(warm))
	})

	It("stays if it answers 503 on purpose", func() {
		closed := http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusServiceUnavailable) })
		app.script("v2", simulator.Behaviour{Handler: closed}).edit(release("v2")).awaitReady().callUntil(v1alpha1.VerdictNoWorse)
		Expect(app.retireOldRevisions().Status.Stable.Version).To(Equal("v2"))
	})

	It("returns if the old revision fails alike, and is not watched again", func() {
		app.script("", simulator.Behaviour{ErrorRate: 1}).edit(release("v2")).awaitReady()
		Eventually(func() []string { app.calls(20); return app.events() }).Should(ContainElement(HavePrefix("Reinstated")))
		Expect(app.awaitReady().Status).To(And(HaveField("Stable.Version", "v2"), HaveField("Previous.Standby", "")))
	})

	It("keeps the old revision until its first calls have ended, and so is caught if it hangs", func() {
		app.script("v2", simulator.Behaviour{CallsInFlight: 20}).edit(release("v2"), func(spec *v1alpha1.FunctionAppSpec) { spec.Timeout = "10m" })
		app.awaitReady()
		kit.Clock.Step(warmPeriod)
		Consistently(asTimePasses(app.functions)).Should(HaveLen(2))
		app.script("v2", simulator.Behaviour{CallsInFlight: 20, ErrorRate: 1}).callUntil(v1alpha1.VerdictWorse).awaitReason("ReleaseFailing")
		app.expectAllFrom("v1")
	})
})

var _ = Describe("A rollback", func() {
	It("outlasts a fix that does not load, and its revert", func() {
		app := deployApp("hello")
		good := app.Status.Stable.Revision
		app.edit(release("v2")).awaitReady().request(v1alpha1.RequestRollback, good).awaitReason(v1alpha1.ReasonRolledBack)
		app.script("v3", simulator.Behaviour{LoadError: &simulator.LoadError{Reason: "LoadFailed", Message: "No module named 'x'"}})
		Expect(app.edit(release("v3")).awaitReason(v1alpha1.ReasonLoadFailed)).To(ContainSubstring("No module"))
		app.edit(release("v2"))
		Eventually(app.status).Should(And(HaveField("ObservedGeneration", app.Generation), HaveField("Failure.Reason", v1alpha1.ReasonRolledBack)))
		app.expectAllFrom("v1")
	})

	It("does not hide a syntax error in the ConfigMap", func() {
		code := &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Namespace: ns, Name: "code"}, Data: map[string]string{"main.py": codeAnswering("v2")}}
		Expect(kit.Client.Create(ctx, code)).To(Succeed())
		app := deployApp("hello")
		good := app.Status.Stable.Revision
		app.edit(func(spec *v1alpha1.FunctionAppSpec) {
			spec.Code = v1alpha1.Code{ConfigMapRef: &v1alpha1.ConfigMapCode{Name: "code"}}
		}).awaitReady()
		app.request(v1alpha1.RequestRollback, good).awaitReason(v1alpha1.ReasonRolledBack)
		patch(code, func() { code.Data["main.py"] = "def main(:\n" })
		Eventually(app.status).Should(And(
			HaveField("Failure", And(HaveField("Reason", v1alpha1.ReasonSyntaxError), HaveField("File", "main.py"), HaveField("Line", int32(1)))),
			HaveField("Stable.Revision", good)))
	})
})
