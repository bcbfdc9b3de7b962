// Package pool brings back the warm pods of a pool whose Deployment is gone. Fission's executor can delete
// that Deployment as it restarts, and never misses it: every cold start in the pool would then wait for good.
package pool

import (
	"context"
	"time"

	fv1 "github.com/fission/fission/pkg/apis/core/v1"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/client-go/tools/events"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/event"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/predicate"

	"functionapp.dev/operator/internal/fission"
	"functionapp.dev/operator/internal/telemetry/recorder"
)

// +kubebuilder:rbac:groups=fission.io,resources=environments,verbs=get;list;watch;update

// Reconciler closes a lost pool for a moment, which alone makes the executor start it afresh.
type Reconciler struct {
	Fission *fission.Cluster

	client client.Client
	cache  client.Reader
	events events.EventRecorder
	// outages needs no lock, since there is one worker.
	outages map[client.ObjectKey]outage
}

// SetupWithManager needs the manager's cache to have fission.PoolIndex.
func (r *Reconciler) SetupWithManager(manager ctrl.Manager) error {
	r.client, r.cache, r.events = manager.GetClient(), manager.GetCache(), notice.Fitting(manager.GetEventRecorder("pool"))
	r.outages = map[client.ObjectKey]outage{}
	itsPool := handler.EnqueueRequestsFromMapFunc(func(_ context.Context, object client.Object) (pools []ctrl.Request) {
		for _, name := range fission.IndexByPool(object) {
			pools = append(pools, ctrl.Request{NamespacedName: client.ObjectKey{Namespace: object.GetNamespace(), Name: name}})
		}
		return pools
	})
	return ctrl.NewControllerManagedBy(manager).Named("pool").
		WatchesRawSource(r.Fission.Source(&fv1.Environment{}, itsPool)).
		Watches(&appsv1.Deployment{}, itsPool, builder.WithPredicates(joinsOrLeaves)).
		Watches(&corev1.Pod{}, itsPool, builder.WithPredicates(joinsOrLeaves)).
		Complete(r)
}

// joinsOrLeaves drops changes of status, of which each cold start brings several.
var joinsOrLeaves = predicate.Or[client.Object](predicate.LabelChangedPredicate{}, predicate.Funcs{
	UpdateFunc: func(change event.UpdateEvent) bool { return change.ObjectNew.GetDeletionTimestamp() != nil },
})

// Reconcile looks after one pool.
func (r *Reconciler) Reconcile(ctx context.Context, request ctrl.Request) (ctrl.Result, error) {
	if !r.Fission.Installed() {
		return ctrl.Result{}, nil
	}
	environment := &fv1.Environment{}
	if err := r.Fission.Reader().Get(ctx, request.NamespacedName, environment); err != nil || environment.DeletionTimestamp != nil {
		delete(r.outages, request.NamespacedName)
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	workloads, err := fission.ReadPoolWorkloads(ctx, r.cache, request.NamespacedName)
	if err != nil {
		return ctrl.Result{}, err
	}
	now := time.Now()
	seen := observation{now: now, created: environment.CreationTimestamp.Time, closed: fission.PoolClosed(environment), exists: workloads.Exist()}
	next, step := decide(r.outages[request.NamespacedName], seen)
	if err := r.take(ctx, step, environment); apierrors.IsConflict(err) || apierrors.IsNotFound(err) {
		return ctrl.Result{}, nil // The change that the cache lacks brings another pass.
	} else if err != nil {
		return ctrl.Result{}, err
	}
	if next.due.IsZero() {
		delete(r.outages, request.NamespacedName)
		return ctrl.Result{}, nil
	}
	r.outages[request.NamespacedName] = next
	return ctrl.Result{RequeueAfter: next.due.Sub(now)}, nil
}

func (r *Reconciler) take(ctx context.Context, step step, environment *fv1.Environment) error {
	switch step {
	case wait:
		return nil
	case closePool:
		fission.ClosePool(environment)
	case reopenPool:
		fission.ReopenPool(environment)
	}
	err := r.client.Update(ctx, environment)
	if err == nil && step == closePool {
		ctrl.LoggerFrom(ctx).Info("Restarting a pool that has no Deployment")
		r.events.Eventf(environment, nil, corev1.EventTypeWarning, "PoolRestarted", "Reconcile",
			"The pool has no Deployment, so Fission's executor is made to start it afresh")
	}
	return err
}
