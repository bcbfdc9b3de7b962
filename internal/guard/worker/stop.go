package worker

import (
	"errors"
	"io"
	"net/http"
	"os"
	"time"
)

const (
	// A call that is past its timeout is interrupted once, and after cleanUpTicks again at every tick. After stopTicks, its
	// worker counts as hung. Ticks are counted, so that time in which the whole pod stood still is not.
	tick         = 100 * time.Millisecond
	cleanUpTicks = 3
	stopTicks    = 20
	stopTimeout  = stopTicks * tick
	// reactionTimeout is how long a worker that is under suspicion has to show that it still works, or to end.
	reactionTimeout = 5 * tick
)

// Close ends the call, and returns at once. Its worker gets no other in its place until the code has returned.
func (c *Call) Close() {
	reusable := c.unwatch() && c.complete && !c.head && !c.Response.Close
	select {
	case <-c.sent:
		reusable = reusable && c.sendErr == nil
	default:
		reusable = false
		_ = c.conn.SetWriteDeadline(time.Now())
		<-c.sent
	}
	// A plain server sends no END. If its reply was cut short, a broken connection is what makes it stop.
	if c.worker.Plain && c.Response != nil && (c.complete || time.Now().Before(c.Deadline)) {
		if reusable {
			c.worker.reuse(c.conn)
		} else {
			c.conn.close()
		}
		c.pool.queue.release(c.worker)
		return
	}
	go func() {
		defer c.pool.queue.release(c.worker)
		if reusable {
			if stray, err := c.conn.skipTo(endedLine); err == nil {
				c.noteStray(stray)
				c.worker.reuse(c.conn)
				return
			}
		}
		defer c.conn.close()
		if _ = c.conn.CloseWrite(); c.awaitEnd(c.Deadline) {
			// PHP answers for a fatal error, and then ends.
			if reusable && c.Response.StatusCode >= http.StatusInternalServerError {
				c.suspectCrash()
			}
			return
		}
		c.countTimeout()
		if c.pool.app.Server == nil {
			c.interrupt()
		} else if !c.awaitEnd(time.Now().Add(stopTimeout)) {
			go c.pool.checkServer(c.worker)
		}
	}()
}

// awaitEnd drops what the worker sends. It reports whether the worker closed the connection in time, as it does when the call is over.
func (c *Call) awaitEnd(deadline time.Time) bool {
	_ = c.conn.SetReadDeadline(deadline)
	_, err := io.Copy(io.Discard, c.conn.socket)
	return !errors.Is(err, os.ErrDeadlineExceeded)
}

// interrupt stops a call that is past its timeout, and has the worker replaced if that fails.
func (c *Call) interrupt() {
	w, timeout, asked := c.worker, c.pool.app.Timeout(), time.Now()
	w.interrupted.Store(true)
	for ticks := 0; ; ticks++ {
		if ticks == 0 || ticks >= cleanUpTicks {
			w.signal(interruptSignal)
		}
		if c.awaitEnd(time.Now().Add(tick)) {
			return
		}
		// A later call that keeps the worker from reacting has its own time to do so.
		lastBegun := *w.lastBegun.Load()
		if ticks >= stopTicks && (lastBegun.After(asked) || time.Since(lastBegun) > timeout+stopTimeout) {
			w.blamed.Store(true) // The call has counted as a Timeout.
			w.distrust()
			return
		}
	}
}
