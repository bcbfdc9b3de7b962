// Package server is the guard's side towards the cluster: it answers calls, probes and Fission's fetcher on the pod's port.
package server

import (
	"context"
	"crypto/subtle"
	"encoding/json"
	"errors"
	"log"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"time"

	"functionapp.dev/operator/internal/guard"
	"functionapp.dev/operator/internal/guard/mirror"
	"functionapp.dev/operator/internal/guard/output"
	"functionapp.dev/operator/internal/guard/worker"
)

const (
	maxHeaderBytes    = 64 << 10
	readHeaderTimeout = 10 * time.Second
	// probeWait is how long a probe waits for a load to end. Most are brief, and the kubelet would not ask again for a second.
	probeWait = 500 * time.Millisecond
	// quietPeriod is how long no call must have been in flight before a stopping guard closes its port.
	quietPeriod = 200 * time.Millisecond
)

// Options says where a guard finds things.
type Options struct {
	Runtime guard.Runtime
	// Home is where Install has put the guard. It must be writable, and outlast a restart of the container.
	Home string
	// CodeDir is where Fission's fetcher unpacks the package, and SecretsDir holds the files whose content is redacted.
	CodeDir, SecretsDir string
	TerminationLog      string
	Log                 *output.Log
	// Abort, if set, ends the workers without waiting for their calls. In a pod, the kubelet does that.
	Abort context.Context
}

type server struct {
	Options
	pool *worker.Pool

	// specializing serializes the requests to load an app. app is nil until one has succeeded.
	specializing sync.Mutex
	app          atomic.Pointer[app]

	meter     meter
	history   history
	mirror    mirror.Mirror
	uploading atomic.Int64
	// numbered is the number of the last call.
	numbered atomic.Uint64
	// draining ends when the guard is told to stop.
	draining context.Context
}

// Serve runs a guard until ctx ends, and then until its calls are done.
func Serve(ctx context.Context, listener net.Listener, options Options) error {
	s := &server{Options: options, draining: ctx, meter: meter{started: time.Now()}, history: history{started: time.Now()}, mirror: mirror.Mirror{Log: options.Log}}
	if err := s.prepareRunDir(); err != nil {
		return err
	}
	s.shareSecretsDir()
	s.pool = worker.NewPool(s.Runtime, filesDir(s.Home), s.runDir(), s.Log)
	defer s.pool.Stop()
	if s.Abort != nil {
		defer context.AfterFunc(s.Abort, s.pool.Stop)()
	}
	// Fission specializes a pod once, so a restarted container does it itself.
	if _, err := os.Stat(s.specializedFile()); err == nil {
		if err := s.load(); err != nil {
			return err
		}
	}

	// There is no idle timeout: if the guard closed a connection just as the router used it, a POST would be lost.
	front := &http.Server{
		Handler: s, MaxHeaderBytes: maxHeaderBytes, ReadHeaderTimeout: readHeaderTimeout,
		ErrorLog: log.New(s.Log.Stderr, "functionapp: ", 0),
	}
	stopped := make(chan error, 1)
	go func() { stopped <- front.Serve(listener) }()
	var err error
	select {
	case err = <-stopped:
	case <-ctx.Done():
		s.awaitQuiet()
	case <-s.pool.Lost():
		// The restart takes the pod off the route, until its code loads again.
		err = errors.New("no worker is left, and no new one can load the code")
	}
	if s.pool.Report().State == guard.Failed {
		_ = os.WriteFile(s.TerminationLog, []byte(guard.LoadFailedNote+"\n"), 0o600) // Only an event's wording depends on it.
	}
	return errors.Join(err, front.Shutdown(context.WithoutCancel(ctx)))
}

func (s *server) runDir() string { return filepath.Join(s.Home, "run") }

// prepareRunDir clears what the last container has left. On a read-only root, the code's temporary files go there too.
func (s *server) prepareRunDir() error {
	const writable = 2
	temp := filepath.Join(s.runDir(), "tmp")
	if err := errors.Join(os.RemoveAll(s.runDir()), os.MkdirAll(temp, 0o700)); err != nil || syscall.Access(os.TempDir(), writable) == nil {
		return err
	}
	return os.Setenv("TMPDIR", temp)
}

// awaitQuiet returns once no call is in flight, and none has come for a moment. The kubelet bounds the wait.
func (s *server) awaitQuiet() {
	for {
		_, answered := s.meter.counts()
		time.Sleep(quietPeriod)
		if arrived, _ := s.meter.counts(); arrived == answered {
			return
		}
	}
}

func (s *server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if r.Method == http.MethodPost && r.URL.Path == "/v2/specialize" && !routed(r) && fromThisPod(r) {
		s.specialize(w)
		return
	}
	token := r.Header.Get(probeHeader)
	mayProbe := token != "" && !routed(r)
	if mayProbe {
		select {
		case <-s.pool.Settled():
		case <-time.After(probeWait):
		}
	}
	switch app := s.app.Load(); {
	case app == nil:
		w.Header().Set(guard.RequestIDHeader, requestID(r))
		writeJSON(w, http.StatusServiceUnavailable, guard.Refusal{Error: "NotLoaded", Message: "this pod has no code yet"})
	case mirror.IsChallenge(r):
		mirror.Prove(w, r, app.ProbeToken)
	case r.Header[mirrorHeader] != nil && mirror.IsCopy(r.Header.Get(mirrorHeader), app.ProbeToken):
		s.newCall(w, r, app, true).serve()
	case mayProbe && subtle.ConstantTimeCompare([]byte(token), []byte(app.ProbeToken)) == 1:
		s.answerProbe(w, r, app)
	default:
		s.meter.enter()
		defer s.meter.leave()
		c := s.newCall(w, r, app, false)
		defer c.record()
		c.serve()
	}
}

var probeHeader = http.CanonicalHeaderKey(guard.ProbeHeader)

// routed reports whether a request came through Fission's router, which makes it a call whatever it looks like.
func routed(r *http.Request) bool {
	for name := range r.Header {
		if strings.HasPrefix(name, "X-Fission-") {
			return true
		}
	}
	return false
}

func fromThisPod(r *http.Request) bool {
	host, _, _ := net.SplitHostPort(r.RemoteAddr)
	return net.ParseIP(host).IsLoopback()
}

func writeJSON(w http.ResponseWriter, status int, body any) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(body) // The caller may have left.
}
