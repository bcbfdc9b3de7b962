package contract

import (
	"fmt"
	"io"
	"net"
	"net/http"
	"strings"

	fv1 "github.com/fission/fission/pkg/apis/core/v1"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/rand"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/internal/fission"
	"functionapp.dev/operator/test/testkit/simulator"
)

// createTrigger creates a GET trigger, and deletes it when the spec ends.
func (s *suite) createTrigger(spec fv1.HTTPTriggerSpec) {
	GinkgoHelper()
	spec.Methods = []string{http.MethodGet}
	trigger := &fv1.HTTPTrigger{ObjectMeta: s.objectMeta("plain-" + rand.String(5)), Spec: spec}
	s.create(trigger)
	DeferCleanup(func() error { return s.Client.Delete(ctx, trigger) })
}

func stableRef(app *v1alpha1.FunctionApp) fv1.FunctionReference {
	return fv1.FunctionReference{Type: fv1.FunctionReferenceTypeFunctionName, Name: app.Status.Stable.FunctionName}
}

func weightedRef(weights map[string]int) fv1.FunctionReference {
	return fv1.FunctionReference{Type: fv1.FunctionReferenceTypeFunctionWeights, FunctionWeights: weights}
}

// getFromEachRouter gets a path from every router pod.
func (s *suite) getFromEachRouter(port, path string) (replies []simulator.Reply) {
	GinkgoHelper()
	var routers corev1.PodList
	Expect(s.Client.List(ctx, &routers, client.InNamespace(simulator.Namespace), client.MatchingLabelsSelector{Selector: fission.RouterPods()})).To(Succeed())
	for _, router := range routers.Items {
		response, err := s.Inside.Get("http://" + net.JoinHostPort(router.Status.PodIP, port) + path)
		Expect(err).NotTo(HaveOccurred())
		body, err := io.ReadAll(response.Body)
		Expect(response.Body.Close(), err).To(Succeed())
		replies = append(replies, simulator.Reply{Status: response.StatusCode, Body: string(body)})
	}
	return replies
}

// waitForRouters waits until every router has seen the triggers written so far.
func (s *suite) waitForRouters() {
	GinkgoHelper()
	sentinel := "/" + s.Namespace + "/" + rand.String(8)
	s.createTrigger(fv1.HTTPTriggerSpec{RelativeURL: sentinel, FunctionReference: stableRef(s.small)})
	Eventually(s.getFromEachRouter).WithArguments("8888", sentinel).Should(HaveEach(HaveField("Status", http.StatusOK)))
}

func (s *suite) routerSpecs() {
	It("the router answers 404 for an unknown path and 405 for a wrong method", func() {
		path := "/" + s.Namespace + "/exact"
		s.createTrigger(fv1.HTTPTriggerSpec{RelativeURL: path, FunctionReference: stableRef(s.small)})
		s.waitForRouters()
		Expect(s.get(path)).To(answeredBy(s.small))
		Expect(s.Call(http.MethodPost, "", path).Status).To(Equal(http.StatusMethodNotAllowed))
		for _, unknown := range []string{path + "/", path + "/below", path + "ly"} {
			Expect(s.get(unknown).Status).To(Equal(http.StatusNotFound), unknown)
		}
	})

	It("the router prefers a host, then an exact path, then the longer prefix", func() {
		root := "/" + s.Namespace + "/shop"
		s.createTrigger(fv1.HTTPTriggerSpec{Prefix: &root, KeepPrefix: true, FunctionReference: stableRef(s.small)})
		s.createTrigger(fv1.HTTPTriggerSpec{Prefix: new(root + "/cart"), KeepPrefix: true, FunctionReference: stableRef(s.large)})
		s.createTrigger(fv1.HTTPTriggerSpec{RelativeURL: root + "/cart/total", FunctionReference: stableRef(s.small)})
		s.createTrigger(fv1.HTTPTriggerSpec{Host: "shop.example", Prefix: &root, KeepPrefix: true, FunctionReference: stableRef(s.large)})
		s.waitForRouters()
		Expect(s.get(root)).To(answeredBy(s.small))
		Expect(s.get(root + "/carts")).To(answeredBy(s.small))
		Expect(s.get(root + "/cart/items")).To(answeredBy(s.large))
		Expect(s.get(root + "/cart/total")).To(answeredBy(s.small))
		Expect(s.Call(http.MethodGet, "shop.example", root+"/cart/total")).To(answeredBy(s.large))
		Expect(s.get(root + "ping").Status).To(Equal(http.StatusNotFound))
	})

	It("the router splits by weight, and drops a whole route for one missing Function", func() {
		shared, broken := "/"+s.Namespace+"/shared", "/"+s.Namespace+"/broken"
		s.createTrigger(fv1.HTTPTriggerSpec{RelativeURL: shared, FunctionReference: weightedRef(map[string]int{stableRef(s.small).Name: 50, stableRef(s.large).Name: 50})})
		s.createTrigger(fv1.HTTPTriggerSpec{RelativeURL: broken, FunctionReference: weightedRef(map[string]int{stableRef(s.small).Name: 99, "missing": 1})})
		s.waitForRouters()
		Eventually(s.get).WithArguments(shared).Should(answeredBy(s.small))
		Eventually(s.get).WithArguments(shared).Should(answeredBy(s.large))
		Expect(s.get(broken).Status).To(Equal(http.StatusNotFound))
	})

	It("the routers count calls by Function, path and status", func() {
		path := "/" + s.Namespace + "/counted"
		s.createTrigger(fv1.HTTPTriggerSpec{RelativeURL: path, FunctionReference: stableRef(s.small)})
		s.waitForRouters()
		s.getFromEachRouter("8888", path)
		labels := fmt.Sprintf(`{code="200",function_name=%q,function_namespace=%q,method="GET",path=%q}`, stableRef(s.small).Name, s.Namespace, path)
		for _, metric := range []string{"fission_function_calls_total", "fission_function_overhead_seconds_count"} {
			Eventually(func() (series []string) {
				for _, reply := range s.getFromEachRouter("8080", "/metrics") {
					for line := range strings.Lines(reply.Body) {
						if strings.HasPrefix(line, metric) && strings.Contains(line, path) {
							series = append(series, strings.TrimSpace(line))
						}
					}
				}
				return series
			}).Should(HaveEach(metric + labels + " 1"))
		}
	})
}
