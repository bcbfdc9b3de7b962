// Package tenant reconciles FunctionTenants. It keeps each one's namespace ready for apps, and deletes it when the tenant expires.
package tenant

import (
	"context"
	"errors"
	"time"

	fissionv1 "github.com/fission/fission/pkg/apis/core/v1"
	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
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
	"functionapp.dev/operator/internal/kube/wake"
	"functionapp.dev/operator/internal/tenancy/activity"
	"functionapp.dev/operator/internal/tenancy/expiry"
	"functionapp.dev/operator/internal/tenancy/teardown"
)

const (
	workers = 4
	// recheckInterval covers what no watch reports: Fission's settings, and a namespace that is stuck.
	recheckInterval = 15 * time.Second
	// raceRetryInterval gives the cache a moment to catch up.
	raceRetryInterval = 50 * time.Millisecond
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
	Waker    *wake.Waker

	Ceilings         Ceilings
	SystemNamespaces fission.SystemNamespaces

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
	byNamespace := r.enqueueTenant(client.Object.GetNamespace)
	edited := predicate.Or(predicate.GenerationChangedPredicate{}, predicate.AnnotationChangedPredicate{}, predicate.LabelChangedPredicate{})
	masterKey := predicate.NewPredicateFuncs(func(secret client.Object) bool { return secret.GetName() == fission.MasterKeySecret })
	return ctrl.NewControllerManagedBy(manager).
		For(&v1alpha1.FunctionTenant{}, builder.WithPredicates(edited)).
		Watches(&corev1.Namespace{}, r.enqueueTenant(client.Object.GetName)).
		Watches(&corev1.ResourceQuota{}, byNamespace).
		Watches(&corev1.LimitRange{}, byNamespace).
		Watches(&networkingv1.NetworkPolicy{}, byNamespace).
		Watches(&rbacv1.RoleBinding{}, byNamespace).
		WatchesMetadata(&corev1.Secret{}, byNamespace, builder.WithPredicates(masterKey)).
		WatchesRawSource(r.Fission.Source(&fissionv1.FissionTenant{}, r.enqueueTenant(onboardedNamespace))).
		WatchesRawSource(r.Waker).
		WithOptions(options).
		Complete(r)
}

func onboardedNamespace(object client.Object) string {
	if onboarded, ok := object.(*fissionv1.FissionTenant); ok {
		return onboarded.Spec.Namespace
	}
	return ""
}

// enqueueTenant enqueues the tenant that an object belongs to, if there is one.
func (r *Reconciler) enqueueTenant(name func(client.Object) string) handler.EventHandler {
	return handler.EnqueueRequestsFromMapFunc(func(ctx context.Context, object client.Object) []ctrl.Request {
		key := client.ObjectKey{Name: name(object)}
		if err := r.Client.Get(ctx, key, &v1alpha1.FunctionTenant{}); apierrors.IsNotFound(err) {
			return nil
		}
		return []ctrl.Request{{NamespacedName: key}}
	})
}

// Reconcile observes a tenant, decides what to do, applies that, and writes the status.
func (r *Reconciler) Reconcile(ctx context.Context, request ctrl.Request) (ctrl.Result, error) {
	r.Waker.Reset(request.NamespacedName)
	tenant := &v1alpha1.FunctionTenant{}
	if err := r.Live.Get(ctx, request.NamespacedName, tenant); err != nil || v1alpha1.Released(tenant) {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	observed, err := r.observe(ctx, tenant)
	if err != nil {
		return ctrl.Result{}, err
	}
	next := decide(observed, r.Ceilings)
	if next.action == tearDown {
		if observed.Reserved, err = teardown.Reserved(ctx, r.Live, r.SystemNamespaces); err != nil {
			return ctrl.Result{}, err
		}
		next = decide(observed, r.Ceilings)
	}
	done, applyErr := r.apply(ctx, observed, next)
	if done.gone {
		return ctrl.Result{}, applyErr
	}
	status := statusFor(observed, next, done, applyErr)
	switch err := errors.Join(applyErr, r.updateStatus(ctx, observed, status)); {
	case isRace(err):
		r.Waker.At(request.NamespacedName, r.Clock.Now().Add(raceRetryInterval))
	case err != nil:
		return ctrl.Result{}, err
	default:
		r.scheduleNext(observed, next, done, status)
	}
	return ctrl.Result{}, nil
}

// isRace reports whether an error only means that someone else wrote first.
func isRace(err error) bool {
	return apierrors.IsConflict(err) || apierrors.IsAlreadyExists(err) || errors.Is(err, errRecreating) ||
		apierrors.HasStatusCause(err, corev1.NamespaceTerminatingCause)
}

// scheduleNext asks for the reconciles that no watch would bring.
func (r *Reconciler) scheduleNext(observed observation, next plan, done outcome, status v1alpha1.FunctionTenantStatus) {
	key := client.ObjectKeyFromObject(observed.Tenant)
	r.Waker.At(key, next.expiry.NextChange)
	if next.action == writeStatusOnly {
		r.Waker.Now(key)
	}
	if done.waitingFor != "" {
		r.Waker.At(key, observed.Now.Add(teardown.PollInterval))
	}
	if tracksActivity(observed.Tenant) && !next.expiry.Expired() {
		r.Waker.At(key, observed.Now.Add(expiry.ReadingInterval(observed.Tenant.Spec.Expiry.IdleFor)))
	}
	if observed.Namespace != nil && !meta.IsStatusConditionTrue(status.Conditions, v1alpha1.ConditionReady) {
		r.Waker.At(key, observed.Now.Add(recheckInterval))
	}
	if observed.Namespace == nil && next.failure != nil {
		r.Waker.At(key, observed.Now.Add(time.Minute)) // A fixed expiry comes within the ceiling as time passes.
	}
}
