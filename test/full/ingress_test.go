package full

import (
	"crypto/tls"
	"fmt"
	"net/http"
	"os"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/client-go/util/cert"

	"functionapp.dev/operator/api/v1alpha1"
	. "functionapp.dev/operator/test/harness"
	"functionapp.dev/operator/test/load"
)

// Both answer with their version and the URL that they think was called.
const (
	urlFunction = `from flask import request

def main():
    return "%s " + request.base_url
`
	urlApp = `from flask import Flask, url_for

app = Flask(__name__)

@app.post("/orders")
def orders():
    return "%s " + url_for("orders", _external=True)
`
)

const httpGateway = `apiVersion: gateway.networking.k8s.io/v1
kind: Gateway
metadata: {name: public}
spec:
  gatewayClassName: traefik
  listeners:
    - name: web
      hostname: %s
      protocol: HTTP
      port: 80
      allowedRoutes: {namespaces: {from: All}}
`

// entrance is a way through Traefik to one host.
type entrance struct {
	exposure    v1alpha1.Exposure
	scheme, url string
	tls         *tls.Config
}

func ingressWithTLS(namespace, host string) entrance {
	GinkgoHelper()
	chain, key, err := cert.GenerateSelfSignedCertKey(host, nil, nil)
	Expect(err).NotTo(HaveOccurred())
	authority, err := cert.NewPoolFromBytes(chain)
	Expect(err).NotTo(HaveOccurred())
	secret := &corev1.Secret{
		ObjectMeta: Named(FissionNamespace, namespace), Type: corev1.SecretTypeTLS,
		Data: map[string][]byte{corev1.TLSCertKey: chain, corev1.TLSPrivateKeyKey: key},
	}
	Create(secret)
	DeferCleanup(func() error { return K8s.Delete(Ctx, secret) })
	return entrance{
		exposure: v1alpha1.Exposure{Ingress: &v1alpha1.Ingress{TLSSecret: v1alpha1.ObjectName(secret.Name)}},
		scheme:   "https", url: os.Getenv("INGRESS_HTTPS_URL"), tls: &tls.Config{ServerName: host, RootCAs: authority},
	}
}

func httpRoute(namespace, host string) entrance {
	GinkgoHelper()
	output, err := TryKubectl(fmt.Sprintf(httpGateway, host), "apply", "--namespace", namespace, "--filename", "-")
	Expect(err).NotTo(HaveOccurred(), output)
	return entrance{
		exposure: v1alpha1.Exposure{Gateway: &v1alpha1.Gateway{ParentRefs: []v1alpha1.ParentRef{{Namespace: namespace, Name: "public"}}}},
		scheme:   "http", url: os.Getenv("INGRESS_HTTP_URL"),
	}
}

var _ = DescribeTableSubtree("Through Traefik", Label("ingress"),
	func(open func(namespace, host string) entrance) {
		DescribeTable("a handler sees the public URL, and an update loses no call",
			func(code func(version string) Option, routePath string) {
				namespace := NewNamespace("ingress")
				host := namespace + ".example.com"
				way := open(namespace, host)
				says := func(version string) OmegaMatcher { return Say(version + " " + way.scheme + "://" + host + "/orders") }
				app := Deploy(namespace, "shop", code("v1"), Route(v1alpha1.Route{Host: host, Path: routePath, Exposure: way.exposure}))

				request := load.Request{URL: way.url + "/orders", Host: host, TLS: way.tls, Body: "ping"}
				// Ready does not wait for the proxy to learn of a new route.
				Eventually(Call).WithArguments(request).Should(says("v1"))
				forged := request
				forged.Header = http.Header{"X-Forwarded-Host": {"other.example.com"}, "X-Forwarded-Proto": {"ftp"}, "Forwarded": {"host=other.example.com"}}
				Expect(Call(forged)).To(says("v1"))

				traffic := StartRequests(request, load.Options{Clients: 5, Pause: 50 * time.Millisecond, Reconnect: time.Second})
				app.Edit(code("v2")).WaitReady()
				Eventually(app.Functions).Should(HaveLen(1), "the old pods should go while the calls go on")
				Expect(traffic.Next(200)).To(HaveEach(says("v2")))
				Expect(traffic.ExpectNoLoss()).To(HaveEach(Or(says("v1"), says("v2"))))
			},
			Entry("for a function", func(version string) Option { return Python(fmt.Sprintf(urlFunction, version)) }, "/orders"),
			Entry("for a whole app at the root of a host", func(version string) Option {
				return Files("python", map[string]v1alpha1.FileText{"app.py": v1alpha1.FileText(fmt.Sprintf(urlApp, version))})
			}, "/"),
		)
	},
	Entry("by Ingress with TLS", ingressWithTLS),
	Entry("by HTTPRoute", httpRoute),
)
