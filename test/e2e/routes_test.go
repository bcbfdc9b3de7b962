package e2e

import (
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

var _ = Describe("The rest of a route", Label("routes"), func() {
	const origin = "https://shop.example.com"
	withCORS := v1alpha1.Exposure{CORS: &v1alpha1.CORS{AllowOrigins: []string{origin}, AllowHeaders: []string{"X-Cart"}, MaxAge: "1d"}}
	echo := Python(`from flask import request
def main():
    return request.path + " " + request.headers.get("X-Fission-Params-Id", "-")
`)
	preflight := func(app App, from string) load.Answer {
		return Call(load.Request{URL: app.URL(), Method: http.MethodOptions, Header: http.Header{"Origin": {from}, "Access-Control-Request-Method": {"POST"}}})
	}

	It("has parameters, a stripped prefix, CORS and an Ingress with TLS, all within a tenant's grant", func() {
		tenant := NewTenant("routes", v1alpha1.FunctionTenantSpec{}).WaitReady()
		root, host, certificate := "/"+tenant.Name, tenant.Name+".example.com", v1alpha1.ObjectName(tenant.Name)
		app := NewApp(tenant.Name, "shop", echo, Route(v1alpha1.Route{Exposure: withCORS}), additionalRoutes(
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
		Expect(Call(load.Request{URL: RouterURL + root + "/files/v2/specialize", Body: "{}"}).Status).To(Equal(http.StatusNotFound))
		Expect(preflight(app, origin).Header).To(And(
			HaveKeyWithValue("Access-Control-Allow-Origin", []string{origin}), HaveKeyWithValue("Access-Control-Max-Age", []string{"86400"})))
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

	Describe("with an invalid CORS origin or cron expression", func() {
		faults := []struct{ patch, reason, cause string }{
			{`{"spec": {"route": {"cors": {"allowOrigins": ["shop.example.com"]}}}}`, v1alpha1.ReasonInvalidRoute, `the origin "shop.example.com" needs a scheme`},
			{`{"spec": {"route": null, "schedules": [{"cron": "61 * * * *"}]}}`, v1alpha1.ReasonInvalidSchedule, "end of range (61) above maximum (59)"},
		}
		patch := func(app App, body string) (string, error) {
			return TryKubectl("", "patch", "functionapp", app.Name, "--namespace="+app.Namespace, "--type=merge", "--patch="+body)
		}
		// serve returns an app under traffic, and a function that checks that its route has stayed as it was.
		serve := func() (App, func()) {
			app := Deploy(NewNamespace("invalid"), "shop", echo, Route(v1alpha1.Route{Exposure: withCORS}))
			traffic := app.StartTraffic(2, gentlePause)
			return app, func() {
				GinkgoHelper()
				traffic.Next(10)
				traffic.ExpectNoLoss()
				Expect(preflight(app, origin).Status).To(Equal(http.StatusNoContent))
				Expect(List(&fissionv1.TimeTriggerList{}, app.Owned()...).Items).To(BeEmpty())
				Expect(List(&fissionv1.HTTPTriggerList{}, app.Owned()...).Items).To(ContainElement(
					HaveField("Spec.CorsConfig", And(Not(BeNil()), HaveField("AllowOrigins", ConsistOf(origin))))))
			}
		}

		It("is refused at apply with the cause, and the live route is untouched", func() {
			app, expectUntouched := serve()
			for _, fault := range faults {
				output, err := patch(app, fault.patch)
				Expect(output).To(And(ContainSubstring(fault.reason), ContainSubstring(fault.cause)))
				Expect(err).To(HaveOccurred())
			}
			expectUntouched()
		})

		It("is refused in status if it was applied while the operator was down", Serial, Label("extended"), func() {
			apps, expectUntouched := make([]App, len(faults)), make([]func(), len(faults))
			for i := range faults {
				apps[i], expectUntouched[i] = serve()
			}
			StopOperator()
			for i, fault := range faults {
				Expect(patch(apps[i], fault.patch)).To(ContainSubstring("patched"))
			}
			StartOperator()
			for i, fault := range faults {
				Expect(ReadyMessage(apps[i].WaitReason(fault.reason))).To(ContainSubstring(fault.cause))
				expectUntouched[i]()
			}
		})
	})
})
