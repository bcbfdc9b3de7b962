package worker

import (
	"cmp"
	"context"
	"slices"
	"sync"
	"time"

	"functionapp.dev/operator/internal/guard"
)

// MaxWaiting is how many places the queue has. A call with long headers takes several.
const MaxWaiting = 1000

// queue gives each call a worker that has room for it, first come, first served.
type queue struct {
	// settled is closed when state leaves Loading.
	settled chan struct{}

	mu        sync.Mutex
	state     guard.State
	loadError *guard.LoadError
	// limit is how many calls a worker takes at once, or 0 for any number.
	limit int
	// concurrency and wholeApp are only reported.
	concurrency int
	wholeApp    bool

	workers []*process
	waiting []*ticket
	// placesTaken is the sum of the waiting tickets' places.
	placesTaken int
	// copies counts the waiting tickets that are no caller's.
	copies int
}

func newQueue() *queue { return &queue{settled: make(chan struct{}), state: guard.Loading, limit: 1} }

// ticket is a call's claim on a worker. It is kept if the call has to come back.
type ticket struct {
	deadline time.Time
	places   int
	isCopy   bool
	// turn is closed when the call has its worker, or the pool has failed.
	turn   chan struct{}
	worker *process
}

// acquire waits for a worker. Time that passes while the code first loads is added to the ticket's deadline.
func (q *queue) acquire(ctx context.Context, t *ticket) (*process, error) {
	if err := q.enter(t); err != nil {
		return nil, err
	}
	entered := time.Now()
	select {
	case <-t.turn:
	case <-q.settled:
	case <-ctx.Done():
	}
	t.deadline = t.deadline.Add(time.Since(entered))
	select {
	case <-t.turn: // Most calls need no timer.
	default:
		select {
		case <-t.turn:
		case <-time.After(time.Until(t.deadline)):
		case <-ctx.Done():
		}
	}
	err := q.leave(t)
	if err == nil && ctx.Err() != nil {
		q.withdraw(t.worker)
	}
	if err = cmp.Or(ctx.Err(), err); err != nil {
		return nil, err
	}
	return t.worker, nil
}

func (q *queue) enter(t *ticket) error {
	q.mu.Lock()
	defer q.mu.Unlock()
	switch {
	case q.state == guard.Failed:
		return ErrNotLoaded
	case t.worker != nil: // It ended before it began the call, which keeps its turn.
		q.waiting = slices.Insert(q.waiting, 0, t)
	case q.placesTaken+t.places > MaxWaiting:
		return ErrOverloaded
	default:
		q.waiting = append(q.waiting, t)
	}
	t.turn, t.worker = make(chan struct{}), nil
	q.placesTaken += t.places
	if t.isCopy {
		q.copies++
	}
	q.dispatch()
	return nil
}

// leave says why a call has got no worker, unless it has one.
func (q *queue) leave(t *ticket) error {
	q.mu.Lock()
	defer q.mu.Unlock()
	if t.worker != nil {
		return nil
	}
	if i := slices.Index(q.waiting, t); i >= 0 {
		q.takeOut(i)
	}
	if q.state == guard.Failed || len(q.workers) == 0 {
		return ErrNotLoaded
	}
	return ErrOverloaded
}

func (q *queue) takeOut(i int) {
	close(q.waiting[i].turn)
	q.placesTaken -= q.waiting[i].places
	if q.waiting[i].isCopy {
		q.copies--
	}
	q.waiting = slices.Delete(q.waiting, i, i+1)
}

// dispatch offers a worker one call at a time. Calls that it is too busy to begin thus stay here, where they can be shed.
func (q *queue) dispatch() {
	for _, w := range q.workers {
		if len(q.waiting) > 0 && !w.offered && (q.limit == 0 || w.calls < q.limit) && w.trusted.Err() == nil {
			w.calls++
			w.offered = true
			w.running.Add(1)
			q.waiting[0].worker = w
			q.takeOut(0)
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

// release records that a call is over.
func (q *queue) release(w *process) {
	q.update(func() { w.calls-- })
	w.running.Done()
}

// withdraw takes back the offer of a call.
func (q *queue) withdraw(w *process) {
	q.begun(w)
	q.release(w)
}

// describe records what the first worker has found out.
func (q *queue) describe(limit, concurrency int, wholeApp bool) {
	q.update(func() { q.limit, q.concurrency, q.wholeApp = limit, concurrency, wholeApp })
}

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
	for len(q.waiting) > 0 {
		q.takeOut(0)
	}
	return true
}

func (q *queue) failure() *guard.LoadError { return q.report().Error }

func (q *queue) report() guard.Report {
	q.mu.Lock()
	defer q.mu.Unlock()
	return guard.Report{State: q.state, Error: q.loadError, Waiting: len(q.waiting) - q.copies, Workers: len(q.workers), Concurrency: q.concurrency, WholeApp: q.wholeApp}
}
