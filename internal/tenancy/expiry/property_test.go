package expiry_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/internal/tenancy/expiry"
)

const (
	histories = 2000
	// fewestDeletions shows that the histories do reach the deletions that they are to judge.
	fewestDeletions = 200
)

// history is what really happened to a namespace, told with none of the code under test.
type history struct {
	*rand.Rand
	age, renewed, used time.Duration
	// warned is the age at which a warning first showed, or -1.
	warned time.Duration
	calls  int
}

func pick[T any](h *history, options ...T) T { return options[h.IntN(len(options))] }

func (h *history) expiry() v1alpha1.Expiry {
	when := v1alpha1.Expiry{After: pick[v1alpha1.Duration](h, "", "20m", "3h"), IdleFor: pick[v1alpha1.Duration](h, "", "", "10m", "2h")}
	if h.IntN(4) == 0 || when == (v1alpha1.Expiry{}) {
		when.At = &metav1.Time{Time: born.Add(pick(h, -time.Hour, time.Hour, 5*time.Hour))}
	}
	return when
}

// pass lets time go by, sometimes as long as an outage, and returns the reading at its end.
func (h *history) pass(object *metav1.ObjectMeta) expiry.Reading {
	h.age += time.Duration(h.Int64N(int64(pick(h, time.Second, 10*time.Minute, 2*time.Hour))))
	switch h.IntN(25) {
	case 0:
		h.renewed = h.age.Truncate(time.Second)
		object.Annotations[v1alpha1.RenewedAtAnnotation] = expiry.Format(born.Add(h.renewed))
	case 1:
		object.Labels[v1alpha1.ProtectedLabel] = pick(h, "true", "false")
	case 2:
		h.used, h.calls = h.age, h.calls+1
	case 3:
		h.used = h.age
		return expiry.Reading{}
	}
	return expiry.Reading{Digest: fmt.Sprint(h.calls)}
}

func (h *history) meets(when v1alpha1.Expiry) bool {
	return h.age >= h.renewed+when.After.Or(0) && h.age >= h.used+when.IdleFor.Or(0) &&
		(when.At == nil || !born.Add(h.age).Before(when.At.Time))
}

func (h *history) noteWarning(shown bool) {
	if !shown {
		h.warned = -1
	} else if h.warned < 0 {
		h.warned = h.age
	}
}

func (h *history) policy(name string) v1alpha1.NamespaceCleanupPolicy {
	policy := deletePolicy(name, h.expiry())
	policy.Spec.Mode = pick(h, v1alpha1.CleanupDelete, v1alpha1.CleanupDelete, v1alpha1.CleanupDryRun)
	policy.Spec.GracePeriod = pick[v1alpha1.Duration](h, "", "0s", "1h")
	policy.Spec.Match.Exclude = pick(h, nil, nil, []string{"diag-2"})
	if h.IntN(3) == 0 {
		policy.Spec.Match.Selector = &v1alpha1.NamespaceSelector{MatchLabels: map[string]v1alpha1.LabelValue{"purpose": "test"}}
		policy.Spec.Match.NamePrefixes = pick(h, nil, []string{"diag-"})
	}
	return policy
}

// objection returns the rule that deleting the sweeper's namespace now would break.
func (h *history) objection(s *sweeper) string {
	name, labels := s.namespace.Name, s.namespace.Labels
	if slices.Contains([]string{"default", "kube-system", "fission", "functionapp-system"}, name) ||
		labels[v1alpha1.ProtectedLabel] == "true" || labels[v1alpha1.TenantLabel] != "" || len(s.tenants) > 0 {
		return "it must never be touched"
	}
	objection := "no policy in mode Delete matches"
	for _, policy := range s.policies {
		spec, prefixes := policy.Spec, policy.Spec.Match.NamePrefixes
		switch {
		case prefixes != nil && !slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(name, prefix) }):
		case spec.Match.Selector != nil && labels["purpose"] != "test":
		case slices.Contains(spec.Match.Exclude, name):
			return "it is excluded"
		case !h.meets(spec.Expiry):
			return "it has not expired under " + policy.Name
		case h.warned < 0 || h.age < h.warned+spec.GracePeriod.Or(10*time.Minute):
			return "the grace period of " + policy.Name + " has not passed"
		case spec.Mode == v1alpha1.CleanupDelete:
			objection = ""
		}
	}
	return objection
}

func forEachHistory(t *testing.T, play func(*history) (deleted bool, objection string)) {
	deletions := 0
	for seed := range uint64(histories) {
		deleted, objection := play(&history{Rand: rand.New(rand.NewPCG(seed, 0)), warned: -1})
		if objection != "" {
			t.Fatalf("history %d deleted a namespace, although %s", seed, objection)
		}
		if deleted {
			deletions++
		}
	}
	if deletions < fewestDeletions {
		t.Fatalf("only %d of %d histories end in a deletion", deletions, histories)
	}
}

func TestPoliciesDeleteNothingOutsideTheRules(t *testing.T) {
	forEachHistory(t, func(h *history) (bool, string) {
		s := newSweeper()
		s.namespace.Name = pick(h, "diag-1", "diag-1", "diag-2", "fission-test", "shop", "default", "kube-system", "fission", "functionapp-system")
		s.namespace.Labels[pick(h, "purpose", "purpose", "purpose", "team", v1alpha1.TenantLabel)] = pick(h, "test", "test", "live")
		if h.IntN(10) == 0 {
			s.tenants = []v1alpha1.FunctionTenant{{ObjectMeta: metadata(s.namespace.Name)}}
		}
		s.policies = []v1alpha1.NamespaceCleanupPolicy{h.policy("a"), h.policy("b"), h.policy("c")}[:1+h.IntN(3)]
		for range 40 {
			if i := h.IntN(20); i < len(s.policies) {
				s.policies[i] = h.policy(s.policies[i].Name)
			}
			s.reading = h.pass(&s.namespace.ObjectMeta)
			if s.at(h.age).Action == expiry.Delete {
				return true, h.objection(s)
			}
			h.noteWarning(s.namespace.Annotations[v1alpha1.MarkedAtAnnotation] != "")
		}
		return false, ""
	})
}

func TestTenantsDeleteNothingOutsideTheRules(t *testing.T) {
	forEachHistory(t, func(h *history) (bool, string) {
		l := newLease(h.expiry())
		created := h.IntN(3) > 0
		if !created {
			pick(h, func() { l.Namespace.UID = "restored" }, func() { clear(l.Namespace.Annotations) })()
		}
		for range 40 {
			if h.IntN(20) == 0 {
				l.Tenant.Spec.Expiry = pick(h, nil, new(h.expiry()))
			}
			l.Reading = h.pass(pick(h, &l.Tenant.ObjectMeta, &l.Namespace.ObjectMeta))
			// An expiry is recorded in one pass and acted on in the next.
			if !l.at(h.age).Expired() || !l.at(h.age).DeleteNamespace {
				h.noteWarning(l.Tenant.Status.WarnedAt != nil)
				continue
			}
			switch {
			case !created:
				return true, "the tenant did not create it"
			case l.Tenant.Labels[v1alpha1.ProtectedLabel] == "true" || l.Namespace.Labels[v1alpha1.ProtectedLabel] == "true":
				return true, "it is protected"
			case l.Tenant.Spec.Expiry == nil || !h.meets(*l.Tenant.Spec.Expiry):
				return true, "it has not expired"
			case h.warned < 0:
				return true, "no warning was given"
			}
			return true, ""
		}
		return false, ""
	})
}
