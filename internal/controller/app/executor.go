package functionapp

import (
	"context"
	"sync"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	"k8s.io/client-go/util/workqueue"
	"k8s.io/utils/clock"
	"k8s.io/utils/ptr"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/event"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/internal/fission"
)

// executorGrace lets the executor restart without a word to any app.
const executorGrace = 10 * time.Second

// executorWatch is the one opinion that all apps share of Fission's executor.
type executorWatch struct {
	mutex sync.Mutex
	down  bool
	// graceEnds is zero while a pod is ready.
	graceEnds time.Time
	alarm     clock.Timer
}

// note takes in the executor's Deployment, if it has one, and reports whether an outage began or ended.
// Of an outage that is known already, no grace is left.
func (w *executorWatch) note(executor *appsv1.Deployment, known bool, now time.Time) (changed bool) {
	was := w.down
	switch {
	case executor != nil && ptr.Deref(executor.Spec.Replicas, 1) == 0:
		w.down = true
	case executor == nil, executor.Status.ReadyReplicas > 0, executor.Status.ObservedGeneration == 0:
		w.down, w.graceEnds = false, time.Time{}
	default:
		if w.graceEnds.IsZero() {
			w.graceEnds = now.Add(executorGrace)
		}
		w.down = w.down || known || !now.Before(w.graceEnds)
	}
	return w.down != was
}

// observeExecutor says so while the executor is down. The app's status carries that over a restart of the operator.
func (p *pass) observeExecutor(ctx context.Context) (*v1alpha1.Failure, error) {
	down, err := p.checkExecutor(ctx, hasReason(p.app, v1alpha1.ReasonExecutorUnavailable))
	if !down {
		return nil, err
	}
	return v1alpha1.Failuref(v1alpha1.ReasonExecutorUnavailable,
		"Fission's executor has no ready pod, so calls stall and no pod is made; see kubectl describe deployment %s -n %s",
		fission.ExecutorName, p.Fission.Namespace()), nil
}

// checkExecutor reports whether it is down, and wakes all apps if that is news.
func (r *Reconciler) checkExecutor(ctx context.Context, known bool) (bool, error) {
	w := &r.outages.executor
	w.mutex.Lock()
	defer w.mutex.Unlock()
	executor, err := r.Fission.ExecutorDeployment(ctx)
	if err != nil {
		return false, err
	}
	now := r.Clock.Now()
	if w.note(executor, known, now) {
		r.wakeAll(ctx)
	}
	if w.alarm != nil {
		w.alarm.Stop()
		w.alarm = nil
	}
	if !w.down && !w.graceEnds.IsZero() {
		w.alarm = r.Clock.AfterFunc(w.graceEnds.Sub(now), func() { r.recheckExecutor(context.WithoutCancel(ctx)) })
	}
	return w.down, nil
}

func (r *Reconciler) recheckExecutor(ctx context.Context) {
	if _, err := r.checkExecutor(ctx, false); err != nil && ctx.Err() == nil {
		ctrl.LoggerFrom(ctx).Error(err, "Could not read the Deployment of Fission's executor")
	}
}

func (r *Reconciler) wakeAll(ctx context.Context) {
	for _, app := range r.find(ctx, "", "", "") {
		r.waker.wake(app.NamespacedName)
	}
}

func (r *Reconciler) isExecutor(deployment client.Object) bool {
	return deployment.GetNamespace() == r.Fission.Namespace() && deployment.GetName() == fission.ExecutorName
}

// executorEvents wakes all apps when Fission comes, goes or serves other namespaces, but not when its executor restarts.
func (r *Reconciler) executorEvents() handler.EventHandler {
	type queue = workqueue.TypedRateLimitingInterface[reconcile.Request]
	changed := func(ctx context.Context, tenancy bool) {
		if r.recheckExecutor(ctx); tenancy {
			r.wakeAll(ctx)
		}
	}
	return handler.Funcs{
		CreateFunc: func(ctx context.Context, created event.CreateEvent, _ queue) { changed(ctx, !created.IsInInitialList) },
		DeleteFunc: func(ctx context.Context, _ event.DeleteEvent, _ queue) { changed(ctx, true) },
		UpdateFunc: func(ctx context.Context, change event.UpdateEvent, _ queue) {
			changed(ctx, fission.TenancyChanged(change.ObjectOld.(*appsv1.Deployment), change.ObjectNew.(*appsv1.Deployment)))
		},
	}
}
