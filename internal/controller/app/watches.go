package functionapp

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"sync/atomic"
	"time"

	fv1 "github.com/fission/fission/pkg/apis/core/v1"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/client-go/util/workqueue"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/event"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	runnable "sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/predicate"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/internal/app/route"
	"functionapp.dev/operator/internal/app/source"
	"functionapp.dev/operator/internal/fission"
	"functionapp.dev/operator/internal/fission/traffic"
	"functionapp.dev/operator/internal/podphase"
	"functionapp.dev/operator/internal/telemetry/recorder"
)

const (
	// readsIndex finds apps and revisions by the <kind>/<name> of a Secret or ConfigMap.
	readsIndex = "reads"
	// needIndex finds apps by what they wait for from others, or can give them.
	needIndex  = "need"
	needsRoom  = "room"
	hasRoom    = "warm"
	needsRoute = "route/"
	needsPool  = "pool/"

	firstRetry, longestRetry = 50 * time.Millisecond, 10 * time.Second
)

// SetupWithManager indexes what apps depend on, and watches it.
func (r *Reconciler) SetupWithManager(ctx context.Context, manager ctrl.Manager) error {
	r.client, r.cache, r.live = manager.GetClient(), manager.GetCache(), manager.GetAPIReader()
	r.events = notice.Fitting(manager.GetEventRecorder("functionapp"))
	r.memories.byApp = map[client.ObjectKey]*memory{}
	r.upgrades = newPacer(r.UpgradePolicy, r.UpgradeConcurrency, r.waker.wake)
	r.monitor = traffic.NewMonitor(r.Fission.Routers, r.Pods, r.waker.wake)
	r.Storage, r.packLane, r.fetchLane = r.Fission.Storage(r.Pods), newLane(packsAtOnce), newLane(fetchesAtOnce)
	r.outages.logReads, r.outages.storageChecks = make(chan struct{}, inquiriesAtOnce), make(chan struct{}, inquiriesAtOnce)
	r.Storage.URL = cmp.Or(r.StorageURL, r.Storage.URL)
	if err := errors.Join(manager.Add(r.monitor), manager.Add(runnable.RunnableFunc(r.sweepStorage)), addIndexes(ctx, manager.GetFieldIndexer())); err != nil {
		return err
	}

	each := handler.EnqueueRequestsFromMapFunc
	specChanged := builder.WithPredicates(predicate.GenerationChangedPredicate{})
	return ctrl.NewControllerManagedBy(manager).
		For(&v1alpha1.FunctionApp{}).
		Watches(&v1alpha1.FunctionApp{}, each(r.warmNeighbours)).
		Watches(&v1alpha1.FunctionRevision{}, each(itsApp)).
		Watches(&corev1.Pod{}, r.podEvents()).
		Watches(&corev1.Pod{}, r.coldStartFailures()).
		Watches(&appsv1.Deployment{}, each(r.itsAppOrPool)).
		Watches(&appsv1.Deployment{}, r.executorEvents(), builder.WithPredicates(predicate.NewPredicateFuncs(r.isExecutor))).
		WatchesMetadata(&corev1.Secret{}, each(r.readersOf("Secret"))).
		WatchesMetadata(&corev1.ConfigMap{}, each(r.readersOf("ConfigMap"))).
		Watches(&corev1.Pod{}, each(r.waitingForRoom), builder.WithPredicates(freesRoom)).
		Watches(&corev1.ResourceQuota{}, each(r.waitingForRoom)).
		Watches(&corev1.LimitRange{}, each(r.waitingForRoom)).
		Watches(&corev1.Namespace{}, each(r.inOrUnderNamespace)).
		Watches(&v1alpha1.FunctionTenant{}, each(r.inOrUnderNamespace), specChanged).
		WatchesRawSource(r.Fission.Source(&fv1.Environment{}, each(r.itsAppOrPool))).
		WatchesRawSource(r.Fission.Source(&fv1.Package{}, each(itsApp))).
		WatchesRawSource(r.Fission.Source(&fv1.Function{}, each(itsApp))).
		WatchesRawSource(r.Fission.Source(&corev1.Pod{}, each(itsApp))).
		WatchesRawSource(r.Fission.Source(&corev1.Pod{}, each(r.waitingForRoom))).
		WatchesRawSource(r.Fission.Source(&appsv1.Deployment{}, each(itsApp))).
		WatchesRawSource(r.Fission.Source(&fv1.HTTPTrigger{}, each(r.concernedByTrigger))).
		WatchesRawSource(r.Fission.Source(&fv1.TimeTrigger{}, each(itsApp))).
		WatchesRawSource(r.Fission.Source(&fv1.MessageQueueTrigger{}, each(itsApp))).
		WatchesRawSource(r.Fission.Source(&fv1.KubernetesWatchTrigger{}, each(itsApp))).
		WatchesRawSource(r.Fission.Source(&fv1.FissionTenant{}, each(r.servedByTenant))).
		WatchesRawSource(&r.waker).
		WithOptions(r.queueOptions()).
		Complete(r)
}

func addIndexes(ctx context.Context, indexer client.FieldIndexer) error {
	errs := []error{
		indexer.IndexField(ctx, &v1alpha1.FunctionApp{}, fission.PoolIndex, indexByPoolsUsed),
		indexer.IndexField(ctx, &corev1.Pod{}, fission.PoolIndex, fission.IndexByPool),
		indexer.IndexField(ctx, &appsv1.Deployment{}, fission.PoolIndex, fission.IndexByPool),
		indexer.IndexField(ctx, &v1alpha1.FunctionApp{}, needIndex, func(o client.Object) []string { return needsOf(o.(*v1alpha1.FunctionApp)) }),
		indexer.IndexField(ctx, &v1alpha1.FunctionApp{}, readsIndex, func(o client.Object) []string {
			spec := o.(*v1alpha1.FunctionApp).Spec
			if ref := spec.Code.ConfigMapRef; ref != nil {
				return append(reads(spec.Settings), "ConfigMap/"+string(ref.Name))
			}
			if archive := spec.Code.Archive; archive != nil && archive.SecretRef != nil {
				return append(reads(spec.Settings), "Secret/"+string(archive.SecretRef.Name))
			}
			return reads(spec.Settings)
		}),
		indexer.IndexField(ctx, &v1alpha1.FunctionRevision{}, readsIndex, func(o client.Object) []string {
			return reads(o.(*v1alpha1.FunctionRevision).Spec.Settings)
		}),
	}
	for _, child := range []client.Object{&v1alpha1.FunctionRevision{}, &corev1.Pod{}, &appsv1.Deployment{}, metadataOf("Secret")} {
		errs = append(errs, indexer.IndexField(ctx, child, fission.AppIndex, fission.IndexByApp))
	}
	return errors.Join(errs...)
}

func reads(settings v1alpha1.Settings) (keys []string) {
	for _, ref := range source.AllReferences(settings) {
		keys = append(keys, ref.Kind()+"/"+ref.Name)
	}
	return keys
}

func needsOf(app *v1alpha1.FunctionApp) (needs []string) {
	if lacksRoom(app) {
		needs = append(needs, needsRoom)
	}
	if hasWarmInstance(app) {
		needs = append(needs, hasRoom)
	}
	for _, pool := range poolsAwaited(app) {
		needs = append(needs, needsPool+pool)
	}
	refused := hasReason(app, v1alpha1.ReasonRouteConflict) || hasReason(app, v1alpha1.ReasonRouteNotAllowed)
	if refused {
		needs = append(needs, needsRoute+route.AnyRoot)
		for _, wanted := range route.Wanted(app) {
			needs = append(needs, needsRoute+route.Root(wanted.Path))
		}
	}
	return needs
}

func (r *Reconciler) appsWhere(ctx context.Context, namespace, index, value string) ([]reconcile.Request, error) {
	options := []client.ListOption{client.InNamespace(namespace), client.UnsafeDisableDeepCopy}
	if index != "" {
		options = append(options, client.MatchingFields{index: value})
	}
	var apps v1alpha1.FunctionAppList
	err := r.cache.List(ctx, &apps, options...)
	requests := make([]reconcile.Request, len(apps.Items))
	for i := range apps.Items {
		requests[i].NamespacedName = client.ObjectKeyFromObject(&apps.Items[i])
	}
	return requests, err
}

// find is appsWhere for event handlers, which can only log an error.
func (r *Reconciler) find(ctx context.Context, namespace, index, value string) []reconcile.Request {
	requests, err := r.appsWhere(ctx, namespace, index, value)
	if err != nil && ctx.Err() == nil {
		ctrl.LoggerFrom(ctx).Error(err, "Could not list the apps that an event concerns")
	}
	return requests
}

func itsApp(_ context.Context, child client.Object) []reconcile.Request {
	if app := child.GetLabels()[v1alpha1.AppLabel]; app != "" {
		return []reconcile.Request{{NamespacedName: client.ObjectKey{Namespace: child.GetNamespace(), Name: app}}}
	}
	return nil
}

// readersOf also goes by revisions, since stable may read what the spec no longer names.
func (r *Reconciler) readersOf(kind string) handler.MapFunc {
	return func(ctx context.Context, object client.Object) []reconcile.Request {
		key := kind + "/" + object.GetName()
		requests := slices.Concat(r.itsAppOrPool(ctx, object), r.find(ctx, object.GetNamespace(), readsIndex, key))
		var revisions v1alpha1.FunctionRevisionList
		err := r.cache.List(ctx, &revisions, client.InNamespace(object.GetNamespace()), client.MatchingFields{readsIndex: key}, client.UnsafeDisableDeepCopy)
		if err != nil && ctx.Err() == nil {
			ctrl.LoggerFrom(ctx).Error(err, "Could not list the revisions that an event concerns")
		}
		for i := range revisions.Items {
			requests = append(requests, itsApp(ctx, &revisions.Items[i])...)
		}
		return requests
	}
}

func (r *Reconciler) warmNeighbours(ctx context.Context, app client.Object) []reconcile.Request {
	if !lacksRoom(app.(*v1alpha1.FunctionApp)) {
		return nil
	}
	return r.find(ctx, app.GetNamespace(), needIndex, hasRoom)
}

// freesRoom passes the end of a pod. A budget counts pods too, and the quota's status may have dropped this one earlier.
var freesRoom = predicate.Funcs{
	CreateFunc: func(event.CreateEvent) bool { return false },
	UpdateFunc: func(change event.UpdateEvent) bool { return podphase.Ended(change.ObjectNew.(*corev1.Pod)) },
}

func (r *Reconciler) waitingForRoom(ctx context.Context, changed client.Object) []reconcile.Request {
	return r.find(ctx, changed.GetNamespace(), needIndex, needsRoom)
}

func (r *Reconciler) inOrUnderNamespace(ctx context.Context, named client.Object) []reconcile.Request {
	return slices.Concat(r.find(ctx, named.GetName(), "", ""), r.find(ctx, "", needIndex, needsRoute+named.GetName()))
}

func (r *Reconciler) servedByTenant(ctx context.Context, tenant client.Object) []reconcile.Request {
	return r.find(ctx, tenant.(*fv1.FissionTenant).Spec.Namespace, "", "")
}

// waker is a source through which timers, checks and verdicts ask for a pass. It never blocks.
type waker struct {
	queue atomic.Pointer[workqueue.TypedRateLimitingInterface[reconcile.Request]]
}

func (w *waker) Start(_ context.Context, queue workqueue.TypedRateLimitingInterface[reconcile.Request]) error {
	w.queue.Store(&queue)
	return nil
}

func (w *waker) String() string { return "waker" }

func (w *waker) wake(app client.ObjectKey) {
	if queue := w.queue.Load(); queue != nil {
		(*queue).Add(reconcile.Request{NamespacedName: app})
	}
}
