package load

import (
	"cmp"
	"context"
	"net/http"
	"slices"
	"sync"
	"sync/atomic"
	"time"
)

// Every run stops by itself.
const (
	maxCalls        = 200_000
	defaultDuration = 10 * time.Minute
)

// Options shape a run.
type Options struct {
	// Clients each keep one connection and one call going; 1 by default.
	Clients int
	// Pause is each client's rest between calls.
	Pause time.Duration
	// Calls ends the run after that many, in all.
	Calls int
	// For ends the run after that long.
	For time.Duration
	// Reconnect has each client take a new connection that often; by default it keeps its first.
	Reconnect time.Duration
}

// Run is load in progress.
type Run struct {
	stop      context.CancelFunc
	clients   sync.WaitGroup
	callsLeft atomic.Int64

	mu      sync.Mutex
	answers Answers
}

// Start sends the request again and again, until Stop or the end of options.Calls.
func Start(request Request, options Options) *Run {
	ctx, stop := context.WithTimeout(context.Background(), cmp.Or(options.For, defaultDuration))
	run := &Run{stop: stop}
	run.callsLeft.Store(int64(min(cmp.Or(options.Calls, maxCalls), maxCalls)))
	for range max(options.Clients, 1) {
		run.clients.Go(func() { run.client(ctx, request, options) })
	}
	return run
}

func (r *Run) client(ctx context.Context, request Request, options Options) {
	connection := &http.Transport{TLSClientConfig: request.TLS}
	defer connection.CloseIdleConnections()
	connected := time.Now()
	for ctx.Err() == nil && r.callsLeft.Add(-1) >= 0 {
		if options.Reconnect > 0 && time.Since(connected) > options.Reconnect {
			connection.CloseIdleConnections()
			connected = time.Now()
		}
		// A call that has begun is seen to its end, so stopping hides no failure.
		answer := call(context.WithoutCancel(ctx), connection, request)
		r.mu.Lock()
		r.answers = append(r.answers, answer)
		r.mu.Unlock()
		select {
		case <-ctx.Done():
		case <-time.After(options.Pause):
		}
	}
}

// Answers returns the answers so far, in the order that they arrived.
func (r *Run) Answers() Answers {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.Clip(r.answers)
}

// Wait returns all answers once the run has ended.
func (r *Run) Wait() Answers {
	r.clients.Wait()
	r.stop()
	return r.Answers()
}

// Stop starts no more calls, waits for those in flight, and returns all answers.
func (r *Run) Stop() Answers {
	r.stop()
	return r.Wait()
}
