package functionapp

import (
	"context"
	"sync"
)

// lane bounds how many jobs of a kind run at once, and so the scratch space that they take.
// One namespace gets at most half of its turns. A nil one bounds nothing.
type lane struct {
	turns chan struct{}

	mutex  sync.Mutex
	shares map[string]*laneShare
}

// laneShare is a namespace's part of a lane. It exists while some of its jobs run or wait.
type laneShare struct {
	turns chan struct{}
	jobs  int
}

func newLane(width int) *lane {
	return &lane{turns: make(chan struct{}, width), shares: map[string]*laneShare{}}
}

// inTurn runs work once a namespace's turn has come, unless ctx ends first.
func (l *lane) inTurn(ctx context.Context, namespace string, work func()) {
	if l == nil {
		work()
		return
	}
	share := l.join(namespace)
	defer l.leave(namespace)
	// The share comes first, so that a job that waits for it keeps nobody else waiting.
	for _, turns := range []chan struct{}{share.turns, l.turns} {
		select {
		case turns <- struct{}{}:
			defer func() { <-turns }()
		case <-ctx.Done():
			return
		}
	}
	work()
}

func (l *lane) join(namespace string) *laneShare {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	if l.shares[namespace] == nil {
		l.shares[namespace] = &laneShare{turns: make(chan struct{}, max(cap(l.turns)/2, 1))}
	}
	l.shares[namespace].jobs++
	return l.shares[namespace]
}

func (l *lane) leave(namespace string) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	if l.shares[namespace].jobs--; l.shares[namespace].jobs == 0 {
		delete(l.shares, namespace)
	}
}
