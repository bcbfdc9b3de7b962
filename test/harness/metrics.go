package harness

import (
	"crypto/tls"
	"net/http"
	"time"
)

// MetricsStatus returns a function that asks for the operator's /metrics, with a bearer token or none, and gives the status code.
func MetricsStatus() func(token string) (int, error) {
	port := forwardMetrics()
	// The certificate is self-signed.
	scraper := &http.Client{Timeout: 30 * time.Second, Transport: &http.Transport{TLSClientConfig: &tls.Config{InsecureSkipVerify: true}}}
	return func(token string) (int, error) {
		request, err := http.NewRequestWithContext(Ctx, http.MethodGet, "https://127.0.0.1:"+port+"/metrics", nil)
		if err != nil {
			return 0, err
		}
		if token != "" {
			request.Header.Set("Authorization", "Bearer "+token)
		}
		response, err := scraper.Do(request)
		if err != nil {
			return 0, err
		}
		return response.StatusCode, response.Body.Close()
	}
}

// forwardMetrics returns a port on loopback that leads to the metrics of whichever replica leads, until the spec ends.
func forwardMetrics() string {
	port := freePort()
	keepRunning(func() []string {
		return []string{"kubectl", "port-forward", "--address=127.0.0.1", "--namespace=" + OperatorNamespace, leader(), port + ":metrics"}
	})
	return port
}
