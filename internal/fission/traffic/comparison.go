package traffic

import (
	"net/http"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/types"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/internal/app/analysis"
	"functionapp.dev/operator/internal/guard"
)

// Comparison says which two Functions of an app to compare.
type Comparison struct {
	// ID identifies the attempt at a release. A new ID starts a new trial.
	ID string
	// Stable and Candidate name Functions. Either may change, when its instance is replaced.
	Stable, Candidate string
	// Weight is the candidate's share in percent. At 100 it is promoted, and still watched.
	Weight int32
	// RolledBack is true if the release was rejected after its promotion. Stable is then tested for the same failure.
	RolledBack bool
	// IgnorePath is the preview path. Stable gets no such calls, so they cannot be compared.
	IgnorePath string
	Rules      analysis.Rules
}

// statusClientClosed is what a router records for a caller that hung up.
const statusClientClosed = 499

// brokenCodes are those of an uncaught exception, a crash, too long a wait in the queue, and a timeout.
var brokenCodes = []int{http.StatusInternalServerError, http.StatusBadGateway, http.StatusServiceUnavailable, http.StatusGatewayTimeout}

// samples holds one router's counters for each Function.
type samples map[types.NamespacedName]byPath

// byPath holds a Function's calls by the trigger path they came through. Internal calls have none.
type byPath map[string]analysis.Sample

func (all samples) add(s series) {
	var calls analysis.Sample
	switch count, code := int64(s.value()), s.code(); {
	case s.metric == countMetric && code >= http.StatusInternalServerError:
		calls.Failed = count
		if slices.Contains(brokenCodes, code) {
			calls.Broken = count
		}
	case s.metric == countMetric:
		calls.Answered = count
		if code == statusClientClosed {
			calls.Abandoned = count
		}
	case s.metric == bucketMetric && code == http.StatusServiceUnavailable:
		// Code may answer 503 on purpose. Only its time tells that from the guard's, to a call that has waited in vain for a worker.
		if i, known := s.bound(); known && analysis.Bounds[i] == guard.QueueTimeout(0) {
			calls.Broken = -count
		}
	case s.metric == bucketMetric && code < http.StatusInternalServerError:
		if i, known := s.bound(); known {
			calls.Within[i] = count
		}
	}
	if all[s.function] == nil {
		all[s.function] = byPath{}
	}
	path := s.label(`path="`)
	all[s.function][path] = all[s.function][path].Plus(calls)
}

// openComparison turns the routers' running totals into the periods that a trial takes.
type openComparison struct {
	Comparison
	namespace string
	trial     *analysis.Trial
	// baselines holds the last reading of each router.
	baselines map[types.UID]*baseline
	// triedAll is true once every router has been scraped, with or without success.
	triedAll bool
	// lastVerdict is the last verdict that the app's controller was given or notified of.
	lastVerdict v1alpha1.Verdict
}

type baseline struct {
	// started changes when the router restarts, and its counters with it.
	started   float64
	functions map[string]byPath
	// interrupted says that the weight changed while the router could not be read.
	interrupted bool
}

func (c *openComparison) functions() (stable, candidate types.NamespacedName) {
	return types.NamespacedName{Namespace: c.namespace, Name: c.Stable},
		types.NamespacedName{Namespace: c.namespace, Name: c.Candidate}
}

// observe passes to the trial what a router has counted since its last reading.
func (c *openComparison) observe(router types.UID, started float64, read samples, now time.Time) {
	last := c.baselines[router]
	if last == nil || last.started != started {
		last = &baseline{}
	}
	stableName, candidateName := c.functions()
	stablePaths, candidatePaths := read[stableName], read[candidateName]
	stable, stableFollows := c.callsSince(last, c.Stable, stablePaths)
	candidate, candidateFollows := c.callsSince(last, c.Candidate, candidatePaths)
	if stableFollows && candidateFollows && !last.interrupted {
		c.trial.Observe(stable, candidate, now)
	} else {
		c.trial.AddHistory(stable, candidate)
	}
	c.baselines[router] = &baseline{
		started:   started,
		functions: map[string]byPath{c.Stable: stablePaths, c.Candidate: candidatePaths},
	}
}

// callsSince returns a Function's new calls, and whether they are exactly those since the baseline.
func (c *openComparison) callsSince(last *baseline, function string, current byPath) (analysis.Sample, bool) {
	earlier, known := last.functions[function]
	// Both sums leave out the same paths, so that closing a preview adds no calls.
	if calls, possible := c.routed(current).Since(c.routed(earlier)); possible {
		return calls, known
	}
	return c.routed(current), false
}

// routed sums the calls that the router split at random. Without a canary nothing is split, so internal calls count too.
func (c *openComparison) routed(paths byPath) analysis.Sample {
	var sum analysis.Sample
	for path, calls := range paths {
		if path == "" && c.Rules.BrokenOnly || path != "" && path != c.IgnorePath && (c.IgnorePath == "" || path != c.IgnorePath+"/") {
			sum = sum.Plus(calls)
		}
	}
	return sum
}
