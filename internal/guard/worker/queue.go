package worker

import (
	"context"
	"slices"
	"sync"
	"time"

	"functionapp.dev/operator/internal/guard"
)

// MaxWaiting is how many calls the queue holds.
const MaxWaiting = 1000

// queue gives each call a worker that has room for it, first come, first served.
type queue struct {
	// settled is closed when state leaves Loading.
	settled chan struct{}

	mu        sync.Mutex
	state     guard.State
	loadError *guard.LoadError
	// limit is how many calls a worker takes at once, or 0 for any number.
	limit   int
	workers []*process
	// Each waiting call gets a worker, or nil if the pool has failed.
	waiting []chan *process
}

func newQueue() *queue { return &queue{settled: make(chan struct{}), state: guard.Loading} }

// ticket is a call's place in the queue. It is kept if the call has to come back.
type ticket struct {
	deadline time.Time
	// returning says that the call has had a worker, which ended before it began the call.
	returning bool
}

// acquire waits for a worker. Time that passes while the code first loads is added to the ticket's deadline.
func (q *queue) acquire(ctx context.Context, t *ticket) (*process, error) {
	turn, err := q.enter(t)
	if err != nil {
		return nil, err
	}
	entered, settled := time.Now(), q.settled
	var expired <-chan time.Time
	// A call that finds a free worker takes it, even if its upload has used up its time.
	for len(turn) == 0 && err == nil {
		select {
		case w := <-turn:
			turn <- w
		case <-settled:
			t.deadline = t.deadline.Add(time.Since(entered))
			settled, expired = nil, time.After(time.Until(t.deadline))
		case <-expired:
			err = ErrOverloaded
		case <-ctx.Done():
			err = ctx.Err()
		}
	}
	if err != nil && q.leave(turn) {
		return nil, err
	}
	w := <-turn
	switch {
	case w == nil:
		return nil, ErrNotLoaded
	case ctx.Err() != nil:
		q.release(w, true)
		return nil, ctx.Err()
	case settled != nil:
		t.deadline = t.deadline.Add(time.Since(entered))
	}
	return w, nil
}

func (q *queue) enter(t *ticket) (chan *process, error) {
	q.mu.Lock()
	defer q.mu.Unlock()
	turn := make(chan *process, 1)
	switch {
	case q.state == guard.Failed:
		return nil, ErrNotLoaded
	case t.returning:
		q.waiting = slices.Insert(q.waiting, 0, turn)
	case len(q.waiting) >= MaxWaiting:
		return nil, ErrOverloaded
	default:
		q.waiting = append(q.waiting, turn)
	}
	q.dispatch()
	return turn, nil
}

// leave reports false if the call's turn has come meanwhile.
func (q *queue) leave(turn chan *process) bool {
	q.mu.Lock()
	defer q.mu.Unlock()
	i := slices.Index(q.waiting, turn)
	if i >= 0 {
		q.waiting = slices.Delete(q.waiting, i, i+1)
	}
	return i >= 0
}

// dispatch offers a worker one call at a time. Calls that it is too busy to begin thus stay here, where they can be shed.
func (q *queue) dispatch() {
	for _, w := range q.workers {
		if len(q.waiting) > 0 && !w.offered && (q.limit == 0 || w.calls < q.limit) && w.trusted.Err() == nil {
			w.calls++
			w.offered = true
			w.running.Add(1)
			q.waiting[0] <- w
			q.waiting = slices.Delete(q.waiting, 0, 1)
		}
	}
}

// update makes a change that may give a waiting call its turn.
func (q *queue) update(change func()) {
	q.mu.Lock()
	defer q.mu.Unlock()
	change()
	q.dispatch()
}

// begun records that a worker has begun the call that it was offered.
func (q *queue) begun(w *process) { q.update(func() { w.offered = false }) }

func (q *queue) isOffered(w *process) bool {
	q.mu.Lock()
	defer q.mu.Unlock()
	return w.offered
}

// release ends a call. offered says that the worker never began it.
func (q *queue) release(w *process, offered bool) {
	q.update(func() {
		w.calls--
		w.offered = w.offered && !offered
		w.running.Done()
	})
}

func (q *queue) setLimit(limit int) { q.update(func() { q.limit = limit }) }

func (q *queue) add(w *process) { q.update(func() { q.workers = append(q.workers, w) }) }

func (q *queue) remove(w *process) {
	q.update(func() { q.workers = slices.DeleteFunc(q.workers, func(other *process) bool { return other == w }) })
}

func (q *queue) markLoaded() {
	q.update(func() {
		if q.state == guard.Loading {
			q.state = guard.Loaded
			close(q.settled)
		}
	})
}

// fail turns away all calls, from now on.
func (q *queue) fail(cause *guard.LoadError) { q.update(func() { q.failLocked(cause) }) }

// failIfEmpty is fail, unless a worker is left or the queue has failed already.
func (q *queue) failIfEmpty(cause *guard.LoadError) (failed bool) {
	q.update(func() { failed = len(q.workers) == 0 && q.failLocked(cause) })
	return failed
}

func (q *queue) failLocked(cause *guard.LoadError) bool {
	switch q.state {
	case guard.Failed:
		return false
	case guard.Loading:
		close(q.settled)
	}
	q.state, q.loadError = guard.Failed, cause
	for _, turn := range q.waiting {
		turn <- nil
	}
	q.waiting = nil
	return true
}

func (q *queue) failure() *guard.LoadError { return q.report().Error }

func (q *queue) report() guard.Report {
	q.mu.Lock()
	defer q.mu.Unlock()
	return guard.Report{State: q.state, Error: q.loadError, Waiting: len(q.waiting)}
}
