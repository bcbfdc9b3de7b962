package expiry_test

import (
	"testing"
	"time"

	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/internal/tenancy/expiry"
)

func TestEachRuleKeepsANamespaceFromAPolicy(t *testing.T) {
	NewWithT(t).Expect(newSweeper().deletesWithinAWeek()).To(BeTrue(), "with no rule in the way")

	purpose := &v1alpha1.NamespaceSelector{MatchLabels: map[string]v1alpha1.LabelValue{"purpose": "test"}}
	second := func(s *sweeper, when v1alpha1.Expiry) *v1alpha1.NamespaceCleanupPolicySpec {
		s.policies = append(s.policies, deletePolicy("other", when))
		return &s.policies[1].Spec
	}
	for rule, apply := range map[string]func(*sweeper){
		"default":                  func(s *sweeper) { s.namespace.Name = "default" },
		"kube-*":                   func(s *sweeper) { s.namespace.Name = "kube-anything" },
		"Fission's":                func(s *sweeper) { s.namespace.Name = "fission" },
		"the operator's":           func(s *sweeper) { s.namespace.Name = "functionapp-system" },
		"protected":                func(s *sweeper) { s.namespace.Labels[v1alpha1.ProtectedLabel] = "true" },
		"protected in other words": func(s *sweeper) { s.namespace.Labels[v1alpha1.ProtectedLabel] = "Yes" },
		"labelled for a tenant":    func(s *sweeper) { s.namespace.Labels[v1alpha1.TenantLabel] = "diag-1" },
		"named by a tenant":        func(s *sweeper) { s.tenants = []v1alpha1.FunctionTenant{{ObjectMeta: metadata("diag-1")}} },
		"excluded":                 func(s *sweeper) { s.spec().Match.Exclude = []string{"diag-1"} },
		"excluded by another":      func(s *sweeper) { second(s, v1alpha1.Expiry{After: "1h"}).Match.Exclude = []string{"diag-1"} },
		"prefix in the middle":     func(s *sweeper) { s.namespace.Name = "my-diag-1" },
		"prefix without selector":  func(s *sweeper) { s.spec().Match.Selector = purpose },
		"selector without prefix": func(s *sweeper) {
			s.spec().Match.Selector, s.namespace.Name, s.namespace.Labels["purpose"] = purpose, "shop", "test"
		},
		"empty match":    func(s *sweeper) { s.spec().Match = v1alpha1.NamespaceMatch{} },
		"empty prefix":   func(s *sweeper) { s.spec().Match.NamePrefixes = []string{""} },
		"empty selector": func(s *sweeper) { s.spec().Match.Selector = &v1alpha1.NamespaceSelector{} },
		"selector that only excludes": func(s *sweeper) {
			s.spec().Match = v1alpha1.NamespaceMatch{Selector: &v1alpha1.NamespaceSelector{
				MatchExpressions: []v1alpha1.LabelRequirement{{Key: "keep", Operator: metav1.LabelSelectorOpDoesNotExist}},
			}}
		},
		"another policy is invalid": func(s *sweeper) {
			second(s, v1alpha1.Expiry{After: "30d"}).Match.Selector = &v1alpha1.NamespaceSelector{MatchLabels: map[string]v1alpha1.LabelValue{"a b": "c"}}
		},
		"dry run":              func(s *sweeper) { s.spec().Mode = v1alpha1.CleanupDryRun },
		"no mode":              func(s *sweeper) { s.spec().Mode = "" },
		"policy being deleted": func(s *sweeper) { s.policies[0].DeletionTimestamp = &metav1.Time{Time: born} },
		"empty expiry":         func(s *sweeper) { s.spec().Expiry = v1alpha1.Expiry{} },
		"unreadable duration":  func(s *sweeper) { s.spec().Expiry.After = "soon" },
		"too young":            func(s *sweeper) { s.spec().Expiry.After = "8d" },
		"at not reached":       func(s *sweeper) { s.spec().Expiry.At = &metav1.Time{Time: born.Add(8 * day)} },
		"not idle long enough": func(s *sweeper) { s.spec().Expiry.IdleFor = "8d" },
		"activity unknown":     func(s *sweeper) { s.spec().Expiry.IdleFor, s.reading = "1m", expiry.Reading{} },
		"renewed": func(s *sweeper) {
			s.namespace.Annotations[v1alpha1.RenewedAtAnnotation] = expiry.Format(born.Add(7 * day))
		},
		"renewal unreadable":      func(s *sweeper) { s.namespace.Annotations[v1alpha1.RenewedAtAnnotation] = "today" },
		"in its grace period":     func(s *sweeper) { s.spec().GracePeriod = "8d" },
		"another expires later":   func(s *sweeper) { second(s, v1alpha1.Expiry{After: "8d"}) },
		"a dry run expires later": func(s *sweeper) { second(s, v1alpha1.Expiry{After: "8d"}).Mode = v1alpha1.CleanupDryRun },
		"another's grace is long": func(s *sweeper) { second(s, v1alpha1.Expiry{After: "1h"}).GracePeriod = "8d" },
	} {
		t.Run(rule, func(t *testing.T) {
			s := newSweeper()
			apply(s)
			NewWithT(t).Expect(s.deletesWithinAWeek()).To(BeFalse())
		})
	}
}

func TestANamespaceIsMarkedAndThenDeleted(t *testing.T) {
	g, s := NewWithT(t), newSweeper()
	g.Expect(s.at(0)).To(And(HaveField("Action", expiry.Wait), HaveField("NextChange()", born.Add(time.Hour))))
	g.Expect(s.namespace.Annotations).To(Equal(map[string]string{v1alpha1.ExpiresAtAnnotation: "2030-01-01T01:10:00Z"}))
	g.Expect(s.at(time.Hour)).To(And(HaveField("Action", expiry.Marked), HaveField("Reason", "expired 1h after creation")))
	g.Expect(s.at(70*time.Minute - time.Millisecond).Action).To(Equal(expiry.Marked))
	g.Expect(s.at(70 * time.Minute).Action).To(Equal(expiry.Delete))
}

func TestTheGracePeriodCountsFromTheMarkNotTheExpiry(t *testing.T) {
	g, s := NewWithT(t), newSweeper()
	g.Expect(s.at(100 * day)).To(And(HaveField("Action", expiry.Marked), HaveField("DeleteAt", born.Add(100*day+10*time.Minute))))
}

func TestAMarkIsVoidOnceItsGroundsHaveChanged(t *testing.T) {
	for change, apply := range map[string]func(*sweeper){
		"renewal":    func(s *sweeper) { s.namespace.Annotations[v1alpha1.RenewedAtAnnotation] = " 2030-01-01t02:00:00z\r\n" },
		"new policy": func(s *sweeper) { s.policies[0].UID = "another" },
		"restore":    func(s *sweeper) { s.namespace.CreationTimestamp.Time = born.Add(2 * time.Hour) },
	} {
		t.Run(change, func(t *testing.T) {
			s := newSweeper()
			s.at(time.Hour)
			apply(s)
			NewWithT(t).Expect(s.at(day)).To(And(HaveField("Action", expiry.Marked), HaveField("MarkedAt", born.Add(day))))
		})
	}
}

func TestADryRunTakesMarksOff(t *testing.T) {
	g, s := NewWithT(t), newSweeper()
	s.namespace.Annotations["theirs"] = "stays"
	s.at(time.Hour)
	s.spec().Mode = v1alpha1.CleanupDryRun
	g.Expect(s.at(day).Action).To(Equal(expiry.WouldDelete))
	g.Expect(s.namespace.Annotations).To(Equal(map[string]string{"theirs": "stays"}))
}

func TestIdlenessCountsFromTheLastChangeSeen(t *testing.T) {
	g, s := NewWithT(t), newSweeper()
	s.spec().Expiry = v1alpha1.Expiry{IdleFor: "1h"}
	g.Expect(s.at(day).ExpiresAt).To(Equal(born.Add(day+time.Hour)), "what came before the first reading is unknown")
	g.Expect(s.at(day + time.Hour).Action).To(Equal(expiry.Marked))
	s.reading.Digest = "called"
	g.Expect(s.at(2 * day)).To(And(HaveField("Action", expiry.Wait), HaveField("ExpiresAt", born.Add(2*day+time.Hour))))
}

func TestTheAllowanceCountsTheLastMinuteAndWhatIsPending(t *testing.T) {
	g, policy := NewWithT(t), deletePolicy("tests", v1alpha1.Expiry{})
	policy.Spec.MaxDeletionsPerMinute = new(int32(5))
	ago := func(seconds int) metav1.MicroTime {
		return metav1.NewMicroTime(born.Add(-time.Duration(seconds) * time.Second))
	}
	policy.Status.Deletions = []v1alpha1.Deletion{{At: ago(300), Pending: true}, {At: ago(60)}, {At: ago(50)}, {At: ago(1)}}
	count, grows := expiry.Allowance(&policy, born)
	g.Expect(count).To(Equal(2))
	g.Expect(grows).To(Equal(born.Add(10 * time.Second)))
}
