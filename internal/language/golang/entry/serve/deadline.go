//go:build go1.22

package serve

import (
	"context"
	"sync"
	"time"
)

// deadline is the context of a call. Unlike that of context.WithTimeout, an event stream can put it off.
type deadline struct {
	context.Context
	timeout time.Duration
	done    chan struct{}

	mu  sync.Mutex
	due time.Time
	err error
	// expiry ends the context, and runaway reports a handler that ignores that.
	expiry, runaway *time.Timer
}

func withDeadline(parent context.Context, timeout time.Duration, onRunaway func()) (_ *deadline, cancel func()) {
	d := &deadline{Context: parent, timeout: timeout, done: make(chan struct{}), due: time.Now().Add(timeout)}
	d.expiry = time.AfterFunc(timeout, func() { d.end(context.DeadlineExceeded) })
	d.runaway = time.AfterFunc(timeout+time.Second, onRunaway)
	unwatch := context.AfterFunc(parent, func() { d.end(parent.Err()) })
	return d, func() {
		unwatch()
		d.expiry.Stop()
		d.runaway.Stop()
		d.end(context.Canceled)
	}
}

func (d *deadline) end(err error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.err == nil {
		d.err = err
		close(d.done)
	}
}

func (d *deadline) renew() {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.err == nil {
		d.due = time.Now().Add(d.timeout)
		d.expiry.Reset(d.timeout)
		d.runaway.Reset(d.timeout + time.Second)
	}
}

func (d *deadline) Deadline() (time.Time, bool) {
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.due, true
}

func (d *deadline) Done() <-chan struct{} { return d.done }

func (d *deadline) Err() error {
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.err
}
