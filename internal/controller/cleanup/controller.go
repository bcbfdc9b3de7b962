// Package cleanuppolicy carries out the NamespaceCleanupPolicies. Policies may
// overlap, so one sweep judges every namespace under all of them.
package cleanuppolicy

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
	"functionapp.dev/operator/internal/tenancy/activity"
	"functionapp.dev/operator/internal/tenancy/expiry"
	"functionapp.dev/operator/internal/tenancy/teardown"
)

const (
	// afterConflict gives the cache a moment to catch up.
	afterConflict = 100 * time.Millisecond
	// retryInterval follows a failure. It does not grow, since one namespace's trouble must not delay the others.
	retryInterval = 5 * time.Second
	// recheckInterval is how often a namespace that stays in Terminating is looked at.
	recheckInterval = 15 * time.Second
)

// Reconciler sweeps the cluster's namespaces.
type Reconciler struct {
	Client client.Client
	// Live reads from the API server. No namespace is deleted on the cache's word.
	Live     client.Reader
	Activity *activity.Observer
	Remover  *teardown.Remover
	Recorder events.EventRecorder
	Clock    clock.PassiveClock

	Homes fission.Homes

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
		return []ctrl.Request{{NamespacedName: client.ObjectKey{Name: "all"}}}
	})
	edited := builder.WithPredicates(predicate.GenerationChangedPredicate{})
	return ctrl.NewControllerManagedBy(manager).
		Named("namespacecleanuppolicy").
		Watches(&v1alpha1.NamespaceCleanupPolicy{}, sweep, edited).
		Watches(&v1alpha1.FunctionTenant{}, sweep, edited).
		Watches(&corev1.Namespace{}, sweep).
		WithOptions(options).
		Complete(r)
}

// Reconcile makes one sweep. A deletion is recorded in the policy's status by
// one sweep and carried out by the next, so a crash cannot break the rate limit.
func (r *Reconciler) Reconcile(ctx context.Context, _ ctrl.Request) (ctrl.Result, error) {
	s, err := r.observe(ctx)
	if err != nil {
		return ctrl.Result{}, err
	}
	for _, subject := range s.subjects {
		s.note(subject.Policies, r.annotate(ctx, subject))
		s.note(subject.Policies, r.unstick(ctx, s, subject))
	}
	for i := range s.policies {
		policy := s.policies[i].DeepCopy()
		s.note([]string{policy.Name}, r.continueDeletions(ctx, s, policy))
		s.note([]string{policy.Name}, r.beginDeletions(ctx, s, policy))
		policy.Status = summarize(s, policy)
		s.note(nil, r.report(ctx, &s.policies[i], policy))
	}
	if s.err != nil {
		log.FromContext(ctx).Error(s.err, "Part of the sweep failed, and will be tried again")
	}
	return ctrl.Result{RequeueAfter: s.wakeAfter(r.Clock.Now())}, nil
}

// sweep is what one pass has seen, and how it has fared.
type sweep struct {
	now      time.Time
	policies []v1alpha1.NamespaceCleanupPolicy
	// reserved is read again, exactly, before the sweep's first deletion.
	reserved        expiry.Reserved
	reservedIsExact bool
	// subjects are in the order of their expiry.
	subjects []*subject

	// failures holds the first of each policy's, and err the first of all.
	failures map[string]error
	err      error
	// soonest is the time of the next sweep that no watch will ask for.
	soonest time.Time
}

// subject is a namespace that a policy matches, or that bears the marks of one.
type subject struct {
	expiry.Verdict
	namespace *corev1.Namespace
	// holders says what keeps it in Terminating.
	holders string
}

// errOutdated ends a part of the sweep whose policies have changed under it.
var errOutdated = errors.New("the policies have changed")

// note takes in an error of the named policies, and lets the sweep go on with the others' work.
func (s *sweep) note(policies []string, err error) {
	switch {
	case err == nil:
	case apierrors.IsConflict(err) || errors.Is(err, errOutdated):
		s.wakeAt(s.now.Add(afterConflict))
	default:
		s.wakeAt(s.now.Add(retryInterval))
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

func (s *sweep) wakeAt(at time.Time) {
	if !at.IsZero() && (s.soonest.IsZero() || at.Before(s.soonest)) {
		s.soonest = at
	}
}

func (s *sweep) wakeAfter(now time.Time) time.Duration {
	if s.soonest.IsZero() {
		return 0
	}
	return max(s.soonest.Sub(now), time.Millisecond)
}
