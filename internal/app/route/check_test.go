package route_test

import (
	"testing"

	fv1 "github.com/fission/fission/pkg/apis/core/v1"
	"github.com/fission/fission/pkg/utils/httpmux"
	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/yaml"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/internal/app/route"
	"functionapp.dev/operator/internal/fission"
)

func appWith(g Gomega, spec string) *v1alpha1.FunctionApp {
	app := &v1alpha1.FunctionApp{ObjectMeta: metav1.ObjectMeta{Namespace: "a", Name: "shop"}}
	g.Expect(yaml.UnmarshalStrict([]byte(spec), &app.Spec)).To(Succeed())
	return app
}

func TestFaultsAreNamedWithTheirField(t *testing.T) {
	g := NewWithT(t)
	for spec, cause := range map[string]string{
		`route: {cors: {allowOrigins: [shop.test]}}`:                           `spec.route.cors: the origin "shop.test" needs a scheme`,
		`route: {cors: {allowOrigins: ["https://shop.test/"]}}`:                "write https://shop.test",
		`route: {cors: {allowOrigins: ["https://me@shop.test"]}}`:              "write https://shop.test",
		`route: {cors: {allowOrigins: ["https://*.shop.test"]}}`:               "has a wildcard",
		`route: {cors: {allowOrigins: ["https://bücher.test"]}}`:               "in ASCII",
		`route: {cors: {allowOrigins: ["*"], allowCredentials: true}}`:         "refuse credentials",
		`route: {cors: {allowOrigins: ["*"], allowHeaders: ["A, B"]}}`:         "not the name of a header",
		`route: {path: "/a/{id"}`:                                              "not closed",
		`route: {path: "/a/{user-id}"}`:                                        "letters, digits and _",
		`route: {path: "/a/{id}/{ID}"}`:                                        "two parameters",
		`route: {path: "/a/{id:[0-9}"}`:                                        "needs a regular expression",
		`route: {path: "/a/{id:x)|(.*}"}`:                                      "needs a regular expression",
		`route: {path: '/a/{id:\Q}'}`:                                          "needs a regular expression",
		`route: {path: "/{any}/x"}`:                                            "first segment must be fixed",
		`route: {host: a..test}`:                                               "not a host name",
		`route: {stripPrefix: true}`:                                           "needs prefix: true",
		`route: {path: "/a/{id}", prefix: true, stripPrefix: true}`:            "cannot strip",
		`route: {ingress: {tlsSecret: cert}}`:                                  "needs a host",
		`route: {ingress: {host: 192.0.2.1}}`:                                  "not a host name",
		`route: {host: a.test, ingress: {host: b.test}}`:                       "would get 404",
		`route: {ingress: {annotations: {"a b": c}}}`:                          "not the key of an annotation",
		`route: {gateway: {parentRefs: [{name: g}], path: /other}}`:            "no request under /other",
		`additionalRoutes: [{path: /b, enabled: false}, {path: /a/shop}]`:      "spec.additionalRoutes[1].path: spec.route takes the same",
		`{route: {adopt: old}, additionalRoutes: [{adopt: old}]}`:              "adopts old already",
		`schedules: [{cron: "@daily"}, {cron: "61 * * * *"}]`:                  `spec.schedules[1].cron: "61 * * * *" is not a cron expression: end of range (61)`,
		`schedules: [{cron: "every 5m"}]`:                                      "not a cron expression",
		`schedules: [{cron: " "}]`:                                             "not a cron expression",
		`schedules: [{cron: "TZ=UTC"}]`:                                        "no times",
		`schedules: [{cron: "CRON_TZ=Mars/Olympus @daily"}]`:                   "Mars/Olympus",
		`schedules: [{cron: "0 0 30 2 *"}]`:                                    "never comes",
		`schedules: [{cron: "@every 100ms"}]`:                                  "more often",
		`schedules: [{cron: "@daily", path: "-other"}]`:                        "not a path",
		`schedules: [{cron: "@daily", path: "/../other"}]`:                     "not a path",
		`schedules: [{cron: "@daily", path: "/v2/specialize"}]`:                "the runtime answers",
		`schedules: [{cron: "@daily"}, {cron: " @daily", method: POST}]`:       "is the same",
		`schedules: [{cron: "@daily", adopt: t}, {cron: "@hourly", adopt: t}]`: "adopts t already",
	} {
		_, failure := route.Check(appWith(g, spec))
		g.Expect(failure).NotTo(BeNil(), spec)
		g.Expect(failure.Message).To(ContainSubstring(cause), spec)
	}
}

// The router drops a trigger that fails these checks of its own, with no word to whoever wrote it.
func TestWhatPassesIsServedByFissionAndReadsBackTheSame(t *testing.T) {
	g := NewWithT(t)
	for _, spec := range []string{
		`{}`,
		`route: {cors: {allowOrigins: ["HTTPS://Shop.Test:443", "https://shop.test", "http://localhost:3000"], allowHeaders: [X-A], maxAge: 1d}}`,
		`route: {path: "/a/{id:[0-9]{3}}/{name}.json/{rest:[a-z/]+}", methods: [PUT, GET]}`,
		`route: {path: /a/shop/, prefix: true, stripPrefix: true}`,
		`route: {host: Shop.Test, ingress: {tlsSecret: cert, annotations: {kubernetes.io/ingress.class: nginx}}}`,
		`route: {host: eu.shop.test, ingress: {host: "*.shop.test"}}`,
		`route: {path: "/a/{id}", gateway: {parentRefs: [{name: g, namespace: infra, port: 443}], hostnames: [a.test, "*.b.test"]}}`,
		`additionalRoutes: [{path: /b, methods: [GET]}, {path: /b, methods: [POST], ingress: {}}]`,
		`schedules: [{cron: "CRON_TZ=Europe/Berlin 0 9 * * MON-FRI"}, {cron: "* * * * * *", path: "/a?b=c"}, {cron: "0 0 29 2 *"}, {cron: "@every 1s"}]`,
	} {
		app := appWith(g, spec)
		_, failure := route.Check(app)
		g.Expect(failure).To(BeNil(), spec)
		for _, wanted := range route.Wanted(app) {
			trigger := fission.Trigger(app, "name", wanted, map[string]int32{"f": 100})
			g.Expect(trigger.Spec.Validate()).To(Succeed(), spec)
			g.Expect(httpmux.CompilePattern(wanted.Path, httpmux.Exact)).To(Succeed(), spec)
			g.Expect(fission.RouteOf(trigger)).To(Equal(wanted), spec)
		}
		for _, schedule := range route.Schedules(app) {
			g.Expect(fv1.IsValidCronSpec(schedule.Cron)).To(Succeed(), spec)
		}
	}
}

func TestDefaultsPublishNoMoreThanTheRoute(t *testing.T) {
	g := NewWithT(t)
	wanted := route.Wanted(appWith(g, `route: {path: "/a/users/u{id}", host: a.test, gateway: {parentRefs: [{name: g}]}}`))
	g.Expect(wanted[0].Gateway).To(And(HaveField("Path", "/a/users/"), HaveField("Hostnames", ConsistOf(BeEquivalentTo("a.test")))))
	g.Expect(route.Wanted(appWith(g, `{route: {enabled: false}, additionalRoutes: [{path: /b}]}`))).To(BeEmpty())
}

func TestATenantExposesOnlyWhatItWasGranted(t *testing.T) {
	g := NewWithT(t)
	grant := &route.Grant{
		Hosts: []string{"*.a.test"}, TLSSecrets: []v1alpha1.ObjectName{"a-cert"}, Gateways: []string{"infra/public"}, RouteAnnotations: []string{"class"},
	}
	for spec, cause := range map[string]string{
		`ingress: {host: x.a.test, tlsSecret: a-cert, annotations: {class: nginx}}`:          "",
		`gateway: {hostnames: ["*.a.test"], parentRefs: [{name: public, namespace: infra}]}`: "",
		`ingress: {}`:                                               "needs a host",
		`ingress: {host: "*.test"}`:                                 "spec.hosts",
		`ingress: {host: x.a.test, path: /}`:                        "others' functions",
		`ingress: {host: x.a.test, tlsSecret: b-cert}`:              "spec.tlsSecrets",
		`ingress: {host: x.a.test, annotations: {snippet: x}}`:      "spec.routeAnnotations",
		`gateway: {parentRefs: [{name: public, namespace: infra}]}`: "needs a host",
		`gateway: {hostnames: [x.a.test, b.test], parentRefs: [{name: public, namespace: infra}]}`: "spec.hosts",
		`gateway: {hostnames: [x.a.test], parentRefs: [{name: public}]}`:                           "spec.gateways",
	} {
		failure := route.CheckAllowed(route.Wanted(appWith(g, "route: {"+spec+"}"))[0], "a", grant)
		if cause == "" {
			g.Expect(failure).To(BeNil(), spec)
		} else {
			g.Expect(failure).To(HaveValue(HaveField("Message", ContainSubstring(cause))), spec)
		}
	}
}
