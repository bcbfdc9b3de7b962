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

var _ = Describe("Rolling back", Label("rollback"), func() {
	const rounds = 7
	var app App

	BeforeEach(func() { app = Deploy(NewNamespace("rollback"), "hello", NodeSaying("v0", 0)) })

	DescribeTable("a canary that fails half of its calls",
		func(pause time.Duration) {
			const clients, mostCalls, longest = 10, 40, 3 * time.Second
			traffic := app.StartTraffic(clients, pause)
			var lasted figures.Samples
			var calls []int
			met := true
			for round := range rounds {
				release := func(spec *v1alpha1.FunctionAppSpec) { spec.Version = fmt.Sprint(round) }
				status := app.Edit(NodeFailingHalf, release, CanaryWeight(20)).WaitReason(v1alpha1.ReasonCanaryRejected)
				Expect(traffic.Next(50).From(status.Rejection.Revision)).To(BeEmpty())

				served := traffic.Answers().From(status.Rejection.Revision)
				calls = append(calls, len(served))
				lasted = append(lasted, served[len(served)-1].Start.Sub(served[0].Start))
				met = met && (calls[round] <= mostCalls || lasted[round] <= longest)
			}
			figures.Record(fmt.Sprintf("First to last call of a 20%% canary that fails half, at up to %d calls/s", clients*time.Second/pause),
				fmt.Sprintf("%v; %d to %d calls", lasted, slices.Min(calls), slices.Max(calls)),
				"40 calls or 3 s, whichever is later, in every round", met)
		},
		Entry("under light traffic", 500*time.Millisecond),
		Entry("under heavy traffic", 20*time.Millisecond),
	)

	It("to a warm revision, and to a retired one", func() {
		traffic := app.StartTraffic(10, 50*time.Millisecond)
		goBackTo := func(revision string) time.Duration {
			return timeToSwitch(traffic, func() { app.Ask(v1alpha1.RequestRollback, revision) })
		}
		var deploy, warm, retired figures.Samples
		var revisions []string

		for round := range rounds {
			previous := app.Status().Stable.Revision
			deploy = append(deploy, timeToSwitch(traffic, func() { app.Edit(NodeSaying(fmt.Sprint("v", round+1), 0)) }))
			revisions = append(revisions, app.WaitReady().Stable.Revision)
			warm = append(warm, goBackTo(previous))
		}
		Eventually(app.Functions).Should(HaveLen(1))
		for _, revision := range revisions[:rounds-1] {
			retired = append(retired, goBackTo(revision))
		}

		traffic.ExpectNoLoss()
		figures.RecordUnder("Rollback to a warm revision", warm, time.Second)
		figures.RecordRatio("Rollback to a retired revision", retired, 1, "an update", deploy)
	})
})

// timeToSwitch makes a change and times it until the revision that was serving gets its last call.
func timeToSwitch(traffic Traffic, change func()) time.Duration {
	GinkgoHelper()
	dephase()
	outgoing := traffic.Next(1)[0].Revision()
	start := time.Now()
	change()
	Eventually(func() load.Answers { return traffic.Next(50).From(outgoing) }).Should(BeEmpty())

	answers := traffic.Answers().Since(start)
	end := answers.Where(func(a load.Answer) bool { return a.Revision() != outgoing })[0].Start
	if stale := answers.From(outgoing).Since(end); len(stale) > 0 {
		end = stale[len(stale)-1].Start
	}
	return end.Sub(start)
}
