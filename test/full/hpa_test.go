package full

import (
	"slices"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	autoscalingv2 "k8s.io/api/autoscaling/v2"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"functionapp.dev/operator/api/v1alpha1"
	. "functionapp.dev/operator/test/harness"
	"functionapp.dev/operator/test/load"
)

const (
	// steadyFor outlasts the operator's hold on pods, and several rounds of the HorizontalPodAutoscaler.
	steadyFor = 100 * time.Second
	// scaleDownWithin allows for the HorizontalPodAutoscaler's window of 5 minutes.
	scaleDownWithin = 8 * time.Minute

	burnsCPU = `import time

def main():
    end = time.process_time() + 0.02
    while time.process_time() < end:
        pass
    return "done"
`
	// The slow start has the HorizontalPodAutoscaler look at least once while new pods are not ready.
	startsSlowlyAndWaits = `import time

time.sleep(20)

def main():
    time.sleep(1)
    return "done"
`
)

func requestingCPU(amount string) Option {
	return func(spec *v1alpha1.FunctionAppSpec) {
		spec.Resources = &v1alpha1.Resources{Requests: corev1.ResourceList{corev1.ResourceCPU: resource.MustParse(amount)}}
	}
}

func scalingBetween(least, most int32) Option {
	return func(spec *v1alpha1.FunctionAppSpec) {
		spec.Scaling = &v1alpha1.Scaling{MinReplicas: &least, MaxReplicas: &most}
	}
}

// waitForCPUFigures returns the app's HorizontalPodAutoscaler once that works.
func waitForCPUFigures(app App) autoscalingv2.HorizontalPodAutoscaler {
	GinkgoHelper()
	var hpas autoscalingv2.HorizontalPodAutoscalerList
	active := And(HaveField("Type", autoscalingv2.ScalingActive), HaveField("Status", corev1.ConditionTrue))
	Eventually(func() []autoscalingv2.HorizontalPodAutoscaler {
		return List(&hpas, client.InNamespace(app.Namespace)).Items
	}).
		WithPolling(time.Second).Should(ConsistOf(HaveField("Status.Conditions", ContainElement(active))))
	return hpas.Items[0]
}

// expectRiseAndFall runs the load until the app has held 3 pods for a while, and then waits until it has 1 again.
func expectRiseAndFall(app App, options load.Options) {
	GinkgoHelper()
	history := RecordReplicas(app.Namespace, waitForCPUFigures(app).Spec.ScaleTargetRef.Name)
	traffic := app.StartLoad(options)
	Eventually(app.Pods).WithPolling(time.Second).Should(And(HaveLen(3), HaveEach(BeReadyPod())))
	Consistently(history, steadyFor).Should(Satisfy(slices.IsSorted[[]int32]), "no pod should go under load")
	risen := len(history())

	trickle := app.StartTraffic(1, 5*time.Second)
	traffic.Stop()
	Eventually(app.Pods, scaleDownWithin, time.Second).Should(HaveLen(1))
	Consistently(app.Pods, 40*time.Second, time.Second).Should(HaveLen(1))
	fall := history()[risen-1:]
	slices.Reverse(fall)
	Expect(fall).To(Satisfy(slices.IsSorted[[]int32]), "no pod should come after the load: %v", history())
	traffic.ExpectNoLoss()
	trickle.ExpectNoLoss()
}

var _ = Describe("With a metrics server", Label("hpa"), func() {
	It("a CPU-bound app gets pods from the HorizontalPodAutoscaler, which its few calls do not take away", func() {
		app := Deploy(NewNamespace("hpa"), "busy", Python(burnsCPU), MaxReplicas(3), requestingCPU("40m"))
		// One caller never fills more than one pod.
		expectRiseAndFall(app, load.Options{Clients: 1, Pause: 80 * time.Millisecond})
		Expect(List(&corev1.EventList{}, client.InNamespace(app.Namespace)).Items).To(ContainElement(
			And(HaveField("Reason", "SuccessfulRescale"), HaveField("Message", ContainSubstring("above target")))))
	})

	DescribeTable("an app that waits gets pods for its calls, which its idle CPUs do not take away",
		func(minReplicas int32) {
			app := Deploy(NewNamespace("hpa"), "slow", Python(startsSlowlyAndWaits), scalingBetween(minReplicas, 3), requestingCPU("100m"))
			expectRiseAndFall(app, load.Options{Clients: 6})
		},
		Entry("if it always runs", int32(1)),
		Entry("if it may sleep", int32(0)),
	)
})
