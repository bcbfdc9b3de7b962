package cleanup

import (
	"context"
	"fmt"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/internal/kube"
	"functionapp.dev/operator/internal/tenancy/expiry"
)

const (
	upcomingShown = 20
	recordsKept   = 100
)

// statusFor returns a policy's status after a sweep. The sweep has already updated status.deletions.
func statusFor(s *sweep, policy *v1alpha1.NamespaceCleanupPolicy) v1alpha1.NamespaceCleanupPolicyStatus {
	status := v1alpha1.NamespaceCleanupPolicyStatus{
		ObservedGeneration: policy.Generation,
		Deleted:            policy.Status.Deleted,
		Deletions:          trimmed(policy.Status.Deletions, s.now),
		Conditions:         slices.Clone(policy.Status.Conditions),
	}
	problem, gone := expiry.CheckMatch(policy.Spec.Match), finished(policy)
	var stuck []*candidate
	for _, candidate := range s.candidates {
		if problem != nil || !slices.Contains(candidate.Policies, policy.Name) {
			continue
		}
		if candidate.blockers != "" {
			stuck = append(stuck, candidate)
		}
		if candidate.namespace.DeletionTimestamp != nil || gone[candidate.namespace.UID] {
			continue
		}
		status.Matched++
		if candidate.Expired() {
			status.Expired++
		}
		// A namespace in use has no deadline yet, and listing it would rewrite the status every second.
		if candidate.Action != expiry.Kept && !candidate.InUse() && len(status.Next) < upcomingShown {
			status.Next = append(status.Next, v1alpha1.UpcomingExpiry{
				Namespace: candidate.namespace.Name, ExpiresAt: metav1.NewTime(candidate.ExpiresAt), Reason: candidate.Reason,
			})
		}
	}

	reason, message := readiness(policy, status, problem, s.failures[policy.Name], stuck)
	conditions := kube.Conditions{List: &status.Conditions, Generation: policy.Generation, Now: s.now}
	conditions.Set(v1alpha1.ConditionReady, reason == v1alpha1.ReasonDryRun || reason == v1alpha1.ReasonEnforcing, reason, message)
	conditions.SetWhile(v1alpha1.ConditionStalled, reason == v1alpha1.ReasonInvalidPolicy || reason == v1alpha1.ReasonNamespaceStuck, reason, message)
	return status
}

func readiness(policy *v1alpha1.NamespaceCleanupPolicy, status v1alpha1.NamespaceCleanupPolicyStatus, problem, failure error, stuck []*candidate) (reason, message string) {
	switch {
	case problem != nil:
		return v1alpha1.ReasonInvalidPolicy, fmt.Sprintf(
			"spec.match is invalid: %v. Until it is corrected, no policy deletes a namespace that this one might mean.", problem)
	case failure != nil:
		return v1alpha1.ReasonWriteFailed, fmt.Sprintf("Part of the cleanup failed, and will be tried again: %v", failure)
	case len(stuck) > 0:
		names := make([]string, len(stuck))
		for i, candidate := range stuck {
			names[i] = candidate.namespace.Name
		}
		return v1alpha1.ReasonNamespaceStuck, fmt.Sprintf(
			"Stuck in Terminating: %s. What holds %s: %s", kube.ListNames(names, 10), names[0], stuck[0].blockers)
	case policy.Spec.Mode != v1alpha1.CleanupDelete:
		return v1alpha1.ReasonDryRun, fmt.Sprintf(
			"%d of %d matching namespaces have expired. This policy deletes none until spec.mode is Delete; kubectl fnapp cleanup plan lists them.",
			status.Expired, status.Matched)
	}
	return v1alpha1.ReasonEnforcing, fmt.Sprintf("%d of %d matching namespaces have expired.", status.Expired, status.Matched)
}

// trimmed drops the oldest records beyond recordsKept, but none that the rate limit still counts.
func trimmed(record []v1alpha1.Deletion, now time.Time) []v1alpha1.Deletion {
	excess := len(record) - recordsKept
	return slices.DeleteFunc(slices.Clone(record), func(deletion v1alpha1.Deletion) bool {
		if excess <= 0 || deletion.Pending || now.Sub(deletion.At.Time) < time.Minute {
			return false
		}
		excess--
		return true
	})
}

func finished(policy *v1alpha1.NamespaceCleanupPolicy) map[types.UID]bool {
	uids := map[types.UID]bool{}
	for _, deletion := range policy.Status.Deletions {
		uids[deletion.UID] = !deletion.Pending
	}
	return uids
}

// updateStatus writes a policy's status if it changed, and then records events for the changes.
func (r *Reconciler) updateStatus(ctx context.Context, before, after *v1alpha1.NamespaceCleanupPolicy) error {
	if equality.Semantic.DeepEqual(before.Status, after.Status) {
		return nil
	}
	if err := r.Client.Status().Update(ctx, after); err != nil {
		return client.IgnoreNotFound(err)
	}
	known := finished(before)
	for _, deletion := range after.Status.Deletions {
		if !deletion.Pending && !known[deletion.UID] {
			// The event of a cluster-scoped object is kept in namespace default, so it outlives this one.
			namespace := &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: deletion.Namespace, UID: deletion.UID}}
			r.Recorder.Eventf(after, namespace, corev1.EventTypeNormal, "NamespaceDeleted", "Delete",
				"Deleted namespace %s, which %s.", deletion.Namespace, deletion.Reason)
		}
	}
	was, ready := meta.FindStatusCondition(before.Status.Conditions, v1alpha1.ConditionReady), meta.FindStatusCondition(after.Status.Conditions, v1alpha1.ConditionReady)
	if ready.Status == metav1.ConditionFalse && (was == nil || was.Reason != ready.Reason) {
		r.Recorder.Eventf(after, nil, corev1.EventTypeWarning, ready.Reason, "Sweep", "%s", ready.Message)
	}
	return nil
}
