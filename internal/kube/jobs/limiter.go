package jobs

import (
	"context"
	"sync"
)

// Limiter bounds how many jobs of a kind run at once, and so the scratch space that they take.
// One namespace gets at most half of its slots.
type Limiter struct {
	slots chan struct{}

	mutex  sync.Mutex
	shares map[string]*share
}

// share is a namespace's part of a Limiter. It exists while some of the namespace's jobs run or wait.
type share struct {
	slots chan struct{}
	jobs  int
}

// NewLimiter returns a Limiter with a number of slots.
func NewLimiter(slots int) *Limiter {
	return &Limiter{slots: make(chan struct{}, slots), shares: map[string]*share{}}
}

// Run does work once it has a slot, unless ctx ends first. A nil Limiter bounds nothing.
func (l *Limiter) Run(ctx context.Context, namespace string, work func()) {
	if l == nil {
		work()
		return
	}
	share := l.join(namespace)
	defer l.leave(namespace)
	// The namespace's slot comes first, so that a job that waits for it keeps no other namespace waiting.
	for _, slots := range []chan struct{}{share.slots, l.slots} {
		select {
		case slots <- struct{}{}:
			defer func() { <-slots }()
		case <-ctx.Done():
			return
		}
	}
	work()
}

func (l *Limiter) join(namespace string) *share {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	if l.shares[namespace] == nil {
		l.shares[namespace] = &share{slots: make(chan struct{}, max(cap(l.slots)/2, 1))}
	}
	l.shares[namespace].jobs++
	return l.shares[namespace]
}

func (l *Limiter) leave(namespace string) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	if l.shares[namespace].jobs--; l.shares[namespace].jobs == 0 {
		delete(l.shares, namespace)
	}
}
