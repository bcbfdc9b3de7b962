package faults

import (
	"flag"
	"fmt"
	"slices"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
)

var singly = flag.Bool("singly", false, "Give each write a run in which it alone is struck, which takes several minutes.")

// strides are how many runs share out the writes, and so the distance between the faults of one.
// The writes in between are undisturbed, so that faults also strike in the middle of a pass.
// For a crash, the outages do that.
var strides = map[fault]int{crash: 0, outage: 4, refusal: 3, lostReply: 3, staleCache: 3}

// sweep is the runs that take one fault to each write of an undisturbed run.
type sweep struct {
	fault       fault
	undisturbed *run
	// runs share out those writes. One more, the last, strikes every write that it makes, whatever that is.
	runs []*run
}

func newSweep(undisturbed *run, f fault) sweep {
	s, shares := sweep{fault: f, undisturbed: undisturbed}, strides[f]
	if *singly {
		shares = len(undisturbed.writes)
	}
	for share := range shares {
		s.runs = append(s.runs, newRun(undisturbed.scenario, f, func(w write) bool {
			position := slices.Index(undisturbed.writes, w)
			return position >= 0 && position%shares == share
		}))
	}
	// With one write between outages, a tenant would do little but decide afresh that it has expired.
	if f != outage {
		s.runs = append(s.runs, newRun(undisturbed.scenario, f, func(write) bool { return true }))
	}
	return s
}

// optional writes are not made in every run. How often progress is reported depends on what
// each pass finds, and the garbage collector takes a deleted Function's workload if it is quicker.
func (w write) optional() bool {
	return w.nth > 1 && (strings.HasSuffix(w.action, "/status") || w.action == "PATCH namespaces") ||
		slices.Contains([]string{"DELETE deployments", "DELETE replicasets", "DELETE pods"}, w.action)
}

func (s sweep) expectEveryWriteStruck() {
	GinkgoHelper()
	var struck []write
	var stalePasses int
	for _, r := range s.runs {
		for _, w := range r.writes {
			Expect(slices.Contains(r.struck, w)).To(Equal(r.aimsAt(w)), func() string { return fmt.Sprint(w, " of ", r) })
		}
		struck, stalePasses = append(struck, r.struck...), stalePasses+r.lag.stalePasses
	}
	name := fmt.Sprintf("%s with %s", s.undisturbed.scenario.name, s.fault)
	Expect(s.undisturbed.writes).NotTo(BeEmpty(), name)
	if s.fault == staleCache {
		Expect(stalePasses).To(BeNumerically(">", 0), name)
	}

	missed := slices.DeleteFunc(slices.Clone(s.undisturbed.writes), func(w write) bool { return slices.Contains(struck, w) })
	for _, w := range missed {
		Expect(w.optional()).To(BeTrue(), "%s never struck %v", name, w)
	}
	GinkgoWriter.Printf("%s: %d writes, %d runs, %d faults, %d stale passes, never made again: %v\n",
		name, len(s.undisturbed.writes), len(s.runs), len(struck), stalePasses, missed)
}
