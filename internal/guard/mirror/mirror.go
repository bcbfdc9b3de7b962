// Package mirror copies calls of the stable revision to a candidate, and compares the answers.
package mirror

import (
	"net/http"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"functionapp.dev/operator/internal/guard"
	"functionapp.dev/operator/internal/guard/output"
)

const (
	// MaxCopies is how many calls are being copied at a time. Others are skipped.
	MaxCopies = 8
	// MaxBody is the size of the largest request body that is copied, and of the largest reply body that is compared.
	MaxBody = 256 << 10
	// headStart lets the end of the caller's reply leave first, which net/http sends once the handler has returned.
	headStart = time.Millisecond
)

// Mirror follows the operator's orders. With none, it costs a call one atomic load.
type Mirror struct {
	Log *output.Log

	ordered atomic.Bool

	mu      sync.Mutex
	order   *order
	expires time.Time
	tally   *tally
	// taken counts the copies of all orders, from Begin to their end.
	taken, turn int
}

type order struct {
	guard.MirrorOrder
	ignore []guard.JSONPath
}

// tally belongs to the orders of one ID.
type tally struct {
	guard.MirrorResult
	// reserved counts the calls that will be copied once they are answered.
	reserved int
}

// Order starts a mirror, or changes it and renews its lease.
func (m *Mirror) Order(given guard.MirrorOrder) error {
	next := &order{MirrorOrder: given}
	for _, text := range given.Ignore {
		path, err := guard.ParseJSONPath(text)
		if err != nil {
			return err
		}
		next.ignore = append(next.ignore, path)
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.tally == nil || m.tally.ID != given.ID {
		m.tally = &tally{MirrorResult: guard.MirrorResult{ID: given.ID}}
	}
	m.order, m.expires = next, time.Now().Add(guard.MirrorLease)
	m.ordered.Store(true)
	return nil
}

// Result is nil until there has been an order.
func (m *Mirror) Result() *guard.MirrorResult {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.tally == nil {
		return nil
	}
	result := m.tally.MirrorResult
	result.Differences = slices.Clone(result.Differences)
	return &result
}

// wantsMore must be called with mu held.
func (m *Mirror) wantsMore() bool {
	if !time.Now().Before(m.expires) {
		m.ordered.Store(false)
		return false
	}
	return len(m.order.Targets) > 0 && m.tally.Calls+m.tally.InFlight+m.tally.reserved < m.order.Calls
}

// Begin returns nil if a call is not to be copied. Otherwise, Send or Drop must follow.
func (m *Mirror) Begin(method string, bodySize int64) *Copy {
	if !m.ordered.Load() || bodySize > MaxBody {
		return nil
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	if !m.wantsMore() || m.taken >= MaxCopies || !slices.Contains(m.order.Methods, method) {
		return nil
	}
	m.taken++
	m.tally.reserved++
	return &Copy{mirror: m, tally: m.tally, stable: answer{unkept: !m.order.CompareBody}}
}

// Copy is a call that the candidate is to get too.
type Copy struct {
	mirror *Mirror
	tally  *tally
	stable answer
}

// Write takes the body of the caller's reply.
func (c *Copy) Write(piece []byte) (int, error) { return c.stable.Write(piece) }

// Drop gives up the copy.
func (c *Copy) Drop() {
	c.mirror.mu.Lock()
	defer c.mirror.mu.Unlock()
	c.mirror.taken--
	c.tally.reserved--
}

// Reply is how the caller was answered.
type Reply struct {
	Status int
	Header http.Header
	Cut    bool
}

// Send returns at once. It sends the copy in the background, if that is still wanted.
func (c *Copy) Send(request Request, reply Reply) {
	c.stable.describe(reply)
	m := c.mirror
	m.mu.Lock()
	defer m.mu.Unlock()
	if c.tally.reserved--; c.tally != m.tally || !m.wantsMore() {
		m.taken--
		return
	}
	c.tally.InFlight++
	m.turn++
	order, target := m.order, m.order.Targets[m.turn%len(m.order.Targets)]
	time.AfterFunc(headStart, func() {
		candidate := deliver(request, target, order)
		var places []string
		if candidate != nil && !candidate.failed && !c.stable.failed {
			for _, place := range differences(&c.stable, candidate, order.ignore) {
				places = append(places, output.Start(m.Log.Clean(place), guard.MaxDifferencePath))
			}
		}
		m.mu.Lock()
		defer m.mu.Unlock()
		m.taken--
		c.tally.count(&c.stable, candidate, places)
	})
}

func (t *tally) count(stable, candidate *answer, places []string) {
	t.InFlight--
	if candidate == nil {
		t.Undelivered++
		return
	}
	t.Calls++
	switch {
	case candidate.failed && !stable.failed:
		t.Failed++
	case stable.failed && !candidate.failed:
		t.StableFailed++
	case len(places) > 0:
		t.Different++
	}
	for _, place := range places {
		if len(t.Differences) < guard.MaxDifferences && !slices.Contains(t.Differences, place) {
			t.Differences = append(t.Differences, place)
		}
	}
}
