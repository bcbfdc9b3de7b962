package e2e

import (
	"maps"
	"math"
	"net/http"
	"slices"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"functionapp.dev/operator/api/v1alpha1"
	. "functionapp.dev/operator/test/harness"
	"functionapp.dev/operator/test/load"
)

var _ = Describe("A canary", Label("canary"), func() {
	var app App
	var first string

	BeforeEach(func() {
		app = Deploy(NewNamespace("canary"), "hello", NodeSaying("v1", 0))
		first = app.Status().Stable.Revision
	})

	It("gets the share that its weight gives, and none at 0", Label("extended"), startEarly, func() {
		app.Edit(NodeSaying("v2", 0), CanaryWeight(0), Unjudged)
		for _, sample := range []struct{ weight, calls int }{{0, 2000}, {1, 4000}, {50, 2000}, {100, 1000}} {
			app.Edit(CanaryWeight(int32(sample.weight)), Unjudged).WaitReady()

			answers := app.Sample(sample.calls)

			share := float64(sample.weight) / 100
			expected := share * float64(sample.calls)
			// Five standard deviations: chance exceeds that about once in a million runs. At 0 and 100 it is no margin at all.
			margin := 5 * math.Sqrt(expected*(1-share))
			Expect(answers.Failed()).To(BeEmpty())
			Expect(answers.Bodies()["v2"]).To(BeNumerically("~", expected, margin), "at weight %d", sample.weight)
		}

		for _, weight := range []int32{-1, 101} {
			outOfRange := BuildApp(app.Namespace, "out-of-range", NodeSaying("v1", 0), CanaryWeight(weight))
			Expect(K8s.Create(Ctx, outOfRange)).To(MatchError(ContainSubstring("spec.canary.weight")))
		}
	})

	It("loses no call in stepping, replacing, aborting, promoting or rolling back", startEarly, func() {
		app.Edit(NodeSaying("v1", 100*time.Millisecond)).WaitReady()
		first = app.Status().Stable.Revision
		traffic := app.StartTraffic(10, 0)
		expectAnswers := func(bodies ...any) {
			GinkgoHelper()
			Expect(traffic.Next(100).Bodies()).To(WithTransform(keysOf, ConsistOf(bodies...)))
		}
		atGate := func(weight int32) string {
			GinkgoHelper()
			return app.WaitFor(And(HaveReason(v1alpha1.ReasonAwaitingPromotion), HaveField("Candidate.Weight", weight))).Candidate.Revision
		}

		By("stepping")
		steps := CanarySteps(v1alpha1.CanaryStep{Weight: 10, Pause: "1s"}, v1alpha1.CanaryStep{Weight: 40}, v1alpha1.CanaryStep{Weight: 60})
		app.Edit(NodeSaying("v2", 100*time.Millisecond), steps, Unjudged)
		app.Ask(v1alpha1.RequestPromote, atGate(40))
		atGate(60)
		expectAnswers("v1", "v2")

		By("replacing the candidate, which starts the steps again")
		app.Edit(NodeSaying("v3", 100*time.Millisecond))
		third := atGate(40)
		expectAnswers("v1", "v3")

		By("aborting")
		app.Ask(v1alpha1.RequestAbort, third).WaitReason(v1alpha1.ReasonAborted)
		expectAnswers("v1")

		By("retrying and promoting")
		app.Ask(v1alpha1.RequestRetry, third)
		app.Ask(v1alpha1.RequestPromoteFull, atGate(40)).WaitReason(v1alpha1.ReasonDeployed)
		expectAnswers("v3")

		By("rolling back")
		app.Ask(v1alpha1.RequestRollback, first).WaitReason(v1alpha1.ReasonRolledBack)
		expectAnswers("v1")

		waitOnlyStableRemains(app)
		traffic.ExpectNoLoss()
	})

	It("gets no call until it passes its checks, but can be previewed at weight 0", func() {
		checked := func(spec *v1alpha1.FunctionAppSpec) {
			spec.Checks = []v1alpha1.Check{{Body: "ping", Expect: &v1alpha1.Expectation{Status: http.StatusOK, BodyContains: "pong"}}}
		}
		traffic := app.StartTraffic(3, gentlePause)

		Expect(ReadyMessage(app.Edit(NodeSaying("wrong", 0), checked).WaitReason(v1alpha1.ReasonCheckFailed))).To(ContainSubstring("pong"))
		status := app.Edit(NodeSaying("pong", 0), CanaryWeight(0), func(spec *v1alpha1.FunctionAppSpec) {
			spec.Canary.Preview = new(true)
		}).WaitReady()

		Expect(Call(load.Request{URL: RouterURL + status.Candidate.PreviewPath})).To(Say("pong"))
		traffic.Next(30)
		Expect(traffic.ExpectNoLoss()).To(HaveEach(Say("v1")))
	})
})

func keysOf(counts map[string]int) []string {
	return slices.Collect(maps.Keys(counts))
}
