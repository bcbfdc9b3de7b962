package server

import (
	"maps"
	"net/http"
	"slices"
	"sync"
	"time"

	"functionapp.dev/operator/internal/guard"
)

const (
	trafficSlots = 10
	slotLength   = guard.TrafficPeriod / trafficSlots
	// maxTimerName is that of any object in Kubernetes.
	maxTimerName = 253
)

// outcome is how a call was answered. Its status is 0 if the caller left before that.
type outcome struct {
	status int
	// cut says that the reply broke off, and not because the caller left.
	cut     bool
	latency time.Duration
}

// history remembers how recent calls were answered.
type history struct {
	started time.Time

	mu     sync.Mutex
	slots  [trafficSlots]slot
	timers map[string]timerCall
}

// slot counts the calls that ended in the slotLength with that number.
type slot struct {
	number int64
	guard.Traffic
}

type timerCall struct {
	status int
	at     time.Time
}

func (h *history) addCall(o outcome) {
	bucket := 0
	for bucket < guard.LatencyBuckets-1 && o.latency > guard.LatencyBound(bucket) {
		bucket++
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	number := int64(time.Since(h.started) / slotLength)
	s := &h.slots[number%trafficSlots]
	if s.number != number {
		*s = slot{number: number}
	}
	s.Calls++
	s.Latency[bucket]++
	if o.cut || o.status >= http.StatusInternalServerError {
		s.Failed++
	}
}

func (h *history) addTimer(name string, o outcome) {
	if o.cut {
		o.status = http.StatusBadGateway // The status that it began with would say that all went well.
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.timers == nil {
		h.timers = map[string]timerCall{}
	}
	if _, known := h.timers[name]; !known && len(h.timers) >= guard.MaxTimers {
		delete(h.timers, slices.MinFunc(slices.Collect(maps.Keys(h.timers)), func(a, b string) int { return h.timers[a].at.Compare(h.timers[b].at) }))
	}
	h.timers[name] = timerCall{o.status, time.Now()}
}

func (h *history) addTo(details *guard.Details) {
	h.mu.Lock()
	defer h.mu.Unlock()
	uptime := time.Since(h.started)
	oldest := max(0, int64(uptime/slotLength)-trafficSlots+1)
	traffic := &details.Traffic
	traffic.PeriodMillis = max(1, (uptime - time.Duration(oldest)*slotLength).Milliseconds())
	for i := range h.slots {
		if s := &h.slots[i]; s.number >= oldest {
			traffic.Calls += s.Calls
			traffic.Failed += s.Failed
			for bucket, calls := range s.Latency {
				traffic.Latency[bucket] += calls
			}
		}
	}
	details.Timers = make(map[string]guard.TimerCall, len(h.timers))
	for name, last := range h.timers {
		details.Timers[name] = guard.TimerCall{Status: last.status, SinceMillis: time.Since(last.at).Milliseconds()}
	}
}
