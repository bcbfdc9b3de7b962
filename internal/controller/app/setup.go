package app

import (
	"context"
	"errors"

	fv1 "github.com/fission/fission/pkg/apis/core/v1"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/client-go/util/workqueue"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller"
	"sigs.k8s.io/controller-runtime/pkg/event"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/predicate"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/internal/controller/children"
	"functionapp.dev/operator/internal/fission"
	"functionapp.dev/operator/internal/fission/traffic"
	"functionapp.dev/operator/internal/kube/fairqueue"
	"functionapp.dev/operator/internal/kube/jobs"
	"functionapp.dev/operator/internal/kube/wake"
	"functionapp.dev/operator/internal/telemetry/recorder"
)

// namespacesToFillWorkers is how many namespaces it takes to keep all workers busy.
const namespacesToFillWorkers = 4

// SetupWithManager indexes what apps depend on, and watches it.
func (r *Reconciler) SetupWithManager(ctx context.Context, manager ctrl.Manager) error {
	find := appFinder{r.Clients}
	r.events = recorder.Truncating(manager.GetEventRecorder("functionapp"))
	r.packs, r.logReads, r.storageChecks = jobs.NewLimiter(packsAtOnce), make(semaphore, outageCallsAtOnce), make(semaphore, outageCallsAtOnce)
	r.states.clock, r.states.wake = r.Clock, r.Waker.Now
	r.upgrades = &upgradeQueue{policy: r.UpgradePolicy, concurrency: r.UpgradeConcurrency, wake: r.Waker.Now}
	r.monitor = traffic.NewMonitor(r.Fission.Routers, r.Pods, r.Waker.Now)
	r.executor = &executorWatch{fission: r.Fission, clock: r.Clock, waker: wake.New(r.Clock), wakeAll: func(ctx context.Context) {
		for _, app := range find.all(ctx, nil) {
			r.Waker.Now(app.NamespacedName)
		}
	}}
	isExecutor := predicate.NewPredicateFuncs(func(deployment client.Object) bool {
		return deployment.GetNamespace() == r.Fission.Namespace() && deployment.GetName() == fission.ExecutorName
	})
	if err := errors.Join(manager.Add(r.monitor), addIndexes(ctx, manager.GetFieldIndexer()),
		ctrl.NewControllerManagedBy(manager).Named("executor").For(&appsv1.Deployment{}, builder.WithPredicates(isExecutor)).
			WatchesRawSource(r.executor.waker).Complete(r.executor)); err != nil {
		return err
	}

	each, when := handler.EnqueueRequestsFromMapFunc, builder.WithPredicates
	itsApp := each(children.ToApp)
	return ctrl.NewControllerManagedBy(manager).
		For(&v1alpha1.FunctionApp{}).
		WatchesRawSource(r.Waker).
		// What an app owns, and what Fission makes of that.
		Watches(&v1alpha1.FunctionRevision{}, itsApp).
		Watches(&corev1.Pod{}, each(find.ownerOrPoolUsers)).
		Watches(&corev1.Pod{}, r.coldStartFailures()).
		Watches(&appsv1.Deployment{}, each(find.ownerOrPoolUsers)).
		WatchesRawSource(r.Fission.Source(&fv1.Environment{}, each(find.ownerOrPoolUsers))).
		WatchesRawSource(r.Fission.Source(&fv1.Package{}, itsApp)).
		WatchesRawSource(r.Fission.Source(&fv1.Function{}, itsApp)).
		WatchesRawSource(r.Fission.Source(&corev1.Pod{}, itsApp)).
		WatchesRawSource(r.Fission.Source(&appsv1.Deployment{}, itsApp)).
		WatchesRawSource(r.Fission.Source(&fv1.HTTPTrigger{}, each(find.affectedByTrigger))).
		WatchesRawSource(r.Fission.Source(&fv1.TimeTrigger{}, itsApp)).
		WatchesRawSource(r.Fission.Source(&fv1.MessageQueueTrigger{}, itsApp)).
		WatchesRawSource(r.Fission.Source(&fv1.KubernetesWatchTrigger{}, itsApp)).
		// What it reads.
		WatchesMetadata(&corev1.Secret{}, each(find.readersOf("Secret"))).
		WatchesMetadata(&corev1.ConfigMap{}, each(find.readersOf("ConfigMap"))).
		Watches(&corev1.PersistentVolumeClaim{}, each(find.readersOf("PersistentVolumeClaim"))).
		// Quota.
		Watches(&v1alpha1.FunctionApp{}, each(find.withSpareQuota)).
		Watches(&corev1.Pod{}, each(find.waitingForQuota), when(freesQuota)).
		Watches(&corev1.ResourceQuota{}, each(find.waitingForQuota)).
		Watches(&corev1.LimitRange{}, each(find.waitingForQuota)).
		WatchesRawSource(r.Fission.Source(&corev1.Pod{}, each(find.waitingForQuota))).
		// The platform.
		Watches(&corev1.Node{}, each(find.waitingForNode), when(predicate.LabelChangedPredicate{})).
		Watches(&corev1.Namespace{}, each(find.inOrRoutedUnder)).
		Watches(&v1alpha1.FunctionTenant{}, each(find.inOrRoutedUnder), when(predicate.GenerationChangedPredicate{})).
		Watches(&appsv1.Deployment{}, each(find.all), when(isExecutor, changesTenancy)).
		Watches(&appsv1.Deployment{}, each(find.waitingForExecutor), when(isExecutor)).
		WatchesRawSource(r.Fission.Source(&fv1.FissionTenant{}, each(find.servedByTenant))).
		WithOptions(controller.Options{
			MaxConcurrentReconciles: r.Workers,
			RateLimiter:             workqueue.NewTypedItemExponentialFailureRateLimiter[reconcile.Request](firstRetry, longestRetry),
			NewQueue: func(name string, limiter workqueue.TypedRateLimiter[reconcile.Request]) workqueue.TypedRateLimitingInterface[reconcile.Request] {
				return fairqueue.New(name, limiter, max(r.Workers/namespacesToFillWorkers, 1), r.states.rollingOut)
			},
		}).
		Complete(r)
}

// coldStartFailures notices a pod that the executor took from a pool and then gave up, which nothing else reports.
func (r *Reconciler) coldStartFailures() handler.EventHandler {
	return handler.Funcs{DeleteFunc: func(ctx context.Context, deleted event.DeleteEvent, _ workqueue.TypedRateLimitingInterface[reconcile.Request]) {
		pod := deleted.Object.(*corev1.Pod)
		if !fission.Specializing(pod) {
			return
		}
		if function := r.FunctionOfPod(ctx, pod); function != nil {
			if state := r.states.get(children.AppOf(function)); state != nil {
				state.coldStartFailed.Store(true)
				r.Waker.Now(children.AppOf(function))
			}
		}
	}}
}
