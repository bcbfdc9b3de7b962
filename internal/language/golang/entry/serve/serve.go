//go:build go1.22

// Package serve is the worker for Go. It is compiled into the user's module, so it imports only the standard library.
// The build constraints let it use a newer Go than that module's go.mod names.
package serve

import (
	"context"
	"crypto/tls"
	"errors"
	"io"
	"net"
	"net/http"
	"os"
	"strconv"
	"strings"
	"time"
)

// Main serves the handler that the guard's order names, among the symbols that package main exports.
func Main(symbols map[string]any) {
	endLoad()
	input, _ := io.ReadAll(os.Stdin)
	order := strings.Split(string(input), "\x00")
	millis, _ := strconv.Atoi(order[3])
	handler, err := findHandler(symbols, order[2])
	if err != nil {
		report("failed", fields{"reason": "EntrypointNotFound", "message": err.Error()})
		return
	}
	listener, err := net.Listen("unix", order[0])
	if err == nil {
		report("loaded", fields{})
		server := http.Server{Handler: function{handler, time.Duration(millis) * time.Millisecond}, ConnState: announceEnd}
		err = server.Serve(listener)
	}
	panic(err)
}

func announceEnd(connection net.Conn, state http.ConnState) {
	if state == http.StateIdle {
		_, _ = io.WriteString(connection, "END\r\n") // The server meets the same error.
	}
}

type function struct {
	handler http.Handler
	timeout time.Duration
}

func (f function) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	header := r.Header.Get("X-Functionapp-Call")
	call := strings.SplitN(header, " ", 5)
	r.Header.Del("X-Functionapp-Call")
	r.RemoteAddr = net.JoinHostPort(call[2], call[3])
	if call[0] == "https" {
		r.TLS = &tls.ConnectionState{HandshakeComplete: true} // That is how Go code learns the scheme.
	}
	_ = http.NewResponseController(w).EnableFullDuplex()
	defer r.Body.Close() // In full duplex, net/http panics on a connection whose body it is left to finish.
	w.WriteHeader(http.StatusProcessing)

	// The guard cancels the request's own context at the timeout. This one also tells the code how long it has.
	ctx := r.Context()
	if r.Header.Get("Upgrade") == "" {
		var cancel func()
		ctx, cancel = withDeadline(ctx, f.timeout, func() { reportRunaway(header, r) })
		defer cancel()
	}
	buffered, returned := &reply{ResponseWriter: w, ctx: ctx}, false
	defer func() {
		cause := recover()
		if !returned && cause != http.ErrAbortHandler { //nolint:errorlint // net/http compares it in this way.
			reportPanic(header, cause)
		}
		switch {
		case errors.Is(ctx.Err(), context.DeadlineExceeded):
			// It is for the guard to say that the time is up, and its clock started a moment later.
			_, _ = io.Copy(io.Discard, r.Body)
			<-r.Context().Done()
			panic(http.ErrAbortHandler)
		case returned:
			buffered.finish()
		case buffered.begun || cause == http.ErrAbortHandler: //nolint:errorlint // As above.
			panic(http.ErrAbortHandler)
		default:
			clear(w.Header())
			w.Header().Set("Connection", "close") // After runtime.Goexit, nothing else finishes the reply.
			w.Header().Set("Content-Length", strconv.Itoa(len(failure)))
			w.WriteHeader(http.StatusInternalServerError)
			_, _ = io.WriteString(w, failure)
			w.(http.Flusher).Flush()
		}
	}()
	f.handler.ServeHTTP(buffered, r.WithContext(ctx))
	returned = true
}

const failure = "Internal Server Error\n"
