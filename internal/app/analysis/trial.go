// Package analysis decides whether a release is worse than the one it replaces,
// from counts of their calls. It has no clock and does no I/O.
//
// The test is anytime-valid: it may be consulted after every call, for as long
// as one likes, and a healthy release is still rejected with a chance below 1%.
// docs/releasing.md explains the method.
package analysis

import (
	"fmt"
	"slices"
	"time"

	"functionapp.dev/operator/api/v1alpha1"
)

const (
	// callsPerRound is the least number of calls that the side with less traffic gets in an average round.
	callsPerRound = 4
	// recentCalls is the least number of calls that make up stable's recent history.
	recentCalls = 200
	// inFlightTime is how long calls that were sent under an earlier weight may still finish.
	inFlightTime = time.Minute
)

// Trial is the running statistical test of one release.
type Trial struct {
	rules    Rules
	symptoms []symptom

	weight int32
	// higherWeight was in force until loweredAt.
	higherWeight int32
	loweredAt    time.Time

	// round gathers calls until there are enough to compare.
	round struct{ stable, candidate Sample }
	// stableTotal counts all of stable's calls, and stableRecent its last two batches of recentCalls.
	stableTotal  Sample
	stableRecent [2]Sample
	// limitsBasis is the stableTotal from which the symptoms' limits were computed.
	limitsBasis *Sample
	// uncompared holds the candidate's calls that could not be compared with stable's. compared counts the others.
	uncompared Sample
	compared   int64

	// serving counts the calls of the side that has all traffic, since it got it.
	serving    Sample
	rolledBack bool

	// rejection is the message that rejects the release. stableToo is the one that shows stable to fail in the same way.
	rejection, stableToo string
}

// NewTrial starts a trial at weight 0.
func NewTrial(rules Rules) *Trial {
	return &Trial{rules: rules, symptoms: rules.symptoms()}
}

// SetWeight gives the candidate's share, in percent, of the calls observed from now on.
func (t *Trial) SetWeight(weight int32, now time.Time) {
	if weight == t.weight {
		return
	}
	// A round across two weights would mistake a change over time for one between the sides.
	t.closeRound(now)
	if weight < t.weight {
		t.higherWeight, t.loweredAt = t.highestWeightInFlight(now), now
	}
	t.weight = weight
}

// RollBack records that a promoted release was rejected, and that stable has all traffic again.
func (t *Trial) RollBack() {
	if !t.rolledBack {
		t.rolledBack, t.serving = true, Sample{}
	}
}

// Observe takes the calls that both sides finished in one and the same period.
func (t *Trial) Observe(stable, candidate Sample, now time.Time) {
	if t.rolledBack || t.weight >= 100 && t.rejection != "" {
		t.compareAfterRollback(stable, candidate)
		return
	}
	t.stableTotal = t.stableTotal.Plus(stable)
	if t.weight >= 100 {
		t.compareWithHistory(stable, candidate)
		return
	}
	if t.stableRecent[1].Calls() >= recentCalls {
		t.stableRecent = [2]Sample{t.stableRecent[1]}
	}
	t.stableRecent[1] = t.stableRecent[1].Plus(stable)
	if t.weight <= 0 {
		return
	}
	t.round.stable = t.round.stable.Plus(stable)
	t.round.candidate = t.round.candidate.Plus(candidate)
	// Only the total may end a round: waiting for a call to one side would bias the draw.
	total := t.round.stable.Calls() + t.round.candidate.Calls()
	if total*int64(min(t.weight, 100-t.weight)) >= 100*callsPerRound {
		t.closeRound(now)
	}
}

// AddHistory takes calls from unknown periods, such as those before the operator started. They add to
// stable's history and can help a release pass, but they never count towards a rejection.
func (t *Trial) AddHistory(stable, candidate Sample) {
	t.stableTotal = t.stableTotal.Plus(stable)
	t.uncompared = t.uncompared.Plus(candidate)
}

// Finding is a verdict, with the counts that tell whether to wait for more calls.
type Finding struct {
	v1alpha1.AnalysisStatus
	// Answered and Failed count the calls of the side that has all traffic, since it got it.
	Answered, Failed int64
	// InUse is true if stable was called during the trial, or has had more calls than a manual test makes.
	InUse bool
}

// Finding returns the verdict so far, with its counts.
func (t *Trial) Finding() Finding {
	return Finding{
		AnalysisStatus: t.Verdict(), Answered: t.serving.delivered(), Failed: t.serving.Calls() - t.serving.delivered(),
		InUse: t.stableRecent != [2]Sample{} || t.stableTotal.Calls() >= t.rules.MinCalls,
	}
}

// Verdict says what the calls so far show. Worse is final, unless stable fails in the same way
// after the rollback. Only those two outcomes have counts in their message.
func (t *Trial) Verdict() v1alpha1.AnalysisStatus {
	switch {
	case t.rolledBack && t.stableToo != "":
		return v1alpha1.AnalysisStatus{Verdict: v1alpha1.VerdictNoWorse, Message: t.stableToo}
	case t.rolledBack || t.rejection != "":
		return v1alpha1.AnalysisStatus{Verdict: v1alpha1.VerdictWorse, Message: t.rejection}
	case t.enoughCalls() && !slices.ContainsFunc(t.symptoms, func(s symptom) bool { return !s.untilFirstAnswer && s.suspected() }):
		harm := "more errors or slower answers"
		if t.rules.BrokenOnly {
			harm = "failing"
		}
		return v1alpha1.AnalysisStatus{
			Verdict: v1alpha1.VerdictNoWorse,
			Message: fmt.Sprintf("The new revision shows no sign of %s after %d calls or more.", harm, t.rules.MinCalls),
		}
	}
	return v1alpha1.AnalysisStatus{
		Verdict: v1alpha1.VerdictTooLittleData,
		Message: fmt.Sprintf("Too few calls to tell whether the new revision is worse: it needs %d, and more if they leave doubt.", t.rules.MinCalls),
	}
}

func (t *Trial) enoughCalls() bool {
	if t.compared >= t.rules.MinCalls {
		return true
	}
	return t.compared+t.uncompared.Calls() >= t.rules.MinCalls &&
		!slices.ContainsFunc(t.symptoms, func(s symptom) bool { return !s.untilFirstAnswer && s.suspectedFrom(t.stableTotal, t.uncompared) })
}

func (t *Trial) closeRound(now time.Time) {
	stable, candidate := t.round.stable, t.round.candidate
	t.round.stable, t.round.candidate = Sample{}, Sample{}
	if stable.Calls() == 0 || candidate.Calls() == 0 {
		return
	}
	// Calls are counted as they finish. After the weight drops, the slow ones and
	// those that time out still arrive in the old proportion.
	allowance := odds(t.highestWeightInFlight(now)) / odds(t.weight)
	recent := t.stableRecent[0].Plus(t.stableRecent[1])
	t.testSymptoms(candidate, func(s *symptom) { s.compare(stable, candidate, recent, allowance) })
}

func (t *Trial) compareWithHistory(stable, candidate Sample) {
	if candidate.Calls() == 0 {
		return
	}
	t.setLimits()
	t.serving = t.serving.Plus(candidate)
	t.testSymptoms(candidate, func(s *symptom) {
		if !s.untilFirstAnswer || t.serving.delivered() == 0 {
			s.compareWithHistory(stable, candidate)
		}
	})
}

func (t *Trial) compareAfterRollback(stable, candidate Sample) {
	t.setLimits()
	t.serving = t.serving.Plus(stable)
	for i := 0; i < len(t.symptoms) && t.stableToo == ""; i++ {
		t.symptoms[i].compareAfterRollback(stable, candidate, t.uncompared)
		t.stableToo = t.symptoms[i].stableTooMessage()
	}
}

func (t *Trial) setLimits() {
	if t.limitsBasis == nil || *t.limitsBasis != t.stableTotal {
		t.limitsBasis = new(t.stableTotal)
		for i := range t.symptoms {
			t.symptoms[i].setLimit(t.stableTotal, t.stableRecent[0].Plus(t.stableRecent[1]))
		}
	}
}

func (t *Trial) testSymptoms(candidate Sample, test func(*symptom)) {
	t.compared += candidate.Calls()
	for i := 0; i < len(t.symptoms) && t.rejection == ""; i++ {
		test(&t.symptoms[i])
		t.rejection = t.symptoms[i].rejectionMessage()
	}
}

func (t *Trial) highestWeightInFlight(now time.Time) int32 {
	if now.Sub(t.loweredAt) < inFlightTime {
		return max(t.weight, t.higherWeight)
	}
	return t.weight
}

func odds(weight int32) float64 { return float64(weight) / float64(max(100-weight, 1)) }
