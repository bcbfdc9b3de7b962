package tenant

import (
	"context"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/internal/telemetry/recorder"
)

// updateStatus writes the status if it changed, and then records events for the changes.
func (r *Reconciler) updateStatus(ctx context.Context, observed observation, status v1alpha1.FunctionTenantStatus) error {
	tenant, before := observed.Tenant, observed.Tenant.Status
	if equality.Semantic.DeepEqual(before, status) {
		return nil
	}
	tenant.Status = status
	if err := r.Client.Status().Update(ctx, tenant); err != nil {
		return client.IgnoreNotFound(err)
	}

	if ready, was := changedReason(before, status, v1alpha1.ConditionReady); ready != nil {
		switch {
		case ready.Reason == v1alpha1.ReasonExpired: // The Expiring condition gives this event, below.
		case meta.IsStatusConditionTrue(status.Conditions, v1alpha1.ConditionStalled):
			r.recordEvent(ctx, observed, corev1.EventTypeWarning, ready.Reason, ready.Message)
		case ready.Status == metav1.ConditionTrue, ready.Reason == v1alpha1.ReasonDeleting && was != v1alpha1.ReasonNamespaceStuck:
			r.recordEvent(ctx, observed, corev1.EventTypeNormal, ready.Reason, ready.Message)
		}
	}
	if expiring, was := changedReason(before, status, v1alpha1.ConditionExpiring); expiring != nil {
		switch {
		case expiring.Reason == reasonDeadlineNear:
			r.recordEvent(ctx, observed, corev1.EventTypeWarning, "Expiring", expiring.Message)
			if observed.Namespace != nil { // The owners see only the events in their namespace.
				r.Recorder.Eventf(recorder.InNamespace(observed.Namespace), nil, corev1.EventTypeWarning, "Expiring", "Reconcile", "%s", expiring.Message)
			}
		case expiring.Reason == v1alpha1.ReasonExpired:
			r.recordEvent(ctx, observed, corev1.EventTypeWarning, expiring.Reason, expiring.Message)
		case was == reasonDeadlineNear || was == v1alpha1.ReasonExpired:
			r.recordEvent(ctx, observed, corev1.EventTypeNormal, "Extended", expiring.Message)
		}
	}
	return nil
}

// changedReason returns a condition if its reason is new, and the reason that it had.
func changedReason(before, after v1alpha1.FunctionTenantStatus, kind string) (*metav1.Condition, string) {
	old, current := meta.FindStatusCondition(before.Conditions, kind), meta.FindStatusCondition(after.Conditions, kind)
	switch {
	case old == nil || current == nil:
		return current, ""
	case old.Reason == current.Reason:
		return nil, ""
	}
	return current, old.Reason
}

// recordEvent records an event and also logs it, since events last only an hour.
func (r *Reconciler) recordEvent(ctx context.Context, observed observation, kind, reason, message string) {
	log.FromContext(ctx).Info(message, "reason", reason)
	r.Recorder.Eventf(observed.Tenant, nil, kind, reason, "Reconcile", "%s", message)
}
