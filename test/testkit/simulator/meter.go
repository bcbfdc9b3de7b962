package simulator

import (
	"context"
	"time"

	"functionapp.dev/operator/internal/guard"
)

// meter stands in for the guard's. It takes the calls that a probe finds to have been in flight since the last one.
type meter struct {
	probedAt     time.Time
	uptime, busy int64
	// called is closed by the next call, or by a new script.
	called chan struct{}
}

func (m *meter) measure(report *guard.Report) {
	elapsed := int64(1)
	if !m.probedAt.IsZero() {
		elapsed += time.Since(m.probedAt).Milliseconds()
	}
	m.probedAt, m.uptime, m.busy = time.Now(), m.uptime+elapsed, m.busy+elapsed*int64(report.InFlight)
	report.UptimeMillis, report.BusyMillis = m.uptime, m.busy
}

func (m *meter) notifyCall() {
	if m.called != nil {
		close(m.called)
		m.called = nil
	}
}

// awaitCall returns once a pod has a call, or the operator has hung up.
func (f *Fission) awaitCall(ctx context.Context, fn *function, p *pod) {
	var called chan struct{}
	f.locked(func() {
		if p.called == nil && p.inFlight == 0 {
			p.called = make(chan struct{})
		}
		called = p.called
	})
	if called != nil && f.behaviourOf(fn).CallsInFlight == 0 {
		select {
		case <-called:
		case <-ctx.Done():
		}
	}
}
