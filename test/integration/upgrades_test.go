package integration

import (
	fv1 "github.com/fission/fission/pkg/apis/core/v1"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	admissionv1 "k8s.io/api/admissionregistration/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/test/testkit"
	"functionapp.dev/operator/test/testkit/simulator"
)

// refuseNewEnvironments has the API server refuse new Environments in the spec's namespace, until the returned function is called.
func refuseNewEnvironments() (allow func()) {
	GinkgoHelper()
	policy := &admissionv1.ValidatingAdmissionPolicy{ObjectMeta: metav1.ObjectMeta{Name: ns}, Spec: admissionv1.ValidatingAdmissionPolicySpec{
		MatchConstraints: &admissionv1.MatchResources{ResourceRules: []admissionv1.NamedRuleWithOperations{{RuleWithOperations: admissionv1.RuleWithOperations{
			Operations: []admissionv1.OperationType{admissionv1.Create},
			Rule:       admissionv1.Rule{APIGroups: []string{"fission.io"}, APIVersions: []string{"v1"}, Resources: []string{"environments"}},
		}}}},
		Validations: []admissionv1.Validation{{Expression: "request.namespace != '" + ns + "'", Message: "not here"}},
	}}
	binding := &admissionv1.ValidatingAdmissionPolicyBinding{ObjectMeta: metav1.ObjectMeta{Name: ns}, Spec: admissionv1.ValidatingAdmissionPolicyBindingSpec{
		PolicyName: ns, ValidationActions: []admissionv1.ValidationAction{admissionv1.Deny},
	}}
	Expect(kit.Client.Create(ctx, policy)).To(Succeed())
	Expect(kit.Client.Create(ctx, binding)).To(Succeed())
	DeferCleanup(func() error { return kit.Client.Delete(ctx, policy) })
	Eventually(func() error {
		trial := &fv1.Environment{ObjectMeta: metav1.ObjectMeta{Namespace: ns, Name: "trial"}, Spec: fv1.EnvironmentSpec{Version: 3, Runtime: fv1.Runtime{Image: "any"}}}
		return kit.Client.Create(ctx, trial, client.DryRunAll)
	}).Should(MatchError(ContainSubstring("not here")))
	return func() { Expect(kit.Client.Delete(ctx, binding)).To(Succeed()) }
}

var _ = It("An app whose upgrade cannot be written stays Ready, and lets the next one have its turn", func() {
	stuck := deployApp("stuck")
	next := draftApp("next")
	next.Namespace = newNamespace()
	allow := refuseNewEnvironments()
	next.create().awaitReady()
	upgraded := HaveField("Instances", ContainElement(And(HaveField("Image", "next"), HaveField("State", v1alpha1.InstanceServing))))

	restartOperator(func(o *testkit.OperatorOptions) {
		o.UpgradeConcurrency, o.Images.Runtime = 1, map[string]string{"python": "next"}
	})
	Eventually(stuck.upToDateReason).Should(Equal(v1alpha1.ReasonWriteFailed))
	Expect(stuck.holds(v1alpha1.ConditionReady)).To(BeTrue())
	Eventually(asTimePasses(next.status)).Should(upgraded)

	allow()
	Eventually(asTimePasses(stuck.status)).Should(upgraded)
})

var _ = It("An update that needs a warm pod's quota says that it waits, and for what", func() {
	quota := &corev1.ResourceQuota{
		ObjectMeta: metav1.ObjectMeta{Namespace: ns, Name: "two"},
		Spec:       corev1.ResourceQuotaSpec{Hard: corev1.ResourceList{corev1.ResourcePods: resource.MustParse("2")}},
	}
	Expect(kit.Client.Create(ctx, quota)).To(Succeed())
	app := deployApp("hello").script("v1", simulator.Behaviour{CallsInFlight: 1})
	warm := app.Status.Stable.FunctionName
	app.edit(release("v2")).awaitReady().edit(release("v3"))
	Eventually(app.status).Should(HaveField("Conditions", ContainElement(And(
		HaveField("Reason", "AwaitingQuota"), HaveField("Message", ContainSubstring(warm))))))

	app.script("v1", simulator.Behaviour{})
	Eventually(asTimePasses(app.status)).Should(HaveField("Stable.Version", "v3"))
})
