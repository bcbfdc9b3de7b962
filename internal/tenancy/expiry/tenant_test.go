package expiry_test

import (
	"testing"
	"time"

	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/internal/tenancy/expiry"
)

var twoHours = v1alpha1.Expiry{After: "2h"}

func TestEachRuleKeepsANamespaceFromItsTenant(t *testing.T) {
	NewWithT(t).Expect(newLease(twoHours).deletesWithinAWeek()).To(BeTrue(), "with no rule in the way")

	nextWeek := expiry.Format(born.Add(7 * day))
	for rule, apply := range map[string]func(*lease){
		"permanent":                func(l *lease) { l.Tenant.Spec.Expiry = nil },
		"taken over":               func(l *lease) { clear(l.Namespace.Annotations); l.Tenant.Status.NamespaceUID = "" },
		"made by an earlier one":   func(l *lease) { l.Tenant.UID, l.Tenant.Status.NamespaceUID = "recreated", "" },
		"restored from a backup":   func(l *lease) { l.Namespace.UID = "restored" },
		"default":                  func(l *lease) { l.Namespace.Name = "default" },
		"kube-*":                   func(l *lease) { l.Namespace.Name = "kube-team" },
		"Fission's":                func(l *lease) { l.Namespace.Name = "fission" },
		"the operator's":           func(l *lease) { l.Namespace.Name = "functionapp-system" },
		"protected namespace":      func(l *lease) { l.Namespace.Labels[v1alpha1.ProtectedLabel] = "true" },
		"protected tenant":         func(l *lease) { l.Tenant.Labels[v1alpha1.ProtectedLabel] = "true" },
		"renewed on the tenant":    func(l *lease) { l.Tenant.Annotations[v1alpha1.RenewedAtAnnotation] = nextWeek },
		"renewed on the namespace": func(l *lease) { l.Namespace.Annotations[v1alpha1.RenewedAtAnnotation] = nextWeek },
		"renewal unreadable":       func(l *lease) { l.Tenant.Annotations[v1alpha1.RenewedAtAnnotation] = "" },
		"at not reached":           func(l *lease) { l.Tenant.Spec.Expiry.At = &metav1.Time{Time: born.Add(8 * day)} },
		"not idle long enough":     func(l *lease) { l.Tenant.Spec.Expiry.IdleFor = "8d" },
		"activity unknown":         func(l *lease) { l.Tenant.Spec.Expiry.IdleFor, l.Reading = "1m", expiry.Reading{} },
	} {
		t.Run(rule, func(t *testing.T) {
			l := newLease(twoHours)
			apply(l)
			NewWithT(t).Expect(l.deletesWithinAWeek()).To(BeFalse())
		})
	}
}

// expired returns a tenant whose status has just recorded its expiry.
func expired(when v1alpha1.Expiry) *lease {
	l := newLease(when)
	l.at(0)
	l.at(110 * time.Minute)
	l.at(2 * time.Hour)
	return l
}

func TestATenantIsWarnedThenExpiredThenForgotten(t *testing.T) {
	g, l := NewWithT(t), newLease(twoHours)
	deadline := born.Add(2 * time.Hour)
	g.Expect(l.at(0)).To(And(HaveField("ExpiresAt", deadline), HaveField("NextChange", deadline.Add(-10*time.Minute))))
	g.Expect(l.at(110*time.Minute + time.Millisecond)).To(And(HaveField("WarnedAt", Not(BeZero())), HaveField("NextChange", deadline)))
	g.Expect(l.at(2*time.Hour)).To(And(HaveField("Expired()", true), HaveField("DeleteNamespace", false)), "recorded first")
	g.Expect(l.at(2 * time.Hour).DeleteNamespace).To(BeTrue())

	l.Namespace.DeletionTimestamp = &metav1.Time{Time: deadline}
	g.Expect(l.at(2*day).DeleteTenant).To(BeFalse(), "the record reports a stuck namespace")
	l.Namespace = nil
	g.Expect(l.at(3 * time.Hour).NextChange).To(Equal(deadline.Add(day)))
	g.Expect(l.at(26 * time.Hour).DeleteTenant).To(BeTrue())
}

func TestALateWarningMovesTheDeletionBack(t *testing.T) {
	g, l := NewWithT(t), newLease(twoHours)
	g.Expect(l.at(day)).To(And(HaveField("Expired()", false), HaveField("ExpiresAt", born.Add(day+5*time.Minute))))
	g.Expect(l.at(day + 5*time.Minute).Expired()).To(BeTrue())
}

func TestATenantThatIsCalledIsNeverWarned(t *testing.T) {
	l := newLease(v1alpha1.Expiry{IdleFor: "4m"})
	for age := time.Duration(0); age < day; age += time.Minute {
		l.Reading.Digest = age.String()
		NewWithT(t).Expect(l.at(age).WarnedAt).To(BeZero())
	}
}

func TestTheRecordStaysWhileAGitOpsToolTracksIt(t *testing.T) {
	l := expired(twoHours)
	l.Namespace, l.Tenant.Annotations["argocd.argoproj.io/tracking-id"] = nil, "tenants:functionapp.dev/FunctionTenant:/team"
	NewWithT(t).Expect(l.at(30 * day)).To(And(HaveField("Expired()", true), HaveField("DeleteTenant", false)))
}

func TestOnlyALaterDeadlineBringsAnExpiredTenantBack(t *testing.T) {
	for name, test := range map[string]struct {
		change func(*lease)
		back   bool
	}{
		"longer after": {func(l *lease) { l.Tenant.Spec.Expiry.After = "1d" }, true},
		"no expiry":    {func(l *lease) { l.Tenant.Spec.Expiry = nil }, true},
		"renewal": {func(l *lease) {
			l.Tenant.Annotations[v1alpha1.RenewedAtAnnotation] = expiry.Format(born.Add(3 * time.Hour))
		}, true},
		"still too short":  {func(l *lease) { l.Tenant.Spec.Expiry.After = "150m" }, false},
		"unknown activity": {func(l *lease) { l.Reading = expiry.Reading{} }, false},
		"bad renewal":      {func(l *lease) { l.Tenant.Annotations[v1alpha1.RenewedAtAnnotation] = "now" }, false},
	} {
		t.Run(name, func(t *testing.T) {
			l := expired(v1alpha1.Expiry{After: "2h", IdleFor: "1h"})
			l.Namespace = nil
			test.change(l)
			NewWithT(t).Expect(l.at(3 * time.Hour).Expired()).To(Equal(!test.back))
		})
	}
}

func TestProtectionCallsOffATeardown(t *testing.T) {
	l := expired(twoHours)
	l.Namespace.Labels[v1alpha1.ProtectedLabel] = "true"
	NewWithT(t).Expect(l.at(2 * time.Hour)).To(And(HaveField("DeleteNamespace", false), HaveField("Keep.Reason", expiry.ReasonProtected)))
}

func TestAnOldDecisionToDeleteIsMadeAfresh(t *testing.T) {
	g, l := NewWithT(t), expired(v1alpha1.Expiry{After: "2h", IdleFor: "1h"})
	l.Reading.Digest = "apps changed"
	g.Expect(l.at(2*time.Hour+time.Minute).DeleteNamespace).To(BeTrue(), "the teardown itself changes apps")
	g.Expect(l.at(day)).To(And(HaveField("DeleteNamespace", false), HaveField("Expired()", false)))
}

func TestATenantThatIsBornExpiredGetsNoNamespace(t *testing.T) {
	l := newLease(v1alpha1.Expiry{At: &metav1.Time{Time: born.Add(-day)}})
	l.Namespace = nil
	NewWithT(t).Expect(l.at(0).Expired()).To(BeTrue())
}

func TestLifetimeIsTheLongestSpanAskedFor(t *testing.T) {
	g, tenant := NewWithT(t), newLease(v1alpha1.Expiry{After: "2h", IdleFor: "3h"}).Tenant
	g.Expect(expiry.Lifetime(tenant, born)).To(Equal(3 * time.Hour))
	tenant.Annotations[v1alpha1.RenewedAtAnnotation] = expiry.Format(born.Add(day))
	g.Expect(expiry.Lifetime(tenant, born)).To(BeNumerically(">", day))
	tenant.Spec.Expiry.At = &metav1.Time{Time: born.Add(7 * day)}
	g.Expect(expiry.Lifetime(tenant, born)).To(Equal(7 * day))
}
