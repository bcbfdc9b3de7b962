package e2e

import (
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"functionapp.dev/operator/api/v1alpha1"
	. "functionapp.dev/operator/test/harness"
	"functionapp.dev/operator/test/load"
)

func limitedBy(reason string) OmegaMatcher {
	return HaveField("Conditions", ContainElement(And(HaveField("Type", v1alpha1.ConditionScalingLimited), HaveField("Reason", reason))))
}

var _ = Describe("Pods follow the calls", Label("scaling"), func() {
	It("up, with no metrics server, and down again with no call lost", Label("extended"), startEarly, func() {
		app := Deploy(NewNamespace("scaling"), "slow", PythonSaying("hi", 200*time.Millisecond), MaxReplicas(3))
		crowd := app.StartTraffic(12, 0)
		Eventually(app.Pods).Should(And(HaveLen(3), HaveEach(BeReadyPod())))
		Eventually(app.Functions).Should(ConsistOf(HaveField("Spec.InvokeStrategy.ExecutionStrategy.MinScale", 3)), "an autoscaler that sees idle CPUs must not remove them")

		trickle := app.StartTraffic(1, 500*time.Millisecond)
		crowd.ExpectNoLoss()
		Consistently(app.Pods, 40*time.Second, 2*time.Second).Should(HaveLen(3))
		Eventually(app.Pods).WithPolling(time.Second).Should(HaveLen(1))
		waitOnlyStableRemains(app)
		trickle.Next(15)
		trickle.ExpectNoLoss()
	})

	It("until the quota or maxReplicas stops them, which status says", func() {
		tenant := NewTenant("scaling", v1alpha1.FunctionTenantSpec{Quota: Quota("pods", "2")}).WaitReady()
		app := Deploy(tenant.Name, "slow", PythonSaying("hi", time.Second), MaxReplicas(3), Timeout("5s"))
		StartRequests(load.Request{URL: app.URL()}, load.Options{Clients: 30, Pause: gentlePause})

		Expect(app.WaitFor(limitedBy(v1alpha1.ReasonQuotaExceeded)).Instances).To(ConsistOf(HaveField("DesiredReplicas", int32(2))))
		Eventually(app.Pods).Should(And(HaveLen(2), HaveEach(BeReadyPod())))
		app.Edit(MaxReplicas(2)).WaitFor(limitedBy(v1alpha1.ReasonOverloaded))
		Eventually(app.Events).Should(ContainElements(HaveField("Reason", v1alpha1.ReasonQuotaExceeded), HaveField("Reason", v1alpha1.ReasonOverloaded)))
	})
})
