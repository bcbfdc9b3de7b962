package main

import (
	"cmp"
	"fmt"
	"log"
	"net/http"
	"os"
	"os/signal"
	"sync/atomic"
	"syscall"
	"time"
)

const (
	// timeToStop is how long a function has to notice that its context has ended.
	timeToStop = 2 * time.Second
	// timeToLeaveRoute covers the readiness probe's period, and the way of its verdict to the routers.
	timeToLeaveRoute = 3 * time.Second

	poll       = 50 * time.Millisecond
	quietPolls = 4
)

var (
	terminating atomic.Bool
	runaways    atomic.Int64
)

// leaving reports whether the process means to exit.
func leaving() bool { return terminating.Load() || runaways.Load() > 0 }

// answerKubelet serves the liveness probe, and at /ready the readiness probe.
func answerKubelet() {
	address := os.Getenv("FUNCTIONAPP_HEALTH_ADDRESS")
	if address == "" {
		return
	}
	go func() {
		err := http.ListenAndServe(address, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if r.URL.Path == "/ready" && runaways.Load() > 0 {
				http.Error(w, "a call runs on past its timeout", http.StatusServiceUnavailable)
			}
		}))
		log.Println("functionapp: cannot answer the kubelet:", err)
	}()
}

// drainOnSIGTERM takes the signal over from the stock server, which dies with calls unanswered.
func drainOnSIGTERM() {
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, syscall.SIGTERM)
	go func() {
		<-signals
		terminating.Store(true)
		awaitQuiet()
		os.Exit(0)
	}()
}

// restartUnlessStopped follows a call that has timed out. Nothing can kill a
// goroutine, so the pod leaves the route, finishes its other calls, and exits.
func restartUnlessStopped(done <-chan error) {
	stopsWithin := func(limit time.Duration) bool {
		select {
		case <-done:
			return true
		case <-time.After(limit):
			return false
		}
	}
	if stopsWithin(timeToStop) {
		return
	}
	if runaways.Add(1) == 1 {
		logf("a call ignores its context and runs on past its timeout; restarting unless it ends. Now running:\n%s",
			readable(stacksThrough("runUsersHandler")))
	}
	if !stopsWithin(timeToLeaveRoute) {
		if awaitQuiet(); len(done) == 0 {
			noteTermination("hang")
			os.Exit(1)
		}
	}
	runaways.Add(-1)
}

// awaitQuiet waits until no call is in flight, for as long as a call may take.
func awaitQuiet() {
	deadline := time.Now().Add(settings.TimeoutMillis.duration() + time.Second)
	for quiet := 0; quiet < quietPolls && time.Now().Before(deadline); {
		time.Sleep(poll)
		if quiet++; inFlight.Load() > 0 {
			quiet = 0
		}
	}
}

// noteTermination leaves the operator the reason for the container's end.
func noteTermination(note string) {
	path := cmp.Or(os.Getenv("FUNCTIONAPP_TERMINATION_LOG"), "/dev/termination-log")
	if file, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND, 0); err == nil {
		fmt.Fprintln(file, "functionapp:", note)
		file.Close()
	}
}
