// Package wake asks a controller for a reconcile that no watch event would bring.
package wake

import (
	"context"
	"sync"
	"sync/atomic"
	"time"

	"k8s.io/client-go/util/workqueue"
	"k8s.io/utils/clock"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
)

type queue = workqueue.TypedRateLimitingInterface[reconcile.Request]

// Waker is a source of reconciles. It takes the place of RequeueAfter, which
// cannot be returned beside an error, and does not follow a test's clock. It never blocks.
type Waker struct {
	clock clock.WithDelayedExecution
	queue atomic.Pointer[queue]

	mutex  sync.Mutex
	timers map[client.ObjectKey]timer
}

type timer struct {
	clock.Timer
	due time.Time
}

// New returns a Waker to give to a controller's WatchesRawSource.
func New(timers clock.WithDelayedExecution) *Waker {
	return &Waker{clock: timers, timers: map[client.ObjectKey]timer{}}
}

// Start implements source.Source.
func (w *Waker) Start(_ context.Context, to queue) error {
	w.queue.Store(&to)
	return nil
}

func (w *Waker) String() string { return "waker" }

// Now asks for a reconcile of an object.
func (w *Waker) Now(key client.ObjectKey) {
	if queue := w.queue.Load(); queue != nil {
		(*queue).Add(reconcile.Request{NamespacedName: key})
	}
}

// At asks for a reconcile at a time, unless one is due earlier. The zero time asks for none.
func (w *Waker) At(key client.ObjectKey, due time.Time) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	pending, exists := w.timers[key]
	if due.IsZero() || exists && !pending.due.After(due) {
		return
	} else if exists {
		pending.Stop()
	}
	now := w.clock.Now()
	w.timers[key] = timer{w.clock.AfterFunc(due.Sub(now), func() { w.Now(key) }), due}
	// A test's clock may have jumped since it was read, which would make the timer late.
	if later := w.clock.Now(); !later.Before(due) || later.Sub(now) > 100*time.Millisecond {
		w.Now(key)
	}
}

// Reset drops an object's timer. Every reconcile must call it first, and then ask anew.
func (w *Waker) Reset(key client.ObjectKey) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	if pending, exists := w.timers[key]; exists {
		pending.Stop()
		delete(w.timers, key)
	}
}
