package server

import (
	"io"
	"strings"

	"functionapp.dev/operator/internal/guard/mirror"
	"functionapp.dev/operator/internal/guard/spool"
)

// beginCopy asks the mirror whether it wants this call. If so, sendCopy must follow.
func (c *call) beginCopy(bodySize int64, upgrade bool) {
	if c.isCopy || upgrade || c.timer != "" {
		return
	}
	if c.copy = c.mirror.Begin(c.r.Method, bodySize); c.copy != nil && strings.HasPrefix(c.r.Header.Get("Accept"), eventStream) {
		c.dropCopy()
	}
}

func (c *call) dropCopy() {
	if c.copy != nil {
		c.copy.Drop()
		c.copy = nil
	}
}

// replyWriter takes the body of the caller's reply. It hides ReadFrom, which keeps a short reply in one piece with its head.
func (c *call) replyWriter() io.Writer {
	if c.copy != nil {
		return io.MultiWriter(c.w, c.copy)
	}
	return struct{ io.Writer }{c.w}
}

// sendCopy follows the caller's reply. The body may be nil.
func (c *call) sendCopy(body *spool.Body) {
	if c.outcome.status == 0 {
		c.dropCopy()
	}
	if c.copy == nil {
		return
	}
	request := mirror.Request{Method: c.r.Method, URI: c.r.RequestURI, Host: c.r.Host, Header: c.r.Header}
	if body != nil {
		request.Body = make([]byte, body.Size())
		if _, err := io.ReadFull(body.Reader(), request.Body); err != nil {
			c.dropCopy()
			return
		}
	}
	c.copy.Send(request, mirror.Reply{Status: c.outcome.status, Header: c.w.Header(), Cut: c.outcome.cut})
}

// shed records a call that gets 503 Overloaded. The guard that sent a copy must tell that from a 503 of the code's.
func (c *call) shed(cause error) {
	if c.isCopy {
		c.w.Header().Set(mirrorHeader, mirror.Shed)
	} else if c.meter.shed() { // The log costs time when the pod has least to spare.
		c.Log.Printf("shedding calls with 503 Overloaded: %v", cause)
	}
}
