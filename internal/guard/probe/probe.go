// Package probe calls function pods directly, not through a route, to read their guard's state and to run an app's checks.
package probe

import (
	"bufio"
	"bytes"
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
	"functionapp.dev/operator/internal/kube"
)

const (
	// timeout is short, since a reconcile waits for it. A pod that does not answer is asked again later.
	timeout      = 750 * time.Millisecond
	maxReplySize = 1 << 20
)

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
	return ask(ctx, client, runtimeURL(pod), "/", token, nil)
}

// Details is Guard, but the report also has Details, unless the guard is too old for that.
func Details(ctx context.Context, client *http.Client, pod *corev1.Pod, token string) *guard.Report {
	return DetailsAt(ctx, client, runtimeURL(pod), token)
}

// DetailsAt is Details for a guard at any URL.
func DetailsAt(ctx context.Context, client *http.Client, url, token string) *guard.Report {
	return ask(ctx, client, url, guard.DetailsPath, token, nil)
}

// Mirror gives a guard an order or renews it. The report has its result so far, unless the guard is too old for that.
func Mirror(ctx context.Context, client *http.Client, pod *corev1.Pod, token string, order guard.MirrorOrder) *guard.Report {
	body, _ := json.Marshal(order) // It has only plain fields.
	report := ask(ctx, client, runtimeURL(pod), guard.MirrorPath, token, body)
	if report != nil && report.Mirror != nil {
		for i, path := range report.Mirror.Differences {
			report.Mirror.Differences[i] = kube.Truncate(path, guard.MaxDifferencePath)
		}
	}
	return report
}

func ask(ctx context.Context, client *http.Client, url, path, token string, body []byte) *guard.Report {
	method := http.MethodGet
	if body != nil {
		method = http.MethodPost
	}
	request, err := http.NewRequestWithContext(ctx, method, url+path, bytes.NewReader(body))
	if err != nil || request.URL.Hostname() == "" {
		return nil
	}
	request.Header.Set(guard.ProbeHeader, token)
	answer, err := do(client, request)
	var report guard.Report
	if err != nil || json.Unmarshal(answer.body, &report) != nil || report.State == "" {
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
	return "http://" + net.JoinHostPort(pod.Status.PodIP, strconv.Itoa(guard.Port))
}

type answer struct {
	status    int
	requestID string
	body      []byte
}

func do(client *http.Client, request *http.Request) (answer, error) {
	response, err := client.Do(request)
	if err != nil {
		return answer{}, err
	}
	defer func() { _ = response.Body.Close() }()
	body, err := io.ReadAll(io.LimitReader(response.Body, maxReplySize))
	return answer{response.StatusCode, response.Header.Get(guard.RequestIDHeader), body}, err
}
