// Package autoscale estimates how many pods an instance's calls need. It has no client and no clock.
package autoscale

import (
	"cmp"
	"math"
	"slices"
	"time"
)

const (
	// Interval is the time between two samples.
	Interval = time.Second
	// meanSamples is how many samples make the mean, which evens out calls that come at random.
	meanSamples = 10
	// holdPeriod is how long pods stay after the mean has last needed them.
	holdPeriod = 50 * time.Second

	// unlimitedTarget is the aim for a pod that takes any number of calls.
	unlimitedTarget = 100
	// burstFactor is how many times its pods' capacity a single sample must be to count at once.
	burstFactor = 2
	// Pods are added when the others are full, but removed only if the rest would be this busy at most. The gap prevents flapping.
	scaleDownUtilization = 0.7
)

// Sample is what an instance's pods did during one Interval.
type Sample struct {
	// Calls is the mean number of calls in flight in all pods, waiting ones included.
	Calls float64
	// Concurrency is how many calls one pod runs at a time, or 0 for any number.
	Concurrency int
}

// Estimate follows one instance. Start it with Hold.
type Estimate struct {
	pods  int32
	calls []float64
	holds []hold
}

// hold is a number of pods that stay until a time.
type hold struct {
	pods  int32
	until time.Time
}

// Pods is how many pods the instance should have.
func (e *Estimate) Pods() int32 { return max(e.pods, 1) }

// Idle reports whether no recent sample had a call.
func (e *Estimate) Idle() bool {
	return !slices.ContainsFunc(e.calls, func(calls float64) bool { return calls > 0 })
}

// Hold keeps at least this many pods for a while, as when they were added for another reason than calls.
func (e *Estimate) Hold(now time.Time, pods int32) {
	e.pods = max(e.pods, pods)
	e.holds = append(slices.DeleteFunc(e.holds, func(h hold) bool { return h.pods <= pods }), hold{pods, now.Add(holdPeriod)})
}

// Observe takes the next sample.
func (e *Estimate) Observe(now time.Time, sample Sample, maxReplicas int32) {
	e.calls = append(e.calls[max(len(e.calls)+1-meanSamples, 0):], sample.Calls)
	var mean float64
	for _, calls := range e.calls {
		mean += calls / meanSamples
	}
	perPod := float64(cmp.Or(sample.Concurrency, unlimitedTarget))
	podsFor := func(calls float64) int32 { return int32(min(math.Ceil(calls/perPod), float64(maxReplicas))) }

	needed := max(podsFor(mean), min(podsFor(mean/scaleDownUtilization), e.pods))
	if sample.Calls >= burstFactor*perPod*float64(e.Pods()) {
		needed = max(needed, podsFor(sample.Calls))
	}
	e.Hold(now, needed)
	e.holds = slices.DeleteFunc(e.holds, func(h hold) bool { return !h.until.After(now) })
	e.pods = min(e.holds[0].pods, maxReplicas) // The oldest is the largest.
}
