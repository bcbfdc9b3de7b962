package analysis

import (
	"fmt"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"functionapp.dev/operator/api/v1alpha1"
)

// watched simulates an update without a canary, up to its promotion.
func watched(seed int, errorRate float64, history, callsPerScrape int) *simulation {
	s := simulate(seed, errorRate, callsPerScrape)
	s.Trial = NewTrial(WatchRules)
	s.run(0, history)
	return s
}

// goBack gives stable the traffic again, and reports whether the release returns within so many calls.
func (s *simulation) goBack(calls int) bool {
	s.RollBack()
	for sent := 0; sent < calls && s.stableToo == ""; sent += s.callsPerScrape {
		var stable Sample
		for range s.callsPerScrape {
			s.call(s.stable, &stable)
		}
		s.Observe(stable, Sample{}, s.now)
	}
	return s.Verdict().Verdict == v1alpha1.VerdictNoWorse
}

func TestHealthyUpdatesAreHardlyEverSentBack(t *testing.T) {
	const updates, warmCalls = 2000, 600
	var table strings.Builder
	table.WriteString("| Error rate of both | No calls before | 20 calls before | 1,000 calls before |\n|---|---|---|---|\n")
	for row, errorRate := range []float64{0, 0.01, 0.05, 0.1, 0.2} {
		fmt.Fprintf(&table, "| %g%% |", 100*errorRate)
		for _, history := range []int{0, 20, 1000} {
			sentBack := 0
			for seed := range updates {
				s := watched(row*updates+seed, errorRate, history, 10)
				if s.run(100, warmCalls); s.rejected() {
					sentBack++
				}
			}
			NewWithT(t).Expect(sentBack).To(BeNumerically("<=", updates/1000), "at error rate %g, after %d calls", errorRate, history)
			fmt.Fprintf(&table, " %d |", sentBack)
		}
		table.WriteString("\n")
	}
	expectInDocs(t, "sent-back", table.String())
}

func TestAnUpdateThatFailsEveryCallIsCaughtWithinForty(t *testing.T) {
	for _, errorRate := range []float64{0, 0.05, 0.2} {
		for _, history := range []int{0, 20, 1000} {
			counts := callsToCatch(t, 200, 100, func(seed int) *simulation {
				s := watched(seed, errorRate, history, 1)
				s.candidate.errorRate = 1
				return s
			})
			NewWithT(t).Expect(counts[199]).To(BeNumerically("<=", 40), "at error rate %g, after %d calls", errorRate, history)
		}
	}
}

func TestAReleaseReturnsOnlyIfTheOldOneFailsAlike(t *testing.T) {
	for _, c := range []struct {
		before, release, after float64
		returns                bool
	}{{0, 1, 1, true}, {0, 0.5, 0.5, true}, {0.05, 1, 1, true}, {0, 1, 0, false}, {0.2, 1, 0.2, false}, {0.01, 0.3, 0.01, false}} {
		for seed := range 300 {
			s := watched(seed, c.before, 300, 10)
			s.candidate.errorRate, s.stable.errorRate = c.release, c.after
			s.run(100, 5000)
			g := NewWithT(t)
			g.Expect(s.rejected()).To(BeTrue())
			g.Expect(s.goBack(600)).To(Equal(c.returns), "%+v, seed %d", c, seed)
		}
	}
}

func TestTheWatchCountsOnlyPlainFailure(t *testing.T) {
	for name, c := range map[string]struct {
		first, rest Sample
		want        v1alpha1.Verdict
	}{
		"503 on purpose":            {Sample{Failed: 10}, Sample{Failed: 10}, v1alpha1.VerdictNoWorse},
		"slow answers":              {Sample{Answered: 10}, Sample{Answered: 10}, v1alpha1.VerdictNoWorse},
		"timeouts":                  {Sample{Failed: 10, Broken: 10}, Sample{Failed: 10, Broken: 10}, v1alpha1.VerdictWorse},
		"callers who all give up":   {Sample{Answered: 10, Abandoned: 10}, Sample{Answered: 10, Abandoned: 10}, v1alpha1.VerdictWorse},
		"callers who leave at last": {Sample{Answered: 10}, Sample{Answered: 10, Abandoned: 10}, v1alpha1.VerdictNoWorse},
	} {
		s := watched(0, 0, 300, 10)
		s.SetWeight(100, s.now)
		s.Observe(Sample{}, c.first, s.now)
		for range 10 {
			s.Observe(Sample{}, c.rest, s.now)
		}
		NewWithT(t).Expect(s.Verdict().Verdict).To(Equal(c.want), name)
	}
}

func TestAnAppIsInUseIfItIsCalledNowOrHasALongRecord(t *testing.T) {
	g := NewWithT(t)
	g.Expect(watched(0, 0, 1, 1).Finding().InUse).To(BeTrue())
	for calls, inUse := range map[int]bool{0: false, 49: false, 50: true} {
		trial := NewTrial(WatchRules)
		trial.AddHistory(watched(0, 0, calls, 1).stableTotal, Sample{})
		g.Expect(trial.Finding().InUse).To(Equal(inUse), "%d calls", calls)
	}
}
