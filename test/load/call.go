// Package load calls functions through Fission's router, once or from many
// clients, and records what answered. It never retries: a lost call stays lost.
package load

import (
	"bytes"
	"cmp"
	"context"
	"crypto/tls"
	"fmt"
	"io"
	"maps"
	"net/http"
	"time"

	"functionapp.dev/operator/internal/guard"
)

// callTimeout is longer than an app's default timeout, so that the caller is not the one to give up.
const callTimeout = 90 * time.Second

// Request describes a call.
type Request struct {
	URL string
	// Method is GET by default, or POST if there is a body.
	Method string
	Host   string
	Header http.Header
	// Body is sent as text/plain unless Header says otherwise.
	Body string
	// Chunked sends the body without a length.
	Chunked bool
	// TLS names the server and its authority, for an https URL.
	TLS *tls.Config
}

// Answer is the outcome of a call.
type Answer struct {
	Status int
	Header http.Header
	Body   string
	// Err is set if no answer came, or if it was cut short.
	Err   error
	Start time.Time
	Took  time.Duration
}

// Revision names the revision that answered, if a guard did.
func (a Answer) Revision() string { return a.Header.Get(guard.RevisionHeader) }

// OK reports whether the answer is a whole 2xx.
func (a Answer) OK() bool { return a.Err == nil && a.Status/100 == 2 }

func (a Answer) String() string {
	outcome := fmt.Sprintf("%d %.200q from revision %q", a.Status, a.Body, a.Revision())
	if a.Err != nil {
		outcome += ": " + a.Err.Error()
	}
	return fmt.Sprintf("%s, after %s: %s", a.Start.UTC().Format("15:04:05.000"), a.Took.Round(time.Millisecond), outcome)
}

// GomegaString keeps failure messages short.
func (a Answer) GomegaString() string { return a.String() }

// Call makes one call on a new connection, which may reach any router.
func Call(ctx context.Context, request Request) Answer {
	connection := &http.Transport{DisableKeepAlives: true, TLSClientConfig: request.TLS}
	return call(ctx, connection, request)
}

func call(ctx context.Context, connection *http.Transport, request Request) (answer Answer) {
	answer.Start = time.Now()
	defer func() { answer.Took = time.Since(answer.Start) }()
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()

	outgoing, err := request.build(ctx)
	if err != nil {
		answer.Err = err
		return answer
	}
	response, err := connection.RoundTrip(outgoing)
	if err != nil {
		answer.Err = err
		return answer
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	answer.Status, answer.Header, answer.Body, answer.Err = response.StatusCode, response.Header, string(body), err
	return answer
}

func (r Request) build(ctx context.Context) (*http.Request, error) {
	method := http.MethodGet
	if r.Body != "" {
		method = http.MethodPost
	}
	request, err := http.NewRequestWithContext(ctx, cmp.Or(r.Method, method), r.URL, bytes.NewBufferString(r.Body))
	if err != nil {
		return nil, err
	}
	if r.Body != "" {
		request.Header.Set("Content-Type", "text/plain")
	}
	if r.Chunked {
		request.ContentLength = -1
	}
	maps.Copy(request.Header, r.Header)
	request.Host = cmp.Or(r.Host, request.Host)
	// Without this, net/http quietly sends some failed calls again.
	request.GetBody = nil
	return request, nil
}
