package analysis

import (
	"time"

	"k8s.io/utils/ptr"

	"functionapp.dev/operator/api/v1alpha1"
)

// Rules are an app's analysis settings with the defaults filled in.
type Rules struct {
	ErrorTolerance   float64
	LatencyFactor    int32
	LatencyFloor     time.Duration
	LatencyTolerance float64
	MinCalls         int64
	// BrokenOnly leaves out latency, and the errors that code answers on purpose.
	BrokenOnly bool
}

// WatchRules apply to an update that has no canary. The user did not ask for analysis, so they reject only plain failure.
var WatchRules = Rules{ErrorTolerance: 0.05, MinCalls: 50, BrokenOnly: true}

// RulesFor fills in the defaults. settings may be nil.
func RulesFor(settings *v1alpha1.Analysis) Rules {
	given := ptr.Deref(settings, v1alpha1.Analysis{})
	latency := ptr.Deref(given.Latency, v1alpha1.LatencyAnalysis{})
	return Rules{
		ErrorTolerance:   given.ErrorTolerance.Or(0.001),
		LatencyFactor:    ptr.Deref(latency.Factor, 2),
		LatencyFloor:     latency.Floor.Or(100 * time.Millisecond),
		LatencyTolerance: latency.Tolerance.Or(0.05),
		MinCalls:         int64(ptr.Deref(given.MinCalls, 50)),
	}
}

// The chance that a healthy release is ever rolled back is at most the sum of its symptoms' risks.
const (
	errorRisk   = 0.008
	latencyRisk = 0.0018
	// These two apply only after a promotion, where a fifth of a symptom's risk is spent.
	watchRisk = 0.004
	hangRisk  = 0.001
)

// minFailures keeps a few errors of a new pod from rejecting a release.
const minFailures = 5

// symptoms lists what is tested: server errors, a hang, and slowness at each latency bound that the rules cover.
func (r Rules) symptoms() []symptom {
	hanging := symptom{
		stable: unansweredCalls, candidate: unansweredCalls, tolerance: max(r.ErrorTolerance, WatchRules.ErrorTolerance), risk: hangRisk,
		absolute: true, minBad: minFailures, untilFirstAnswer: true,
	}
	if r.BrokenOnly {
		return []symptom{
			{stable: brokenCalls, candidate: brokenCalls, tolerance: r.ErrorTolerance, risk: watchRisk, absolute: true, minBad: minFailures},
			hanging,
		}
	}
	var slowness []symptom
	for candidate, bound := range Bounds {
		// Stable's bound is rounded down, which can only favour the candidate.
		stable := candidate
		for stable >= 0 && Bounds[stable]*time.Duration(r.LatencyFactor) > bound {
			stable--
		}
		if stable >= 0 && bound >= r.LatencyFloor {
			slowness = append(slowness, symptom{
				stable: slowerThan(stable), candidate: slowerThan(candidate), tolerance: r.LatencyTolerance,
			})
		}
	}
	for i := range slowness {
		slowness[i].risk = latencyRisk / float64(len(slowness))
	}
	errors := symptom{stable: serverErrors, candidate: serverErrors, tolerance: r.ErrorTolerance, risk: errorRisk, absolute: true}
	return append([]symptom{errors, hanging}, slowness...)
}
