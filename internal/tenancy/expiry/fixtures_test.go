package expiry_test

import (
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/internal/tenancy/expiry"
)

const day = 24 * time.Hour

var (
	born     = time.Date(2030, 1, 1, 0, 0, 0, 0, time.UTC)
	reserved = expiry.Reserved{"fission": "Fission", "functionapp-system": "the operator"}
	quiet    = expiry.Reading{Digest: "quiet"}
)

func metadata(name string) metav1.ObjectMeta {
	return metav1.ObjectMeta{
		Name: name, UID: types.UID(name + "-uid"), CreationTimestamp: metav1.NewTime(born),
		Labels: map[string]string{}, Annotations: map[string]string{},
	}
}

// sweeper plays the cleanup controller for one namespace.
type sweeper struct {
	namespace *corev1.Namespace
	policies  []v1alpha1.NamespaceCleanupPolicy
	tenants   []v1alpha1.FunctionTenant
	reading   expiry.Reading
}

func deletePolicy(name string, when v1alpha1.Expiry) v1alpha1.NamespaceCleanupPolicy {
	return v1alpha1.NamespaceCleanupPolicy{ObjectMeta: metadata(name), Spec: v1alpha1.NamespaceCleanupPolicySpec{
		Match:  v1alpha1.NamespaceMatch{NamePrefixes: []string{"diag-", "default", "kube", "f"}},
		Expiry: when, Mode: v1alpha1.CleanupDelete,
	}}
}

func newSweeper() *sweeper {
	return &sweeper{
		namespace: &corev1.Namespace{ObjectMeta: metadata("diag-1")},
		policies:  []v1alpha1.NamespaceCleanupPolicy{deletePolicy("tests", v1alpha1.Expiry{After: "1h"})},
		reading:   quiet,
	}
}

func (s *sweeper) spec() *v1alpha1.NamespaceCleanupPolicySpec { return &s.policies[0].Spec }

func (s *sweeper) at(age time.Duration) expiry.Verdict {
	now := born.Add(age)
	activity := expiry.RecordedActivity(s.namespace.Annotations).After(s.reading, now)
	verdict := expiry.NewRules(s.policies, s.tenants, reserved).Judge(s.namespace, activity, now)
	s.namespace.Annotations = verdict.Annotate(s.namespace)
	return verdict
}

func (s *sweeper) deletesWithinAWeek() bool {
	for age := time.Duration(0); age < 7*day; age += time.Hour {
		if s.at(age).Action == expiry.Delete {
			return true
		}
	}
	return false
}

// lease plays the tenant controller.
type lease struct{ expiry.TenantFacts }

func newLease(when v1alpha1.Expiry) *lease {
	tenant := &v1alpha1.FunctionTenant{ObjectMeta: metadata("team"), Spec: v1alpha1.FunctionTenantSpec{Expiry: &when}}
	namespace := &corev1.Namespace{ObjectMeta: metadata("team")}
	namespace.UID, tenant.Status.NamespaceUID = "namespace-uid", "namespace-uid"
	namespace.Annotations[v1alpha1.CreatedByAnnotation] = string(tenant.UID)
	return &lease{expiry.TenantFacts{Tenant: tenant, Namespace: namespace, Reserved: reserved, Reading: quiet}}
}

func (l *lease) at(age time.Duration) expiry.TenantVerdict {
	l.Now = born.Add(age)
	verdict := expiry.JudgeTenant(l.TenantFacts)
	verdict.Record(&l.Tenant.Status)
	return verdict
}

func (l *lease) deletesWithinAWeek() bool {
	for age := time.Duration(0); age < 7*day; age += time.Hour {
		// One pass records a verdict and the next acts on it.
		for range 2 {
			if l.at(age).DeleteNamespace {
				return true
			}
		}
	}
	return false
}
