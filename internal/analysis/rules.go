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
}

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

// The chance that a healthy release is ever rolled back is at most the sum of these.
const (
	errorRisk   = 0.008
	latencyRisk = 0.002
)

// symptoms lists what is watched: server errors, and slowness at each bound that the rules reach.
func (r Rules) symptoms() []symptom {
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
	return append([]symptom{errors}, slowness...)
}
