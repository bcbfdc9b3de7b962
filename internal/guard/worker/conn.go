package worker

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"io"
	"math"
	"net"
	"net/http"
	"syscall"
	"time"
)

const (
	// A worker sends begunLine just before it runs a call, and endedLine after the reply, once the code has returned.
	begunLine = "HTTP/1.1 102 Processing\r\n"
	endedLine = "END\r\n"
	// maxHeadBytes bounds what is read of a reply before its body.
	maxHeadBytes = 256 << 10
	// maxIdleTime is shorter than any plain server keeps an idle connection. If it closed one just as a call was sent, that call would be lost.
	maxIdleTime = time.Second
)

// socket is a Unix or a TCP connection.
type socket interface {
	net.Conn
	syscall.Conn
	CloseRead() error
	CloseWrite() error
}

// conn is a connection to a worker. It carries one call at a time.
type conn struct {
	socket
	replyReader
	// idleSince is zero for a new connection.
	idleSince time.Time
	// unwatch stops waiting for the worker's end.
	unwatch func() bool
}

func newConn(alive context.Context, socket socket) *conn {
	// A fork may hold the other end open after the worker has ended. What was sent until then can still be read.
	unwatch := context.AfterFunc(alive, func() { _, _ = socket.CloseRead(), socket.CloseWrite() })
	return &conn{socket: socket, replyReader: newReplyReader(socket), unwatch: unwatch}
}

func (c *conn) close() {
	c.unwatch()
	_ = c.Close()
}

// usable reports whether an idle connection to a plain server can safely take a call.
func (c *conn) usable() (open bool) {
	raw, err := c.SyscallConn()
	if err != nil || time.Since(c.idleSince) > maxIdleTime || c.buffered.Buffered() > 0 {
		return false
	}
	_ = raw.Control(func(fd uintptr) {
		_, _, err := syscall.Recvfrom(int(fd), make([]byte, 1), syscall.MSG_PEEK) //nolint:gosec // It is a file descriptor.
		open = errors.Is(err, syscall.EAGAIN)
	})
	return open
}

// replyReader reads what a worker sends, and trusts none of it.
type replyReader struct {
	limit    *io.LimitedReader
	buffered *bufio.Reader
}

func newReplyReader(from io.Reader) replyReader {
	limit := &io.LimitedReader{R: from}
	return replyReader{limit, bufio.NewReader(limit)}
}

// skipTo reads up to one of the worker's own lines. What comes before it is part of no reply,
// and must not reach a caller. stray says that there was some.
func (r replyReader) skipTo(wanted string) (stray bool, err error) {
	r.limit.N = math.MaxInt64
	var tail []byte
	for {
		line, err := r.buffered.ReadSlice('\n')
		if err != nil && !errors.Is(err, bufio.ErrBufferFull) {
			return stray || len(line) > 0, err
		}
		// The tail of the last piece lets a line be recognized that the buffer has cut in two.
		if tail != nil {
			line = append(tail, line...)
		}
		if bytes.HasSuffix(line, []byte(wanted)) {
			return stray || len(line) > len(wanted), nil
		}
		stray, tail = true, bytes.Clone(line[max(0, len(line)-len(wanted)):])
	}
}

// readHead returns the reply to a request, past any informational ones.
func (r replyReader) readHead(method string) (*http.Response, error) {
	r.limit.N = maxHeadBytes
	for request := (&http.Request{Method: method}); ; {
		response, err := http.ReadResponse(r.buffered, request)
		switch {
		case err != nil && r.limit.N <= 0:
			return nil, errors.New("its headers are too long")
		case err != nil:
			return nil, err
		case response.StatusCode < http.StatusContinue:
			return nil, errors.New("its status is below 100")
		case response.StatusCode >= http.StatusOK || response.StatusCode == http.StatusSwitchingProtocols:
			r.limit.N = math.MaxInt64
			return response, nil
		}
	}
}
