package analysis

import "math"

// mirrorSigmas is how far the candidate's failures must exceed stable's before chance is ruled out. Five against none are enough.
const mirrorSigmas = 2.2

// Pairs counts the calls that stable and the candidate have both run, and those of them that only one of the two failed.
type Pairs struct{ Calls, CandidateFailed, StableFailed int }

// ClearlyWorse is a sign test: a fault that both revisions meet, such as a flaky database, fails either as often as the other.
func (p Pairs) ClearlyWorse(tolerance float64) bool {
	return p.exceeds(tolerance) && float64(p.CandidateFailed-p.StableFailed) > mirrorSigmas*math.Sqrt(float64(p.CandidateFailed+p.StableFailed))
}

// OnlyCandidateFails reports whether nothing excuses the candidate's failures, however few they are.
func (p Pairs) OnlyCandidateFails(tolerance float64) bool {
	return p.exceeds(tolerance) && p.StableFailed == 0
}

func (p Pairs) exceeds(tolerance float64) bool {
	return float64(p.CandidateFailed-p.StableFailed) > tolerance*float64(p.Calls)
}
