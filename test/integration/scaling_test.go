package integration

import (
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	autoscalingv2 "k8s.io/api/autoscaling/v2"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/test/testkit/simulator"
)

func (a testApp) stableDeployment() *appsv1.Deployment {
	GinkgoHelper()
	var deployments appsv1.DeploymentList
	Expect(kit.Client.List(ctx, &deployments, client.InNamespace(ns), client.MatchingLabels{v1alpha1.InstanceLabel: a.stableKey().Name})).To(Succeed())
	return &deployments.Items[0]
}

var _ = Describe("Scaling on calls", func() {
	var app testApp
	replicas := func() int32 { return *app.stableDeployment().Spec.Replicas }
	BeforeEach(func() {
		app = deployApp("hello").edit(func(spec *v1alpha1.FunctionAppSpec) {
			spec.Scaling = &v1alpha1.Scaling{MaxReplicas: new(int32(4))}
		}).awaitReady()
		app.script("", simulator.Behaviour{CallsInFlight: 20, ShedsCalls: true, ErrorRate: 1})
		Eventually(replicas).Should(BeEquivalentTo(4))
	})

	It("keeps its pods through a restart of the operator and an update, and says when they are too few", func() {
		app.call()
		Eventually(app.events).Should(ContainElement(MatchRegexp("^Overloaded: .* maxReplicas of 4")))
		Expect(app.holds(v1alpha1.ConditionScalingLimited)).To(BeTrue())

		app.script("", simulator.Behaviour{})
		restartOperator()
		app = app.edit(func(spec *v1alpha1.FunctionAppSpec) { spec.Version = "2" }).awaitReady()
		Consistently(replicas, 2*time.Second).Should(BeEquivalentTo(4))
		Eventually(asTimePasses(replicas)).Should(BeEquivalentTo(1))
		Expect(app.holds(v1alpha1.ConditionScalingLimited)).To(BeFalse())
	})

	It("leaves the removal of pods to an autoscaler that has CPU figures", func() {
		hpa := &autoscalingv2.HorizontalPodAutoscaler{
			ObjectMeta: metav1.ObjectMeta{Namespace: ns, Name: app.stableDeployment().Name},
			Spec:       autoscalingv2.HorizontalPodAutoscalerSpec{MaxReplicas: 4, ScaleTargetRef: autoscalingv2.CrossVersionObjectReference{APIVersion: "apps/v1", Kind: "Deployment", Name: "any"}},
		}
		Expect(kit.Client.Create(ctx, hpa)).To(Succeed())
		hpa.Status.Conditions = []autoscalingv2.HorizontalPodAutoscalerCondition{{Type: autoscalingv2.ScalingActive, Status: corev1.ConditionTrue}}
		Expect(kit.Client.Status().Update(ctx, hpa)).To(Succeed())

		app.script("", simulator.Behaviour{Replicas: 4})
		restartOperator()
		Eventually(asTimePasses(app.status)).Should(HaveField("Instances", ConsistOf(HaveField("DesiredReplicas", BeZero()))))
		generation := app.stableDeployment().Generation
		Consistently(app.stableDeployment, 2*time.Second).Should(And(HaveField("Generation", generation), HaveField("Spec.Replicas", HaveValue(BeEquivalentTo(4)))))
	})
})
