// Package probe calls function pods directly, not through a route, to read their guard's state and to run an app's checks.
package probe

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"strconv"
	"sync"
	"time"

	corev1 "k8s.io/api/core/v1"

	"functionapp.dev/operator/internal/guard"
)

const (
	// timeout is short, since a reconcile waits for it. A pod that does not answer is asked again later.
	timeout      = 750 * time.Millisecond
	maxReplySize = 1 << 20
)

// Restart is a worker's restart, with the name of the pod that reported it.
type Restart struct {
	guard.Restart
	Pod string
}

// Findings is what the pods of an instance have reported that no watch shows.
type Findings struct {
	// Restart is the latest.
	Restart Restart
	// ShedAt is when a call last got Overloaded.
	ShedAt time.Time
}

// DialFunc opens a connection to a pod.
type DialFunc = func(ctx context.Context, network, address string) (net.Conn, error)

// NewClient returns an HTTP client for pods. It uses no proxy and follows no redirect. It
// keeps no connection open, since an address may soon be another pod's.
func NewClient(dial DialFunc) *http.Client {
	return &http.Client{
		Transport:     &http.Transport{DialContext: dial, DisableKeepAlives: true},
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}
}

// Each asks all pods at once, and returns their answers in order.
func Each[T any](ctx context.Context, pods []corev1.Pod, ask func(context.Context, *corev1.Pod) T) []T {
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	answers := make([]T, len(pods))
	var asking sync.WaitGroup
	for i := range pods {
		asking.Go(func() { answers[i] = ask(ctx, &pods[i]) })
	}
	asking.Wait()
	return answers
}

// Guard returns what a pod's guard reports, or nil if it is silent or not there yet.
func Guard(ctx context.Context, client *http.Client, pod *corev1.Pod, token string) *guard.Report {
	if pod.Status.PodIP == "" {
		return nil
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, runtimeURL(pod), nil)
	if err != nil {
		return nil
	}
	request.Header.Set(guard.ProbeHeader, token)
	_, body, err := do(client, request)
	var report guard.Report
	if err != nil || json.Unmarshal(body, &report) != nil || report.State == "" {
		return nil
	}
	return &report
}

// AwaitCall returns true once a pod has a call, and false if its guard cannot say. One of these waits for every idle
// pod that could scale, so it does without an http.Client, which would take four times the memory.
func AwaitCall(ctx context.Context, dial DialFunc, podIP, token string) bool {
	connection, err := dial(ctx, "tcp", net.JoinHostPort(podIP, strconv.Itoa(guard.Port)))
	if err != nil {
		return false
	}
	defer func() { _ = connection.Close() }()
	defer context.AfterFunc(ctx, func() { _ = connection.Close() })()
	// The read meets the same error.
	_, _ = fmt.Fprintf(connection, "GET %s HTTP/1.1\r\nHost: guard\r\nConnection: close\r\n%s: %s\r\n\r\n", guard.BusyPath, guard.ProbeHeader, token)
	response, err := http.ReadResponse(bufio.NewReaderSize(io.LimitReader(connection, maxReplySize), 256), nil) //nolint:bodyclose // The connection is closed.
	var report guard.Report
	return err == nil && json.NewDecoder(response.Body).Decode(&report) == nil && report.UptimeMillis > 0
}

func runtimeURL(pod *corev1.Pod) string {
	return "http://" + net.JoinHostPort(pod.Status.PodIP, strconv.Itoa(guard.Port)) + "/"
}

func do(client *http.Client, request *http.Request) (int, []byte, error) {
	response, err := client.Do(request)
	if err != nil {
		return 0, nil, err
	}
	defer func() { _ = response.Body.Close() }()
	body, err := io.ReadAll(io.LimitReader(response.Body, maxReplySize))
	return response.StatusCode, body, err
}
