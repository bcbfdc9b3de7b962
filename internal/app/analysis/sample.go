package analysis

import (
	"math"
	"time"
)

// Bounds are the upper bounds of the routers' latency buckets.
var Bounds = [...]time.Duration{
	5 * time.Millisecond, 10 * time.Millisecond, 25 * time.Millisecond, 50 * time.Millisecond,
	100 * time.Millisecond, 250 * time.Millisecond, 500 * time.Millisecond,
	time.Second, 2500 * time.Millisecond, 5 * time.Second, 10 * time.Second,
}

// Sample counts the calls that one Function finished.
type Sample struct {
	// Failed counts the calls that ended in a 5xx, and Answered all others.
	Failed, Answered int64
	// Broken counts the failed calls that code does not answer on purpose: 500, 502, 504, and 503 after too long a wait in the queue.
	Broken int64
	// Abandoned counts the answered calls whose caller hung up first.
	Abandoned int64
	// Within counts the answered calls that took no longer than each of Bounds. Failed calls are
	// left out. Otherwise a release that fixes a fast failure would look slower.
	Within [len(Bounds)]int64
}

// Calls is the number of calls in the sample.
func (s Sample) Calls() int64 { return s.Failed + s.Answered }

// delivered is the number of calls whose caller got the code's own answer.
func (s Sample) delivered() int64 { return s.Calls() - s.Broken - s.Abandoned }

// Plus returns both samples together.
func (s Sample) Plus(other Sample) Sample {
	s.Failed += other.Failed
	s.Answered += other.Answered
	s.Broken += other.Broken
	s.Abandoned += other.Abandoned
	for i, count := range other.Within {
		s.Within[i] += count
	}
	return s
}

// Since subtracts an earlier reading of the same counters. It reports false if the two do not fit together, as after a counter reset.
func (s Sample) Since(earlier Sample) (Sample, bool) {
	s.Failed -= earlier.Failed
	s.Answered -= earlier.Answered
	s.Broken -= earlier.Broken
	s.Abandoned -= earlier.Abandoned
	possible := s.Failed >= 0 && s.Answered >= 0 && s.Broken >= 0 && s.Abandoned >= 0
	for i, count := range earlier.Within {
		s.Within[i] -= count
		possible = possible && s.Within[i] >= 0 && s.Within[i] <= s.Answered
	}
	return s, possible
}

// tally counts the bad calls among some calls.
type tally struct{ bad, calls int64 }

func (t tally) plus(other tally) tally { return tally{t.bad + other.bad, t.calls + other.calls} }

func (t tally) rate() float64 { return float64(t.bad) / float64(max(t.calls, 1)) }

// upperBound returns an upper confidence bound on the true rate. It is wrong with a chance below risk.
func (t tally) upperBound(risk float64) float64 { return t.bound(1, risk) }

// lowerBound returns the matching lower bound.
func (t tally) lowerBound(risk float64) float64 { return t.bound(0, risk) }

// bound inverts Chernoff's inequality, by bisection from the observed rate towards an extreme.
func (t tally) bound(extreme, risk float64) float64 {
	likely, unlikely := t.rate(), extreme
	cutoff := t.logLikelihood(likely) + math.Log(risk)
	for range 30 {
		middle := (likely + unlikely) / 2
		if t.logLikelihood(middle) < cutoff {
			unlikely = middle
		} else {
			likely = middle
		}
	}
	return unlikely
}

func (t tally) logLikelihood(rate float64) float64 {
	var sum float64
	if t.bad > 0 {
		sum += float64(t.bad) * math.Log(rate)
	}
	if good := t.calls - t.bad; good > 0 {
		sum += float64(good) * math.Log1p(-rate)
	}
	return sum
}
