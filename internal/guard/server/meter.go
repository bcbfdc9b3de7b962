package server

import (
	"context"
	"sync"
	"time"

	"functionapp.dev/operator/internal/guard"
)

// meter measures a pod's load, by which the operator scales the app.
type meter struct {
	started time.Time

	mu                sync.Mutex
	arrived, inFlight int
	// busy is the time that calls had been in flight at updated.
	busy      time.Duration
	updated   time.Time
	shedAt    time.Time
	shedCount int64
	// called is closed by the next call. It is nil while nobody waits for one.
	called chan struct{}
}

// advance must be called with mu held, before inFlight changes.
func (m *meter) advance() {
	now := time.Now()
	m.busy += time.Duration(m.inFlight) * now.Sub(m.updated)
	m.updated = now
}

func (m *meter) enter() {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.advance()
	m.arrived++
	m.inFlight++
	if m.called != nil {
		close(m.called)
		m.called = nil
	}
}

func (m *meter) leave() {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.advance()
	m.inFlight--
}

// shed records a call that got 503 Overloaded, and reports whether it is the first of its minute.
func (m *meter) shed() (first bool) {
	m.mu.Lock()
	defer m.mu.Unlock()
	now := time.Now()
	m.shedCount++
	first, m.shedAt = now.Unix()/60 != m.shedAt.Unix()/60, now
	return first
}

func (m *meter) shedCalls() int64 {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.shedCount
}

func (m *meter) counts() (arrived, answered int) {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.arrived, m.arrived - m.inFlight
}

// awaitCall returns once a call is in flight, or ctx has ended.
func (m *meter) awaitCall(ctx context.Context) {
	m.mu.Lock()
	if m.called == nil {
		m.called = make(chan struct{})
	}
	called, idle := m.called, m.inFlight == 0
	m.mu.Unlock()
	if idle {
		select {
		case <-called:
		case <-ctx.Done():
		}
	}
}

func (m *meter) addTo(report *guard.Report) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.advance()
	report.InFlight, report.BusyMillis, report.UptimeMillis = m.inFlight, m.busy.Milliseconds(), m.updated.Sub(m.started).Milliseconds()
	if !m.shedAt.IsZero() {
		report.SinceShedMillis = max(m.updated.Sub(m.shedAt).Milliseconds(), 1)
	}
}
