package functionapp

import (
	"context"
	"errors"
	"maps"
	"sync"
	"time"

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

// lane bounds how many jobs of a kind run at once, and so the scratch space that they take. A nil one bounds nothing.
type lane struct{ turns chan struct{} }

func newLane(width int) *lane { return &lane{turns: make(chan struct{}, width)} }

// enter waits for a turn, and reports whether it came before ctx ended.
func (l *lane) enter(ctx context.Context) bool {
	if l == nil {
		return true
	}
	select {
	case l.turns <- struct{}{}:
		return true
	case <-ctx.Done():
		return false
	}
}

func (l *lane) leave() {
	if l != nil {
		<-l.turns
	}
}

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
		r, app := p.Reconciler, p.key
		go r.runJob(ctx, j, func(ctx context.Context) (any, error) { return work(ctx) }, func() { r.waker.wake(app) })
	}
	result, err := p.memory.jobs[key].ask()
	typed, _ := result.(*T)
	return typed, err
}

// outcomeOf looks at a job that returns no error, without starting it. The outcome is nil until it ends.
func outcomeOf[T any](all jobs, key string) (outcome *T, started bool) {
	if all[key] == nil {
		return nil, false
	}
	result, _ := all[key].ask()
	outcome, _ = result.(*T)
	return outcome, true
}

func (j *job) ask() (any, error) {
	j.asked = true
	j.mutex.Lock()
	defer j.mutex.Unlock()
	return j.result, j.err
}

func (r *Reconciler) runJob(ctx context.Context, j *job, work func(context.Context) (any, error), wake func()) {
	for pause := firstJobRetry; j.turns.enter(ctx); {
		result, err := work(ctx)
		j.turns.leave()
		if ctx.Err() != nil {
			return
		}
		j.mutex.Lock()
		j.result, j.err = result, err
		j.mutex.Unlock()
		wake()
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
