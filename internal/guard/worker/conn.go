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
)

const (
	// A worker sends begunLine just before it runs a call, and endedLine after the reply, once the code has returned.
	begunLine = "HTTP/1.1 102 Processing\r\n"
	endedLine = "END\r\n"
	// maxHeadBytes bounds what is read of a reply before its body.
	maxHeadBytes = 256 << 10
)

// conn is a connection to a worker. It carries one call at a time.
type conn struct {
	*net.UnixConn
	replyReader
	reused bool
	// unwatch stops waiting for the worker's end.
	unwatch func() bool
}

func newConn(alive context.Context, socket *net.UnixConn) *conn {
	// A fork may hold the other end open after the worker has ended. What was sent until then can still be read.
	unwatch := context.AfterFunc(alive, func() { _, _ = socket.CloseRead(), socket.CloseWrite() })
	return &conn{UnixConn: socket, replyReader: newReplyReader(socket), unwatch: unwatch}
}

func (c *conn) close() {
	c.unwatch()
	_ = c.Close()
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
	_, _ = r.buffered.Discard(len("\r\n")) // An empty line follows begunLine. An error comes again below.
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
