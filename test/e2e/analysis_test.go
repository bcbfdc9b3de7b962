package e2e

import (
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"functionapp.dev/operator/api/v1alpha1"
	. "functionapp.dev/operator/test/harness"
	"functionapp.dev/operator/test/load"
)

var _ = Describe("Analysis", Label("analysis"), func() {
	var app App

	BeforeEach(func() { app = Deploy(NewNamespace("analysis"), "hello", NodeSaying("good", 0)) })

	expectBackOnGoodCode := func() {
		GinkgoHelper()
		Expect(app.Sample(100)).To(HaveEach(Say("good")))
	}

	DescribeTable("rolls back a release that fails half of its calls",
		func(canary Option) {
			traffic := app.StartTraffic(5, gentlePause)
			good := app.Status().Stable.Revision

			status := app.Edit(NodeFailingHalf, canary).WaitReason(v1alpha1.ReasonCanaryRejected)

			Expect(status.Stable.Revision).To(Equal(good))
			Expect(ReadyMessage(status)).To(MatchRegexp(`\d+ of (its )?\d+`), "the verdict should give its numbers")
			expectBackOnGoodCode()
			Expect(traffic.Stop().Failed()).To(HaveEach(HaveField("Revision()", status.Rejection.Revision)))
		},
		Entry("while it waits at a gate", CanarySteps(v1alpha1.CanaryStep{Weight: 30})),
		Entry("after it took all traffic at weight 100", CanaryWeight(100)),
	)

	It("takes back an update without a canary that raises on every call", func() {
		traffic := app.StartTraffic(5, gentlePause)

		status := app.Edit(Python("def main():\n    raise KeyError('x')\n")).WaitReason(v1alpha1.ReasonReleaseFailing)

		expectBackOnGoodCode()
		Expect(traffic.Stop().Failed()).To(HaveEach(HaveField("Revision()", status.Rejection.Revision)))
	})

	It("withholds a verdict without calls, rejects a held canary that starts to fail, and tries it again only when asked", func() {
		failsOnDemand := Node(`module.exports = async ({ request }) => ({ status: request.body === "fail" ? 500 : 200, body: "fragile" });`)
		app.Edit(failsOnDemand, CanaryWeight(10))
		held := app.WaitFor(And(HaveReason(v1alpha1.ReasonCanaryHeld), HaveField("Analysis.Verdict", v1alpha1.VerdictTooLittleData)))

		By("making it fail for a cause outside its code")
		failing := load.Start(load.Request{URL: app.URL(), Body: "fail"}, load.Options{Clients: 5, Pause: gentlePause})
		DeferCleanup(func() { failing.Stop() })
		rejected := app.WaitReason(v1alpha1.ReasonCanaryRejected)
		failing.Stop()
		expectBackOnGoodCode()
		Expect(ReadyMessage(rejected)).To(ContainSubstring("retry"))

		By("applying the same code again")
		app.Edit(failsOnDemand, CanaryWeight(20)).WaitReason(v1alpha1.ReasonCanaryRejected)
		Consistently(app.Status, 2*time.Second).Should(HaveField("InstancesStarted", rejected.InstancesStarted))

		By("retrying")
		app.Ask(v1alpha1.RequestRetry, held.Candidate.Revision).WaitReason(v1alpha1.ReasonCanaryHeld)
		Expect(app.Sample(100).Bodies()).To(HaveKey("fragile"))
	})
})
