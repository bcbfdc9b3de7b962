//go:build go1.22

package serve

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"maps"
	"net"
	"net/http"
	"strings"
)

// reply keeps back the first few kilobytes, so that a panic can still be answered with 500.
type reply struct {
	http.ResponseWriter
	ctx    context.Context
	status int
	// header is as it was when the status was set.
	header http.Header
	kept   []byte
	begun  bool
}

func (r *reply) WriteHeader(status int) {
	if status < 100 || status > 999 {
		panic(fmt.Sprintf("invalid WriteHeader code %d", status))
	}
	if r.status == 0 && (status >= http.StatusOK || status == http.StatusSwitchingProtocols) {
		r.status, r.header = status, r.Header().Clone()
	}
}

func (r *reply) Write(data []byte) (int, error) {
	r.WriteHeader(http.StatusOK)
	if errors.Is(r.ctx.Err(), context.DeadlineExceeded) {
		return 0, http.ErrHandlerTimeout
	} else if r.ctx.Err() != nil {
		return 0, r.ctx.Err() // The caller has left.
	}
	if !r.begun && len(r.kept)+len(data) <= 4096 {
		r.kept = append(r.kept, data...)
		return len(data), nil
	}
	r.finish()
	return r.ResponseWriter.Write(data)
}

// finish stops keeping back. What the handler has added to the header since its status counts only as a trailer.
func (r *reply) finish() {
	if r.begun || r.status == 0 {
		return
	}
	r.begun = true
	header, late := r.Header(), r.Header().Clone()
	clear(header)
	maps.Copy(header, r.header)
	r.ResponseWriter.WriteHeader(r.status)
	if len(r.kept) > 0 {
		_, _ = r.ResponseWriter.Write(r.kept) // A broken connection shows at the next write.
	}
	maps.Copy(r.Header(), late)
}

func (r *reply) Flush() {
	if r.WriteHeader(http.StatusOK); r.ctx.Err() == nil {
		r.finish()
		r.ResponseWriter.(http.Flusher).Flush()
		if call, limited := r.ctx.(*deadline); limited && strings.HasPrefix(strings.ToLower(r.header.Get("Content-Type")), "text/event-stream") {
			call.renew()
		}
	}
}

func (r *reply) Hijack() (net.Conn, *bufio.ReadWriter, error) {
	r.finish()
	r.begun = true
	return r.ResponseWriter.(http.Hijacker).Hijack()
}

// CloseNotify is for frameworks that assume it, as Gin does.
func (r *reply) CloseNotify() <-chan bool {
	gone := make(chan bool, 1)
	context.AfterFunc(r.ctx, func() { gone <- true })
	return gone
}

func (r *reply) Unwrap() http.ResponseWriter { return r.ResponseWriter }
