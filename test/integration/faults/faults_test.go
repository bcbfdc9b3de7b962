package faults

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/util/diff"
)

var _ = Describe("An operator", Ordered, ContinueOnFailure, func() {
	undisturbed := map[*scenario]*run{}

	BeforeAll(func() {
		for _, s := range scenarios {
			undisturbed[s] = newRun(s, none, func(write) bool { return false })
		}
		all := slices.Collect(maps.Values(undisturbed))
		play(all)
		expectNoHarm(all)
	})

	// Faults that restart the operator cannot run beside others, which would lose what it has in memory.
	DescribeTable("serves throughout, and ends where an undisturbed one does, with each write struck by",
		func(faults ...fault) {
			DeferCleanup(kit.Clock.Rewind)
			var sweeps []sweep
			var all []*run
			for _, f := range faults {
				for _, s := range scenarios {
					next := newSweep(undisturbed[s], f)
					sweeps, all = append(sweeps, next), append(all, next.runs...)
				}
			}

			play(all)

			expectNoHarm(all)
			// The garbage collector may have a little left to do.
			Eventually(differentEnds, 15*time.Second, time.Second).WithArguments(sweeps).Should(BeEmpty())
			for _, s := range sweeps {
				s.expectEveryWriteStruck()
			}
		},
		Entry("a crash", crash),
		Entry("a crash and a long outage", outage),
		Entry("a failure, a lost reply or a stale cache", refusal, lostReply, staleCache),
	)
})

func expectNoHarm(all []*run) {
	GinkgoHelper()
	harm := kit.Violations()
	for _, r := range all {
		if r.err != nil {
			harm = append(harm, fmt.Sprintf("%sdid not finish: %v", r, r.err))
		} else if !slices.Equal(r.answers, r.scenario.answers) {
			harm = append(harm, fmt.Sprintf("%sanswered with %v in place of %v", r, r.answers, r.scenario.answers))
		}
	}
	Expect(strings.Join(harm, "\n")).To(BeEmpty())
}

// differentEnds tells the story of each run that ended otherwise than the undisturbed one.
func differentEnds(sweeps []sweep) (string, error) {
	var all []*run
	for _, s := range sweeps {
		all = append(append(all, s.undisturbed), s.runs...)
	}
	ends, err := states(all)
	if err != nil {
		return "", err
	}
	var differences []string
	for _, s := range sweeps {
		for _, r := range s.runs {
			if want := ends[s.undisturbed]; ends[r] != want {
				differences = append(differences, r.String()+diff.Diff(strings.Split(want, "\n"), strings.Split(ends[r], "\n")))
			}
		}
	}
	return strings.Join(differences, "\n"), nil
}
