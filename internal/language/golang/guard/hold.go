package main

import (
	"fmt"
	"net/http"
	"os"
	"runtime"
	"time"
)

// The router reads this much in one go. What it has read, it cannot lose.
const routerBuffer = 4096

// headSize errs on the large side, to allow for the status line and the headers that net/http adds.
func headSize(header http.Header) int {
	size := 200
	for name, values := range header {
		for _, value := range values {
			size += len(name) + len(": \r\n") + len(value)
		}
	}
	return size
}

// hold keeps a long reply from overtaking the router's thread that sent the request.
func hold(arrived time.Time) {
	step := settings.ReplyHoldMillis.duration()
	time.Sleep(time.Until(arrived.Add(step)))
	for time.Since(arrived) < 10*step && threadsWaitForCPU() {
		time.Sleep(step)
	}
}

// If threads wait for a CPU, the router's may be one of them.
func threadsWaitForCPU() bool {
	content, _ := os.ReadFile("/proc/loadavg")
	var average float64
	var runnable int
	_, _ = fmt.Sscanf(string(content), "%f %f %f %d/", &average, &average, &average, &runnable)
	return runnable > runtime.NumCPU()
}
