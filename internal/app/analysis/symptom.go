package analysis

import (
	"fmt"
	"math"
)

// measure picks the bad calls out of a sample.
type measure struct {
	// did completes "the revision ... 3 of 10 calls".
	did   string
	count func(Sample) tally
}

var (
	serverErrors    = measure{"answered 5xx to", func(s Sample) tally { return tally{s.Failed, s.Calls()} }}
	brokenCalls     = measure{"answered 500, 502 or 504 to", func(s Sample) tally { return tally{s.Broken, s.Calls()} }}
	unansweredCalls = measure{"gave no answer to", func(s Sample) tally { return tally{s.Broken + s.Abandoned, s.Calls()} }}
)

func slowerThan(bound int) measure {
	return measure{
		did:   fmt.Sprintf("took over %s for", Bounds[bound]),
		count: func(s Sample) tally { return tally{s.Answered - s.Within[bound], s.Answered} },
	}
}

// How a symptom's risk is spent: beside stable, after promotion, and on trusting stable's record.
const (
	besideShare   = 0.8
	promotedShare = 0.1
	recordShare   = 0.1
)

// doubtRisk is the level at which evidence withholds a pass, though it cannot reject.
const doubtRisk = 0.05

// alikeRisk bounds the chance that a release returns although the one before it is better.
const alikeRisk = 0.005

// symptom is one way of being worse, and the evidence for it.
type symptom struct {
	stable, candidate measure
	tolerance, risk   float64
	// badInItself holds for errors. Slowness means something only beside stable.
	badInItself bool
	// fewest is the least number of bad calls on which a promoted release is rejected.
	fewest int64
	// untilFirstAnswer limits the symptom to a promoted release that has answered no call.
	// Otherwise callers that leave together, as when a load test ends, would count against it.
	untilFirstAnswer bool

	// While both have traffic, a rejection needs both of these. The first alone
	// bounds the false alarms; the second lets small differences pass.
	aboveStable, aboveTolerance evidence
	// aboveRecord takes over once stable has no traffic.
	aboveRecord evidence
	record      tally
	limit       float64

	// alike is the evidence that stable shows the symptom too, once it has the traffic back.
	alike evidence
}

// compare weighs calls that both sides got in the same period.
func (s *symptom) compare(stable, candidate, stableLately Sample, allowance float64) {
	if s.untilFirstAnswer {
		return
	}
	calls := contrast{s.stable.count(stable), s.candidate.count(candidate)}
	s.aboveStable.compare(calls, allowance)
	s.aboveTolerance.exceed(calls, calls.candidate, s.stable.count(stableLately).rate()+s.tolerance)
}

// setLimit works out, from what stable did before, the rate that a promoted release must keep to.
func (s *symptom) setLimit(stableEver, stableLately Sample) {
	risk := s.risk * recordShare
	s.record = s.stable.count(stableEver)
	if lately := s.stable.count(stableLately); lately.atLeast(risk) > s.record.rate() {
		// The trouble began before the release did.
		s.record = lately
	}
	s.limit = s.record.atMost(risk)
	if s.badInItself {
		// A short record proves little, but must not excuse a release that fails every call.
		s.limit = min(s.limit, (1+s.record.rate())/2)
	}
	s.limit += s.tolerance
}

// compareWithRecord weighs a promoted release's calls against the limit.
func (s *symptom) compareWithRecord(stable, candidate Sample) {
	calls := contrast{s.stable.count(stable), s.candidate.count(candidate)}
	s.aboveRecord.exceed(calls, calls.afterShift(), s.limit)
}

// compareReturned weighs the calls of a stable that has the traffic back. It fails alike
// if it is above the limit too, and at least half as bad as the release that it replaced.
func (s *symptom) compareReturned(stable, candidate, candidateEver Sample) {
	failed := s.candidate.count(candidateEver)
	if s.aboveRecord.rounds > 0 {
		if !s.provenAfterPromotion() {
			return
		}
		failed = s.aboveRecord.grounds().candidate
	}
	if failed.rate() > s.limit {
		calls := contrast{s.candidate.count(candidate), s.candidate.count(stable)}
		// A rejection comes at the first run of bad luck, so a few calls overstate the rate.
		s.alike.exceed(calls, calls.afterShift(), max(s.limit, failed.plus(tally{calls: fewestFailures}).rate()/2))
	}
}

// afterShift counts the candidate's calls, and the good ones that the other side is still finishing.
// Failures are often quick, so the first calls to end after a shift would otherwise look worse than they are.
func (c contrast) afterShift() tally {
	return c.candidate.plus(tally{calls: c.stable.calls - c.stable.bad})
}

func (s *symptom) provenAfterPromotion() bool {
	return s.aboveRecord.beyond(s.risk*promotedShare) && s.aboveRecord.grounds().candidate.bad >= s.fewest
}

// sharedByStable gives the numbers if stable has proved to fail alike, and is otherwise empty.
func (s *symptom) sharedByStable() string {
	if !s.alike.beyond(alikeRisk) {
		return ""
	}
	return fmt.Sprintf("With the traffic back, the revision before it %s.", s.candidate.describe(s.alike.grounds().candidate))
}

// proof gives the numbers if the symptom is established, and is otherwise empty.
func (s *symptom) proof() string {
	switch risk := s.risk * besideShare; {
	case s.aboveStable.beyond(risk) && s.aboveTolerance.beyond(risk):
		calls := s.aboveStable.grounds()
		return fmt.Sprintf("The new revision %s; in the same period stable %s.",
			s.candidate.describe(calls.candidate), s.stable.describe(calls.stable))
	case s.provenAfterPromotion():
		before := "has no call on record"
		if s.record.calls > 0 {
			before = s.stable.describe(s.record)
		}
		return fmt.Sprintf("In its latest calls, the new revision %s; the one before it %s.",
			s.candidate.describe(s.aboveRecord.grounds().candidate), before)
	}
	return ""
}

func (s *symptom) suspected() bool {
	return s.aboveStable.beyond(doubtRisk) && s.aboveTolerance.beyond(doubtRisk) || s.aboveRecord.beyond(doubtRisk)
}

// shownBy reports whether calls from different periods hint at the symptom.
func (s *symptom) shownBy(stable, candidate Sample) bool {
	return s.candidate.count(candidate).atLeast(doubtRisk) > s.stable.count(stable).rate()+s.tolerance
}

func (m measure) describe(t tally) string {
	return fmt.Sprintf("%s %d of %d calls (%g%%)", m.did, t.bad, t.calls, math.Round(1000*t.rate())/10)
}
