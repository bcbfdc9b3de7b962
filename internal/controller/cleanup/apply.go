package cleanup

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/internal/telemetry/recorder"
	"functionapp.dev/operator/internal/tenancy/activity"
	"functionapp.dev/operator/internal/tenancy/expiry"
	"functionapp.dev/operator/internal/tenancy/teardown"
)

// annotate records a verdict on its namespace, and emits an event when the grace period begins or is cancelled.
func (r *Reconciler) annotate(ctx context.Context, candidate *candidate) error {
	before, after := candidate.namespace, candidate.namespace.DeepCopy()
	after.Annotations = candidate.Annotate(before)
	if before.DeletionTimestamp != nil || maps.Equal(before.Annotations, after.Annotations) {
		return nil
	}
	if err := r.Client.Patch(ctx, after, client.MergeFromWithOptions(before, client.MergeFromWithOptimisticLock{})); err != nil {
		delete(r.readAt, before.UID) // The reading was not recorded.
		return client.IgnoreNotFound(fmt.Errorf("annotating namespace %s: %w", before.Name, err))
	}
	candidate.namespace = after

	inside := recorder.InNamespace(after)
	switch mark := after.Annotations[v1alpha1.MarkedAtAnnotation]; mark {
	case before.Annotations[v1alpha1.MarkedAtAnnotation]:
	case "":
		r.Recorder.Eventf(inside, nil, corev1.EventTypeNormal, "Extended", "Unmark", "Namespace %s is no longer marked for deletion.", after.Name)
	default:
		r.Recorder.Eventf(inside, nil, corev1.EventTypeWarning, "Expiring", "Mark",
			"Namespace %s %s. Policy %s will delete it from %s on. To keep it: kubectl label namespace %s %s=true",
			after.Name, candidate.Reason, candidate.Enforcer.Name, expiry.Format(candidate.DeleteAt), after.Name, v1alpha1.ProtectedLabel)
	}
	return nil
}

// checkTerminating finds out what blocks a namespace that is stuck in Terminating. If a
// policy in Delete mode matches, it also removes Fission's finalizers.
func (r *Reconciler) checkTerminating(ctx context.Context, s *sweep, candidate *candidate) error {
	if candidate.Action != expiry.Terminating {
		return nil
	}
	s.requeueAt(s.now.Add(recheckInterval))
	candidate.blockers = teardown.Blockers(candidate.namespace, s.now)
	if candidate.Enforcer == nil {
		return nil
	}
	return r.Remover.RemoveStuckFinalizers(ctx, candidate.namespace)
}

// beginDeletions adds the namespaces that are due to a policy's status.deletions, as far
// as its rate limit allows. It reads and judges each again first.
func (r *Reconciler) beginDeletions(ctx context.Context, s *sweep, policy *v1alpha1.NamespaceCleanupPolicy) error {
	allowance, grows := expiry.Allowance(policy, r.Clock.Now())
	snapshot := sync.OnceValue(func() activity.Snapshot { return r.Activity.Snapshot(ctx, 0) })
	for _, candidate := range s.candidates {
		if candidate.Action != expiry.Delete || candidate.Enforcer.UID != policy.UID || recorded(policy, candidate.namespace) || s.tearingDown(candidate.namespace) {
			continue
		}
		if allowance == 0 {
			s.requeueAt(grows)
			return nil
		}
		namespace, rules, err := r.readLive(ctx, s, candidate.namespace.Name, candidate.namespace.UID)
		if err != nil {
			return err
		}
		if namespace == nil {
			continue
		}
		seen := expiry.RecordedActivity(namespace.Annotations)
		if candidate.ReadEvery > 0 {
			seen = seen.After(snapshot().Read(ctx, namespace.Name, true), r.Clock.Now())
		}
		candidate.namespace, candidate.Verdict = namespace, rules.Judge(namespace, seen, r.Clock.Now())
		if candidate.Action != expiry.Delete || candidate.Enforcer.UID != policy.UID {
			s.recordError(candidate.Policies, r.annotate(ctx, candidate))
			continue
		}
		policy.Status.Deletions = append(policy.Status.Deletions, v1alpha1.Deletion{
			Namespace: namespace.Name, UID: namespace.UID, At: metav1.NewMicroTime(r.Clock.Now()), Reason: candidate.Reason, Pending: true,
		})
		allowance--
	}
	return nil
}

func recorded(policy *v1alpha1.NamespaceCleanupPolicy, namespace *corev1.Namespace) bool {
	return slices.ContainsFunc(policy.Status.Deletions, func(deletion v1alpha1.Deletion) bool { return deletion.UID == namespace.UID })
}

// continueDeletions advances each pending deletion in a policy's status.
func (r *Reconciler) continueDeletions(ctx context.Context, s *sweep, policy *v1alpha1.NamespaceCleanupPolicy) (err error) {
	var record []v1alpha1.Deletion
	for _, deletion := range policy.Status.Deletions {
		if !deletion.Pending || errors.Is(err, errOutdated) {
			record = append(record, deletion)
			continue
		}
		step, stepErr := r.continueDeletion(ctx, s, policy, deletion)
		if errors.Is(stepErr, errOutdated) {
			err = stepErr
		} else {
			s.recordError([]string{policy.Name}, stepErr)
		}
		switch step {
		case cancelled:
			log.FromContext(ctx).Info("Cancelled a deletion", "policy", policy.Name, "namespace", deletion.Namespace)
			s.requeueAt(s.now)
			continue
		case deleted:
			deletion.Pending, deletion.At = false, metav1.NewMicroTime(r.Clock.Now())
			policy.Status.Deleted++
			log.FromContext(ctx).Info("Deleted a namespace", "policy", policy.Name, "namespace", deletion.Namespace, "reason", deletion.Reason)
		case waiting:
			s.requeueAt(s.now.Add(teardown.PollInterval))
		}
		record = append(record, deletion)
	}
	policy.Status.Deletions = record
	return err
}

type step int

const (
	failed step = iota
	waiting
	deleted
	cancelled
)

func (r *Reconciler) continueDeletion(ctx context.Context, s *sweep, policy *v1alpha1.NamespaceCleanupPolicy, deletion v1alpha1.Deletion) (step, error) {
	namespace, rules, err := r.readLive(ctx, s, deletion.Namespace, deletion.UID)
	if err != nil {
		return failed, err
	}
	if namespace == nil || namespace.DeletionTimestamp != nil {
		return deleted, nil
	}
	now := r.Clock.Now()
	verdict := rules.Judge(namespace, expiry.RecordedActivity(namespace.Annotations), now)
	if verdict.Action != expiry.Delete || verdict.Enforcer.UID != policy.UID || now.Sub(deletion.At.Time) >= expiry.DecisionLifetime {
		return cancelled, nil
	}
	switch waitingFor, err := r.Remover.Continue(ctx, namespace, deletion.At.Time); {
	case err != nil:
		return failed, fmt.Errorf("deleting namespace %s: %w", namespace.Name, err)
	case waitingFor != "":
		return waiting, nil
	}
	return deleted, nil
}
