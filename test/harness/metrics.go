package harness

import (
	"crypto/tls"
	"fmt"
	"net/http"
	"strings"
	"time"

	. "github.com/onsi/ginkgo/v2"
	"github.com/prometheus/common/expfmt"
	"github.com/prometheus/common/model"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
)

// MetricsStatus returns a function that asks for the operator's /metrics, with a bearer token or none, and gives the status code.
func MetricsStatus() func(token string) (int, error) {
	port := forwardMetrics()
	return func(token string) (int, error) {
		response, err := scrape(port, token)
		if err != nil {
			return 0, err
		}
		return response.StatusCode, response.Body.Close()
	}
}

// OperatorGauges returns a function that reads the operator's gauges that have no labels, as a new service account in the namespace.
func OperatorGauges(namespace string) func() (map[string]float64, error) {
	GinkgoHelper()
	port, token := forwardMetrics(), metricsToken(namespace)
	return func() (map[string]float64, error) {
		response, err := scrape(port, token)
		if err != nil {
			return nil, err
		}
		defer response.Body.Close()
		if response.StatusCode != http.StatusOK {
			return nil, fmt.Errorf("the operator's /metrics answered %s", response.Status)
		}
		parser := expfmt.NewTextParser(model.UTF8Validation)
		families, err := parser.TextToMetricFamilies(response.Body)
		gauges := map[string]float64{}
		for name, family := range families {
			for _, series := range family.GetMetric() {
				if series.GetGauge() != nil && len(series.GetLabel()) == 0 {
					gauges[name] = series.GetGauge().GetValue()
				}
			}
		}
		return gauges, err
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

// metricsToken is that of a new service account in the namespace, which may read the metrics.
func metricsToken(namespace string) string {
	GinkgoHelper()
	const account = "scraper"
	Create(&corev1.ServiceAccount{ObjectMeta: Named(namespace, account)})
	Create(&rbacv1.ClusterRoleBinding{
		ObjectMeta: Named("", UniqueName(account)),
		RoleRef:    rbacv1.RoleRef{Kind: "ClusterRole", Name: "functionapp-metrics-reader"},
		Subjects:   []rbacv1.Subject{{Kind: rbacv1.ServiceAccountKind, Namespace: namespace, Name: account}},
	})
	return strings.TrimSpace(Kubectl("create", "token", account, "--namespace="+namespace, "--duration=24h"))
}

// scraper accepts the operator's self-signed certificate.
var scraper = &http.Client{Timeout: 30 * time.Second, Transport: &http.Transport{TLSClientConfig: &tls.Config{InsecureSkipVerify: true}}}

func scrape(port, token string) (*http.Response, error) {
	request, err := http.NewRequestWithContext(Ctx, http.MethodGet, "https://127.0.0.1:"+port+"/metrics", nil)
	if err != nil {
		return nil, err
	}
	if token != "" {
		request.Header.Set("Authorization", "Bearer "+token)
	}
	return scraper.Do(request)
}
