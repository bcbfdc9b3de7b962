package server

import (
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"strings"
	"time"

	"functionapp.dev/operator/internal/guard"
	"functionapp.dev/operator/internal/guard/spool"
	"functionapp.dev/operator/internal/guard/worker"
)

const (
	// maxSpooledReply is the longest reply that is taken from its worker before it is sent on.
	maxSpooledReply = 32 << 20
	eventStream     = "text/event-stream"
)

// relay passes a worker's reply on, and closes the call. If it returns an error, it has sent nothing.
func (c *call) relay(running *worker.Call) error {
	if running.Upgraded() {
		defer running.Close()
		return c.tunnel(running)
	}
	size := running.Response.ContentLength
	if c.copy != nil && isEventStream(running.Response) {
		c.dropCopy()
	}
	if running.Response.Body == http.NoBody {
		size = 0
	} else if isEventStream(running.Response) {
		size = -1
	}
	if size >= 0 && size <= maxSpooledReply {
		if body, err := c.app.spool.Open(size); err == nil {
			defer body.Close()
			if body.Reserve(size) {
				return c.sendWhole(running, body)
			}
		}
	}
	defer running.Close()
	c.stream(running)
	return nil
}

// sendWhole frees the worker first, so that a slow caller costs neither other calls nor this one's timeout.
func (c *call) sendWhole(running *worker.Call, body *spool.Body) error {
	err := body.Fill(running)
	running.Close()
	if errors.Is(err, spool.ErrFull) {
		c.about.Log(c.Log, "a reply was lost: %v", err)
		return worker.ErrBadReply
	} else if err != nil {
		return err
	}
	c.writeHead(running.Response, body.Size())
	_ = c.control.SetWriteDeadline(time.Now().Add(guard.LongestCall(c.app.Timeout())))
	if _, err := io.Copy(c.replyWriter(), body.Reader()); err != nil {
		c.dropCopy() // The caller has left.
	}
	return nil
}

func isEventStream(response *http.Response) bool {
	return strings.HasPrefix(strings.ToLower(response.Header.Get("Content-Type")), eventStream)
}

// stream sends each piece of a reply as it comes. Each piece of an event stream starts its timeout again, until the pod stops.
func (c *call) stream(running *worker.Call) {
	events := isEventStream(running.Response)
	if events && running.Response.Header.Get("X-Accel-Buffering") == "" {
		c.w.Header().Set("X-Accel-Buffering", "no") // An nginx ingress would keep the events back.
	}
	c.writeHead(running.Response, -1)
	_ = c.control.SetWriteDeadline(running.Deadline)
	piece, caller := make([]byte, 16<<10), c.replyWriter()
	if !running.Buffered() {
		_ = c.control.Flush()
	}
	for {
		n, readErr := running.Read(piece)
		if events && n > 0 && c.draining.Err() == nil {
			running.Renew()
			_ = c.control.SetWriteDeadline(running.Deadline)
		}
		_, writeErr := caller.Write(piece[:n])
		if writeErr != nil {
			c.dropCopy()
		}
		if errors.Is(readErr, io.EOF) {
			break
		}
		if errors.Join(readErr, writeErr, c.control.Flush()) != nil {
			if c.outcome.cut = errors.Is(readErr, worker.ErrTimeout) || errors.Is(readErr, worker.ErrBadReply); !c.outcome.cut {
				c.dropCopy() // The caller has left.
			}
			panic(http.ErrAbortHandler) // A reply that is cut must not look whole.
		}
	}
	for name, values := range running.Response.Trailer {
		_ = c.control.Flush() // Trailers need a reply in chunks.
		c.w.Header()[http.TrailerPrefix+name] = values
	}
}

// tunnel hands the connection over to the worker, until either side ends it. Once the pod stops, it has as long as a call.
func (c *call) tunnel(running *worker.Call) error {
	c.copyHeader(running.Response)
	header := c.w.Header()
	caller, buffered, err := c.control.Hijack()
	if err != nil {
		return err
	}
	c.answered(http.StatusSwitchingProtocols)
	defer context.AfterFunc(c.draining, func() { time.AfterFunc(c.app.Timeout(), func() { _ = caller.Close() }) })()
	_, _ = fmt.Fprint(buffered, "HTTP/1.1 101 Switching Protocols\r\n")
	_ = header.Write(buffered)
	_, _ = fmt.Fprint(buffered, "\r\n")
	_ = buffered.Flush() // The tunnel meets the same error.
	running.Tunnel(buffered, caller)
	return nil
}

// writeHead takes the size of the body, or -1 if it comes in pieces.
func (c *call) writeHead(response *http.Response, size int64) {
	c.copyHeader(response)
	if c.r.ContentLength > 0 && (size < 0 || headSize(c.w.Header())+size > routerBuffer) {
		hold(c.received, time.Duration(c.app.ReplyHoldMillis)*time.Millisecond)
	}
	c.answered(response.StatusCode)
	c.w.WriteHeader(response.StatusCode)
}

func (c *call) copyHeader(response *http.Response) {
	header := c.w.Header()
	header["Content-Type"] = nil // A guess could turn text into HTML.
	dropHopHeaders(response.Header, response.StatusCode == http.StatusSwitchingProtocols)
	for name, values := range response.Header {
		if !strings.HasPrefix(name, "X-Functionapp-") {
			header[name] = values
		}
	}
	if (header["Location"] != nil || header["Set-Cookie"] != nil) && c.pool.Report().WholeApp {
		moveUnderPrefix(header, c.r)
	}
	c.stamp()
}

// stamp adds the guard's own headers.
func (c *call) stamp() {
	maps.Copy(c.w.Header(), c.app.headers)
	c.w.Header()[guard.RequestIDHeader] = c.r.Header[guard.RequestIDHeader]
	if c.draining.Err() != nil {
		// The router would go on using an open connection to a pod that is about to exit.
		c.w.Header().Set("Connection", "close")
	}
}
