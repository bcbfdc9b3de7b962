package e2e

import (
	"net/http"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/internal/guard"
	. "functionapp.dev/operator/test/harness"
	"functionapp.dev/operator/test/load"
)

// The guard answers its own endpoints itself, so the handler's answer shows that a call did not get there.
var _ = It("A route leads to the handler, never to the guard's specialize endpoint or its probe", Label("exposure"), func() {
	app := Deploy(NewNamespace("exposure"), "hello", PythonSaying("handler", 0))
	specialize := func(path string) load.Answer {
		return Call(load.Request{URL: app.URL() + path, Header: http.Header{"Content-Type": {"application/json"}}, Body: "{}"})
	}
	probe := func() load.Answer {
		return Call(load.Request{URL: app.URL(), Header: http.Header{guard.ProbeHeader: {probeToken(app)}}})
	}

	By("with an exact path")
	Expect(specialize("/v2/specialize").Status).To(Equal(http.StatusNotFound))
	Expect(probe()).To(Say("handler"))

	By("with a prefix")
	app.Edit(Route(v1alpha1.Route{Prefix: new(true)})).WaitReady()
	Expect(specialize("/specialize")).To(Say("handler"))
	Expect(specialize("/v2/specialize")).To(Say("handler"))
	Expect(probe()).To(Say("handler"))
	for _, path := range []string{"/../../v2/specialize", "/%2e%2e/%2e%2e/v2/specialize", "//v2/specialize"} {
		Expect(specialize(path)).To(Or(Say("handler"), HaveField("Status", BeElementOf(
			http.StatusMovedPermanently, http.StatusPermanentRedirect, http.StatusNotFound))), path)
	}

	By("with a prefix that Fission would take for its own")
	for _, path := range []string{"/v2", "/v2/specialize", "/specialize"} {
		app.Edit(Route(v1alpha1.Route{Path: path, Prefix: new(true)})).WaitReason(v1alpha1.ReasonRouteNotAllowed)
	}
	Expect(Call(load.Request{URL: RouterURL + "/v2/specialize", Body: "{}"}).Status).To(Equal(http.StatusNotFound))
	Expect(app.Call()).To(Say("handler"))
})

// probeToken reads the token with which the kubelet probes the app's guard.
func probeToken(app App) string {
	GinkgoHelper()
	var runtime corev1.Container
	Expect(app.Pods()[0].Spec.Containers).To(ContainElement(
		HaveField("ReadinessProbe", And(Not(BeNil()), HaveField("HTTPGet.HTTPHeaders", ConsistOf(HaveField("Name", guard.ProbeHeader))))), &runtime))
	return runtime.ReadinessProbe.HTTPGet.HTTPHeaders[0].Value
}
