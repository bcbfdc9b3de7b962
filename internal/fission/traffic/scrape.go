// Package traffic reads the per-function counters of Fission's routers, and
// keeps the verdict on each release under analysis up to date.
package traffic

import (
	"context"
	"fmt"
	"net"
	"net/http"
	"time"

	corev1 "k8s.io/api/core/v1"

	"functionapp.dev/operator/internal/kube"
)

const (
	metricsPort   = "8080"
	scrapeTimeout = 5 * time.Second
)

func running(pod corev1.Pod) bool {
	return pod.Status.PodIP != "" && !kube.PodEnded(&pod)
}

// scrape passes each series of a router's metrics to take, and returns when the router's process started.
func scrape(ctx context.Context, client *http.Client, router corev1.Pod, take func(series)) (started float64, _ error) {
	ctx, cancel := context.WithTimeout(ctx, scrapeTimeout)
	defer cancel()
	url := "http://" + net.JoinHostPort(router.Status.PodIP, metricsPort) + "/metrics"
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, url, nil)
	if err != nil {
		return 0, err
	}
	// Compressing would take the router longer than sending.
	request.Header.Set("Accept-Encoding", "identity")
	response, err := client.Do(request)
	if err != nil {
		return 0, err
	}
	defer func() { _ = response.Body.Close() }()
	if response.StatusCode != http.StatusOK {
		return 0, fmt.Errorf("%s answered %s", url, response.Status)
	}
	return eachSeries(response.Body, take)
}
