package autoscale

import (
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	. "github.com/onsi/gomega"
)

// follow returns the number of pods after each sample, for pods that take one call at a time.
func follow(e *Estimate, start time.Time, calls ...float64) (pods []int32) {
	for i, each := range calls {
		e.Observe(start.Add(time.Duration(i)*Interval), Sample{Calls: each, Concurrency: 1}, 10)
		pods = append(pods, e.Pods())
	}
	return pods
}

func steady(calls float64, seconds int) []float64 { return slices.Repeat([]float64{calls}, seconds) }

func TestABurstAddsPodsAtOnceAndTheyGoAfterAboutAMinute(t *testing.T) {
	g, e := NewWithT(t), &Estimate{}
	pods := follow(e, time.Time{}, slices.Concat(steady(20, 30), steady(0, 90))...)
	g.Expect(pods[:30+50]).To(HaveEach(int32(10)))
	g.Expect(pods[30+60:]).To(HaveEach(int32(1)))
	g.Expect(e.Idle()).To(BeTrue())
}

func TestPodsAreAddedOnlyWhenCallsWait(t *testing.T) {
	g := NewWithT(t)
	g.Expect(follow(&Estimate{}, time.Time{}, steady(0.98, 100)...)).To(HaveEach(int32(1)), "one caller")
	g.Expect(follow(&Estimate{}, time.Time{}, 0, 1.9, 0, 0)).To(HaveEach(int32(1)), "a few calls that meet")
	g.Expect(follow(&Estimate{}, time.Time{}, steady(1.5, 10)...)[9]).To(BeEquivalentTo(2))

	var unlimited Estimate
	unlimited.Observe(time.Time{}, Sample{Calls: 250}, 10)
	g.Expect(unlimited.Pods()).To(BeEquivalentTo(3))
}

func TestASteadyLoadWithNoiseDoesNotFlap(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for level := 0.3; level < 9; level += 0.1 {
		calls := make([]float64, 900)
		for i := range calls {
			calls[i] = level * (0.6 + 0.8*random.Float64())
		}
		settled := follow(&Estimate{}, time.Time{}, calls...)[120:]
		NewWithT(t).Expect(slices.IsSorted(settled)).To(BeTrue(), "at %.1f calls, the count went %v", level, slices.Compact(slices.Clone(settled)))
	}
}

func TestHeldPodsStayUntilTheirCallsAreKnown(t *testing.T) {
	g, e := NewWithT(t), &Estimate{}
	e.Hold(time.Time{}, 6)
	pods := follow(e, time.Time{}, steady(2, 120)...)
	g.Expect(pods[:50]).To(HaveEach(int32(6)))
	g.Expect(pods[50:]).To(HaveEach(int32(3)))
}
