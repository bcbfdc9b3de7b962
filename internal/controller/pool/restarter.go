// Package pool looks after the pools of warm pods that Pooled apps share. The Restarter
// brings back a pool that Fission has lost, and the Reaper deletes the pods that apps have taken and no longer need.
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
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/handler"

	"functionapp.dev/operator/internal/fission"
	"functionapp.dev/operator/internal/telemetry/recorder"
)

// +kubebuilder:rbac:groups=fission.io,resources=environments,verbs=get;list;watch;update

// Restarter brings back a pool whose Deployment is gone. Fission's executor can delete that Deployment as it restarts, and
// never notices, so every cold start in the pool would wait for ever. Closing the pool for a moment makes the executor start it afresh.
type Restarter struct {
	Fission *fission.Cluster

	client client.Client
	cache  client.Reader
	events events.EventRecorder
	// outages needs no lock, since there is one worker.
	outages map[client.ObjectKey]outage
}

// SetupWithManager needs the manager's cache to have fission.PoolIndex.
func (r *Restarter) SetupWithManager(manager ctrl.Manager) error {
	r.client, r.cache, r.events = manager.GetClient(), manager.GetCache(), recorder.Truncating(manager.GetEventRecorder("pool"))
	r.outages = map[client.ObjectKey]outage{}
	itsPool := handler.EnqueueRequestsFromMapFunc(func(_ context.Context, object client.Object) (pools []ctrl.Request) {
		for _, name := range fission.IndexByPool(object) {
			pools = append(pools, ctrl.Request{NamespacedName: client.ObjectKey{Namespace: object.GetNamespace(), Name: name}})
		}
		return pools
	})
	return ctrl.NewControllerManagedBy(manager).Named("pool").
		WatchesRawSource(r.Fission.Source(&fv1.Environment{}, itsPool)).
		Watches(&appsv1.Deployment{}, itsPool).
		Watches(&corev1.Pod{}, itsPool).
		Complete(r)
}

// Reconcile looks after one pool.
func (r *Restarter) Reconcile(ctx context.Context, request ctrl.Request) (ctrl.Result, error) {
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
	if err := r.apply(ctx, step, environment); apierrors.IsConflict(err) || apierrors.IsNotFound(err) {
		return ctrl.Result{}, nil // The change that the cache lacks brings another reconcile.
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

func (r *Restarter) apply(ctx context.Context, step step, environment *fv1.Environment) error {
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
