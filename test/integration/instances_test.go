package integration

import (
	"fmt"

	fv1 "github.com/fission/fission/pkg/apis/core/v1"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/internal/controller/app"
	"functionapp.dev/operator/test/testkit"
	"functionapp.dev/operator/test/testkit/simulator"
)

func (a testApp) upToDateReason() string {
	return meta.FindStatusCondition(a.status().Conditions, v1alpha1.ConditionUpToDate).Reason
}

var _ = Describe("An app that reads a Secret", func() {
	var (
		secret *corev1.Secret
		app    testApp
	)
	BeforeEach(func() {
		secret = &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: ns, Name: "api"}, StringData: map[string]string{"TOKEN": "first-value"}}
		Expect(kit.Client.Create(ctx, secret)).To(Succeed())
		app = deployApp("hello", func(spec *v1alpha1.FunctionAppSpec) {
			spec.EnvFrom = []v1alpha1.EnvFromSource{{SecretRef: &v1alpha1.Reference{Name: "api"}}}
		})
	})

	It("keeps its pods through a write that changes no value", func() {
		before := app.Status.Instances[0]
		patch(secret, func() { secret.Labels = map[string]string{"team": "a"} })
		Eventually(app.status).Should(HaveField("Instances", ConsistOf(And(
			HaveField("Name", before.Name), HaveField("Inputs", Not(Equal(before.Inputs)))))))
		Expect(app.Status.InstancesStarted).To(BeEquivalentTo(1))
	})

	It("hides a value that the guard let through, keeps serving, and takes the next value", func() {
		first := app.Status.Stable.FunctionName
		app.script("v1", simulator.Behaviour{LoadError: &simulator.LoadError{Reason: "LoadFailed", Message: "bad token second-value"}})
		patch(secret, func() { secret.Data["TOKEN"] = []byte("second-value") })
		Eventually(app.upToDateReason).Should(Equal(v1alpha1.ReasonLoadFailed))
		Expect(app.Status.Stable).To(And(HaveField("FunctionName", first), HaveField("Setback.Message", "bad token [redacted]")))
		Eventually(app.events).Should(ContainElement(ContainSubstring("[redacted]")))
		Expect(fmt.Sprint(app.events(), app.Status.Conditions)).NotTo(ContainSubstring("second-value"))

		app.script("v1", simulator.Behaviour{})
		patch(secret, func() { secret.Data["TOKEN"] = []byte("third-value") })
		Eventually(app.upToDateReason).Should(Equal(v1alpha1.ReasonUpToDate))
		Eventually(asTimePasses(func() []client.Object { return app.children(&corev1.SecretList{}) })).
			Should(ConsistOf(HaveField("Data", HaveKeyWithValue("TOKEN", []byte("third-value")))))
	})
})

var _ = DescribeTable("A new runtime image that the administrator holds back reaches only new revisions",
	func(policy app.UpgradePolicy, reason string) {
		app := deployApp("hello")
		restartOperator(func(o *testkit.OperatorOptions) {
			o.UpgradePolicy, o.Images.Runtime = policy, map[string]string{"python": "next"}
		})
		Eventually(app.upToDateReason).Should(Equal(reason))
		Consistently(app.status).Should(HaveField("Instances", ConsistOf(HaveField("Image", Not(Equal("next"))))))

		app.edit(release("v2")).awaitReady().retireOldRevisions()
		Expect(app.children(&fv1.EnvironmentList{})).To(ConsistOf(HaveField("Spec.Runtime.Image", "next")))
		Expect(app.upToDateReason()).To(Equal(v1alpha1.ReasonUpToDate))
	},
	Entry("when paused", app.UpgradePaused, v1alpha1.ReasonUpgradePaused),
	Entry("when deferred", app.UpgradeOnChange, v1alpha1.ReasonUpgradeDeferred),
)

var _ = It("An app that is deleted as an orphan goes on serving, even if the operator sees that late", func() {
	app := deployApp("hello")
	app.keepCalling()
	whileOperatorIsDown(func() {
		Expect(kit.Client.Delete(ctx, app.FunctionApp, client.PropagationPolicy(metav1.DeletePropagationOrphan))).To(Succeed())
		Eventually(func() []string { app.status(); return app.Finalizers }).Should(ConsistOf(v1alpha1.DrainFinalizer))
	})
	Eventually(asTimePasses(gone(app.FunctionApp))).Should(BeTrue())
	Expect(app.children(&fv1.FunctionList{})).To(ConsistOf(HaveField("GetDeletionTimestamp()", BeNil())))
})
