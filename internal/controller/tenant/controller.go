// Package functiontenant keeps each FunctionTenant's namespace ready for apps, and removes it when its time is up.
package functiontenant

import (
	"context"
	"errors"
	"time"

	fissionv1 "github.com/fission/fission/pkg/apis/core/v1"
	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/client-go/tools/events"
	"k8s.io/utils/clock"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/predicate"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/internal/fission"
	"functionapp.dev/operator/internal/kube/heal"
	"functionapp.dev/operator/internal/tenancy/activity"
	"functionapp.dev/operator/internal/tenancy/expiry"
	"functionapp.dev/operator/internal/tenancy/teardown"
)

const (
	workers = 4
	// recheckInterval covers what no watch reports: Fission's settings, and a namespace that is stuck.
	recheckInterval = 15 * time.Second
	// atOnce asks for the next pass, which acts on what this one recorded.
	atOnce = time.Millisecond
)

// Reconciler reconciles FunctionTenants.
type Reconciler struct {
	Client client.Client
	// Live reads from the API server. A tenant and its namespace are never judged from the cache.
	Live     client.Reader
	Fission  *fission.Cluster
	Activity *activity.Observer
	Remover  *teardown.Remover
	Recorder events.EventRecorder
	Clock    clock.PassiveClock

	Ceilings Ceilings
	Homes    fission.Homes

	repairs heal.Pace
}

// +kubebuilder:rbac:groups=functionapp.dev,resources=functiontenants,verbs=get;list;watch;patch;delete
// +kubebuilder:rbac:groups=functionapp.dev,resources=functiontenants/status;functiontenants/finalizers,verbs=update
// +kubebuilder:rbac:groups="",resources=namespaces,verbs=get;list;watch;create;patch
// +kubebuilder:rbac:groups="",resources=resourcequotas;limitranges,verbs=get;list;watch;create;update;delete
// +kubebuilder:rbac:groups="",resources=secrets,verbs=get;list;watch
// +kubebuilder:rbac:groups=networking.k8s.io,resources=networkpolicies,verbs=get;list;watch;create;update;delete
// +kubebuilder:rbac:groups=rbac.authorization.k8s.io,resources=rolebindings,verbs=get;list;watch;create;update;delete
// +kubebuilder:rbac:groups=rbac.authorization.k8s.io,resources=clusterroles,verbs=bind,resourceNames=functionapp-tenant-owner;functionapp-tenant-secrets
// +kubebuilder:rbac:groups=apiextensions.k8s.io,resources=customresourcedefinitions,verbs=get,resourceNames=functiontenants.functionapp.dev
// +kubebuilder:rbac:groups=events.k8s.io,resources=events,verbs=create;patch

// SetupWithManager registers the controller.
func (r *Reconciler) SetupWithManager(manager ctrl.Manager, options controller.Options) error {
	options.MaxConcurrentReconciles = workers
	byNamespace := r.tenantNamed(client.Object.GetNamespace)
	edited := predicate.Or(predicate.GenerationChangedPredicate{}, predicate.AnnotationChangedPredicate{}, predicate.LabelChangedPredicate{})
	masterKey := predicate.NewPredicateFuncs(func(secret client.Object) bool { return secret.GetName() == fission.MasterKeySecret })
	return ctrl.NewControllerManagedBy(manager).
		For(&v1alpha1.FunctionTenant{}, builder.WithPredicates(edited)).
		Watches(&corev1.Namespace{}, r.tenantNamed(client.Object.GetName)).
		Watches(&corev1.ResourceQuota{}, byNamespace).
		Watches(&corev1.LimitRange{}, byNamespace).
		Watches(&networkingv1.NetworkPolicy{}, byNamespace).
		Watches(&rbacv1.RoleBinding{}, byNamespace).
		WatchesMetadata(&corev1.Secret{}, byNamespace, builder.WithPredicates(masterKey)).
		WatchesRawSource(r.Fission.Source(&fissionv1.FissionTenant{}, r.tenantNamed(onboardedNamespace))).
		WithOptions(options).
		Complete(r)
}

func onboardedNamespace(object client.Object) string {
	if onboarded, ok := object.(*fissionv1.FissionTenant); ok {
		return onboarded.Spec.Namespace
	}
	return ""
}

// tenantNamed wakes the tenant that an object belongs to, if there is one.
func (r *Reconciler) tenantNamed(name func(client.Object) string) handler.EventHandler {
	return handler.EnqueueRequestsFromMapFunc(func(ctx context.Context, object client.Object) []ctrl.Request {
		key := client.ObjectKey{Name: name(object)}
		if err := r.Client.Get(ctx, key, &v1alpha1.FunctionTenant{}); apierrors.IsNotFound(err) {
			return nil
		}
		return []ctrl.Request{{NamespacedName: key}}
	})
}

// Reconcile takes one tenant one step along.
func (r *Reconciler) Reconcile(ctx context.Context, request ctrl.Request) (ctrl.Result, error) {
	tenant := &v1alpha1.FunctionTenant{}
	if err := r.Live.Get(ctx, request.NamespacedName, tenant); err != nil || v1alpha1.Released(tenant) {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	seen, err := r.observe(ctx, tenant)
	if err != nil {
		return ctrl.Result{}, err
	}
	next := decide(seen, r.Ceilings)
	if next.action == tearDown {
		if seen.Reserved, err = teardown.Reserved(ctx, r.Live, r.Homes); err != nil {
			return ctrl.Result{}, err
		}
		next = decide(seen, r.Ceilings)
	}
	done, applyErr := r.apply(ctx, seen, next)
	if done.released {
		return ctrl.Result{}, applyErr
	}
	status := statusFor(seen, next, done, applyErr)
	if err := errors.Join(applyErr, r.report(ctx, seen, status)); err != nil {
		if isRace(err) {
			return ctrl.Result{RequeueAfter: 50 * time.Millisecond}, nil
		}
		return ctrl.Result{}, err
	}
	if after := wakeAfter(seen, next, done, status); after > 0 {
		return ctrl.Result{RequeueAfter: max(after-r.Clock.Since(seen.Now), atOnce)}, nil
	}
	return ctrl.Result{}, nil
}

// isRace reports an error that only says that someone else wrote first.
func isRace(err error) bool {
	return apierrors.IsConflict(err) || apierrors.IsAlreadyExists(err) || errors.Is(err, errReplacing) ||
		apierrors.HasStatusCause(err, corev1.NamespaceTerminatingCause)
}

// wakeAfter counts from the observation. It returns zero if only a watch can bring news.
func wakeAfter(seen observation, next plan, done outcome, status v1alpha1.FunctionTenantStatus) time.Duration {
	var soonest time.Duration
	wake := func(after time.Duration) {
		if after = max(after, atOnce); soonest == 0 || after < soonest {
			soonest = after
		}
	}
	if next.action == recordFirst {
		wake(atOnce)
	}
	if done.waitingFor != "" {
		wake(teardown.PollInterval)
	}
	if !next.expiry.NextChange.IsZero() {
		wake(next.expiry.NextChange.Sub(seen.Now))
	}
	if tracksActivity(seen.Tenant) && !next.expiry.Expired() {
		wake(expiry.ReadingInterval(seen.Tenant.Spec.Expiry.IdleFor))
	}
	if seen.Namespace != nil && !isReady(status) {
		wake(recheckInterval)
	}
	if seen.Namespace == nil && next.refusal != nil {
		wake(time.Minute) // A fixed expiry comes within the ceiling as time passes.
	}
	return soonest
}
