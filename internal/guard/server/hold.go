package server

import (
	"fmt"
	"net/http"
	"os"
	"runtime"
	"time"
)

// routerBuffer is how much the router reads in one go. What it has read, it cannot lose.
const routerBuffer = 4096

// headSize errs on the large side, to allow for the status line and the headers that net/http adds.
func headSize(header http.Header) int64 {
	size := 200
	for name, values := range header {
		for _, value := range values {
			size += len(name) + len(": \r\n") + len(value)
		}
	}
	return int64(size)
}

// hold keeps a long reply from overtaking the router's thread that sent the request. docs/guard.md explains the race.
func hold(received time.Time, least time.Duration) {
	time.Sleep(time.Until(received.Add(least)))
	for time.Since(received) < 10*least && threadsWaitForCPU() {
		time.Sleep(least)
	}
}

// threadsWaitForCPU reports whether the node is short of CPU. If so, the router's thread may be one that waits.
func threadsWaitForCPU() bool {
	content, _ := os.ReadFile("/proc/loadavg")
	var average float64
	var runnable int
	_, _ = fmt.Sscanf(string(content), "%f %f %f %d/", &average, &average, &average, &runnable)
	return runnable > runtime.NumCPU()
}
