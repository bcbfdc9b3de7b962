package analysis

import (
	"fmt"
	"math"
)

// measure picks the bad calls out of a sample.
type measure struct {
	// verb completes the sentence "the revision ... 3 of 10 calls".
	verb  string
	count func(Sample) tally
}

var (
	serverErrors    = measure{"answered 5xx to", func(s Sample) tally { return tally{s.Failed, s.Calls()} }}
	brokenCalls     = measure{"answered 500, 502, 504 or a late 503 to", func(s Sample) tally { return tally{s.Broken, s.Calls()} }}
	unansweredCalls = measure{"gave no answer to", func(s Sample) tally { return tally{s.Broken + s.Abandoned, s.Calls()} }}
)

func slowerThan(bound int) measure {
	return measure{
		verb:  fmt.Sprintf("took over %s for", Bounds[bound]),
		count: func(s Sample) tally { return tally{s.Answered - s.Within[bound], s.Answered} },
	}
}

// A symptom's risk is split three ways: the canary, the time after promotion, and the estimate of stable's past rate.
const (
	canaryShare   = 0.8
	promotedShare = 0.1
	historyShare  = 0.1
)

// doubtRisk is the level at which the evidence is too weak to reject a release, but too strong to pass it.
const doubtRisk = 0.05

// stableTooRisk bounds the chance of undoing a rollback although stable is really better.
const stableTooRisk = 0.005

// symptom is one way of being worse, and the evidence for it.
type symptom struct {
	stable, candidate measure
	tolerance, risk   float64
	// absolute is true for errors. Slowness is bad only in comparison with stable.
	absolute bool
	// minBad is the least number of bad calls for which a promoted release is rejected.
	minBad int64
	// untilFirstAnswer limits the symptom to a promoted release that has answered no call.
	// Otherwise callers that leave together, as when a load test ends, would count against it.
	untilFirstAnswer bool

	// During a canary, a rejection needs both of these. The first bounds the false alarms, and the second lets small differences pass.
	aboveStable, aboveTolerance evidence
	// After the promotion stable has no traffic, so the release is compared with a limit that comes from stable's history.
	aboveHistory evidence
	history      tally
	limit        float64

	// stableToo is the evidence that stable has the symptom too, after a rollback.
	stableToo evidence
}

// compare tests calls that both sides got in the same period.
func (s *symptom) compare(stable, candidate, stableRecent Sample, allowance float64) {
	if s.untilFirstAnswer {
		return
	}
	calls := tallyPair{s.stable.count(stable), s.candidate.count(candidate)}
	s.aboveStable.compare(calls, allowance)
	s.aboveTolerance.compareWithLimit(calls, calls.candidate, s.stable.count(stableRecent).rate()+s.tolerance)
}

// setLimit derives from stable's history the highest rate that a promoted release may have.
func (s *symptom) setLimit(stableTotal, stableRecent Sample) {
	risk := s.risk * historyShare
	s.history = s.stable.count(stableTotal)
	if recent := s.stable.count(stableRecent); recent.lowerBound(risk) > s.history.rate() {
		// The trouble began before the release did.
		s.history = recent
	}
	s.limit = s.history.upperBound(risk)
	if s.absolute {
		// A short history gives a wide bound, which must not excuse a release that fails every call.
		s.limit = min(s.limit, (1+s.history.rate())/2)
	}
	s.limit += s.tolerance
}

// compareWithHistory tests a promoted release's calls against the limit.
func (s *symptom) compareWithHistory(stable, candidate Sample) {
	calls := tallyPair{s.stable.count(stable), s.candidate.count(candidate)}
	s.aboveHistory.compareWithLimit(calls, calls.afterShift(), s.limit)
}

// compareAfterRollback tests stable's calls after a rollback. Stable has the symptom too if it
// is above the limit, and at least half as bad as the rejected release.
func (s *symptom) compareAfterRollback(stable, candidate, candidateTotal Sample) {
	failed := s.candidate.count(candidateTotal)
	if s.aboveHistory.rounds > 0 {
		if !s.provenAfterPromotion() {
			return
		}
		failed = s.aboveHistory.supportingCalls().candidate
	}
	if failed.rate() > s.limit {
		calls := tallyPair{s.candidate.count(candidate), s.candidate.count(stable)}
		// A rejection comes at the first run of bad luck, so a few calls overstate the rate.
		s.stableToo.compareWithLimit(calls, calls.afterShift(), max(s.limit, failed.plus(tally{calls: minFailures}).rate()/2))
	}
}

// afterShift counts the candidate's calls, and the good ones that the other side is still finishing.
// Failures are often quick, so the first calls to end after a shift would otherwise look worse than they are.
func (c tallyPair) afterShift() tally {
	return c.candidate.plus(tally{calls: c.stable.calls - c.stable.bad})
}

func (s *symptom) provenAfterPromotion() bool {
	return s.aboveHistory.significant(s.risk*promotedShare) && s.aboveHistory.supportingCalls().candidate.bad >= s.minBad
}

// stableTooMessage returns the figures that show stable to have the symptom too, or "".
func (s *symptom) stableTooMessage() string {
	if !s.stableToo.significant(stableTooRisk) {
		return ""
	}
	return fmt.Sprintf("With the traffic back, the revision before it %s.", s.candidate.describe(s.stableToo.supportingCalls().candidate))
}

// rejectionMessage returns the figures that prove the symptom, or "".
func (s *symptom) rejectionMessage() string {
	switch risk := s.risk * canaryShare; {
	case s.aboveStable.significant(risk) && s.aboveTolerance.significant(risk):
		calls := s.aboveStable.supportingCalls()
		return fmt.Sprintf("The new revision %s; in the same period stable %s.",
			s.candidate.describe(calls.candidate), s.stable.describe(calls.stable))
	case s.provenAfterPromotion():
		before := "has no call on record"
		if s.history.calls > 0 {
			before = s.stable.describe(s.history)
		}
		return fmt.Sprintf("In its latest calls, the new revision %s; the one before it %s.",
			s.candidate.describe(s.aboveHistory.supportingCalls().candidate), before)
	}
	return ""
}

func (s *symptom) suspected() bool {
	return s.aboveStable.significant(doubtRisk) && s.aboveTolerance.significant(doubtRisk) || s.aboveHistory.significant(doubtRisk)
}

// suspectedFrom reports whether calls from different periods hint at the symptom.
func (s *symptom) suspectedFrom(stable, candidate Sample) bool {
	return s.candidate.count(candidate).lowerBound(doubtRisk) > s.stable.count(stable).rate()+s.tolerance
}

func (m measure) describe(t tally) string {
	return fmt.Sprintf("%s %d of %d calls (%g%%)", m.verb, t.bad, t.calls, math.Round(1000*t.rate())/10)
}
