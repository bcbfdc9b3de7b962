package bench

import (
	"fmt"
	"slices"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/test/figures"
	. "functionapp.dev/operator/test/harness"
	"functionapp.dev/operator/test/load"
)

var _ = Describe("An update without a canary, at 20 calls/s,", Label("watch"), func() {
	const clients, pause = 10, 500 * time.Millisecond
	raising := Python("def main():\n    raise KeyError('x')\n")

	DescribeTable("that fails every call",
		func(what string, called bool) {
			const rounds, mostCalls, longest = 7, 40, 3 * time.Second
			// Several clients would call in bursts, and all but the first burst would miss the release.
			const clients, pause = 1, 45 * time.Millisecond
			var lasted figures.Samples
			var calls []int
			var rates []float64
			met := true
			for round := range rounds {
				app := Deploy(NewNamespace("watch"), "hello", PythonSaying("good", 0))
				var traffic Traffic
				if called {
					traffic = app.StartTraffic(clients, pause)
					app.Edit(raising)
				} else {
					app.Edit(raising).WaitReady()
					dephase()
					traffic = app.StartTraffic(clients, pause)
				}
				failing := app.WaitReason(v1alpha1.ReasonReleaseFailing).Rejection.Revision
				Expect(traffic.Next(20)).To(HaveEach(Say("good")))
				all := traffic.Stop()
				served := all.From(failing)
				rates = append(rates, float64(len(all)-1)/all[len(all)-1].Start.Sub(all[0].Start).Seconds())
				calls, lasted = append(calls, len(served)), append(lasted, served[len(served)-1].Start.Sub(served[0].Start))
				met = met && (calls[round] <= mostCalls || lasted[round] <= longest)
				Expect(K8s.Delete(Ctx, app.Object())).To(Succeed())
			}
			figures.Record("First to last call of a release that fails every call, "+what,
				fmt.Sprintf("%v; %d to %d calls, at %.0f to %.0f calls/s", lasted, slices.Min(calls), slices.Max(calls), slices.Min(rates), slices.Max(rates)),
				"40 calls or 3 s, whichever is later, in every round", met)
		},
		Entry("after one that was called", "after one that was called", true),
		Entry("after one with no history", "after one with no history", false),
	)

	It("that begins with an outage elsewhere", func() {
		const rounds = 5
		dependent := func(text string) Option {
			return Node(fmt.Sprintf(`module.exports = async ({ request }) => ({ status: request.body === "outage" ? 500 : 200, body: %q });`, text))
		}
		var away figures.Samples
		for range rounds {
			app := Deploy(NewNamespace("watch"), "hello", dependent("old"))
			app.Sample(200)
			revision := app.Edit(dependent("new")).WaitReady().Stable.Revision
			outage := load.Start(load.Request{URL: app.URL(), Body: "outage"}, load.Options{Clients: clients, Pause: pause})
			DeferCleanup(func() { outage.Stop() })
			app.WaitFor(HaveField("Rejection", Not(BeNil())))
			left := time.Now()
			app.WaitFor(And(HaveReason(v1alpha1.ReasonDeployed), HaveField("Stable.Revision", revision)))
			away = append(away, time.Since(left))
			Consistently(app.Status, 3*time.Second).Should(HaveField("Stable.Revision", revision))
			outage.Stop()
			Expect(app.Sample(20)).To(HaveEach(Say("new")))
			Expect(K8s.Delete(Ctx, app.Object())).To(Succeed())
		}
		figures.Record("An outage elsewhere that begins with the update", fmt.Sprintf("the new revision is back after %v", away), "it serves in the end, in every round", true)
	})

	It("that hangs for longer than the warm period", func() {
		const rounds = 2
		var lasted figures.Samples
		for range rounds {
			app := Deploy(NewNamespace("watch"), "hello", NodeSaying("good", 0), Timeout("45s"))
			traffic := app.StartTraffic(clients, pause)
			app.Edit(NodeSaying("late", time.Hour)).WaitReady()
			promoted := time.Now()
			app.WaitReason(v1alpha1.ReasonReleaseFailing)
			lasted = append(lasted, time.Since(promoted))
			Expect(app.Sample(20)).To(HaveEach(Say("good")))
			traffic.Stop()
		}
		figures.Record("A release that hangs, with `timeout: 45s`", fmt.Sprintf("caught after %v", lasted), "caught, in every round", true)
	})
})
