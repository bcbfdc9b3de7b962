package harness

import (
	"cmp"
	"fmt"
	"net/http"
	"net/url"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// InsideFission returns a client for the pod IPs and Services of Fission's namespace. It goes through the API server's proxy.
func InsideFission() *http.Client {
	GinkgoHelper()
	transport, err := rest.TransportFor(Config)
	Expect(err).NotTo(HaveOccurred())
	server, _, err := rest.DefaultServerUrlFor(Config)
	Expect(err).NotTo(HaveOccurred())
	return &http.Client{Transport: proxied{transport, server}, Timeout: WaitTimeout}
}

type proxied struct {
	transport http.RoundTripper
	server    *url.URL
}

func (p proxied) RoundTrip(request *http.Request) (*http.Response, error) {
	host := request.URL.Hostname()
	target := "services/" + strings.TrimSuffix(host, "."+FissionNamespace)
	for _, pod := range List(&corev1.PodList{}, client.InNamespace(FissionNamespace)).Items {
		if pod.Status.PodIP == host {
			target = "pods/" + pod.Name
		}
	}
	address := *p.server
	address.Path = fmt.Sprintf("%s/api/v1/namespaces/%s/%s:%s/proxy%s",
		strings.TrimSuffix(address.Path, "/"), FissionNamespace, target, cmp.Or(request.URL.Port(), "80"), request.URL.Path)
	address.RawQuery = request.URL.RawQuery
	request = request.Clone(request.Context())
	request.URL, request.Host = &address, ""
	return p.transport.RoundTrip(request)
}
