// Package jobs runs slow work, such as a download, outside a controller's workers.
//
// A reconcile declares the jobs that it wants with Ensure and Keep, and ends with CancelUnwanted.
// A job is retried until it succeeds or fails permanently, and wakes its object after each try.
package jobs

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"runtime/debug"
	"sync"
	"time"

	"k8s.io/utils/clock"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"functionapp.dev/operator/internal/kube/statuserr"
)

const (
	firstRetry, longestRetry = time.Second, time.Minute
	// longestRejectionRetry is longer, since each try may download a whole archive only to reject it.
	longestRejectionRetry = 10 * time.Minute
)

// Group holds the jobs of one object. A job's key must cover all that its result depends on.
type Group struct {
	owner client.ObjectKey
	clock clock.Clock
	wake  func(client.ObjectKey)

	mutex sync.Mutex
	jobs  map[string]*job
}

type job struct {
	cancel context.CancelFunc
	wanted bool
	result any
	err    error
}

// NewGroup returns an empty group for an object.
func NewGroup(owner client.ObjectKey, timers clock.Clock, wake func(client.ObjectKey)) *Group {
	return &Group{owner: owner, clock: timers, wake: wake, jobs: map[string]*job{}}
}

// Ensure starts a job unless it exists, and keeps it. The limiter may be nil.
func Ensure[T any](ctx context.Context, g *Group, key string, limiter *Limiter, work func(context.Context) (*T, error)) {
	g.mutex.Lock()
	defer g.mutex.Unlock()
	if g.jobs[key] == nil {
		j := &job{}
		ctx, j.cancel = context.WithCancel(ctx)
		g.jobs[key] = j
		go g.run(ctx, j, limiter, func(ctx context.Context) (any, error) { return work(ctx) })
	}
	g.jobs[key].wanted = true
}

// Result returns what a job has made. Until a try succeeds, the result is nil, and the error is that of the last try, if any.
func Result[T any](g *Group, key string) (*T, error) {
	g.mutex.Lock()
	defer g.mutex.Unlock()
	if g.jobs[key] == nil {
		return nil, nil
	}
	result, _ := g.jobs[key].result.(*T)
	return result, g.jobs[key].err
}

// Has reports whether a job exists, running or finished.
func (g *Group) Has(key string) bool {
	g.mutex.Lock()
	defer g.mutex.Unlock()
	return g.jobs[key] != nil
}

// Keep marks a job as wanted, if it exists.
func (g *Group) Keep(key string) {
	g.mutex.Lock()
	defer g.mutex.Unlock()
	if j := g.jobs[key]; j != nil {
		j.wanted = true
	}
}

// Cancel ends a job and forgets its result.
func (g *Group) Cancel(key string) {
	g.cancelWhere(func(k string, _ *job) bool { return k == key })
}

// CancelAll ends every job.
func (g *Group) CancelAll() {
	g.cancelWhere(func(string, *job) bool { return true })
}

// CancelUnwanted ends the jobs that have not been kept since it was last called.
func (g *Group) CancelUnwanted() {
	g.cancelWhere(func(_ string, j *job) (unwanted bool) {
		unwanted, j.wanted = !j.wanted, false
		return unwanted
	})
}

func (g *Group) cancelWhere(match func(string, *job) bool) {
	g.mutex.Lock()
	defer g.mutex.Unlock()
	for key, j := range g.jobs {
		if match(key, j) {
			j.cancel()
			delete(g.jobs, key)
		}
	}
}

func (g *Group) run(ctx context.Context, j *job, limiter *Limiter, work func(context.Context) (any, error)) {
	for backoff := firstRetry; ; {
		var result any
		var err error
		limiter.Run(ctx, g.owner.Namespace, func() {
			defer Recover(ctx, &err)
			result, err = work(ctx)
		})
		if ctx.Err() != nil {
			return
		}
		g.mutex.Lock()
		j.result, j.err = result, err
		g.mutex.Unlock()
		g.wake(g.owner)

		failure, longest := statuserr.Explain(err), longestRetry
		if err == nil || failure.Permanent {
			return
		} else if !failure.Blocked() {
			longest = longestRejectionRetry
		}
		select {
		case <-g.clock.After(backoff):
			backoff = min(2*backoff, longest)
		case <-ctx.Done():
			return
		}
	}
}

// ErrPanicked is the error of work that panicked.
var ErrPanicked = errors.New("the operator hit an internal error; please report the stack that is in its log")

// Recover is deferred by work that runs outside a reconcile, where nothing else would recover from a panic.
func Recover(ctx context.Context, err *error) {
	value := recover()
	if value == nil {
		return
	}
	// Only the runtime's own errors are logged, since any other value may quote a Secret.
	cause := fmt.Sprintf("a value of type %T", value)
	if fault, ok := value.(runtime.Error); ok {
		cause = fault.Error()
	}
	*err = ErrPanicked
	ctrl.LoggerFrom(ctx).Error(*err, "Recovered from a panic", "panic", cause, "stack", string(debug.Stack()))
}

// Sleep lets real time pass within a job, unless the job is cancelled.
func Sleep(ctx context.Context, length time.Duration) {
	select {
	case <-ctx.Done():
	case <-time.After(length):
	}
}
