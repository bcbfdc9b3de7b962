package app

import (
	"cmp"
	"context"
	"sync/atomic"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	"k8s.io/utils/clock"
	"k8s.io/utils/ptr"
	ctrl "sigs.k8s.io/controller-runtime"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/internal/fission"
	"functionapp.dev/operator/internal/kube/wake"
)

// executorGrace lets Fission's executor restart without a change to any app's status.
const executorGrace = 10 * time.Second

// executorWatch is a small controller that finds out, once for all apps, whether Fission's executor is down.
type executorWatch struct {
	fission *fission.Cluster
	clock   clock.PassiveClock
	waker   *wake.Waker
	wakeAll func(context.Context)

	down atomic.Bool
	// graceEnds is zero while a pod is ready.
	graceEnds time.Time
}

// Reconcile wakes all apps when an outage begins or ends.
func (w *executorWatch) Reconcile(ctx context.Context, request ctrl.Request) (ctrl.Result, error) {
	w.waker.Reset(request.NamespacedName)
	executor, err := w.fission.ExecutorDeployment(ctx)
	if err != nil {
		return ctrl.Result{}, err
	}
	if w.update(executor, w.clock.Now()) {
		w.wakeAll(ctx)
	}
	if !w.down.Load() {
		w.waker.At(request.NamespacedName, w.graceEnds)
	}
	return ctrl.Result{}, nil
}

// update takes in the executor's Deployment, which may be nil, and reports whether an outage has begun or ended.
func (w *executorWatch) update(executor *appsv1.Deployment, now time.Time) (changed bool) {
	if !executorUnready(executor) {
		w.graceEnds = time.Time{}
		return w.down.Swap(false)
	}
	w.graceEnds = cmp.Or(w.graceEnds, now.Add(executorGrace))
	return (scaledToZero(executor) || !now.Before(w.graceEnds)) && !w.down.Swap(true)
}

func executorUnready(executor *appsv1.Deployment) bool {
	return executor != nil && (scaledToZero(executor) || executor.Status.ReadyReplicas == 0 && executor.Status.ObservedGeneration > 0)
}

func scaledToZero(deployment *appsv1.Deployment) bool {
	return ptr.Deref(deployment.Spec.Replicas, 1) == 0
}

// failure is not nil while the executor is down. An outage that an app's status shows gets no new grace when the operator restarts.
func (w *executorWatch) failure(ctx context.Context, app *v1alpha1.FunctionApp) (*v1alpha1.Failure, error) {
	executor, err := w.fission.ExecutorDeployment(ctx)
	if !executorUnready(executor) || !w.down.Load() && !scaledToZero(executor) && !hasReason(app, v1alpha1.ReasonExecutorUnavailable) {
		return nil, err
	}
	return v1alpha1.Failuref(v1alpha1.ReasonExecutorUnavailable,
		"Fission's executor has no ready pod, so calls stall and no pod is made; see kubectl describe deployment %s -n %s",
		fission.ExecutorName, w.fission.Namespace()), nil
}
