// Package analysis decides whether a release is worse than the one it replaces,
// from counts of their calls. It has no clock and does no I/O.
//
// The test is anytime-valid: it may be consulted after every call, for as long
// as one likes, and a healthy release is still rejected with a chance below 1%.
// docs/analysis.md explains the method.
package analysis

import (
	"fmt"
	"slices"
	"time"

	"functionapp.dev/operator/api/v1alpha1"
)

const (
	// callsPerRound is how many calls the side with less traffic gets in a round, on average, at the least.
	callsPerRound = 4
	// latelyCalls is how many calls, at the least, make up stable's recent past.
	latelyCalls = 200
	// straggleTime is how long calls sent under an earlier weight are expected to go on finishing.
	straggleTime = time.Minute
)

// Trial is the case for and against one release.
type Trial struct {
	rules    Rules
	symptoms []symptom

	weight int32
	// higherWeight was in force until loweredAt.
	higherWeight int32
	loweredAt    time.Time

	// round gathers calls until there are enough to compare.
	round struct{ stable, candidate Sample }
	// stableEver is all that is known of stable, and stableLately its last two stretches of calls.
	stableEver   Sample
	stableLately [2]Sample
	// judgedOn is the record that the symptoms' limits were worked out from.
	judgedOn *Sample
	// recalled holds the candidate's calls that could not be compared; judged counts the others.
	recalled Sample
	judged   int64

	// serving counts the calls of the side that has all traffic, since it got it.
	serving  Sample
	wentBack bool

	// proof gives the numbers that reject the release, and acquittal those that show stable to fail alike.
	proof, acquittal string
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

// GoBack says that a promoted release was rejected, and that stable has all traffic again.
func (t *Trial) GoBack() {
	if !t.wentBack {
		t.wentBack, t.serving = true, Sample{}
	}
}

// Observe takes the calls that both sides finished in one and the same period.
func (t *Trial) Observe(stable, candidate Sample, now time.Time) {
	if t.wentBack || t.weight >= 100 && t.proof != "" {
		t.compareReturned(stable, candidate)
		return
	}
	t.stableEver = t.stableEver.Plus(stable)
	if t.weight >= 100 {
		t.compareWithRecord(stable, candidate)
		return
	}
	if t.stableLately[1].Calls() >= latelyCalls {
		t.stableLately = [2]Sample{t.stableLately[1]}
	}
	t.stableLately[1] = t.stableLately[1].Plus(stable)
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

// Recall takes calls from unknown periods, such as those before the operator started. They
// make up stable's record and can count towards a pass, but never towards a rejection.
func (t *Trial) Recall(stable, candidate Sample) {
	t.stableEver = t.stableEver.Plus(stable)
	t.recalled = t.recalled.Plus(candidate)
}

// Finding is a verdict, with what it takes to know whether more calls are worth waiting for.
type Finding struct {
	v1alpha1.AnalysisStatus
	// Answered and Failed count the calls of the side that has all traffic, since it got it.
	Answered, Failed int64
	// InUse says that stable was called during the trial, or has more calls on record than a try by hand leaves.
	InUse bool
}

// Finding returns the verdict so far, and those counts.
func (t *Trial) Finding() Finding {
	return Finding{
		AnalysisStatus: t.Verdict(), Answered: t.serving.delivered(), Failed: t.serving.Calls() - t.serving.delivered(),
		InUse: t.stableLately != [2]Sample{} || t.stableEver.Calls() >= t.rules.MinCalls,
	}
}

// Verdict says what the calls so far show. Worse is final, unless stable gets the traffic back and fails alike.
// Only those two verdicts have counts in their message.
func (t *Trial) Verdict() v1alpha1.AnalysisStatus {
	switch {
	case t.wentBack && t.acquittal != "":
		return v1alpha1.AnalysisStatus{Verdict: v1alpha1.VerdictNoWorse, Message: t.acquittal}
	case t.wentBack || t.proof != "":
		return v1alpha1.AnalysisStatus{Verdict: v1alpha1.VerdictWorse, Message: t.proof}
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
	if t.judged >= t.rules.MinCalls {
		return true
	}
	return t.judged+t.recalled.Calls() >= t.rules.MinCalls &&
		!slices.ContainsFunc(t.symptoms, func(s symptom) bool { return !s.untilFirstAnswer && s.shownBy(t.stableEver, t.recalled) })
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
	lately := t.stableLately[0].Plus(t.stableLately[1])
	t.judge(candidate, func(s *symptom) { s.compare(stable, candidate, lately, allowance) })
}

func (t *Trial) compareWithRecord(stable, candidate Sample) {
	if candidate.Calls() == 0 {
		return
	}
	t.setLimits()
	t.serving = t.serving.Plus(candidate)
	t.judge(candidate, func(s *symptom) {
		if !s.untilFirstAnswer || t.serving.delivered() == 0 {
			s.compareWithRecord(stable, candidate)
		}
	})
}

func (t *Trial) compareReturned(stable, candidate Sample) {
	t.setLimits()
	t.serving = t.serving.Plus(stable)
	for i := 0; i < len(t.symptoms) && t.acquittal == ""; i++ {
		t.symptoms[i].compareReturned(stable, candidate, t.recalled)
		t.acquittal = t.symptoms[i].sharedByStable()
	}
}

func (t *Trial) setLimits() {
	if t.judgedOn == nil || *t.judgedOn != t.stableEver {
		t.judgedOn = new(t.stableEver)
		for i := range t.symptoms {
			t.symptoms[i].setLimit(t.stableEver, t.stableLately[0].Plus(t.stableLately[1]))
		}
	}
}

func (t *Trial) judge(candidate Sample, weigh func(*symptom)) {
	t.judged += candidate.Calls()
	for i := 0; i < len(t.symptoms) && t.proof == ""; i++ {
		weigh(&t.symptoms[i])
		t.proof = t.symptoms[i].proof()
	}
}

func (t *Trial) highestWeightInFlight(now time.Time) int32 {
	if now.Sub(t.loweredAt) < straggleTime {
		return max(t.weight, t.higherWeight)
	}
	return t.weight
}

func odds(weight int32) float64 { return float64(weight) / float64(max(100-weight, 1)) }
