package functiontenant

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/internal/app/quota"
	"functionapp.dev/operator/internal/condition"
	"functionapp.dev/operator/internal/fission"
	"functionapp.dev/operator/internal/tenancy/expiry"
)

// The reasons on Expiring, beside expiry's reasons for keeping a namespace.
const (
	reasonScheduled    = "Scheduled"
	reasonDeadlineNear = "DeadlineNear"
)

// standing is what the Ready condition says.
type standing struct {
	phase           v1alpha1.TenantPhase
	reason, message string
}

func standingf(phase v1alpha1.TenantPhase, reason, format string, args ...any) standing {
	return standing{phase: phase, reason: reason, message: fmt.Sprintf(format, args...)}
}

// statusFor says what was achieved, not what was planned.
func statusFor(seen observation, next plan, done outcome, applyErr error) v1alpha1.FunctionTenantStatus {
	tenant := seen.Tenant
	status := *tenant.Status.DeepCopy()
	if isRace(applyErr) {
		return status // The next pass, a moment away, knows better.
	}
	status.ObservedGeneration = tenant.Generation
	if namespace := cmp.Or(done.namespace, seen.Namespace); namespace == nil {
		status.NamespaceUID = ""
	} else if expiry.Created(tenant, namespace) {
		status.NamespaceUID = namespace.UID
	}
	if done.quota != nil {
		status.Allowed, status.Used = done.quota.Status.Hard, done.quota.Status.Used
	} else if applyErr == nil {
		status.Allowed, status.Used = nil, nil
	}

	conditions := condition.Writer{Conditions: &status.Conditions, Generation: tenant.Generation, Now: seen.Now}
	now := standingOf(seen, next, done, applyErr)
	status.Phase = now.phase
	conditions.Set(v1alpha1.ConditionReady, now.phase == v1alpha1.TenantReady, now.reason, now.message)
	// An expired tenant stays so until someone renews it. Without Stalled, kstatus would wait for it.
	stalled := now.phase == v1alpha1.TenantFailed || now.phase == v1alpha1.TenantExpired || now.reason == v1alpha1.ReasonNamespaceStuck
	conditions.SetWhile(v1alpha1.ConditionStalled, stalled, now.reason, now.message)
	conditions.SetWhile(v1alpha1.ConditionReconciling, now.phase == v1alpha1.TenantProvisioning && !stalled, now.reason, now.message)
	if tenant.DeletionTimestamp != nil {
		return status
	}

	next.expiry.Record(&status)
	if tenant.Spec.Expiry == nil {
		meta.RemoveStatusCondition(&status.Conditions, v1alpha1.ConditionExpiring)
		return status
	}
	reason, message := describeExpiry(seen, next.expiry)
	conditions.Set(v1alpha1.ConditionExpiring, reason == reasonDeadlineNear || reason == v1alpha1.ReasonExpired, reason, message)
	if reason == reasonDeadlineNear && status.Phase == v1alpha1.TenantReady {
		status.Phase = v1alpha1.TenantExpiring
	}
	return status
}

func isReady(status v1alpha1.FunctionTenantStatus) bool {
	return meta.IsStatusConditionTrue(status.Conditions, v1alpha1.ConditionReady)
}

func standingOf(seen observation, next plan, done outcome, applyErr error) standing {
	name := seen.Tenant.Name
	switch {
	case seen.Tenant.DeletionTimestamp != nil:
		return leaving(v1alpha1.TenantDeleting, v1alpha1.ReasonDeleting, seen, next, done, applyErr)
	case next.expiry.Expired():
		return leaving(v1alpha1.TenantExpired, v1alpha1.ReasonExpired, seen, next, done, applyErr)
	case next.refusal != nil:
		return standing{v1alpha1.TenantFailed, next.refusal.Reason, next.refusal.Message}
	case apierrors.IsInvalid(applyErr):
		return standingf(v1alpha1.TenantFailed, v1alpha1.ReasonInvalidSettings, "Kubernetes refuses what the spec asks for: %v", applyErr)
	case applyErr != nil:
		return standingf(v1alpha1.TenantProvisioning, v1alpha1.ReasonWriteFailed, "Cannot write %v", applyErr)
	case done.holders != "":
		return stuck(v1alpha1.TenantProvisioning, name, done.holders)
	case seen.Namespace == nil:
		return standingf(v1alpha1.TenantProvisioning, v1alpha1.ReasonProvisioning, "Creating namespace %s.", name)
	case seen.Namespace.DeletionTimestamp != nil:
		return standingf(v1alpha1.TenantProvisioning, v1alpha1.ReasonNamespaceTerminating,
			"Namespace %s is being deleted. The tenant makes a new one once it has gone.", name)
	}
	return fitness(seen, next.contents, done.quota)
}

// fitness says whether a function would really run in a namespace that has all its objects.
func fitness(seen observation, wanted contents, enforced *corev1.ResourceQuota) standing {
	defaults := cmp.Or(seen.Tenant.Spec.Defaults, &v1alpha1.TenantDefaults{})
	if shortage := quota.TooSmall(wanted.quota, quota.Resources(nil, defaults.Resources)); shortage != "" {
		return standingf(v1alpha1.TenantFailed, v1alpha1.ReasonQuotaTooSmall,
			"The quota has no room for one pod of an app. %s. Raise spec.quota, or lower spec.defaults.resources.", shortage)
	}
	if seen.notServed != nil {
		return standing{v1alpha1.TenantProvisioning, seen.notServed.Reason, seen.notServed.Message}
	}
	// Kubernetes refuses what a quota bounds until its controller has counted it.
	for _, name := range slices.Sorted(maps.Keys(wanted.quota)) {
		if enforced == nil || !counted(enforced, name) {
			return standingf(v1alpha1.TenantProvisioning, v1alpha1.ReasonProvisioning,
				"Waiting for Kubernetes to count %s for the quota. If this lasts, check that name in spec.quota.", name)
		}
	}
	ready := standingf(v1alpha1.TenantReady, v1alpha1.ReasonProvisioned, "Apps can run in namespace %s.", seen.Tenant.Name)
	if seen.holdsMasterKey && len(wanted.owners) > 0 {
		ready.message += " Its owners have no access to Secrets, because it holds Fission's master key, " + fission.MasterKeySecret + "."
	}
	return ready
}

func counted(enforced *corev1.ResourceQuota, name corev1.ResourceName) bool {
	_, used := enforced.Status.Used[name]
	hard, known := enforced.Status.Hard[name]
	return used && known && hard.Cmp(enforced.Spec.Hard[name]) == 0
}

func leaving(phase v1alpha1.TenantPhase, reason string, seen observation, next plan, done outcome, applyErr error) standing {
	name := seen.Tenant.Name
	switch {
	case applyErr != nil:
		return standingf(phase, reason, "Cannot delete namespace %s yet: %v", name, applyErr)
	case done.holders != "":
		return stuck(phase, name, done.holders)
	case done.waitingFor != "":
		return standingf(phase, reason, "Deleting namespace %s: waiting for %s to go first.", name, done.waitingFor)
	case next.action != rest && seen.Namespace != nil:
		return standingf(phase, reason, "Deleting namespace %s.", name)
	}
	return standingf(phase, reason, "The tenant has expired, and its namespace has gone. Renew it or extend spec.expiry for a new, empty one.")
}

func stuck(phase v1alpha1.TenantPhase, namespace, holders string) standing {
	return standingf(phase, v1alpha1.ReasonNamespaceStuck, "Namespace %s is stuck in Terminating. %s", namespace, holders)
}

func describeExpiry(seen observation, verdict expiry.TenantVerdict) (reason, message string) {
	name, when := seen.Tenant.Name, expiry.Format(verdict.ExpiresAt)
	switch {
	case verdict.Keep != nil:
		return verdict.Keep.Reason, fmt.Sprintf("Namespace %s does not expire, because %s.", name, verdict.Keep.Message)
	case verdict.Expired():
		return v1alpha1.ReasonExpired, fmt.Sprintf("Namespace %s expired at %s (%s), and is deleted with all that is in it.", name, when, verdict.Grounds)
	case !verdict.WarnedAt.IsZero():
		cure := "kubectl fnapp renew " + name
		if at := seen.Tenant.Spec.Expiry; at.After == "" && at.IdleFor == "" {
			cure = "move spec.expiry.at"
		}
		return reasonDeadlineNear, fmt.Sprintf("Namespace %s will be deleted at %s (%s). To keep it: %s", name, when, verdict.Grounds, cure)
	case seen.Reading.Note != "":
		return reasonScheduled, fmt.Sprintf("Namespace %s counts as active, because %s.", name, seen.Reading.Note)
	}
	return reasonScheduled, fmt.Sprintf("Namespace %s expires at %s (%s).", name, when, verdict.Grounds)
}
