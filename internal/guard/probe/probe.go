// Package probe calls function pods directly, not through a route, to read their guard's state and to run an app's checks.
package probe

import (
	"context"
	"encoding/json"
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
