package cleanuppolicy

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

// annotate records a verdict on its namespace, and warns when that begins the grace period.
func (r *Reconciler) annotate(ctx context.Context, subject *subject) error {
	before, after := subject.namespace, subject.namespace.DeepCopy()
	after.Annotations = subject.Annotate(before)
	if before.DeletionTimestamp != nil || maps.Equal(before.Annotations, after.Annotations) {
		return nil
	}
	if err := r.Client.Patch(ctx, after, client.MergeFromWithOptions(before, client.MergeFromWithOptimisticLock{})); err != nil {
		delete(r.readAt, before.UID) // The reading was not recorded.
		return client.IgnoreNotFound(fmt.Errorf("annotating namespace %s: %w", before.Name, err))
	}
	subject.namespace = after

	inside := notice.Inside(after)
	switch mark := after.Annotations[v1alpha1.MarkedAtAnnotation]; mark {
	case before.Annotations[v1alpha1.MarkedAtAnnotation]:
	case "":
		r.Recorder.Eventf(inside, nil, corev1.EventTypeNormal, "Extended", "Unmark", "Namespace %s is no longer marked for deletion.", after.Name)
	default:
		r.Recorder.Eventf(inside, nil, corev1.EventTypeWarning, "Expiring", "Mark",
			"Namespace %s %s. Policy %s will delete it from %s on. To keep it: kubectl label namespace %s %s=true",
			after.Name, subject.Reason, subject.Enforcer.Name, expiry.Format(subject.DeleteAt), after.Name, v1alpha1.ProtectedLabel)
	}
	return nil
}

// unstick reports a namespace that does not finish terminating. Only a policy that deletes also helps it along.
func (r *Reconciler) unstick(ctx context.Context, s *sweep, subject *subject) (err error) {
	if subject.Action != expiry.Terminating {
		return nil
	}
	s.wakeAt(s.now.Add(recheckInterval))
	if subject.Enforcer == nil {
		subject.holders = teardown.Holders(subject.namespace, s.now)
		return nil
	}
	subject.holders, err = r.Remover.Unstick(ctx, subject.namespace)
	return err
}

// beginDeletions adds to a policy's record as many of its due namespaces as its rate allows, each judged afresh.
func (r *Reconciler) beginDeletions(ctx context.Context, s *sweep, policy *v1alpha1.NamespaceCleanupPolicy) error {
	allowance, grows := expiry.Allowance(policy, r.Clock.Now())
	survey := sync.OnceValue(func() activity.Survey { return r.Activity.Survey(ctx, 0) })
	for _, subject := range s.subjects {
		if subject.Action != expiry.Delete || subject.Enforcer.UID != policy.UID || recorded(policy, subject.namespace) || s.tearingDown(subject.namespace) {
			continue
		}
		if allowance == 0 {
			s.wakeAt(grows)
			return nil
		}
		namespace, rules, err := r.reread(ctx, s, subject.namespace.Name, subject.namespace.UID)
		if err != nil {
			return err
		}
		if namespace == nil {
			continue
		}
		seen := expiry.RecordedActivity(namespace.Annotations)
		if subject.ReadEvery > 0 {
			seen = seen.After(survey().Read(ctx, namespace.Name, true), r.Clock.Now())
		}
		subject.namespace, subject.Verdict = namespace, rules.Judge(namespace, seen, r.Clock.Now())
		if subject.Action != expiry.Delete || subject.Enforcer.UID != policy.UID {
			s.note(subject.Policies, r.annotate(ctx, subject))
			continue
		}
		policy.Status.Deletions = append(policy.Status.Deletions, v1alpha1.Deletion{
			Namespace: namespace.Name, UID: namespace.UID, At: metav1.NewMicroTime(r.Clock.Now()), Reason: subject.Reason, Pending: true,
		})
		allowance--
		s.wakeAt(s.now)
	}
	return nil
}

func recorded(policy *v1alpha1.NamespaceCleanupPolicy, namespace *corev1.Namespace) bool {
	return slices.ContainsFunc(policy.Status.Deletions, func(deletion v1alpha1.Deletion) bool { return deletion.UID == namespace.UID })
}

// continueDeletions takes each pending deletion in a policy's record one step on.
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
			s.note([]string{policy.Name}, stepErr)
		}
		switch step {
		case calledOff:
			log.FromContext(ctx).Info("Called off a deletion", "policy", policy.Name, "namespace", deletion.Namespace)
			s.wakeAt(s.now)
			continue
		case deleted:
			deletion.Pending, deletion.At = false, metav1.NewMicroTime(r.Clock.Now())
			policy.Status.Deleted++
			log.FromContext(ctx).Info("Deleted a namespace", "policy", policy.Name, "namespace", deletion.Namespace, "reason", deletion.Reason)
		case waiting:
			s.wakeAt(s.now.Add(teardown.PollInterval))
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
	calledOff
)

func (r *Reconciler) continueDeletion(ctx context.Context, s *sweep, policy *v1alpha1.NamespaceCleanupPolicy, deletion v1alpha1.Deletion) (step, error) {
	namespace, rules, err := r.reread(ctx, s, deletion.Namespace, deletion.UID)
	if err != nil {
		return failed, err
	}
	if namespace == nil || namespace.DeletionTimestamp != nil {
		return deleted, nil
	}
	now := r.Clock.Now()
	verdict := rules.Judge(namespace, expiry.RecordedActivity(namespace.Annotations), now)
	if verdict.Action != expiry.Delete || verdict.Enforcer.UID != policy.UID || now.Sub(deletion.At.Time) >= expiry.DecisionLifetime {
		return calledOff, nil
	}
	switch waitingFor, err := r.Remover.Continue(ctx, namespace, deletion.At.Time); {
	case err != nil:
		return failed, fmt.Errorf("deleting namespace %s: %w", namespace.Name, err)
	case waitingFor != "":
		return waiting, nil
	}
	return deleted, nil
}
