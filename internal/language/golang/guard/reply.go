package main

import (
	"fmt"
	"io"
	"maps"
	"net/http"
	"strconv"
	"sync"
	"sync/atomic"
	"time"
)

// reply is the function's ResponseWriter. It keeps back the first few kilobytes,
// so that the guard can still answer in its place, and streams the rest.
type reply struct {
	wire     http.ResponseWriter
	request  *http.Request
	body     *requestBody
	deadline time.Time
	header   http.Header
	// claimed is won by whichever of function and guard first writes to the wire.
	claimed atomic.Bool

	mu     sync.Mutex
	status int
	// head is the header as it was when the status was set.
	head          http.Header
	kept          []byte
	begun, closed bool
}

func newReply(w http.ResponseWriter, r *http.Request, deadline time.Time) *reply {
	return &reply{wire: w, request: r, body: watchBody(r), deadline: deadline, header: http.Header{}}
}

func (r *reply) Header() http.Header { return r.header }

func (r *reply) WriteHeader(status int) {
	if status < 100 || status > 999 {
		panic(fmt.Sprintf("invalid WriteHeader code %d", status))
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if status >= http.StatusOK {
		r.setStatus(status)
	}
}

func (r *reply) setStatus(status int) {
	if r.status == 0 {
		r.status, r.head = status, r.header.Clone()
	}
}

func (r *reply) Write(p []byte) (int, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if !r.begun && len(r.kept)+len(p) <= routerBuffer && time.Now().Before(r.deadline) {
		r.setStatus(http.StatusOK)
		r.kept = append(r.kept, p...)
		return len(p), nil
	}
	if err := r.begin(false); err != nil {
		return 0, err
	}
	return r.wire.Write(p)
}

func (r *reply) Flush() { _ = r.FlushError() }

func (r *reply) FlushError() error {
	r.mu.Lock()
	defer r.mu.Unlock()
	if err := r.begin(false); err != nil {
		return err
	}
	return http.NewResponseController(r.wire).Flush()
}

// CloseNotify is for frameworks that assume it, as Gin does.
func (r *reply) CloseNotify() <-chan bool {
	gone := make(chan bool, 1)
	go func() {
		<-r.request.Context().Done()
		gone <- true
	}()
	return gone
}

// finish sends what is left once the function has returned.
func (r *reply) finish() error {
	r.mu.Lock()
	defer r.mu.Unlock()
	err := r.begin(true)
	r.closed = true
	if err == nil {
		maps.Copy(r.wire.Header(), r.header) // Only trailers still count.
	}
	return err
}

// begin sends the head and what was kept, unless that is done. It fails once the function may no longer write.
func (r *reply) begin(whole bool) error {
	if r.closed || !time.Now().Before(r.deadline) {
		return http.ErrHandlerTimeout
	}
	if r.begun {
		return nil
	}
	r.setStatus(http.StatusOK)
	unread := io.Discard
	if !whole {
		unread = &r.body.rest
	}
	if err := r.body.finish(unread); err != nil {
		return err
	}
	whole = whole && r.head["Trailer"] == nil && r.head["Transfer-Encoding"] == nil
	if whole && len(r.kept) > 0 && r.head["Content-Length"] == nil {
		r.head.Set("Content-Length", strconv.Itoa(len(r.kept)))
	}
	stamp(r.head)
	if r.request.ContentLength > 0 && (!whole || headSize(r.head)+len(r.kept) > routerBuffer) {
		hold(r.body.arrived)
	}

	if r.begun = r.claimed.CompareAndSwap(false, true); !r.begun {
		return http.ErrHandlerTimeout
	}
	maps.Copy(r.wire.Header(), r.head)
	r.wire.WriteHeader(r.status)
	_, _ = r.wire.Write(r.kept) // A broken connection shows at the next write.
	return nil
}

// withdraw keeps the reply from beginning, and reports whether it came in time for that.
func (r *reply) withdraw() bool { return r.claimed.CompareAndSwap(false, true) }

// close waits until the function is not writing, and keeps it from doing so again.
func (r *reply) close() {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.closed = true
}
