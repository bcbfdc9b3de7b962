package e2e

import (
	"time"

	fissionv1 "github.com/fission/fission/pkg/apis/core/v1"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"functionapp.dev/operator/api/v1alpha1"
	. "functionapp.dev/operator/test/harness"
)

var _ = Describe("A serving app", Label("disruption"), func() {
	DescribeTable("loses no call when one of its two pods is evicted",
		func(code Option) {
			app := Deploy(NewNamespace("evict"), "hello", code, Replicas(2))
			waitForReadyPods(app, 2)
			traffic := app.StartTraffic(10, 0)

			pod := &app.Pods()[0]
			Expect(K8s.SubResource("eviction").Create(Ctx, pod, &policyv1.Eviction{})).To(Succeed())

			WaitGone(pod)
			waitForReadyPods(app, 2)
			traffic.Next(50)
			traffic.ExpectNoLoss()
		},
		Entry("Python", PythonSaying("hi", 25*time.Millisecond)),
		Entry("Node.js", NodeSaying("hi", 200*time.Millisecond)),
	)

	It("loses no call when Fission's executor restarts", Serial, func() {
		namespace := NewNamespace("executor")
		apps := []App{
			NewApp(namespace, "python", PythonSaying("hi", 25*time.Millisecond)),
			NewApp(namespace, "node", NodeSaying("hi", 200*time.Millisecond)),
		}
		var traffic []Traffic
		for _, app := range apps {
			app.WaitReady()
			traffic = append(traffic, app.StartTraffic(10, 0))
		}
		before := apps[0].Pods()[0]

		Kubectl("rollout", "restart", "deployment/executor", "--namespace="+FissionNamespace)
		Kubectl("rollout", "status", "deployment/executor", "--namespace="+FissionNamespace)

		By("waiting for the new executor to replace the pods that it adopts")
		WaitGone(&before)
		for i, app := range apps {
			waitForReadyPods(app, 1)
			traffic[i].Next(50)
			traffic[i].ExpectNoLoss()
			app.WaitReady()
		}
	})

	It("gets back each Fission object that someone deletes or edits", func() {
		app := Deploy(NewNamespace("heal"), "hello", NodeSaying("hi", 0))
		serves := func() {
			GinkgoHelper()
			Eventually(func() int { return len(app.Sample(20).Failed()) }).Should(BeZero())
			app.WaitReady()
		}

		for _, kind := range []client.ObjectList{
			&fissionv1.HTTPTriggerList{}, &fissionv1.PackageList{}, &fissionv1.FunctionList{}, &fissionv1.EnvironmentList{},
		} {
			deleted := Objects([]client.ObjectList{kind}, app.Owned()...)
			Expect(deleted).NotTo(BeEmpty())
			for _, object := range deleted {
				Expect(client.IgnoreNotFound(K8s.Delete(Ctx, object))).To(Succeed())
			}
			Eventually(func() []client.Object { return Objects([]client.ObjectList{kind}, app.Owned()...) }).
				Should(And(Not(BeEmpty()), HaveEach(HaveField("GetUID()", Not(Equal(deleted[0].GetUID()))))), "a new %T", deleted[0])
			serves()
		}

		By("moving the route away")
		trigger := publicTrigger(app)
		path := trigger.Spec.RelativeURL
		Update(trigger, func() { trigger.Spec.RelativeURL += "-moved" })
		Eventually(func() (string, error) {
			err := K8s.Get(Ctx, client.ObjectKeyFromObject(trigger), trigger)
			return trigger.Spec.RelativeURL, err
		}).Should(Equal(path))
		serves()
		Expect(app.Status()).To(HaveReason(v1alpha1.ReasonDeployed))
	})
})

// waitForReadyPods waits until the app has that many pods, all ready and none stopping.
func waitForReadyPods(app App, count int) {
	GinkgoHelper()
	ready := HaveField("Status.Conditions", ContainElement(And(HaveField("Type", corev1.PodReady), HaveField("Status", corev1.ConditionTrue))))
	Eventually(func() []corev1.Pod { return List(&corev1.PodList{}, app.Owned()...).Items }).
		Should(And(HaveLen(count), HaveEach(And(ready, HaveField("DeletionTimestamp", BeNil())))))
}

// publicTrigger returns the trigger of the app's default route.
func publicTrigger(app App) *fissionv1.HTTPTrigger {
	GinkgoHelper()
	var trigger fissionv1.HTTPTrigger
	Expect(List(&fissionv1.HTTPTriggerList{}, app.Owned()...).Items).
		To(ContainElement(HaveField("Spec.RelativeURL", app.Status().Path), &trigger))
	return &trigger
}
