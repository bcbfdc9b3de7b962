package cli

import (
	"testing"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"functionapp.dev/operator/api/v1alpha1"
)

func TestReleaseCoversOneNamespaceUnlessAskedAndNeedsNoOperator(t *testing.T) {
	held := func(app *v1alpha1.FunctionApp) { app.Finalizers = []string{v1alpha1.DrainFinalizer} }
	elsewhere := hello(held, func(app *v1alpha1.FunctionApp) { app.Namespace, app.UID = "other", "other" })
	tenant := &v1alpha1.FunctionTenant{ObjectMeta: metav1.ObjectMeta{Name: "other", UID: "tenant", Finalizers: []string{v1alpha1.NamespaceFinalizer}}}
	quota := &corev1.ResourceQuota{ObjectMeta: metav1.ObjectMeta{
		Namespace: "other", Name: "quota", Labels: map[string]string{v1alpha1.TenantLabel: "other"},
		OwnerReferences: []metav1.OwnerReference{*metav1.NewControllerRef(tenant, v1alpha1.GroupVersion.WithKind("FunctionTenant"))},
	}}
	withCluster(t, []client.Object{hello(held), elsewhere, tenant, quota}, func(term *terminal) {
		get := func(object client.Object) error {
			return term.cluster.Get(term.ctx, client.ObjectKeyFromObject(object), object)
		}
		gone := MatchError(ContainSubstring("not found"))
		term.Expect(term.run("release")).To(Equal(exitFailure))
		term.Expect(term.run("release hello missing")).To(Equal(exitFailure))
		term.Expect(term.app().Annotations).To(BeEmpty(), "one wrong name stops it all")

		term.Expect(term.run("release --all")).To(BeZero(), term.stderr())
		term.Expect(term.stderr()).To(ContainSubstring("still manages 2 apps or tenants elsewhere"))
		term.Expect(get(hello())).To(gone)
		term.Expect(get(elsewhere)).To(Succeed())

		term.Expect(term.run("release --all -A")).To(BeZero(), term.stderr())
		term.Expect([]error{get(elsewhere), get(tenant)}).To(HaveEach(gone))
		term.Expect(get(quota)).To(Succeed())
		term.Expect(quota.OwnerReferences).To(BeEmpty())
	})
}
