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

// WatchRules judge an update that has no canary. Nobody asked for them, so they object only to plain failure.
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
	// These two count only after a promotion, which spends a fifth of a risk.
	watchRisk = 0.004
	hangRisk  = 0.001
)

// fewestFailures keeps a new pod's first stumble from passing for a pattern.
const fewestFailures = 5

// symptoms lists what is watched: server errors, a hang, and slowness at each bound that the rules reach.
func (r Rules) symptoms() []symptom {
	hanging := symptom{
		stable: unansweredCalls, candidate: unansweredCalls, tolerance: max(r.ErrorTolerance, WatchRules.ErrorTolerance), risk: hangRisk,
		badInItself: true, fewest: fewestFailures, untilFirstAnswer: true,
	}
	if r.BrokenOnly {
		return []symptom{
			{stable: brokenCalls, candidate: brokenCalls, tolerance: r.ErrorTolerance, risk: watchRisk, badInItself: true, fewest: fewestFailures},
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
	errors := symptom{stable: serverErrors, candidate: serverErrors, tolerance: r.ErrorTolerance, risk: errorRisk, badInItself: true}
	return append([]symptom{errors, hanging}, slowness...)
}
