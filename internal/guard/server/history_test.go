package server

import (
	"fmt"
	"testing"
	"testing/synctest"
	"time"

	. "github.com/onsi/gomega"

	"functionapp.dev/operator/internal/guard"
)

func (h *history) details() (details guard.Details) {
	h.addTo(&details)
	return details
}

func TestTrafficCoversOnlyItsPeriod(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g, h := NewWithT(t), &history{started: time.Now()}
		h.addCall(outcome{status: 404, latency: guard.LatencyBound(3)})
		time.Sleep(time.Minute)
		h.addCall(outcome{status: 200, cut: true, latency: guard.LatencyBound(3) + 1})
		h.addCall(outcome{status: 503, latency: 100 * time.Hour})
		want := guard.Traffic{PeriodMillis: 60_000, Calls: 3, Failed: 2, Latency: [guard.LatencyBuckets]int64{3: 1, 4: 1, guard.LatencyBuckets - 1: 1}}
		g.Expect(h.details().Traffic).To(Equal(want))

		time.Sleep(4 * time.Minute)
		want.PeriodMillis, want.Calls, want.Latency[3] = 270_000, 2, 0
		g.Expect(h.details().Traffic).To(Equal(want))

		time.Sleep(time.Minute)
		h.addCall(outcome{status: 200})
		g.Expect(h.details().Traffic).To(Equal(guard.Traffic{PeriodMillis: 270_000, Calls: 1, Latency: [guard.LatencyBuckets]int64{1}}))
	})
}

func TestTheTimersThatCalledLastAreKept(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		h := &history{started: time.Now()}
		for i := range guard.MaxTimers + 1 {
			h.addTimer(fmt.Sprint(i), outcome{status: 200, cut: true})
			time.Sleep(time.Second)
		}
		NewWithT(t).Expect(h.details().Timers).To(And(HaveLen(guard.MaxTimers), Not(HaveKey("0")),
			HaveKeyWithValue(fmt.Sprint(guard.MaxTimers), guard.TimerCall{Status: 502, SinceMillis: 1000})))
	})
}
