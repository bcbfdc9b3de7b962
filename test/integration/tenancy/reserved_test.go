package tenancy

import (
	"net/http"
	"strings"
	"sync/atomic"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/prometheus/client_golang/prometheus/promhttp"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/internal/fission"
)

var searches executorSearches

// executorSearches meddles with the operator's searches of the whole cluster for Fission's executor.
type executorSearches struct {
	// exact counts those that the API server may not answer from its cache.
	exact atomic.Int32
	// cacheIsBehind makes the others find nothing.
	cacheIsBehind atomic.Bool
}

func (s *executorSearches) wrap(next http.RoundTripper) http.RoundTripper {
	return promhttp.RoundTripperFunc(func(request *http.Request) (*http.Response, error) {
		switch query := request.URL.Query(); {
		case request.URL.Path != "/apis/apps/v1/deployments" || !strings.Contains(query.Get("labelSelector"), fission.ExecutorName):
		case query.Get("resourceVersion") != "0":
			s.exact.Add(1)
		case s.cacheIsBehind.Load():
			request = request.Clone(request.Context())
			query.Set("labelSelector", "nothing=yet")
			request.URL.RawQuery = query.Encode()
		}
		return next.RoundTrip(request)
	})
}

var _ = Describe("The search for Fission's namespaces", func() {
	It("is left to the API server's cache until something is to be deleted", func() {
		Eventually(func() ([]v1alpha1.FunctionTenant, error) {
			var left v1alpha1.FunctionTenantList
			err := kit.Client.List(ctx, &left)
			return left.Items, err
		}).Should(BeEmpty(), "an earlier spec's tenants may still be going")
		Expect(kit.RestartOperator()).To(Succeed())
		before := searches.exact.Load()

		policy := &v1alpha1.NamespaceCleanupPolicy{ObjectMeta: named("", unique("tests"))}
		create(parsed("NamespaceCleanupPolicy", policy.Name, `{match: {namePrefixes: [nothing-]}, expiry: {after: 1h}, mode: Delete}`))
		tenant := readyTenant(`{expiry: {after: 2h}, quota: {limits.cpu: "4", limits.memory: 8Gi}}`)
		deploy(tenant.Name)
		Eventually(current(policy)).Should(HaveField("Status.Conditions", Not(BeEmpty())))
		Expect(searches.exact.Load()).To(Equal(before))

		expire(tenant)
		waitGone(namespace(tenant.Name))
		Expect(searches.exact.Load()).To(BeNumerically(">", before))
	})

	It("keeps a tenant's namespace that Fission has moved into, though that cache has not seen it", func() {
		tenant := readyTenant(`{expiry: {after: 2h}}`)
		searches.cacheIsBehind.Store(true)
		DeferCleanup(searches.cacheIsBehind.Store, false)
		executor := &appsv1.Deployment{ObjectMeta: metav1.ObjectMeta{Namespace: tenant.Name, Name: "executor", Labels: fission.ExecutorLabels()}}
		executor.Spec.Selector, executor.Spec.Template.Labels = &metav1.LabelSelector{MatchLabels: executor.Labels}, executor.Labels
		executor.Spec.Template.Spec.Containers = []corev1.Container{{Name: "executor", Image: "fission-bundle"}}
		create(executor)
		DeferCleanup(func() error { return kit.Client.Delete(ctx, executor) })

		Expect(kit.Client.Delete(ctx, tenant)).To(Succeed())
		waitGone(tenant)
		Expect(read(namespace(tenant.Name))).To(beIntact)
		Eventually(eventsAbout(metav1.NamespaceDefault, tenant.Name)).Should(ContainElement("NamespaceKept"))
	})
})
