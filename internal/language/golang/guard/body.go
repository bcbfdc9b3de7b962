package main

import (
	"bytes"
	"errors"
	"io"
	"net/http"
	"sync"
	"time"
)

var errTooLarge = errors.New("the request's body is larger than maxRequestBody")

// requestBody streams a body to the function, up to the limit, and notes when its end arrived.
type requestBody struct {
	mu     sync.Mutex
	source io.Reader
	// rest is what was still unread when the reply began.
	rest    bytes.Buffer
	end     error
	arrived time.Time
}

// watchBody puts a requestBody into the request.
func watchBody(r *http.Request) *requestBody {
	if r.Body == http.NoBody {
		return &requestBody{end: io.EOF}
	}
	body := &requestBody{source: http.MaxBytesReader(nil, r.Body, settings.MaxRequestBytes)}
	r.Body = io.NopCloser(body)
	return body
}

func (b *requestBody) Read(p []byte) (int, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	switch {
	case b.rest.Len() > 0:
		return b.rest.Read(p)
	case b.end != nil:
		return 0, b.end
	}
	n, err := b.source.Read(p)
	if err != nil {
		b.end, b.arrived = err, time.Now()
	}
	return n, err
}

// finish waits for the end of the body, and fails only if it is too large.
func (b *requestBody) finish(unread io.Writer) error {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.end == nil {
		if _, b.end = io.Copy(unread, b.source); b.end == nil {
			b.end = io.EOF
		}
		b.arrived = time.Now()
	}
	if tooLarge := new(http.MaxBytesError); errors.As(b.end, &tooLarge) {
		return errTooLarge
	}
	return nil
}
