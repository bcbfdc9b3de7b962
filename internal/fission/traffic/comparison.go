package traffic

import (
	"time"

	"k8s.io/apimachinery/pkg/types"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/internal/app/analysis"
)

// Comparison says which two Functions of an app to compare.
type Comparison struct {
	// ID names the attempt at a release. A new one starts afresh.
	ID string
	// Stable and Candidate name Functions. Either may change, when its instance is replaced.
	Stable, Candidate string
	// Weight is the candidate's share in percent. At 100 it is promoted, and still watched.
	Weight int32
	// WentBack says that it was rejected after its promotion, and that stable has the traffic on trial.
	WentBack bool
	// IgnorePath is the preview path, whose calls stable has no match for.
	IgnorePath string
	Rules      analysis.Rules
}

// openComparison turns the routers' running totals into the periods that a trial takes.
type openComparison struct {
	Comparison
	namespace string
	trial     *analysis.Trial
	// baselines holds the last reading of each router.
	baselines map[types.UID]*baseline
	// briefed says that every router has been read once, or has failed.
	briefed bool
	// told is the last verdict that the app was given or woken for.
	told v1alpha1.Verdict
}

type baseline struct {
	started   float64
	functions map[string]byPath
	// interrupted says that the weight changed while the router could not be read.
	interrupted bool
}

func (c *openComparison) functions() (stable, candidate types.NamespacedName) {
	return types.NamespacedName{Namespace: c.namespace, Name: c.Stable},
		types.NamespacedName{Namespace: c.namespace, Name: c.Candidate}
}

// take hands the trial what a router has counted since its last reading.
func (c *openComparison) take(router types.UID, read reading, now time.Time) {
	last := c.baselines[router]
	if last == nil || last.started != read.started {
		last = &baseline{}
	}
	stableName, candidateName := c.functions()
	stablePaths, candidatePaths := read.functions[stableName], read.functions[candidateName]
	stable, stableFollows := c.growth(last, c.Stable, stablePaths)
	candidate, candidateFollows := c.growth(last, c.Candidate, candidatePaths)
	if stableFollows && candidateFollows && !last.interrupted {
		c.trial.Observe(stable, candidate, now)
	} else {
		c.trial.Recall(stable, candidate)
	}
	c.baselines[router] = &baseline{
		started:   read.started,
		functions: map[string]byPath{c.Stable: stablePaths, c.Candidate: candidatePaths},
	}
}

// growth returns a Function's new calls, and whether they are just those since the baseline.
func (c *openComparison) growth(last *baseline, function string, current byPath) (analysis.Sample, bool) {
	earlier, known := last.functions[function]
	// Both sums leave out the same paths, so that closing a preview adds no calls.
	if calls, possible := c.routed(current).Since(c.routed(earlier)); possible {
		return calls, known
	}
	return c.routed(current), false
}

// routed sums the calls that the router shared out at random. Without a canary nothing is shared out, so internal calls count too.
func (c *openComparison) routed(paths byPath) analysis.Sample {
	var sum analysis.Sample
	for path, calls := range paths {
		if path == "" && c.Rules.BrokenOnly || path != "" && path != c.IgnorePath {
			sum = sum.Plus(calls)
		}
	}
	return sum
}
