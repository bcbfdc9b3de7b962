package cli

import (
	"fmt"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"functionapp.dev/operator/api/v1alpha1"
)

func tenantWith(name string, when *v1alpha1.Expiry) *v1alpha1.FunctionTenant {
	return &v1alpha1.FunctionTenant{
		ObjectMeta: metav1.ObjectMeta{Name: name},
		Spec:       v1alpha1.FunctionTenantSpec{Expiry: when},
		Status:     v1alpha1.FunctionTenantStatus{Phase: v1alpha1.TenantReady},
	}
}

func namespaceAged(name string, age time.Duration) *corev1.Namespace {
	return &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: name, CreationTimestamp: metav1.NewTime(fakeEpoch.Add(-age))}}
}

func (term *terminal) renewal(object client.Object) string {
	term.Expect(term.cluster.Get(term.ctx, client.ObjectKeyFromObject(object), object)).To(Succeed())
	return object.GetAnnotations()[v1alpha1.RenewedAtAnnotation]
}

func TestTenantsShowsUsageExpiryAndTrouble(t *testing.T) {
	preview, taken := tenantWith("preview", &v1alpha1.Expiry{After: "2h"}), tenantWith("taken", nil)
	preview.Status.ExpiresAt = &metav1.Time{Time: fakeEpoch.Add(90 * time.Minute)}
	preview.Status.Allowed = corev1.ResourceList{"limits.cpu": resource.MustParse("4"), "count/functionapps.functionapp.dev": resource.MustParse("6")}
	preview.Status.Used = corev1.ResourceList{"limits.cpu": resource.MustParse("550m")}
	taken.Status.Phase = v1alpha1.TenantFailed
	taken.Status.Conditions = []metav1.Condition{{Type: v1alpha1.ConditionReady, Status: metav1.ConditionFalse, Message: "Namespace taken exists"}}

	withCluster(t, []client.Object{preview, taken}, func(term *terminal) {
		term.Expect(term.run("tenants")).To(BeZero())
		term.Expect(term.stdout()).To(And(
			MatchRegexp(`preview +Ready +in 90m +- +apps 0/6, limits.cpu 550m/4 +-`),
			MatchRegexp(`taken +Failed +never +- +- +Namespace taken exists`)))

		term.Expect(term.run("tenants taken -o yaml")).To(BeZero())
		term.Expect(term.stdout()).To(And(ContainSubstring("name: taken"), Not(ContainSubstring("preview"))))
		term.Expect(term.run("tenants typo")).To(Equal(exitFailure))
	})
}

func TestRenewStampsATenantOrElseANamespace(t *testing.T) {
	tenant, namespace := tenantWith("preview", &v1alpha1.Expiry{After: "2h"}), namespaceAged("diag-1", time.Hour)
	withCluster(t, []client.Object{tenant, namespace}, func(term *terminal) {
		term.Expect(term.run("renew preview typo diag-1")).To(Equal(exitFailure))
		term.Expect(term.stderr()).To(ContainSubstring(`no tenant or namespace "typo"`))
		term.Expect(term.renewal(tenant)).To(Equal("2000-01-01T00:00:00Z"))
		term.Expect(term.renewal(namespace)).To(Equal("2000-01-01T00:00:00Z"))
	})
}

func TestRenewNeitherPretendsNorBringsADeadlineNearer(t *testing.T) {
	fixed, ahead := tenantWith("fixed", &v1alpha1.Expiry{At: &metav1.Time{Time: fakeEpoch}}), namespaceAged("ahead", 0)
	ahead.Annotations = map[string]string{v1alpha1.RenewedAtAnnotation: "2000-02-01T00:00:00Z"}
	withCluster(t, []client.Object{fixed, ahead}, func(term *terminal) {
		term.Expect(term.run("renew fixed")).To(Equal(exitFailure))
		term.Expect(term.stderr()).To(ContainSubstring("edit its spec.expiry.at"))
		term.Expect(term.run("renew ahead")).To(BeZero())
		term.Expect(term.renewal(ahead)).To(Equal("2000-02-01T00:00:00Z"))
	})
}

func TestCleanupPlanListsEveryMatchWithItsReason(t *testing.T) {
	objects := []client.Object{
		&v1alpha1.NamespaceCleanupPolicy{ObjectMeta: metav1.ObjectMeta{Name: "tests"}, Spec: v1alpha1.NamespaceCleanupPolicySpec{
			Match:  v1alpha1.NamespaceMatch{NamePrefixes: []string{"diag-", "fission-"}, Exclude: []string{"diag-keep"}},
			Expiry: v1alpha1.Expiry{After: "24h"},
		}},
		namespaceAged("diag-keep", 48*time.Hour), namespaceAged("diag-new", time.Hour),
		namespaceAged("fission-function", 48*time.Hour), namespaceAged("shop", 48*time.Hour),
	}
	for i := range 500 {
		objects = append(objects, namespaceAged(fmt.Sprint("diag-", i), 30*time.Hour))
	}
	withCluster(t, objects, func(term *terminal) {
		term.Expect(term.run("cleanup plan")).To(BeZero())
		term.Expect(strings.Count(term.stdout(), "WouldDelete")).To(Equal(500))
		term.Expect(term.stdout()).To(And(
			MatchRegexp(`diag-499 +WouldDelete +6h ago +- +tests +expired 24h after creation`),
			MatchRegexp(`diag-new +Wait +in 23h `),
			MatchRegexp(`diag-keep +Keep .* policy tests excludes it`),
			MatchRegexp(`fission-function +Keep .* it belongs to Fission`),
			Not(ContainSubstring("shop"))))

		term.Expect(term.run("cleanup plan tests -o json")).To(BeZero())
		term.Expect(term.stdout()).To(ContainSubstring(`"expiresAt": "1999-12-31T18:00:00Z"`))
		term.Expect(term.run("cleanup plan typo")).To(Equal(exitFailure))
		term.Expect(term.run("cleanup run")).To(Equal(exitFailure))
	})
}
