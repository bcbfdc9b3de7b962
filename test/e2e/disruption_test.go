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
		Entry("Node.js", Label("extended"), NodeSaying("hi", 200*time.Millisecond)),
	)

	It("loses no call that the routers hold for a candidate's next pod when that candidate is aborted", func() {
		app := Deploy(NewNamespace("held"), "hello", NodeSaying("v1", 0))
		slowToLoad := Python("import time\n\ntime.sleep(3)\n\ndef main():\n    return 'v2'\n")
		candidate := app.Edit(slowToLoad, CanaryWeight(99), Unjudged).WaitReady().Candidate
		traffic := app.StartTraffic(10, gentlePause)

		Expect(K8s.DeleteAllOf(Ctx, &corev1.Pod{}, client.InNamespace(app.Namespace),
			client.MatchingLabels{v1alpha1.InstanceLabel: candidate.FunctionName})).To(Succeed())
		// Each client soon makes a call that finds no pod.
		time.Sleep(time.Second)
		app.Ask(v1alpha1.RequestAbort, candidate.Revision).WaitFor(HaveField("Instances", HaveLen(1)))

		traffic.ExpectNoLoss()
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
	Eventually(func() []corev1.Pod { return List(&corev1.PodList{}, app.Owned()...).Items }).
		Should(And(HaveLen(count), HaveEach(BeReadyPod())))
}

// publicTrigger returns the trigger of the app's default route.
func publicTrigger(app App) *fissionv1.HTTPTrigger {
	GinkgoHelper()
	var trigger fissionv1.HTTPTrigger
	Expect(List(&fissionv1.HTTPTriggerList{}, app.Owned()...).Items).
		To(ContainElement(HaveField("Spec.RelativeURL", app.Status().Path), &trigger))
	return &trigger
}
