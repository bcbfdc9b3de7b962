package worker

import (
	"context"
	"errors"
	"io"
	"net/http"
	"os"
	"time"

	"functionapp.dev/operator/internal/guard"
	"functionapp.dev/operator/internal/guard/faults"
	"functionapp.dev/operator/internal/guard/spool"
)

const (
	// maxAttempts bounds how many workers are offered one call.
	maxAttempts = 5
	// A request up to this size fits in any socket's buffer, so sending it cannot block.
	maxInlineRequest = 8 << 10
)

// The ways in which a call can fail.
var (
	// After these three, the call has not run.
	ErrOverloaded = errors.New("the queue is full, or a call has waited too long in it")
	ErrNotLoaded  = errors.New("the code is not loaded")
	ErrBadRequest = errors.New("the worker cannot read the request")

	ErrTimeout  = errors.New("the call ran past its timeout")
	ErrBadReply = errors.New("the worker gave no valid reply")

	errNotBegun = errors.New("the worker did not begin the call")
)

// Request is a call in the form in which a worker gets it.
type Request struct {
	faults.Call
	// IsCopy says that it comes from a mirror.
	IsCopy bool
	// Head is the request line and the headers, with the empty line that ends them.
	Head []byte
	// Body may be nil.
	Body *spool.Body
	// Upgrade says that the caller asks for another protocol, such as WebSocket.
	Upgrade bool
	// Places is how much of the queue the call takes.
	Places int
	// Arrived starts the time for which the call may wait.
	Arrived time.Time
}

// Call is a call that a worker has begun to answer. It must be closed.
type Call struct {
	// Response has a Body that is not to be used. Read the Call itself.
	Response *http.Response
	// Deadline is when the call times out.
	Deadline time.Time

	pool   *Pool
	worker *process
	conn   *conn
	about  faults.Call
	// timedOut says that it has been counted as a Timeout.
	timedOut bool
	// sent is closed when the request is no longer being written, and sendErr is set by then.
	sent    chan struct{}
	sendErr error
	// caller ends when the caller leaves. unwatch stops waiting for that.
	caller  context.Context
	unwatch func() bool
	// complete says that the whole reply has been read.
	complete bool
	// head says that the reply ends with its head, whatever the code goes on to write.
	head bool
}

// Do waits for a worker, and runs a call up to the head of its reply. If ctx ends while the call waits, it never runs.
func (p *Pool) Do(ctx context.Context, request Request) (*Call, error) {
	place := ticket{places: request.Places, isCopy: request.IsCopy, deadline: request.Arrived.Add(guard.QueueTimeout(p.app.Timeout()))}
	for range maxAttempts {
		w, err := p.queue.acquire(ctx, &place)
		if err != nil {
			return nil, err
		}
		call := &Call{pool: p, worker: w, about: request.Call, caller: ctx, head: request.Method == http.MethodHead}
		if err := call.offer(request); err != nil {
			if p.queue.withdraw(w); errors.Is(err, errNotBegun) {
				continue
			}
			return nil, err
		}
		// The router waits only so long, even if the worker was slow to begin.
		if latest := place.deadline.Add(p.app.Timeout() + stopTimeout); call.Deadline.After(latest) {
			call.Deadline = latest
		}
		if err := call.readHead(request); err != nil {
			call.Close()
			return nil, err
		}
		return call, nil
	}
	request.Log(p.log, "%d workers in a row ended before they began a call", maxAttempts)
	return nil, ErrBadReply
}

// offer sends the request, and returns once the worker begins to run it. After an error it has not run, and never will.
func (c *Call) offer(request Request) (err error) {
	w, timeout := c.worker, c.pool.app.Timeout()
	if c.conn, err = w.connect(timeout + stopTimeout); err != nil {
		c.giveUpOnWorker()
		return errNotBegun
	}
	_ = c.conn.SetDeadline(time.Time{})
	if w.Plain {
		c.send(request)
	} else if stray, err := c.sendAndAwaitBegin(request); err == nil {
		c.noteStray(stray)
	} else {
		switch trusted := w.trusted.Err() == nil; {
		case trusted && stray:
			return ErrBadRequest // Its HTTP server has answered by itself.
		case trusted && !c.conn.idleSince.IsZero():
			return c.offer(request) // An idle connection may have been closed for no worse reason than that.
		}
		c.giveUpOnWorker()
		return errNotBegun
	}
	now := time.Now()
	c.Deadline = now.Add(timeout)
	w.lastBegun.Store(&now)
	w.interrupted.Store(false)
	c.pool.queue.begun(w)
	// Closing this half tells the worker that nobody waits for the reply.
	c.unwatch = context.AfterFunc(c.caller, func() { _ = c.conn.CloseWrite() })
	return nil
}

func (c *Call) sendAndAwaitBegin(request Request) (stray bool, err error) {
	// The worker may be busy with something that has as long as a call. Only its end makes it certain that this one will not run.
	defer time.AfterFunc(c.pool.app.Timeout()+stopTimeout, c.worker.kill).Stop()
	c.send(request)
	if stray, err = c.conn.skipTo(begunLine); err != nil {
		c.conn.close()
		<-c.sent
	}
	return stray, err
}

func (c *Call) noteStray(stray bool) {
	if stray {
		c.pool.log.Printf("worker %d sent garbage on its socket between two calls, which is ignored", c.worker.pid)
	}
}

// giveUpOnWorker is for a worker that takes no call. Most often it is just ending, and will say how.
func (c *Call) giveUpOnWorker() {
	select {
	case <-c.worker.alive.Done():
	case <-time.After(reactionTimeout):
		c.worker.kill()
	}
}

// send writes a long request in the background, since a worker may answer before it has read all of it.
func (c *Call) send(request Request) {
	c.sent = make(chan struct{})
	if request.Body == nil || int64(len(request.Head))+request.Body.Size() <= maxInlineRequest {
		whole := request.Head
		if request.Body != nil {
			body, _ := io.ReadAll(request.Body.Reader()) // A worker does not run a call whose body is short.
			whole = append(whole[:len(whole):len(whole)], body...)
		}
		_, c.sendErr = c.conn.Write(whole)
		close(c.sent)
		return
	}
	go func() {
		defer close(c.sent)
		if _, c.sendErr = c.conn.Write(request.Head); c.sendErr == nil {
			_, c.sendErr = io.Copy(c.conn.socket, request.Body.Reader())
		}
	}()
}

func (c *Call) readHead(request Request) (err error) {
	_ = c.conn.SetDeadline(c.Deadline)
	if !c.worker.Plain {
		_, _ = c.conn.buffered.Discard(len("\r\n")) // An empty line follows begunLine. An error comes again below.
	}
	if c.Response, err = c.conn.readHead(request.Method); err != nil { //nolint:bodyclose // Close ends the body, which is part of the connection.
		return c.explain(err)
	}
	if c.Upgraded() && !request.Upgrade {
		return c.explain(errors.New("it switches protocols unasked"))
	}
	c.worker.replies.Add(1)
	c.complete = c.Response.Body == http.NoBody && !c.Upgraded()
	return nil
}

// Read reads the reply's body. Its errors are io.EOF, ErrTimeout, ErrBadReply, and that of the caller's context.
func (c *Call) Read(data []byte) (int, error) {
	n, err := c.Response.Body.Read(data)
	if c.complete = errors.Is(err, io.EOF); err != nil && !c.complete {
		err = c.explain(err)
	}
	return n, err
}

// Renew gives the call its whole timeout again.
func (c *Call) Renew() {
	c.Deadline = time.Now().Add(c.pool.app.Timeout())
	_ = c.conn.SetReadDeadline(c.Deadline)
}

// Buffered reports whether more of the reply has arrived already.
func (c *Call) Buffered() bool { return c.conn.buffered.Buffered() > 0 }

func (c *Call) explain(err error) error {
	switch {
	case errors.Is(err, os.ErrDeadlineExceeded):
		c.countTimeout()
		return ErrTimeout
	case c.caller.Err() != nil:
		return c.caller.Err()
	case errors.Is(err, io.ErrUnexpectedEOF):
		c.about.Log(c.pool.log, "worker %d did not finish its reply to a call", c.worker.pid)
	default:
		c.about.Log(c.pool.log, "worker %d sent an invalid reply to a call: %v", c.worker.pid, err)
	}
	c.suspectCrash()
	return ErrBadReply
}

func (c *Call) countTimeout() {
	if !c.timedOut {
		c.timedOut = true
		c.pool.faults.Timeout(c.about, c.pool.app.Timeout())
	}
}

// Upgraded reports whether the worker has agreed to another protocol. Use Tunnel then, in place of Read.
func (c *Call) Upgraded() bool { return c.Response.StatusCode == http.StatusSwitchingProtocols }

// Tunnel copies between the caller and the worker until either is done. No timeout applies, and it closes the caller's connection.
func (c *Call) Tunnel(from io.Reader, to io.WriteCloser) {
	_ = c.conn.SetDeadline(time.Time{})
	callerDone := make(chan struct{})
	go func() {
		defer close(callerDone)
		<-c.sent
		_, _ = io.Copy(c.conn.socket, from)
		_ = c.conn.CloseWrite()
		_ = c.conn.SetReadDeadline(time.Now().Add(stopTimeout))
	}()
	_, _ = io.Copy(to, c.conn.buffered)
	_, _ = to.Close(), c.conn.CloseWrite()
	<-callerDone
	c.Deadline = time.Now().Add(c.pool.app.Timeout())
}
