// Package scale follows the calls to Dedicated apps. It tells the app controller how many pods they need, writes
// the granted number to their Deployments, and keeps a sleeping app awake while it has a call.
//
// An app with calls is probed every second. For an idle one, a request waits at each pod until the next call comes.
package scale

import (
	"context"
	"errors"
	"maps"
	"net/http"
	"sync"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/clock"
	"k8s.io/utils/ptr"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/predicate"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/internal/app/autoscale"
	"functionapp.dev/operator/internal/app/quota"
	"functionapp.dev/operator/internal/controller/children"
	"functionapp.dev/operator/internal/guard/probe"
	"functionapp.dev/operator/internal/kube/jobs"
	"functionapp.dev/operator/internal/kube/statuserr"
	"functionapp.dev/operator/internal/kube/wake"
)

const (
	// askAgainPause is how often the app controller hears of a demand that it has not granted, since the quota may have room by then.
	askAgainPause = 5 * time.Second
	// awaitRetryPause follows a pod that cannot wait for a call, as one with an earlier guard.
	awaitRetryPause = 5 * time.Second
)

// Reconciler scales apps.
type Reconciler struct {
	children.Clients
	Clock   clock.Clock
	Workers int
	// Pods and Dial both reach function pods.
	Pods *http.Client
	Dial probe.DialFunc
	// WakeApp asks the app controller for a reconcile.
	WakeApp func(client.ObjectKey)

	// waker keeps real time, which is what the guards measure.
	waker *wake.Waker
	// apps maps the key of an app to its *appState, and demand to a map[string]int32.
	apps, demand sync.Map
}

// appState is what is kept of an app between reconciles. After a restart, its pods stay until their calls have been measured again.
type appState struct {
	instances map[string]*instanceState
	// waits holds the requests that wait for a call.
	waits              *jobs.Group
	sampledAt, askedAt time.Time
}

// Demand returns how many pods the calls to each of an app's serving instances need. Do not change the map.
func (r *Reconciler) Demand(app client.ObjectKey) map[string]int32 {
	stored, _ := r.demand.Load(app)
	demand, _ := stored.(map[string]int32)
	return demand
}

// SetupWithManager watches apps, and the pods of those that are followed.
func (r *Reconciler) SetupWithManager(manager ctrl.Manager) error {
	r.waker = wake.New(clock.RealClock{})
	followed := builder.WithPredicates(predicate.NewPredicateFuncs(func(child client.Object) bool {
		_, found := r.apps.Load(children.AppOf(child))
		return found
	}))
	toApp := handler.EnqueueRequestsFromMapFunc(children.ToApp)
	return ctrl.NewControllerManagedBy(manager).Named("scale").For(&v1alpha1.FunctionApp{}).WatchesRawSource(r.waker).
		Watches(&corev1.Pod{}, toApp, followed).Watches(&appsv1.Deployment{}, toApp, followed).
		// A tenant's defaults reach an app's status only if they change its minimum.
		Watches(&v1alpha1.FunctionTenant{}, handler.EnqueueRequestsFromMapFunc(r.appsOfTenant), builder.WithPredicates(predicate.GenerationChangedPredicate{})).
		WithOptions(controller.Options{MaxConcurrentReconciles: r.Workers}).Complete(r)
}

func (r *Reconciler) appsOfTenant(ctx context.Context, tenant client.Object) (requests []ctrl.Request) {
	var apps v1alpha1.FunctionAppList
	_ = r.Cache.List(ctx, &apps, client.InNamespace(tenant.GetName()), client.UnsafeDisableDeepCopy) // The cache has started.
	for i := range apps.Items {
		requests = append(requests, ctrl.Request{NamespacedName: client.ObjectKeyFromObject(&apps.Items[i])})
	}
	return requests
}

// Reconcile measures an app's calls if that is due, and gives its Deployments the pods that its status grants.
func (r *Reconciler) Reconcile(ctx context.Context, request ctrl.Request) (ctrl.Result, error) {
	key := request.NamespacedName
	r.waker.Reset(key)
	app, scale, err := r.readApp(ctx, key)
	if err != nil {
		return ctrl.Result{}, err
	} else if app == nil {
		r.forget(key)
		return ctrl.Result{}, nil
	}
	stored, _ := r.apps.LoadOrStore(key, &appState{waits: jobs.NewGroup(key, clock.RealClock{}, r.waker.Now)})
	state := stored.(*appState)
	instances, err := r.readInstances(ctx, app, state)
	if err != nil {
		return ctrl.Result{}, err
	}
	if due := state.sampledAt.Add(autoscale.Interval); !time.Now().Before(due) {
		state.sampledAt = time.Now()
		for _, instance := range instances {
			r.measure(ctx, instance, scale.MaxReplicas)
		}
	}
	r.publish(key, state, instances, scale)

	var errs []error
	for _, instance := range instances {
		errs = append(errs, r.scale(ctx, app, instance))
		if instance.active(scale.MinReplicas) {
			r.waker.At(key, state.sampledAt.Add(autoscale.Interval))
		} else {
			r.awaitCall(ctx, state.waits, instance)
		}
	}
	state.waits.CancelUnwanted()
	return ctrl.Result{}, statuserr.IgnoreStale(errors.Join(errs...))
}

// readApp returns nil for an app that can neither scale nor sleep. Do not change the app.
func (r *Reconciler) readApp(ctx context.Context, key client.ObjectKey) (*v1alpha1.FunctionApp, quota.Scale, error) {
	var app v1alpha1.FunctionApp
	var tenant v1alpha1.FunctionTenant
	if err := r.Cache.Get(ctx, key, &app, client.UnsafeDisableDeepCopy); err != nil {
		return nil, quota.Scale{}, client.IgnoreNotFound(err)
	}
	err := client.IgnoreNotFound(r.Cache.Get(ctx, client.ObjectKey{Name: key.Namespace}, &tenant, client.UnsafeDisableDeepCopy))
	scale := quota.Scaling(app.Spec.Scaling, ptr.Deref(tenant.Spec.Defaults, v1alpha1.TenantDefaults{}).Scaling)
	if err != nil || v1alpha1.Released(&app) || app.DeletionTimestamp != nil || scale.Pooled || scale.MinReplicas == scale.MaxReplicas {
		return nil, scale, err
	}
	return &app, scale, nil
}

func (r *Reconciler) forget(key client.ObjectKey) {
	r.demand.Delete(key)
	if state, found := r.apps.LoadAndDelete(key); found {
		state.(*appState).waits.CancelAll()
	}
}

// publish wakes the app controller if its status lags behind the demand.
func (r *Reconciler) publish(key client.ObjectKey, state *appState, instances []instance, scale quota.Scale) {
	demand, granted := map[string]int32{}, true
	for _, instance := range instances {
		demand[instance.Name] = min(max(instance.estimate.Pods(), scale.MinReplicas), scale.MaxReplicas)
		granted = granted && demand[instance.Name] == max(instance.DesiredReplicas, scale.MinReplicas, 1)
	}
	// A fall to what the quota allows ends ScalingLimited, although the status has granted it already.
	known := r.Demand(key)
	r.demand.Store(key, demand)
	if changed := len(known) > 0 && !maps.Equal(known, demand); changed || !granted && time.Since(state.askedAt) > askAgainPause {
		state.askedAt = time.Now()
		r.WakeApp(key)
	}
}

// awaitCall has the app reconciled when one of an idle instance's pods gets a call.
func (r *Reconciler) awaitCall(ctx context.Context, waits *jobs.Group, instance instance) {
	for i := range instance.pods {
		address, token := instance.pods[i].Status.PodIP, instance.token
		jobs.Ensure(ctx, waits, string(instance.pods[i].UID), nil, func(ctx context.Context) (*struct{}, error) {
			for !probe.AwaitCall(ctx, r.Dial, address, token) && ctx.Err() == nil {
				jobs.Sleep(ctx, awaitRetryPause)
			}
			return &struct{}{}, nil
		})
	}
}
