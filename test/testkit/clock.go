package testkit

import (
	"sync"
	"time"

	"k8s.io/utils/clock"
)

// Clock is the operator's clock. It runs in real time, and can also jump.
//
// The API server keeps real time. After a jump forward, a new object
// already looks that much older to the operator.
type Clock struct {
	mu     sync.Mutex
	offset time.Duration
	timers map[*timer]bool
}

var _ clock.WithDelayedExecution = (*Clock)(nil)

// Step moves the clock by d, and fires the timers that become due.
func (c *Clock) Step(d time.Duration) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.offset += d
	for t := range c.timers {
		if t.real.Stop() {
			t.real.Reset(t.due.Sub(c.now()))
		}
	}
}

// Rewind resets the clock to real time.
func (c *Clock) Rewind() { c.Step(-c.Since(time.Now())) }

func (c *Clock) now() time.Time { return time.Now().Add(c.offset) }

func (c *Clock) Now() time.Time {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.now()
}

func (c *Clock) Since(t time.Time) time.Duration        { return c.Now().Sub(t) }
func (c *Clock) After(d time.Duration) <-chan time.Time { return c.NewTimer(d).C() }
func (c *Clock) Sleep(d time.Duration)                  { <-c.After(d) }

// Tick uses real time, and ignores Step.
func (c *Clock) Tick(d time.Duration) <-chan time.Time { return time.Tick(d) }

func (c *Clock) NewTimer(d time.Duration) clock.Timer {
	fired := make(chan time.Time, 1)
	t := &timer{clock: c, fired: fired, action: func() {
		select {
		case fired <- c.Now():
		default:
		}
	}}
	t.Reset(d)
	return t
}

func (c *Clock) AfterFunc(d time.Duration, action func()) clock.Timer {
	t := &timer{clock: c, action: action}
	t.Reset(d)
	return t
}

type timer struct {
	clock  *Clock
	action func()
	fired  chan time.Time
	due    time.Time
	real   *time.Timer
}

func (t *timer) C() <-chan time.Time { return t.fired }

func (t *timer) Stop() bool {
	t.clock.mu.Lock()
	defer t.clock.mu.Unlock()
	delete(t.clock.timers, t)
	return t.real != nil && t.real.Stop()
}

func (t *timer) Reset(d time.Duration) bool {
	wasActive, c := t.Stop(), t.clock
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.timers == nil {
		c.timers = map[*timer]bool{}
	}
	due := c.now().Add(d)
	c.timers[t], t.due = true, due
	t.real = time.AfterFunc(d, func() {
		c.mu.Lock()
		if t.due.Equal(due) {
			delete(c.timers, t)
		}
		c.mu.Unlock()
		t.action()
	})
	return wasActive
}
