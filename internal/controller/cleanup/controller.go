// Package cleanup carries out the NamespaceCleanupPolicies. Policies may
// overlap, so one sweep judges every namespace under all of them.
package cleanup

import (
	"context"
	"errors"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/tools/events"
	"k8s.io/utils/clock"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/predicate"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/internal/fission"
	"functionapp.dev/operator/internal/kube/wake"
	"functionapp.dev/operator/internal/tenancy/activity"
	"functionapp.dev/operator/internal/tenancy/expiry"
	"functionapp.dev/operator/internal/tenancy/teardown"
)

const (
	// conflictRetryInterval gives the cache a moment to catch up.
	conflictRetryInterval = 100 * time.Millisecond
	// retryInterval is the delay after a failure. It has no backoff, since one namespace's failure must not delay the others.
	retryInterval = 5 * time.Second
	// recheckInterval is how often a namespace that stays in Terminating is looked at.
	recheckInterval = 15 * time.Second
)

// sweepKey is the one key in the controller's queue.
var sweepKey = client.ObjectKey{Name: "all"}

// Reconciler sweeps the cluster's namespaces.
type Reconciler struct {
	Client client.Client
	// Live reads from the API server. No namespace is deleted on the basis of the cache.
	Live     client.Reader
	Activity *activity.Observer
	Remover  *teardown.Remover
	Recorder events.EventRecorder
	Clock    clock.PassiveClock
	Waker    *wake.Waker

	SystemNamespaces fission.SystemNamespaces

	// readAt is when each namespace's activity was last read. Losing it only brings the next reading forward.
	readAt map[types.UID]time.Time
}

// +kubebuilder:rbac:groups=functionapp.dev,resources=namespacecleanuppolicies,verbs=get;list;watch
// +kubebuilder:rbac:groups=functionapp.dev,resources=namespacecleanuppolicies/status,verbs=update
// +kubebuilder:rbac:groups=functionapp.dev,resources=functiontenants,verbs=get;list;watch
// +kubebuilder:rbac:groups="",resources=namespaces,verbs=get;list;watch;patch
// +kubebuilder:rbac:groups=events.k8s.io,resources=events,verbs=create;patch

// SetupWithManager registers the controller.
func (r *Reconciler) SetupWithManager(manager ctrl.Manager, options controller.Options) error {
	sweep := handler.EnqueueRequestsFromMapFunc(func(context.Context, client.Object) []ctrl.Request {
		return []ctrl.Request{{NamespacedName: sweepKey}}
	})
	edited := builder.WithPredicates(predicate.GenerationChangedPredicate{})
	return ctrl.NewControllerManagedBy(manager).
		Named("namespacecleanuppolicy").
		Watches(&v1alpha1.NamespaceCleanupPolicy{}, sweep, edited).
		Watches(&v1alpha1.FunctionTenant{}, sweep, edited).
		Watches(&corev1.Namespace{}, sweep).
		WatchesRawSource(r.Waker).
		WithOptions(options).
		Complete(r)
}

// Reconcile makes one sweep. A deletion is recorded in the policy's status by
// one sweep and carried out by the next, so a crash cannot break the rate limit.
func (r *Reconciler) Reconcile(ctx context.Context, _ ctrl.Request) (ctrl.Result, error) {
	r.Waker.Reset(sweepKey)
	s, err := r.observe(ctx)
	if err != nil {
		return ctrl.Result{}, err
	}
	r.readAt = s.readAt
	for _, candidate := range s.candidates {
		s.requeueAt(candidate.NextChange())
		if readAt, tracked := s.readAt[candidate.namespace.UID]; tracked {
			s.requeueAt(readAt.Add(candidate.ReadEvery))
		}
		s.recordError(candidate.Policies, r.annotate(ctx, candidate))
		s.recordError(candidate.Policies, r.checkTerminating(ctx, s, candidate))
	}
	for i := range s.policies {
		policy := s.policies[i].DeepCopy()
		s.recordError([]string{policy.Name}, r.continueDeletions(ctx, s, policy))
		earlier := len(policy.Status.Deletions)
		s.recordError([]string{policy.Name}, r.beginDeletions(ctx, s, policy))
		begun := len(policy.Status.Deletions) > earlier
		policy.Status = statusFor(s, policy)
		if err := r.updateStatus(ctx, &s.policies[i], policy); err != nil {
			s.recordError(nil, err)
		} else if begun {
			s.requeueAt(s.now)
		}
	}
	if s.err != nil {
		log.FromContext(ctx).Error(s.err, "Part of the sweep failed, and will be tried again")
	}
	return ctrl.Result{}, nil
}

// sweep is the state of one reconcile.
type sweep struct {
	now      time.Time
	policies []v1alpha1.NamespaceCleanupPolicy
	// reserved may be stale. It is read again from etcd before the sweep's first deletion.
	reserved        expiry.Reserved
	reservedIsExact bool
	// candidates are in the order of their expiry.
	candidates []*candidate
	// readAt is the Reconciler's readAt, with the readings of this sweep.
	readAt map[types.UID]time.Time

	// failures holds the first error of each policy, and err the first of all.
	failures map[string]error
	err      error
	waker    *wake.Waker
}

// candidate is a namespace that a policy matches, or that still has a policy's annotations.
type candidate struct {
	expiry.Verdict
	namespace *corev1.Namespace
	// blockers says what keeps it in Terminating.
	blockers string
}

// errOutdated says that the policies have changed since the sweep began.
var errOutdated = errors.New("the policies have changed")

// recordError records an error of the named policies and schedules a retry, so that the sweep can go on.
func (s *sweep) recordError(policies []string, err error) {
	switch {
	case err == nil:
	case apierrors.IsConflict(err) || errors.Is(err, errOutdated):
		s.requeueAt(s.now.Add(conflictRetryInterval))
	default:
		s.requeueAt(s.now.Add(retryInterval))
		if s.err == nil {
			s.err = err
		}
		for _, name := range policies {
			if s.failures[name] == nil {
				s.failures[name] = err
			}
		}
	}
}

// requeueAt asks for another sweep, unless one is due earlier.
func (s *sweep) requeueAt(at time.Time) { s.waker.At(sweepKey, at) }
