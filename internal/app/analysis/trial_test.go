package analysis

import (
	"math"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"functionapp.dev/operator/api/v1alpha1"
)

func TestEveryBetIsFairBetweenEquals(t *testing.T) {
	const stableCalls, candidateCalls, bad = 9, 4, 6
	choose := func(n, k int64) float64 {
		return math.Gamma(float64(n+1)) / math.Gamma(float64(k+1)) / math.Gamma(float64(n-k+1))
	}
	for _, harm := range alternatives {
		var expected float64
		for x := range int64(candidateCalls + 1) {
			split := tallyPair{tally{bad - x, stableCalls}, tally{x, candidateCalls}}
			chance := choose(candidateCalls, x) * choose(stableCalls, bad-x) / choose(stableCalls+candidateCalls, bad)
			expected += chance * math.Exp(split.logChance(harm.oddsRatio)-split.logChance(1))
		}
		NewWithT(t).Expect(expected).To(BeNumerically("~", 1, 1e-9))
	}
}

func TestABusyRoundDoesNotOverflow(t *testing.T) {
	for candidateFailed, want := range map[int64]v1alpha1.Verdict{50_000: v1alpha1.VerdictNoWorse, 60_000: v1alpha1.VerdictWorse} {
		trial := NewTrial(RulesFor(&v1alpha1.Analysis{Latency: &v1alpha1.LatencyAnalysis{Floor: "1h"}}))
		trial.SetWeight(50, time.Time{})
		trial.Observe(Sample{Answered: 50_000, Failed: 50_000}, Sample{Answered: 100_000 - candidateFailed, Failed: candidateFailed}, time.Time{})
		NewWithT(t).Expect(trial.Verdict().Verdict).To(Equal(want))
	}
}

func TestTheStakesAddUpToOne(t *testing.T) {
	var shares, staked float64
	for _, harm := range alternatives {
		shares += harm.share
	}
	for round := range 100_000 {
		staked += stake(round + 1)
	}
	NewWithT(t).Expect(shares).To(BeNumerically("~", 1, 1e-9))
	NewWithT(t).Expect(staked).To(And(BeNumerically(">", 0.9), BeNumerically("<", 1)))
}

func TestVerdicts(t *testing.T) {
	const ms = time.Millisecond
	for name, c := range map[string]struct {
		settings          v1alpha1.Analysis
		stable, candidate behaviour
		want              v1alpha1.Verdict
	}{
		"fewer errors":                  {stable: behaviour{0.2, ms}, candidate: behaviour{0.1, ms}, want: v1alpha1.VerdictNoWorse},
		"more errors, within tolerance": {v1alpha1.Analysis{ErrorTolerance: "5%"}, behaviour{0, ms}, behaviour{0.02, ms}, v1alpha1.VerdictNoWorse},
		"more errors, past tolerance":   {v1alpha1.Analysis{ErrorTolerance: "5%"}, behaviour{0, ms}, behaviour{0.1, ms}, v1alpha1.VerdictWorse},
		"ten times slower":              {stable: behaviour{0, 30 * ms}, candidate: behaviour{0, 300 * ms}, want: v1alpha1.VerdictWorse},
		"ten times slower, under floor": {stable: behaviour{0, 2 * ms}, candidate: behaviour{0, 20 * ms}, want: v1alpha1.VerdictNoWorse},
		"slower, within the factor":     {stable: behaviour{0, 200 * ms}, candidate: behaviour{0, 390 * ms}, want: v1alpha1.VerdictNoWorse},
		"mends a quick failure":         {stable: behaviour{1, 0}, candidate: behaviour{0, 900 * ms}, want: v1alpha1.VerdictNoWorse},
		"slower, with the test off": {
			v1alpha1.Analysis{Latency: &v1alpha1.LatencyAnalysis{Tolerance: "100%"}}, behaviour{0, ms}, behaviour{0, time.Minute}, v1alpha1.VerdictNoWorse,
		},
		"fewer calls than asked for": {settings: v1alpha1.Analysis{MinCalls: new(int32(1e6))}, want: v1alpha1.VerdictTooLittleData},
	} {
		t.Run(name, func(t *testing.T) {
			s := simulate(1, 0, 20)
			s.Trial, s.stable, s.candidate = NewTrial(RulesFor(&c.settings)), c.stable, c.candidate
			s.run(50, 10_000)
			s.run(100, 10_000)
			NewWithT(t).Expect(s.Verdict().Verdict).To(Equal(c.want), "%s", s.Verdict().Message)
		})
	}
}

func TestDoubtWithholdsAPass(t *testing.T) {
	trial := NewTrial(RulesFor(nil))
	trial.SetWeight(50, time.Time{})
	trial.Observe(Sample{Answered: 100}, Sample{Answered: 93, Failed: 7}, time.Time{})
	NewWithT(t).Expect(trial.Verdict().Verdict).To(Equal(v1alpha1.VerdictTooLittleData))
}

func TestTimeoutsFromBeforeALowerWeightAreForgivenForAWhile(t *testing.T) {
	s := simulate(1, 0, 100)
	s.run(50, 1000)
	s.SetWeight(1, s.now)
	stragglers := func(at time.Time) { s.Observe(Sample{Answered: 990, Failed: 20}, Sample{Answered: 10, Failed: 20}, at) }
	stragglers(s.now.Add(time.Second))
	NewWithT(t).Expect(s.rejected()).To(BeFalse())
	stragglers(s.now.Add(inFlightTime))
	NewWithT(t).Expect(s.rejected()).To(BeTrue())
}

func TestAlwaysFailingIsRejectedThoughStableWasNeverCalled(t *testing.T) {
	s := simulate(1, 1, 1)
	s.run(100, 15)
	NewWithT(t).Expect(s.Verdict().Message).To(HaveSuffix("(100%); the one before it has no call on record."))
}

func TestAnOutageFromBeforePromotionIsNotBlamedOnTheRelease(t *testing.T) {
	s := simulate(1, 0, 10)
	s.run(0, 100_000)
	s.stable.errorRate, s.candidate.errorRate = 0.8, 0.8
	s.run(0, 500)
	s.run(100, 5000)
	NewWithT(t).Expect(s.Verdict().Verdict).To(Equal(v1alpha1.VerdictNoWorse))
}
