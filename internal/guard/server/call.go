package server

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"strings"
	"time"

	"functionapp.dev/operator/internal/guard"
	"functionapp.dev/operator/internal/guard/faults"
	"functionapp.dev/operator/internal/guard/mirror"
	"functionapp.dev/operator/internal/guard/output"
	"functionapp.dev/operator/internal/guard/spool"
	"functionapp.dev/operator/internal/guard/worker"
)

const (
	// maxUploads bounds the memory that slow uploads take. There and in the queue, a call counts once more for each headBytesPerPlace.
	maxUploads        = 1000
	headBytesPerPlace = 4 << 10
	// uploadGrace is how long the rest of a refused body is read. The router hangs up on a
	// caller whose upload is answered early, and some callers then never read the answer.
	uploadGrace = 500 * time.Millisecond
)

var (
	errTooLarge   = errors.New("the body is too large")
	errIncomplete = errors.New("the body did not arrive whole")
)

// call is one request for the function.
type call struct {
	*server
	app     *app
	w       http.ResponseWriter
	r       *http.Request
	control *http.ResponseController
	about   faults.Call
	// prefix is what the router took off the path.
	prefix, path string
	// timer names the trigger that made the call, and isCopy says that another guard's mirror did.
	timer  string
	isCopy bool
	// received is when the body's last byte came.
	arrived, received time.Time
	outcome           outcome
	// copy is set while this guard's mirror wants the call.
	copy *mirror.Copy
}

func (s *server) newCall(w http.ResponseWriter, r *http.Request, app *app, isCopy bool) *call {
	c := &call{server: s, app: app, w: w, r: r, control: http.NewResponseController(w), timer: timerOf(r), isCopy: isCopy, arrived: time.Now()}
	c.prefix, c.path = splitPrefix(r)
	c.about = faults.Call{Number: s.numbered.Add(1), Method: r.Method, Path: c.prefix + c.path, RequestID: requestID(r)}
	if c.prefix != "" && c.path == "/" {
		c.about.Path = c.prefix // That is how an exact route is called.
	}
	vouch(r.Header, c.about.RequestID, isCopy)
	return c
}

// answered notes that the reply begins.
func (c *call) answered(status int) {
	c.outcome = outcome{status: status, latency: time.Since(c.arrived)}
}

// record adds a call that has ended to the history, unless its caller left before it had an answer.
func (c *call) record() {
	if c.outcome.status == 0 {
		return
	}
	c.history.addCall(c.outcome)
	if c.timer != "" {
		c.history.addTimer(output.Start(c.Log.Clean(c.timer), maxTimerName), c.outcome)
	}
}

func (c *call) serve() {
	r := c.r
	request := worker.Request{Call: c.about, IsCopy: c.isCopy, Upgrade: asksForUpgrade(r), Arrived: c.arrived}
	request.Places = 1 + (int(headSize(r.Header))+len(r.RequestURI))/headBytesPerPlace
	if r.Method == http.MethodConnect {
		c.refuse(worker.ErrBadRequest)
		return
	}
	var size int64
	if r.ContentLength != 0 {
		body, err := c.receive(int64(request.Places), c.arrived.Add(guard.QueueTimeout(c.app.Timeout())))
		if err != nil {
			c.discardBody()
			c.refuse(err)
			return
		}
		defer body.Close()
		request.Body, size, c.received = body, body.Size(), time.Now()
	}
	request.Head = requestHead(r, c.prefix, c.path, c.about.Tag(), size, c.app.Server == nil)
	c.beginCopy(size, request.Upgrade)
	defer c.sendCopy(request.Body)
	running, err := c.pool.Do(r.Context(), request)
	if err == nil {
		err = c.relay(running)
	}
	if err != nil {
		c.refuse(err)
	}
}

// receive reads the whole body before the call takes a worker. Only after that does it show if the caller leaves.
func (c *call) receive(places int64, deadline time.Time) (*spool.Body, error) {
	if c.r.ContentLength > c.app.MaxRequestBytes {
		return nil, errTooLarge
	}
	defer c.uploading.Add(-places)
	if c.uploading.Add(places) > maxUploads {
		return nil, worker.ErrOverloaded
	}
	body, err := c.app.spool.Open(c.r.ContentLength)
	if err != nil {
		return nil, err
	}
	_ = c.control.SetReadDeadline(deadline)
	switch err = body.Fill(io.LimitReader(c.r.Body, c.app.MaxRequestBytes+1)); {
	case body.Size() > c.app.MaxRequestBytes:
		err = errTooLarge
	case err == nil:
		_ = c.control.SetReadDeadline(time.Time{})
		return body, nil
	case !errors.Is(err, spool.ErrFull):
		err = errors.Join(errIncomplete, err)
	}
	body.Close()
	return nil, err
}

func (c *call) discardBody() {
	// A caller who waits for leave to send the body is spared that.
	if !strings.EqualFold(c.r.Header.Get("Expect"), "100-continue") {
		_ = c.control.SetReadDeadline(time.Now().Add(uploadGrace))
		if _, err := io.Copy(io.Discard, c.r.Body); err == nil {
			return
		}
	}
	c.w.Header().Set("Connection", "close")
}

// refuse answers in the function's place.
func (c *call) refuse(cause error) {
	var status int
	var kind, limit, predicate string
	switch wait := guard.QueueTimeout(c.app.Timeout()).String(); {
	case errors.Is(cause, worker.ErrTimeout):
		status, kind, limit = http.StatusGatewayTimeout, "Timeout", c.app.Timeout().String()
		predicate = "did not answer within its timeout of " + limit
	case errors.Is(cause, errTooLarge):
		status, kind, limit = http.StatusRequestEntityTooLarge, "RequestTooLarge", fmt.Sprintf("%d bytes", c.app.MaxRequestBytes)
		predicate = "takes request bodies up to its maxRequestBody of " + limit
	case errors.Is(cause, os.ErrDeadlineExceeded):
		status, kind, limit, predicate = http.StatusRequestTimeout, "RequestIncomplete", wait, "did not get the whole request body within "+wait
	case errors.Is(cause, errIncomplete):
		status, kind, predicate = http.StatusBadRequest, "RequestIncomplete", "did not get the whole request body"
	case errors.Is(cause, worker.ErrBadRequest):
		status, kind, predicate = http.StatusBadRequest, "BadRequest", "cannot read this request; check its method, path and headers"
	case errors.Is(cause, worker.ErrOverloaded), errors.Is(cause, spool.ErrFull):
		status, kind = http.StatusServiceUnavailable, "Overloaded"
		predicate = "has more calls than it can take, and did not run this one; try again, or raise scaling.concurrency or the replicas"
		c.w.Header().Set("Retry-After", "1")
		c.shed(cause)
	case errors.Is(cause, worker.ErrNotLoaded):
		status, kind, predicate = http.StatusServiceUnavailable, "NotLoaded", "has no worker that has loaded its code; the pod's log says why"
	case errors.Is(cause, worker.ErrBadReply):
		status, kind, predicate = http.StatusBadGateway, "WorkerFailed", "ended without a valid reply; the pod's log says why"
	default:
		panic(http.ErrAbortHandler) // The caller has left.
	}
	if status != http.StatusGatewayTimeout && status != http.StatusBadGateway {
		c.dropCopy() // The code has not run, so there is nothing to compare.
	}
	c.answered(status)
	c.stamp()
	writeJSON(c.w, status, guard.Refusal{Error: kind, App: c.app.App, Revision: c.app.Revision, Limit: limit, Message: c.app.App + " " + predicate})
}
