package main

import (
	"bytes"
	"cmp"
	"fmt"
	"log"
	"net"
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
	// probePatience is as long as the kubelet waits for the readiness probe.
	probePatience = 30 * time.Second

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
// An http.Server would add over 2 MB to the plugin, which every cold start fetches.
func answerKubelet() {
	address := os.Getenv("FUNCTIONAPP_HEALTH_ADDRESS")
	if address == "" {
		return
	}
	listener, err := net.Listen("tcp", address)
	if err != nil {
		log.Println("functionapp: cannot answer the kubelet:", err)
		return
	}
	go func() {
		for {
			if peer, err := listener.Accept(); err == nil {
				go answerProbe(peer)
			} else {
				time.Sleep(poll) // The code may have used up the file descriptors for now.
			}
		}
	}()
}

func answerProbe(peer net.Conn) {
	defer peer.Close()
	_ = peer.SetDeadline(time.Now().Add(probePatience))
	request, status := make([]byte, 4096), "200 OK"
	length, _ := peer.Read(request)
	if bytes.HasPrefix(request[:length], []byte("GET /ready ")) && runaways.Load() > 0 {
		status = "503 A call runs on past its timeout"
	}
	_, _ = fmt.Fprintf(peer, "HTTP/1.1 %s\r\nContent-Length: 0\r\nConnection: close\r\n\r\n", status)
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
