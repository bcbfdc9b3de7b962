package mirror

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"net"
	"net/http"
	"time"

	"functionapp.dev/operator/internal/guard"
)

const (
	// Shed is the value of MirrorHeader on the reply to a copy that the candidate had no room for.
	Shed = "shed"

	// meetTimeout is how long a target has to accept a connection and to prove itself.
	meetTimeout = 2 * time.Second
	// maxRead bounds the work for one reply. A longer one counts as whole.
	maxRead = 8 << 20
)

// Request is a call as the guard got it.
type Request struct {
	Method, URI, Host string
	Header            http.Header
	Body              []byte
}

// framing names the headers that are about the caller's own connection.
var framing = map[string]bool{"Connection": true, "Content-Length": true, "Expect": true, "Upgrade": true}

func (r Request) wire(token string) []byte {
	var wire bytes.Buffer
	fmt.Fprintf(&wire, "%s %s HTTP/1.1\r\nHost: %s\r\nConnection: close\r\n%s: %s\r\n", r.Method, r.URI, r.Host, guard.MirrorHeader, pass(token))
	if len(r.Body) > 0 || r.Header["Content-Length"] != nil {
		fmt.Fprintf(&wire, "Content-Length: %d\r\n", len(r.Body))
	}
	_ = r.Header.WriteSubset(&wire, framing) // A buffer takes everything.
	wire.WriteString("\r\n")
	wire.Write(r.Body)
	return wire.Bytes()
}

// deliver returns the candidate's answer, or nil if it has not taken the copy. Each copy has
// a connection of its own, so one that breaks is never taken for one that had been idle too long.
func deliver(request Request, target string, order *order) *answer {
	dialer := net.Dialer{Deadline: time.Now().Add(meetTimeout), KeepAlive: -1}
	connection, err := dialer.Dial("tcp", target)
	if err != nil {
		return nil
	}
	defer connection.Close()
	if _ = connection.SetDeadline(dialer.Deadline); !challenge(connection, order.Token) {
		return nil
	}
	_ = connection.SetDeadline(time.Now().Add(time.Duration(order.TimeoutMillis) * time.Millisecond))
	_, _ = connection.Write(request.wire(order.Token)) // A refusal can be read even if this fails.
	limited := &io.LimitedReader{R: connection, N: maxRead}
	response, err := http.ReadResponse(bufio.NewReader(limited), &http.Request{Method: request.Method}) //nolint:bodyclose // The connection is closed.
	if err != nil {
		return &answer{failed: true}
	}
	if response.Header.Get(guard.MirrorHeader) == Shed {
		return nil
	}
	candidate := &answer{unkept: !order.CompareBody}
	_, err = io.CopyBuffer(candidate, response.Body, make([]byte, 4<<10))
	candidate.describe(Reply{Status: response.StatusCode, Header: response.Header, Cut: err != nil && limited.N > 0})
	return candidate
}
