package tenant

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
	"functionapp.dev/operator/internal/fission"
	"functionapp.dev/operator/internal/kube"
	"functionapp.dev/operator/internal/tenancy/expiry"
)

// The reasons on Expiring, beside expiry's reasons for keeping a namespace.
const (
	reasonScheduled    = "Scheduled"
	reasonDeadlineNear = "DeadlineNear"
)

// readiness is a tenant's phase, with the reason and message of its Ready condition.
type readiness struct {
	phase           v1alpha1.TenantPhase
	reason, message string
}

func readinessf(phase v1alpha1.TenantPhase, reason, format string, args ...any) readiness {
	return readiness{phase: phase, reason: reason, message: fmt.Sprintf(format, args...)}
}

// statusFor returns a tenant's status. It describes what was achieved, not what was planned.
func statusFor(observed observation, next plan, done outcome, applyErr error) v1alpha1.FunctionTenantStatus {
	tenant := observed.Tenant
	status := *tenant.Status.DeepCopy()
	if isRace(applyErr) {
		return status // The next reconcile follows at once, with fresh data.
	}
	status.ObservedGeneration = tenant.Generation
	if namespace := cmp.Or(done.namespace, observed.Namespace); namespace == nil {
		status.NamespaceUID = ""
	} else if expiry.Created(tenant, namespace) {
		status.NamespaceUID = namespace.UID
	}
	if done.quota != nil {
		status.Allowed, status.Used = done.quota.Status.Hard, done.quota.Status.Used
	} else if applyErr == nil {
		status.Allowed, status.Used = nil, nil
	}

	conditions := kube.Conditions{List: &status.Conditions, Generation: tenant.Generation, Now: observed.Now}
	now := readinessOf(observed, next, done, applyErr)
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
	reason, message := describeExpiry(observed, next.expiry)
	conditions.Set(v1alpha1.ConditionExpiring, reason == reasonDeadlineNear || reason == v1alpha1.ReasonExpired, reason, message)
	if reason == reasonDeadlineNear && status.Phase == v1alpha1.TenantReady {
		status.Phase = v1alpha1.TenantExpiring
	}
	return status
}

func readinessOf(observed observation, next plan, done outcome, applyErr error) readiness {
	name := observed.Tenant.Name
	switch {
	case observed.Tenant.DeletionTimestamp != nil:
		return teardownReadiness(v1alpha1.TenantDeleting, v1alpha1.ReasonDeleting, observed, next, done, applyErr)
	case next.expiry.Expired():
		return teardownReadiness(v1alpha1.TenantExpired, v1alpha1.ReasonExpired, observed, next, done, applyErr)
	case next.failure != nil:
		return readiness{v1alpha1.TenantFailed, next.failure.Reason, next.failure.Message}
	case apierrors.IsInvalid(applyErr):
		return readinessf(v1alpha1.TenantFailed, v1alpha1.ReasonInvalidSettings, "Kubernetes refuses what the spec asks for: %v", applyErr)
	case applyErr != nil:
		return readinessf(v1alpha1.TenantProvisioning, v1alpha1.ReasonWriteFailed, "Cannot write %v", applyErr)
	case done.blockers != "":
		return stuckReadiness(v1alpha1.TenantProvisioning, name, done.blockers)
	case observed.Namespace == nil:
		return readinessf(v1alpha1.TenantProvisioning, v1alpha1.ReasonProvisioning, "Creating namespace %s.", name)
	case observed.Namespace.DeletionTimestamp != nil:
		return readinessf(v1alpha1.TenantProvisioning, v1alpha1.ReasonNamespaceTerminating,
			"Namespace %s is being deleted. The tenant makes a new one once it has gone.", name)
	}
	return provisionedReadiness(observed, next.contents, done.quota)
}

// provisionedReadiness says whether a function can run in a namespace that has all its objects.
func provisionedReadiness(observed observation, wanted contents, enforced *corev1.ResourceQuota) readiness {
	defaults := cmp.Or(observed.Tenant.Spec.Defaults, &v1alpha1.TenantDefaults{})
	if shortage := quota.ShortfallForOnePod(wanted.quota, quota.Resources(nil, defaults.Resources)); shortage != "" {
		return readinessf(v1alpha1.TenantFailed, v1alpha1.ReasonQuotaTooSmall,
			"The quota has no room for one pod of an app. %s. Raise spec.quota, or lower spec.defaults.resources.", shortage)
	}
	if observed.notServed != nil {
		return readiness{v1alpha1.TenantProvisioning, observed.notServed.Reason, observed.notServed.Message}
	}
	// Kubernetes refuses what a quota bounds until its controller has counted it.
	for _, name := range slices.Sorted(maps.Keys(wanted.quota)) {
		if enforced == nil || !counted(enforced, name) {
			return readinessf(v1alpha1.TenantProvisioning, v1alpha1.ReasonProvisioning,
				"Waiting for Kubernetes to count %s for the quota. If this lasts, check that name in spec.quota.", name)
		}
	}
	ready := readinessf(v1alpha1.TenantReady, v1alpha1.ReasonProvisioned, "Apps can run in namespace %s.", observed.Tenant.Name)
	if observed.holdsMasterKey && len(wanted.owners) > 0 {
		ready.message += " Its owners have no access to Secrets, because it holds Fission's master key, " + fission.MasterKeySecret + "."
	}
	return ready
}

func counted(enforced *corev1.ResourceQuota, name corev1.ResourceName) bool {
	_, used := enforced.Status.Used[name]
	hard, known := enforced.Status.Hard[name]
	return used && known && hard.Cmp(enforced.Spec.Hard[name]) == 0
}

func teardownReadiness(phase v1alpha1.TenantPhase, reason string, observed observation, next plan, done outcome, applyErr error) readiness {
	name := observed.Tenant.Name
	switch {
	case applyErr != nil:
		return readinessf(phase, reason, "Cannot delete namespace %s yet: %v", name, applyErr)
	case done.blockers != "":
		return stuckReadiness(phase, name, done.blockers)
	case done.waitingFor != "":
		return readinessf(phase, reason, "Deleting namespace %s: waiting for %s to go first.", name, done.waitingFor)
	case next.action != doNothing && observed.Namespace != nil:
		return readinessf(phase, reason, "Deleting namespace %s.", name)
	}
	return readinessf(phase, reason, "The tenant has expired, and its namespace has gone. Renew it or extend spec.expiry for a new, empty one.")
}

func stuckReadiness(phase v1alpha1.TenantPhase, namespace, blockers string) readiness {
	return readinessf(phase, v1alpha1.ReasonNamespaceStuck, "Namespace %s is stuck in Terminating. %s", namespace, blockers)
}

func describeExpiry(observed observation, verdict expiry.TenantVerdict) (reason, message string) {
	name, when := observed.Tenant.Name, expiry.Format(verdict.ExpiresAt)
	switch {
	case verdict.Keep != nil:
		return verdict.Keep.Reason, fmt.Sprintf("Namespace %s does not expire, because %s.", name, verdict.Keep.Message)
	case verdict.Expired():
		return v1alpha1.ReasonExpired, fmt.Sprintf("Namespace %s expired at %s (%s), and is deleted with all that is in it.", name, when, verdict.Conditions)
	case !verdict.WarnedAt.IsZero():
		cure := "kubectl fnapp renew " + name
		if at := observed.Tenant.Spec.Expiry; at.After == "" && at.IdleFor == "" {
			cure = "move spec.expiry.at"
		}
		return reasonDeadlineNear, fmt.Sprintf("Namespace %s will be deleted at %s (%s). To keep it: %s", name, when, verdict.Conditions, cure)
	case observed.Reading.Note != "":
		return reasonScheduled, fmt.Sprintf("Namespace %s counts as active, because %s.", name, observed.Reading.Note)
	}
	return reasonScheduled, fmt.Sprintf("Namespace %s expires at %s (%s).", name, when, verdict.Conditions)
}
