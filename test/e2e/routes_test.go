package e2e

import (
	"fmt"
	"net/http"

	fissionv1 "github.com/fission/fission/pkg/apis/core/v1"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"functionapp.dev/operator/api/v1alpha1"
	. "functionapp.dev/operator/test/harness"
	"functionapp.dev/operator/test/load"
)

func additionalRoutes(routes ...v1alpha1.Route) Option {
	return func(spec *v1alpha1.FunctionAppSpec) { spec.AdditionalRoutes = routes }
}

func get(path string) load.Answer { return Call(load.Request{URL: RouterURL + path}) }

const allowedOrigin = "https://shop.example.com"

var (
	routeWithCORS = Route(v1alpha1.Route{Exposure: v1alpha1.Exposure{
		CORS: &v1alpha1.CORS{AllowOrigins: []string{allowedOrigin}, AllowHeaders: []string{"X-Cart"}, MaxAge: "1d"},
	}})
	echoPath = Python(`from flask import request
def main():
    if "where" in request.args:
        return request.root_url + " " + request.environ["REQUEST_URI"]
    return request.path + " " + request.headers.get("X-Fission-Params-Id", "-")
`)
)

// invalidTriggers are patches that the CRD's schema lets through, and that the operator must refuse.
var invalidTriggers = []struct{ patch, reason, cause string }{
	{`{"spec": {"route": {"cors": {"allowOrigins": ["shop.example.com"]}}}}`, v1alpha1.ReasonInvalidRoute, `the origin "shop.example.com" needs a scheme`},
	{`{"spec": {"route": null, "schedules": [{"cron": "61 * * * *"}]}}`, v1alpha1.ReasonInvalidSchedule, "end of range (61) above maximum (59)"},
}

func preflight(app App, origin string) load.Answer {
	return Call(load.Request{URL: app.URL(), Method: http.MethodOptions, Header: http.Header{"Origin": {origin}, "Access-Control-Request-Method": {"POST"}}})
}

func patchApp(app App, patch string) (string, error) {
	return TryKubectl("", "patch", "functionapp", app.Name, "--namespace="+app.Namespace, "--type=merge", "--patch="+patch)
}

// expectRouteUntouched stops the traffic, and expects the app to have kept routeWithCORS and to have no timer.
func expectRouteUntouched(app App, traffic Traffic) {
	GinkgoHelper()
	traffic.Next(10)
	traffic.ExpectNoLoss()
	Expect(preflight(app, allowedOrigin).Status).To(Equal(http.StatusNoContent))
	Expect(List(&fissionv1.TimeTriggerList{}, app.Owned()...).Items).To(BeEmpty())
	Expect(List(&fissionv1.HTTPTriggerList{}, app.Owned()...).Items).To(ContainElement(
		HaveField("Spec.CorsConfig", And(Not(BeNil()), HaveField("AllowOrigins", ConsistOf(allowedOrigin))))))
}

var _ = Describe("A route's options", Label("routes"), func() {
	It("include parameters, a stripped prefix, CORS and an Ingress with TLS, all within a tenant's grant", func() {
		tenant := NewTenant("routes", v1alpha1.FunctionTenantSpec{}).WaitReady()
		root, host, certificate := "/"+tenant.Name, tenant.Name+".example.com", v1alpha1.ObjectName(tenant.Name)
		app := NewApp(tenant.Name, "shop", echoPath, routeWithCORS, additionalRoutes(
			v1alpha1.Route{Path: root + "/files", Prefix: new(true), StripPrefix: new(true)},
			v1alpha1.Route{Path: root + "/items/{id:[0-9]+}", Exposure: v1alpha1.Exposure{
				Ingress: &v1alpha1.Ingress{Host: v1alpha1.HostPattern(host), TLSSecret: certificate},
			}},
		))
		Expect(ReadyMessage(app.WaitReason(v1alpha1.ReasonRouteNotAllowed))).To(ContainSubstring("spec.tlsSecrets"))
		tenant.Edit(func(spec *v1alpha1.FunctionTenantSpec) {
			spec.Hosts, spec.TLSSecrets = []string{host}, []v1alpha1.ObjectName{certificate}
		})
		app.WaitReason(v1alpha1.ReasonReferenceNotFound)
		secret := &corev1.Secret{ObjectMeta: Named(FissionNamespace, string(certificate))}
		Create(secret)
		DeferCleanup(K8s.Delete, Ctx, secret)
		app.WaitReady()

		Expect(get(root + "/items/42")).To(Say("/ 42"))
		Expect(get(root + "/items/abc").Status).To(Equal(http.StatusNotFound))
		Expect(get(root + "/files/a/b")).To(Say("/a/b -"))
		Expect(get(root + "/files/healthz")).To(Say("/healthz -"))
		Expect(Call(load.Request{URL: RouterURL + root + "/files/v2/specialize", Body: "{}"})).To(Say("/v2/specialize -"))
		Expect(Call(load.Request{URL: RouterURL + root + "/files/a%2Fb?where", Host: host, Header: http.Header{"X-Forwarded-Proto": {"https"}}})).
			To(Say("https://" + host + root + "/files/ " + root + "/files/a%2Fb?where"))
		Expect(preflight(app, allowedOrigin).Header).To(And(
			HaveKeyWithValue("Access-Control-Allow-Origin", []string{allowedOrigin}), HaveKeyWithValue("Access-Control-Max-Age", []string{"86400"})))
		Expect(preflight(app, "https://other.example.com").Status).To(Equal(http.StatusForbidden))
		ingresses := func() []networkingv1.Ingress {
			return List(&networkingv1.IngressList{}, client.InNamespace(FissionNamespace), client.MatchingLabels{"triggerNamespace": tenant.Name}).Items
		}
		Eventually(ingresses).Should(ConsistOf(And(
			HaveField("Spec.TLS", ConsistOf(networkingv1.IngressTLS{Hosts: []string{host}, SecretName: string(certificate)})),
			HaveField("Spec.Rules", ConsistOf(And(HaveField("Host", host), HaveField("HTTP.Paths", ConsistOf(HaveField("Path", root+"/items/")))))),
		)))

		By("losing the Ingress, and not the path, with the grant")
		tenant.Edit(func(spec *v1alpha1.FunctionTenantSpec) { spec.Hosts = nil })
		app.WaitReason(v1alpha1.ReasonRouteNotAllowed)
		Eventually(ingresses).Should(BeEmpty())
		Expect(get(root + "/items/42")).To(Say("/ 42"))
	})

	It("are refused at apply if a CORS origin or cron expression is invalid, and the live route is untouched", func() {
		app := Deploy(NewNamespace("invalid"), "shop", echoPath, routeWithCORS)
		traffic := app.StartTraffic(2, gentlePause)
		for _, invalid := range invalidTriggers {
			output, err := patchApp(app, invalid.patch)
			Expect(output).To(And(ContainSubstring(invalid.reason), ContainSubstring(invalid.cause)))
			Expect(err).To(HaveOccurred())
		}
		expectRouteUntouched(app, traffic)
	})
})

var _ = It("An app calls one in another namespace through the router", Label("routes"), func() {
	prices := NewApp(NewNamespace("prices"), "prices", PythonSaying("42", 0))
	checkout := Deploy(NewNamespace("checkout"), "checkout", Python(fmt.Sprintf(`from urllib.request import urlopen
def main():
    return "price: " + urlopen("http://router.%s/%s/prices", timeout=5).read().decode()
`, FissionNamespace, prices.Namespace)))
	prices.WaitReady()
	Expect(checkout.Call()).To(Say("price: 42"))
})
