//go:build unix

package local

import (
	"encoding/json"
	"net/http"
	"sync"

	"functionapp.dev/operator/internal/guard"
)

// router passes each call to the instance that serves.
type router struct {
	// settled is closed once the first load has ended. Until then calls wait, as they do for a new pod.
	settled chan struct{}
	settle  func()

	mu      sync.Mutex
	current *instance
	// failure is what callers are told while there is no instance.
	failure string
}

func newRouter() *router {
	r := &router{settled: make(chan struct{})}
	r.settle = sync.OnceFunc(func() { close(r.settled) })
	return r
}

// switchTo gives all new calls to next, and stops the last instance once its own calls have reached it.
func (r *router) switchTo(next *instance) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if last := r.current; last != nil {
		go func() {
			last.unanswered.Wait()
			last.stop()
		}()
	}
	r.current = next
	r.settle()
}

func (r *router) fail(message string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.failure = message
	r.settle()
}

// drop reports whether an instance that has ended was still serving.
func (r *router) drop(ended *instance, message string) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.current != ended {
		return false
	}
	r.current, r.failure = nil, message
	return true
}

func (r *router) serving() *instance {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.current
}

// take counts a call against the serving instance, or says why there is none.
func (r *router) take() (_ *instance, failure string) {
	<-r.settled
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.current != nil {
		r.current.unanswered.Add(1)
	}
	return r.current, r.failure
}

func (r *router) ServeHTTP(w http.ResponseWriter, request *http.Request) {
	target, failure := r.take()
	if target == nil {
		refuse(w, http.StatusServiceUnavailable, guard.Refusal{Error: "NotLoaded", Message: failure})
		return
	}
	// A stream must not hold up the guard's stop, which is what ends it.
	answered := sync.OnceFunc(target.unanswered.Done)
	defer answered()
	target.handler(answered).ServeHTTP(w, request)
}

func refuse(w http.ResponseWriter, status int, refusal guard.Refusal) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(refusal) // The caller may have left.
}
