package expiry

import (
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	"functionapp.dev/operator/api/v1alpha1"
)

const (
	// longestWarning is how long before its deadline a long-lived tenant is warned.
	longestWarning = 10 * time.Minute
	// expiredTenantTTL is how long an expired FunctionTenant stays before it is deleted.
	expiredTenantTTL = 24 * time.Hour
)

// gitOpsKeys are the labels and annotations with which Argo CD, Flux and Helm track their objects.
var gitOpsKeys = []string{
	"argocd.argoproj.io/tracking-id", "argocd.argoproj.io/instance", "app.kubernetes.io/instance",
	"kustomize.toolkit.fluxcd.io/name", "helm.toolkit.fluxcd.io/name", "meta.helm.sh/release-name",
}

// TenantFacts is all that a tenant's expiry depends on.
type TenantFacts struct {
	Tenant *v1alpha1.FunctionTenant
	// Namespace is the one with the tenant's name, or nil.
	Namespace *corev1.Namespace
	Reserved  Reserved
	Reading   Reading
	Now       time.Time
}

// TenantVerdict is the state of a tenant's expiry. The zero value is that of a permanent tenant.
type TenantVerdict struct {
	// Keep is set if the tenant has an expiry that cannot take effect.
	Keep *Keep
	// Conditions describes the conditions behind ExpiresAt, for messages.
	Conditions string
	// These go into the tenant's status, and are zero where they do not apply.
	ExpiresAt, WarnedAt, ExpiredAt time.Time
	Activity                       Activity

	// DeleteNamespace is set only once the status holds both the warning and the expiry.
	DeleteNamespace bool
	// DeleteTenant is true once the tenant has been expired for expiredTenantTTL.
	DeleteTenant bool
	// NextChange is when time alone changes the verdict, or zero.
	NextChange time.Time
}

// Expired reports whether the tenant's namespace is going or gone for good.
func (v TenantVerdict) Expired() bool { return !v.ExpiredAt.IsZero() }

// Record writes the verdict to a tenant's status, from which the next verdict continues.
func (v TenantVerdict) Record(status *v1alpha1.FunctionTenantStatus) {
	status.ExpiresAt, status.WarnedAt, status.ExpiredAt = optional(v.ExpiresAt), optional(v.WarnedAt), optional(v.ExpiredAt)
	status.LastActiveAt, status.ActivityDigest = optional(v.Activity.LastActiveAt), v.Activity.Digest
}

// JudgeTenant returns a tenant's next state. The states are running, warned, expired and deleted.
func JudgeTenant(facts TenantFacts) TenantVerdict {
	tenant := facts.Tenant
	if tenant.Spec.Expiry == nil {
		return TenantVerdict{}
	}
	start, keep := facts.origin()
	if facts.Namespace != nil && keep == nil {
		keep = KeepFromTenant(tenant, facts.Namespace, facts.Reserved)
	}
	if tenant.Status.ExpiredAt != nil {
		if verdict, stands := facts.stillExpired(start, keep); stands {
			return verdict
		}
	}
	if keep == nil && Protected(tenant) {
		keep = protectedTenant
	}
	if keep != nil {
		return TenantVerdict{Keep: keep}
	}
	return facts.countDown(start)
}

// NeedsInFlightCheck reports whether calls in flight must be looked for: the tenant
// was last seen in use, or would be warned now if it is idle.
func (f TenantFacts) NeedsInFlightCheck() bool {
	digest, _ := f.recordedActivity().parts()
	f.Reading = Reading{Digest: digest}
	return digest == "" || !JudgeTenant(f).WarnedAt.IsZero()
}

func (f TenantFacts) origin() (origin, *Keep) {
	if f.Namespace == nil {
		return originOf(f.Tenant)
	}
	return originOf(f.Tenant, f.Namespace)
}

func (f TenantFacts) recordedActivity() Activity {
	return Activity{LastActiveAt: timeOf(f.Tenant.Status.LastActiveAt), Digest: f.Tenant.Status.ActivityDigest}
}

// stillExpired returns the verdict on a tenant whose status says that it has expired. It
// reports false if the expiry has been extended, or is too old to act on.
func (f TenantFacts) stillExpired(start origin, keep *Keep) (TenantVerdict, bool) {
	status := f.Tenant.Status
	verdict := TenantVerdict{
		ExpiresAt: timeOf(status.ExpiresAt), WarnedAt: timeOf(status.WarnedAt), ExpiredAt: status.ExpiredAt.Time,
		Activity: f.recordedActivity(),
	}
	due := deadlineOf(*f.Tenant.Spec.Expiry, start, verdict.Activity.LastActiveAt)
	verdict.Conditions = due.conditions
	if due.at.After(f.Now) {
		return verdict, false
	}

	ours := f.Namespace != nil && Created(f.Tenant, f.Namespace)
	switch {
	case ours && f.Namespace.DeletionTimestamp == nil:
		verdict.DeleteNamespace = true
		return verdict, keep == nil && f.Now.Sub(verdict.ExpiredAt) < DecisionLifetime
	case ours || trackedByGitOps(f.Tenant) || Protected(f.Tenant):
	case f.Now.Sub(verdict.ExpiredAt) >= expiredTenantTTL:
		verdict.DeleteTenant = true
	default:
		verdict.NextChange = verdict.ExpiredAt.Add(expiredTenantTTL)
	}
	return verdict, true
}

func (f TenantFacts) countDown(start origin) TenantVerdict {
	expiry := *f.Tenant.Spec.Expiry
	var verdict TenantVerdict
	if expiry.IdleFor != "" {
		verdict.Activity = f.recordedActivity().After(f.Reading, f.Now)
	}
	due := deadlineOf(expiry, start, verdict.Activity.lastActive(f.Now))
	verdict.ExpiresAt, verdict.Conditions = due.at, due.conditions

	if f.Namespace == nil && !due.at.After(f.Now) {
		verdict.ExpiredAt = roundUp(f.Now)
		return verdict
	}
	warning := min(longestWarning, due.at.Sub(due.since)/4, expiry.IdleFor.Or(forever)/4).Truncate(time.Second)
	warnAt := due.at.Add(-warning)
	if f.Now.Before(warnAt) {
		verdict.NextChange = warnAt
		return verdict
	}

	// A warning from before a renewal is void. One that comes late, as after an outage, moves the deletion back.
	verdict.WarnedAt = timeOf(f.Tenant.Status.WarnedAt)
	warned := !verdict.WarnedAt.Before(warnAt)
	if !warned {
		verdict.WarnedAt = roundUp(f.Now)
	}
	verdict.ExpiresAt = later(due.at, roundUp(verdict.WarnedAt.Add(warning/2)))
	if warned && !f.Now.Before(verdict.ExpiresAt) {
		verdict.ExpiredAt = roundUp(f.Now)
	} else {
		verdict.NextChange = verdict.ExpiresAt
	}
	return verdict
}

func trackedByGitOps(object metav1.Object) bool {
	return slices.ContainsFunc(gitOpsKeys, func(key string) bool {
		return object.GetLabels()[key] != "" || object.GetAnnotations()[key] != ""
	})
}

// Lifetime is the longest span that any of a tenant's conditions asks for, to compare with a ceiling.
func Lifetime(tenant *v1alpha1.FunctionTenant, now time.Time) time.Duration {
	expiry := tenant.Spec.Expiry
	if expiry == nil {
		return forever
	}
	start, unreadable := originOf(tenant)
	if unreadable != nil {
		return forever
	}
	// A renewal dated ahead adds to the span. The minute allows for the clock of whoever wrote it.
	lifetime := max(expiry.After.Or(0), expiry.IdleFor.Or(0)) + min(max(start.at.Sub(now.Add(time.Minute)), 0), forever)
	if expiry.At != nil {
		lifetime = max(lifetime, expiry.At.Sub(now))
	}
	return lifetime
}

func timeOf(at *metav1.Time) time.Time { return ptr.Deref(at, metav1.Time{}).Time }

func optional(at time.Time) *metav1.Time {
	if at.IsZero() {
		return nil
	}
	return &metav1.Time{Time: at}
}
