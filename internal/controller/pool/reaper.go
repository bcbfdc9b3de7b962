package pool

import (
	"context"
	"errors"
	"net/http"
	"slices"
	"sync"
	"time"

	fv1 "github.com/fission/fission/pkg/apis/core/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/tools/events"
	"k8s.io/client-go/util/workqueue"
	"k8s.io/utils/clock"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/internal/controller/children"
	"functionapp.dev/operator/internal/fission"
	"functionapp.dev/operator/internal/guard/probe"
	"functionapp.dev/operator/internal/kube/statuserr"
	"functionapp.dev/operator/internal/kube/wake"
	"functionapp.dev/operator/internal/telemetry/recorder"
	"functionapp.dev/operator/internal/tenancy/activity"
)

// +kubebuilder:rbac:groups="",resources=pods,verbs=patch;delete

const (
	// countersMaxAge lets one reading of the routers' counters serve many apps.
	countersMaxAge = 5 * time.Second
	// retryInterval is how soon to look again at a pod whose inspection could not be finished.
	retryInterval = time.Second
	// toleratedErrors lets a passing fault go by without showing in the app's status.
	toleratedErrors = 2
)

// Reaper labels the pods that an app has taken from a pool, and deletes those that are idle, broken or too many. No kubelet
// probe or ReplicaSet looks after such a pod, and Fission loses track of one that a timer started or that outlived its executor.
type Reaper struct {
	children.Clients
	Clock   clock.WithDelayedExecution
	Workers int
	// Pods calls the guards, and Activity reads the routers' counters.
	Pods     *http.Client
	Activity *activity.Observer
	// WakeApp asks the app controller for a reconcile.
	WakeApp func(client.ObjectKey)

	events events.EventRecorder
	waker  *wake.Waker
	// apps maps the key of each Pooled app to its reaperState.
	apps sync.Map
}

// reaperState is what the last reconcile of an app left for the next.
type reaperState struct {
	inspections map[types.UID]inspection
	// errors counts the reconciles in a row that failed, and err is the latest error once that count is not tolerated.
	errors int
	err    error
}

// SetupWithManager starts the controller.
func (r *Reaper) SetupWithManager(manager ctrl.Manager) error {
	r.events, r.waker = recorder.Truncating(manager.GetEventRecorder("functionapp")), wake.New(r.Clock)
	return ctrl.NewControllerManagedBy(manager).Named("pool-reaper").
		Watches(&v1alpha1.FunctionApp{}, handler.EnqueueRequestsFromMapFunc(ifPooled)).
		Watches(&corev1.Pod{}, handler.EnqueueRequestsFromMapFunc(r.appOfPod)).
		WatchesRawSource(r.Fission.Source(&fv1.Function{}, handler.EnqueueRequestsFromMapFunc(ifPooled))).
		WatchesRawSource(r.waker).
		WithOptions(controller.Options{
			MaxConcurrentReconciles: r.Workers,
			RateLimiter:             workqueue.NewTypedItemExponentialFailureRateLimiter[reconcile.Request](50*time.Millisecond, 10*time.Second),
		}).
		Complete(r)
}

// ifPooled maps a Pooled app, or one of its Functions, to that app.
func ifPooled(ctx context.Context, object client.Object) []reconcile.Request {
	switch object := object.(type) {
	case *v1alpha1.FunctionApp:
		if slices.ContainsFunc(object.Status.Instances, func(i v1alpha1.Instance) bool { return i.Pooled() }) {
			return []reconcile.Request{{NamespacedName: client.ObjectKeyFromObject(object)}}
		}
	case *fv1.Function:
		if object.Spec.InvokeStrategy.ExecutionStrategy.ExecutorType == fv1.ExecutorTypePoolmgr {
			return children.ToApp(ctx, object)
		}
	}
	return nil
}

func (r *Reaper) appOfPod(ctx context.Context, pod client.Object) []reconcile.Request {
	if pod.GetLabels()[v1alpha1.PoolLabel] != "" {
		if function := r.FunctionOfPod(ctx, pod.(*corev1.Pod)); function != nil {
			return children.ToApp(ctx, function)
		}
	}
	return nil
}

// Err returns why an app's pods cannot be looked after, so that the app's status can say so.
func (r *Reaper) Err(app client.ObjectKey) error { return r.stateOf(app).err }

func (r *Reaper) stateOf(app client.ObjectKey) reaperState {
	stored, _ := r.apps.Load(app)
	state, _ := stored.(reaperState)
	return state
}

// Reconcile looks after the pooled pods of one app.
func (r *Reaper) Reconcile(ctx context.Context, request ctrl.Request) (ctrl.Result, error) {
	key := request.NamespacedName
	r.waker.Reset(key)
	last := r.stateOf(key)
	inspections, err := r.reapApp(ctx, key, last.inspections)
	now := r.Clock.Now()
	for _, inspection := range inspections {
		if inspection.due.After(now) {
			r.waker.At(key, inspection.due)
		} else {
			r.waker.At(key, now.Add(retryInterval))
		}
	}
	next := reaperState{inspections: inspections}
	// After a stale read, the event that the cache lacks brings another reconcile.
	if err = statuserr.IgnoreStale(err); err != nil {
		if next.errors = last.errors + 1; next.errors > toleratedErrors {
			next.err = err
		}
	}
	if len(inspections) == 0 && err == nil {
		r.apps.Delete(key)
	} else {
		r.apps.Store(key, next)
	}
	if (next.err == nil) != (last.err == nil) {
		r.WakeApp(key)
	}
	return ctrl.Result{}, err
}

func (r *Reaper) reapApp(ctx context.Context, key client.ObjectKey, last map[types.UID]inspection) (map[types.UID]inspection, error) {
	app := &v1alpha1.FunctionApp{}
	if err := r.Cache.Get(ctx, key, app); err != nil || v1alpha1.Released(app) {
		return nil, client.IgnoreNotFound(err)
	}
	if unserved, err := r.Fission.CheckNamespaceServed(ctx, app.Namespace); err != nil || unserved != nil && app.DeletionTimestamp == nil {
		return last, err
	}
	set, err := r.Read(ctx, app)
	if err != nil {
		return last, err
	}
	writer, next := r.NewWriter(app), map[types.UID]inspection{}
	defer writer.AwaitCache(ctx)
	for _, instance := range app.Status.Instances {
		if !instance.Pooled() || instance.State == v1alpha1.InstanceRemoving {
			continue
		}
		objects := set.Instance(instance.Name)
		slices.SortStableFunc(objects.Pods, func(a, b corev1.Pod) int { return a.CreationTimestamp.Compare(b.CreationTimestamp.Time) })
		verdicts := make([]verdict, len(objects.Pods))
		if instance.State == v1alpha1.InstanceServing {
			now := r.Clock.Now()
			verdicts = judgePods(instance, r.observePods(ctx, set, instance.Name, last, now), now)
		}
		for i, verdict := range verdicts {
			pod := &objects.Pods[i]
			applyErr := r.applyVerdict(ctx, writer, app, objects.Function, pod, verdict.cause)
			if errors.Is(applyErr, statuserr.ErrStale) {
				verdict.next = last[pod.UID] // The next reconcile judges it again.
			}
			if !verdict.next.due.IsZero() {
				next[pod.UID] = verdict.next
			}
			err = errors.Join(err, applyErr)
		}
	}
	return next, err
}

// observePods also asks the guards of the pods whose inspection is due.
func (r *Reaper) observePods(ctx context.Context, set *children.Set, instance string, last map[types.UID]inspection, now time.Time) []observedPod {
	return probe.Each(ctx, set.Instance(instance).Pods, func(probeCtx context.Context, pod *corev1.Pod) observedPod {
		observed := observedPod{
			specializing: fission.Specializing(pod), released: fission.Released(pod), restarted: fission.RuntimeStatus(pod).RestartCount > 0,
			last: last[pod.UID],
		}
		if observed.last.probeDue(now) {
			observed.report = probe.Guard(probeCtx, r.Pods, pod, fission.ProbeToken(set.App, instance))
			observed.calls = r.Activity.Snapshot(ctx, countersMaxAge).CallsTo(client.ObjectKey{Namespace: pod.Namespace, Name: instance})
		}
		return observed
	})
}

func (r *Reaper) applyVerdict(ctx context.Context, writer *children.Writer, app *v1alpha1.FunctionApp, function *fv1.Function, pod *corev1.Pod, cause cause) error {
	if cause == "" {
		if patch := client.StrategicMergeFrom(pod.DeepCopy()); fission.AdoptPod(pod, function) {
			return client.IgnoreNotFound(writer.Patch(ctx, "labelling", pod, patch))
		}
		return nil
	}
	// The pod's grace period lets its calls finish, and the next call takes a new pod.
	if err := writer.Delete(ctx, pod); err != nil {
		return err
	}
	if cause == loadFailed {
		r.events.Eventf(app, pod, corev1.EventTypeWarning, "RuntimeLoadFailed", "Reconcile",
			"Pod %s could not load the code, and is replaced; its log says why", pod.Name)
	}
	ctrl.LoggerFrom(ctx).Info("Giving up a pooled pod", "pod", pod.Name, "cause", cause)
	return nil
}
