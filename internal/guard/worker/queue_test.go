package worker

import (
	"context"
	"math/rand/v2"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	. "github.com/onsi/gomega"

	"functionapp.dev/operator/internal/guard"
)

func queueOf(workers, limit int) *queue {
	q := newQueue()
	q.limit = limit
	for range workers {
		q.add(&process{trusted: context.Background()})
	}
	q.markLoaded()
	return q
}

func within(d time.Duration) *ticket { return &ticket{deadline: time.Now().Add(d), places: 1} }

func TestUnderRandomLoadNoWorkerIsOverfilledAndNoPlaceIsLost(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g, q, random := NewWithT(t), queueOf(3, 2), rand.New(rand.NewPCG(1, 2))
		var (
			mu       sync.Mutex
			running  = map[*process]int{}
			outcomes = map[error]int{}
			calls    sync.WaitGroup
		)
		count := func(w *process, change int) {
			mu.Lock()
			defer mu.Unlock()
			running[w] += change
			g.Expect(running[w]).To(BeNumerically("<=", 2))
		}
		for range 2000 {
			patience, work := time.Duration(random.IntN(40))*time.Millisecond, time.Duration(random.IntN(30))*time.Millisecond
			calls.Go(func() {
				ctx, cancel := context.WithTimeout(t.Context(), patience)
				defer cancel()
				w, err := q.acquire(ctx, within(20*time.Millisecond))
				if err == nil {
					count(w, 1)
					q.begun(w)
					time.Sleep(work)
					count(w, -1)
					q.release(w)
				}
				mu.Lock()
				defer mu.Unlock()
				outcomes[err]++
			})
			time.Sleep(time.Millisecond)
		}
		calls.Wait()
		g.Expect(outcomes).To(HaveLen(3), "calls ran, were shed, and were given up")
		g.Expect(q.waiting).To(BeEmpty())
		g.Expect(q.placesTaken).To(BeZero())
		for _, w := range q.workers {
			g.Expect([]any{w.calls, w.offered}).To(Equal([]any{0, false}))
		}
	})
}

func TestAWorkerThatDoesNotBeginItsCallIsOfferedNoOther(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g, q := NewWithT(t), queueOf(1, 0)
		w, err := q.acquire(t.Context(), within(time.Second))
		g.Expect(err).NotTo(HaveOccurred())
		g.Expect(q.acquire(t.Context(), within(time.Second))).Error().To(MatchError(ErrOverloaded))
		q.begun(w)
		g.Expect(q.acquire(t.Context(), within(-time.Second))).To(BeIdenticalTo(w), "a free worker is taken however late")
	})
}

func TestTheFirstLoadDoesNotCountAsWaiting(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g, q, began := NewWithT(t), newQueue(), time.Now()
		time.AfterFunc(time.Minute, q.markLoaded)
		g.Expect(q.acquire(t.Context(), within(10*time.Second))).Error().To(MatchError(ErrNotLoaded))
		g.Expect(time.Since(began)).To(Equal(70 * time.Second))

		time.AfterFunc(time.Second, func() { q.fail(&guard.LoadError{}) })
		g.Expect(q.acquire(t.Context(), within(10*time.Second))).Error().To(MatchError(ErrNotLoaded))
	})
}
