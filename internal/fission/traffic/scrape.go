// Package traffic reads the per-function counters of Fission's routers, and
// keeps the verdict on each release under analysis up to date.
package traffic

import (
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"

	"functionapp.dev/operator/internal/app/analysis"
	"functionapp.dev/operator/internal/podphase"
)

const (
	metricsPort   = "8080"
	scrapeTimeout = 5 * time.Second
	// statusClientClosed is what a router records for a caller that hung up.
	statusClientClosed = 499
)

// brokenCodes are those of an uncaught exception, a crash and a timeout.
var brokenCodes = []int{http.StatusInternalServerError, http.StatusBadGateway, http.StatusGatewayTimeout}

// reading is one router's counters at one moment.
type reading struct {
	// started changes when the router restarts, and its counters with it.
	started   float64
	functions map[types.NamespacedName]byPath
	inFlight  []Call
}

// byPath holds a Function's calls by the trigger path they came through. Internal calls have none.
type byPath map[string]analysis.Sample

// selection says whether a metric is wanted for a Function.
type selection func(metric string, function types.NamespacedName) bool

func running(pod corev1.Pod) bool {
	return pod.Status.PodIP != "" && !podphase.Ended(&pod)
}

func scrape(ctx context.Context, client *http.Client, router corev1.Pod, wanted selection) (read reading, err error) {
	err = fetch(ctx, client, router, func(metrics io.Reader) error {
		read, err = parse(metrics, wanted)
		return err
	})
	return read, err
}

// fetch hands a router's metrics, as text, to use.
func fetch(ctx context.Context, client *http.Client, router corev1.Pod, use func(io.Reader) error) error {
	ctx, cancel := context.WithTimeout(ctx, scrapeTimeout)
	defer cancel()
	url := "http://" + net.JoinHostPort(router.Status.PodIP, metricsPort) + "/metrics"
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, url, nil)
	if err != nil {
		return err
	}
	// Compressing would take the router longer than sending.
	request.Header.Set("Accept-Encoding", "identity")
	response, err := client.Do(request)
	if err != nil {
		return err
	}
	defer func() { _ = response.Body.Close() }()
	if response.StatusCode != http.StatusOK {
		return fmt.Errorf("%s answered %s", url, response.Status)
	}
	return use(response.Body)
}

func parse(metrics io.Reader, wanted selection) (read reading, err error) {
	read.functions = map[types.NamespacedName]byPath{}
	read.started, err = eachSeries(metrics, func(s series) {
		switch {
		case s.metric == inFlightMetric:
			if s.value() > 0 {
				read.inFlight = append(read.inFlight, Call{Pattern: s.path(), Method: s.label(`method="`)})
			}
		case s.metric != sumMetric && wanted(s.metric, s.function):
			read.add(s)
		}
	})
	return read, err
}

func (r reading) add(s series) {
	var calls analysis.Sample
	switch count, failed := int64(s.value()), s.code() >= http.StatusInternalServerError; {
	case s.metric == countMetric && failed:
		calls.Failed = count
		if slices.Contains(brokenCodes, s.code()) {
			calls.Broken = count
		}
	case s.metric == countMetric:
		calls.Answered = count
		if s.code() == statusClientClosed {
			calls.Abandoned = count
		}
	case !failed:
		if i, known := s.bound(); known {
			calls.Within[i] = count
		}
	}
	if r.functions[s.function] == nil {
		r.functions[s.function] = byPath{}
	}
	path := s.label(`path="`)
	r.functions[s.function][path] = r.functions[s.function][path].Plus(calls)
}
