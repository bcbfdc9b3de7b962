package main

import (
	"context"
	"errors"
	"io"
	"net/http"
	"runtime/debug"
	"strings"
	"time"
)

// longestDiscard bounds the wait for the end of a body that is too large.
const longestDiscard = 500 * time.Millisecond

var errPanicked = errors.New("the function panicked")

// call runs the function on a goroutine of its own, so that this one is free to answer at the timeout.
func call(w http.ResponseWriter, r *http.Request) {
	timeout := settings.TimeoutMillis.duration()
	deadline := time.Now().Add(timeout)
	ctx, cancel := context.WithDeadline(r.Context(), deadline)
	defer cancel()
	// The context also ends when the caller leaves, but the function still has its time then.
	timer := time.NewTimer(timeout)
	defer timer.Stop()

	request := r.WithContext(ctx)
	answer := newReply(w, request, deadline)
	done := make(chan error, 1)
	go runUsersHandler(answer, request, done)

	var err error
	select {
	case err = <-done:
		if err == nil {
			return
		}
	case <-timer.C:
		err = http.ErrHandlerTimeout
		go restartUnlessStopped(done)
	}
	fail(w, r, answer, err)
}

func runUsersHandler(answer *reply, r *http.Request, done chan<- error) {
	err := errPanicked
	defer func() {
		if cause := recover(); cause == http.ErrAbortHandler { //nolint:errorlint // As net/http compares it.
			err = http.ErrAbortHandler
		} else if cause != nil {
			logf("the function failed: panic: %v\n%s", cause, readable(string(debug.Stack())))
		}
		if r.MultipartForm != nil {
			_ = r.MultipartForm.RemoveAll()
		}
		if errors.Is(err, errPanicked) {
			err = errors.Join(err, answer.body.finish(io.Discard))
		}
		done <- err
	}()
	function.ServeHTTP(answer, r)
	err = answer.finish()
}

// fail answers in the function's place or, if its reply has begun, cuts that off so that it cannot pass for whole.
func fail(w http.ResponseWriter, r *http.Request, answer *reply, err error) {
	connection, timedOut := http.NewResponseController(w), errors.Is(err, http.ErrHandlerTimeout)
	unanswered := answer.withdraw()
	if timedOut {
		logf("stopped a call after its timeout of %s, by cancelling its context", settings.TimeoutMillis.duration())
		// This frees a function that waits for the caller, and spoils the connection for later calls.
		_ = connection.SetReadDeadline(time.Now())
	}
	switch {
	case !unanswered || errors.Is(err, http.ErrAbortHandler):
		_ = connection.SetWriteDeadline(time.Now())
		answer.close()
		panic(http.ErrAbortHandler)
	case timedOut:
		w.Header().Set("Connection", "close")
		refuse(w, "timeout")
	case errors.Is(err, errTooLarge):
		refuseBody(w, r)
	default:
		stamp(w.Header())
		http.Error(w, http.StatusText(http.StatusInternalServerError), http.StatusInternalServerError)
	}
}

// refuseBody first lets the upload end, since the router turns an early answer into an error of its own.
func refuseBody(w http.ResponseWriter, r *http.Request) {
	_ = http.NewResponseController(w).SetReadDeadline(time.Now().Add(longestDiscard))
	_, _ = io.Copy(io.Discard, r.Body)
	w.Header().Set("Connection", "close")
	refuse(w, "tooLarge")
}

func refuse(w http.ResponseWriter, kind string) {
	stamp(w.Header())
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(settings.Replies[kind].Status)
	_, _ = io.WriteString(w, settings.Replies[kind].Body)
}

// stamp adds the headers of every reply.
func stamp(header http.Header) {
	const prefix = "X-FunctionApp-"
	for name := range header {
		if len(name) >= len(prefix) && strings.EqualFold(name[:len(prefix)], prefix) {
			delete(header, name)
		}
	}
	for name, value := range settings.Headers {
		header.Set(name, value)
	}
	if leaving() {
		// The router would go on using an open connection to a process that is about to exit.
		header.Set("Connection", "close")
	}
}
