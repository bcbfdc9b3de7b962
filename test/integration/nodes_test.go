package integration

import (
	"time"

	fv1 "github.com/fission/fission/pkg/apis/core/v1"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/internal/fission"
	"functionapp.dev/operator/test/testkit"
	"functionapp.dev/operator/test/testkit/simulator"
)

const drainTimeout = 5 * time.Minute

func evict(pod client.Object, options ...metav1.DeleteOptions) error {
	eviction := &policyv1.Eviction{}
	for i := range options {
		eviction.DeleteOptions = &options[i]
	}
	return kit.Client.SubResource("eviction").Create(ctx, pod, eviction)
}

func beHeld(why string) OmegaMatcher {
	return And(Satisfy(apierrors.IsTooManyRequests), MatchError(ContainSubstring(why)))
}

func withReplicas(count int32) specEdit {
	return func(spec *v1alpha1.FunctionAppSpec) { spec.Scaling = &v1alpha1.Scaling{MinReplicas: &count} }
}

var _ = Describe("A drain", func() {
	It("waits until an app's only pod is replaced, and holds the operator and the executor on that node meanwhile", func() {
		startWebhook(installWebhook())
		app := deployApp("hello").script("", simulator.Behaviour{KeepsLoading: true})
		pod := app.pods()[0].(*corev1.Pod)
		app.keepCalling()
		node := &corev1.Node{ObjectMeta: metav1.ObjectMeta{Name: pod.Spec.NodeName}, Spec: corev1.NodeSpec{Unschedulable: true}}
		operator := &corev1.Pod{
			ObjectMeta: metav1.ObjectMeta{Namespace: testkit.OperatorNamespace, Name: "operator", Labels: fission.OperatorLabels},
			Spec:       corev1.PodSpec{NodeName: node.Name, Containers: []corev1.Container{{Name: "manager", Image: "manager"}}},
		}
		Expect(kit.Client.Create(ctx, node)).To(Succeed())
		DeferCleanup(func() error { return kit.Client.Delete(ctx, node) })
		Expect(kit.Client.Create(ctx, operator)).To(Succeed())
		operator.Status.Conditions = []corev1.PodCondition{{Type: corev1.PodReady, Status: corev1.ConditionTrue}}
		Expect(kit.Client.Status().Update(ctx, operator)).To(Succeed())

		Expect(evict(pod, metav1.DeleteOptions{DryRun: []string{metav1.DryRunAll}})).To(Succeed())
		Consistently(app.functions).Should(HaveLen(1))

		Expect(evict(pod)).To(beHeld("FunctionApp hello is moving its calls"))
		Eventually(app.functions).Should(HaveLen(2))
		Expect(evict(pod)).To(beHeld("at most 5m0s"))
		Expect(evict(operator)).To(beHeld("until they have left"))
		executor := &corev1.Pod{ObjectMeta: metav1.ObjectMeta{Namespace: simulator.Namespace, Name: "executor-0"}}
		Expect(evict(executor)).To(beHeld("until they have left"))

		app.script("", simulator.Behaviour{})
		Eventually(asTimePasses(gone(pod))).Should(BeTrue())
		Eventually(app.events).Should(ContainElement(ContainSubstring("since its pod is being evicted")))

		// The simulator has one node, so the new pod is there too, and only time frees the operator.
		kit.Clock.Step(drainTimeout + time.Minute)
		Expect(evict(operator)).To(Succeed())
	})

	It("gives up waiting for a replacement that finds no node", func() {
		startWebhook(installWebhook())
		app := deployApp("hello").script("", simulator.Behaviour{Unschedulable: true})
		pod := app.pods()[0]
		Expect(evict(pod)).To(beHeld("moving its calls"))
		Eventually(app.functions).Should(HaveLen(2), "so the operator's cache has the time of that refusal")

		kit.Clock.Step(drainTimeout - time.Minute)
		Expect(evict(pod)).To(beHeld("moving its calls"))
		kit.Clock.Step(time.Minute)
		Expect(evict(pod)).To(Succeed())
	})

	It("meets a budget only while an app has several pods, and is not short of one for long", func() {
		app := deployApp("hello")
		budgets := func() []string { return app.names(&policyv1.PodDisruptionBudgetList{}) }
		Consistently(budgets).Should(BeEmpty())

		app.edit(withReplicas(2))
		Eventually(budgets).Should(ConsistOf(app.Status.Stable.FunctionName))

		Eventually(app.pods).Should(HaveLen(2))
		app.script("", simulator.Behaviour{Unschedulable: true})
		Expect(kit.Client.Delete(ctx, app.pods()[0])).To(Succeed())
		Consistently(budgets).Should(HaveLen(1))
		kit.Clock.Step(drainTimeout)
		Eventually(asTimePasses(budgets)).Should(BeEmpty())

		app.script("", simulator.Behaviour{})
		Eventually(budgets).Should(HaveLen(1))
		app.edit(withReplicas(1))
		Eventually(asTimePasses(budgets)).Should(BeEmpty())
	})
})

var _ = Describe("An app that finds no node", func() {
	var app testApp
	var waiting []client.Object

	BeforeEach(func() {
		app = draftApp("hello", withReplicas(2)).script("v1", simulator.Behaviour{Unschedulable: true}).create()
		app.awaitReason(v1alpha1.ReasonUnschedulable)
		Eventually(app.pods).Should(And(HaveLen(2), HaveEach(WithTransform(func(pod client.Object) bool { return fission.Unschedulable(*pod.(*corev1.Pod)) }, BeTrue()))))
		awaitQuiet()
		waiting = app.pods()
		Eventually(asTimePasses(app.functions)).Should(BeEmpty())
	})

	It("keeps the same pods pending with no Function, and starts when they get a node", func() {
		kit.Clock.Step(8 * time.Minute)
		Eventually(app.pods).Should(ConsistOf(HaveField("GetUID()", waiting[0].GetUID()), HaveField("GetUID()", waiting[1].GetUID())))
		Consistently(asTimePasses(app.functions)).Should(BeEmpty())
		app.awaitReason(v1alpha1.ReasonUnschedulable)

		app.script("v1", simulator.Behaviour{}).awaitRecovery()
		Eventually(app.pods).Should(And(HaveLen(2), HaveEach(HaveField("GetLabels()", Not(HaveKey(v1alpha1.PlaceholderLabel))))))
	})

	It("drops those pods when its spec moves on", func() {
		app.edit(release("v2")).awaitReady()
		Eventually(gone(waiting[0])).Should(BeTrue())
	})
})

var _ = It("Built code is built again, and runs, on the architecture of the nodes that the app moves to", func() {
	for name, architecture := range map[string]string{"first": "s390x", "second": "riscv64"} {
		node := &corev1.Node{ObjectMeta: metav1.ObjectMeta{Name: name, Labels: map[string]string{"pool": name, corev1.LabelArchStable: architecture}}}
		Expect(kit.Client.Create(ctx, node)).To(Succeed())
		DeferCleanup(func() error { return kit.Client.Delete(ctx, node) })
	}
	inPool := func(pool v1alpha1.LabelValue) specEdit {
		return func(spec *v1alpha1.FunctionAppSpec) {
			spec.Build, spec.Pod = &v1alpha1.Build{Command: "make"}, &v1alpha1.PodSettings{NodeSelector: map[string]v1alpha1.LabelValue{"pool": pool}}
		}
	}
	app := deployApp("hello", inPool("first"))
	before := app.Status.Stable.Build
	after := app.edit(inPool("second")).awaitReady().Status.Stable.Build

	Expect([]string{before.Architecture, after.Architecture}).To(Equal([]string{"s390x", "riscv64"}))
	Expect(after.Key).NotTo(Equal(before.Key))
	var environment fv1.Environment
	Expect(kit.Client.Get(ctx, client.ObjectKey{Namespace: ns, Name: app.Status.Stable.FunctionName}, &environment)).To(Succeed())
	Expect(environment.Spec.Runtime.PodSpec.NodeSelector).To(HaveKeyWithValue(corev1.LabelArchStable, "riscv64"))
})
