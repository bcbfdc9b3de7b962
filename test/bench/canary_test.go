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
)

var _ = DescribeTable("A canary that fails half of its calls", Label("canary"),
	func(pause time.Duration) {
		const rounds, clients, mostCalls, longest = 7, 10, 40, 3 * time.Second
		app := Deploy(NewNamespace("canary"), "hello", NodeSaying("v0", 0))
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
