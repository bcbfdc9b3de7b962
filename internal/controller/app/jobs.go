package functionapp

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"runtime"
	"runtime/debug"
	"sync"
	"time"

	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"functionapp.dev/operator/api/v1alpha1"
)

const (
	firstJobRetry, longestJobRetry = time.Second, time.Minute
	// longestRefusalRetry is longer, since each try may download a whole archive only to refuse it.
	longestRefusalRetry = 10 * time.Minute
)

// job is slow work of one app, done off the reconcile workers. It tries until
// it succeeds, meets a final fault, or is no longer asked for.
type job struct {
	cancel context.CancelFunc
	asked  bool
	turns  *lane

	mutex  sync.Mutex
	result any
	err    error
}

// jobs are an app's, by a key that covers all that the outcome depends on.
type jobs map[string]*job

// setback is an error that status shows in its own words.
type setback struct {
	failure *v1alpha1.Failure
	// final says that another try would end the same.
	final bool
}

func (s *setback) Error() string { return s.failure.Describe() }

// inBackground starts a job or looks at it, and wakes the app after each try. Until
// one succeeds, the result is nil and the error is that of the last, if there was one.
// work must not use the pass.
func inBackground[T any](ctx context.Context, p *pass, key string, turns *lane, work func(context.Context) (*T, error)) (*T, error) {
	if p.memory.jobs[key] == nil {
		j := &job{turns: turns}
		ctx, j.cancel = context.WithCancel(ctx)
		p.memory.jobs[key] = j
		go p.runJob(ctx, p.key, j, func(ctx context.Context) (any, error) { return work(ctx) })
	}
	result, err := p.memory.jobs[key].ask()
	typed, _ := result.(*T)
	return typed, err
}

// outcomeOf looks at a job that returns no error, without starting it. The outcome is nil until it ends.
// Such a job can still panic, which failureOf tells.
func outcomeOf[T any](all jobs, key string) (outcome *T, started bool) {
	if all[key] == nil {
		return nil, false
	}
	result, _ := all[key].ask()
	outcome, _ = result.(*T)
	return outcome, true
}

// failureOf says why a job's last try failed, if it did.
func failureOf(all jobs, key string) *v1alpha1.Failure {
	if all[key] == nil {
		return nil
	}
	if _, err := all[key].ask(); err != nil {
		return writeFailure(err)
	}
	return nil
}

func (j *job) ask() (any, error) {
	j.asked = true
	j.mutex.Lock()
	defer j.mutex.Unlock()
	return j.result, j.err
}

func (r *Reconciler) runJob(ctx context.Context, app client.ObjectKey, j *job, work func(context.Context) (any, error)) {
	for pause := firstJobRetry; ; {
		var result any
		var err error
		j.turns.inTurn(ctx, app.Namespace, func() {
			defer survivePanic(ctx, &err)
			result, err = work(ctx)
		})
		if ctx.Err() != nil {
			return
		}
		j.mutex.Lock()
		j.result, j.err = result, err
		j.mutex.Unlock()
		r.waker.wake(app)
		s, ok := errors.AsType[*setback](err)
		if err == nil || ok && s.final {
			return
		}
		longest := longestJobRetry
		if ok && !s.failure.Blocked() {
			longest = longestRefusalRetry
		}
		select {
		case <-r.Clock.After(pause):
			pause = min(2*pause, longest)
		case <-ctx.Done():
			return
		}
	}
}

var errPanicked = errors.New("the operator met a fault of its own; please report the stack that is in its log")

// survivePanic is deferred by work that runs outside a reconcile, where nothing else would recover.
func survivePanic(ctx context.Context, err *error) {
	value := recover()
	if value == nil {
		return
	}
	// Any other value than the runtime's may quote a Secret.
	cause := fmt.Sprintf("a value of type %T", value)
	if fault, ok := value.(runtime.Error); ok {
		cause = fault.Error()
	}
	*err = errPanicked
	ctrl.LoggerFrom(ctx).Error(*err, "Recovered from a panic", "panic", cause, "stack", string(debug.Stack()))
}

// sleep is for a job that must let real time pass before the app hears of its end.
func sleep(ctx context.Context, length time.Duration) {
	select {
	case <-ctx.Done():
	case <-time.After(length):
	}
}

// moveCode reports whether one of them fetches or packs code. Only those have a lane.
func (all jobs) moveCode() bool {
	for _, j := range all {
		if j.turns != nil {
			return true
		}
	}
	return false
}

// dropUnasked ends the jobs that no pass has looked at since it was last called.
func (all jobs) dropUnasked() {
	maps.DeleteFunc(all, func(_ string, j *job) bool {
		unasked := !j.asked
		if j.asked = false; unasked {
			j.cancel()
		}
		return unasked
	})
}

func (all jobs) drop(key string) {
	if j := all[key]; j != nil {
		j.cancel()
		delete(all, key)
	}
}

func (all jobs) dropAll() {
	for key := range all {
		all.drop(key)
	}
}
