// Package app reconciles FunctionApps. A reconcile has five phases, each in the files of its name:
//
//   - snapshot stores the spec as a FunctionRevision.
//   - observe reads the cluster, the guards and the routers into a plain value. It writes nothing to the cluster.
//   - decide, in package rollout, turns that value into the next status.
//   - record writes that status.
//   - apply makes the cluster match the status.
package app

import (
	"context"
	"net/http"
	"slices"
	"sync/atomic"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/tools/events"
	"k8s.io/utils/clock"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/internal/app/analysis"
	"functionapp.dev/operator/internal/app/rollout"
	"functionapp.dev/operator/internal/app/route"
	"functionapp.dev/operator/internal/app/source"
	"functionapp.dev/operator/internal/artifact/archive"
	"functionapp.dev/operator/internal/artifact/storage"
	"functionapp.dev/operator/internal/controller/children"
	"functionapp.dev/operator/internal/fission/traffic"
	"functionapp.dev/operator/internal/guard/probe"
	"functionapp.dev/operator/internal/kube/jobs"
	"functionapp.dev/operator/internal/kube/statuserr"
	"functionapp.dev/operator/internal/kube/wake"
	"functionapp.dev/operator/internal/language/catalogue"
	"functionapp.dev/operator/internal/telemetry/timeline"
)

// +kubebuilder:rbac:groups=functionapp.dev,resources=functionapps,verbs=get;list;watch;patch
// +kubebuilder:rbac:groups=functionapp.dev,resources=functionapps/status;functionapps/finalizers;functionrevisions/status,verbs=update
// +kubebuilder:rbac:groups=functionapp.dev,resources=functionrevisions,verbs=get;list;watch;create;update;delete
// +kubebuilder:rbac:groups=functionapp.dev,resources=functiontenants,verbs=get;list;watch
// +kubebuilder:rbac:groups=fission.io,resources=environments;packages;functions;httptriggers,verbs=get;list;watch;create;update;delete
// +kubebuilder:rbac:groups="",resources=namespaces;nodes;configmaps;persistentvolumeclaims;resourcequotas;limitranges,verbs=get;list;watch
// +kubebuilder:rbac:groups="",resources=secrets,verbs=get;list;watch;create;update;delete
// +kubebuilder:rbac:groups="",resources=pods,verbs=patch;delete
// +kubebuilder:rbac:groups=apps,resources=deployments,verbs=delete
// +kubebuilder:rbac:groups=apps,resources=replicasets,verbs=deletecollection
// +kubebuilder:rbac:groups=events.k8s.io,resources=events,verbs=create;patch

// Settings are the administrator's choices for all apps.
type Settings struct {
	// Images replaces stock images, adds variants of languages, and says which images apps may choose.
	Images catalogue.Images
	// Allowed lists what apps may name in spec.pod.
	Allowed source.Allowlist
	// GuardImage is the image from which function pods copy the guard. Empty means the operator's own.
	GuardImage string
	// GuardPullSecret names a pull secret for it, which the administrator puts into each namespace.
	GuardPullSecret string
	// ReplyHold is the guard's defence against a router that cuts fast replies short. 0 turns it off.
	ReplyHold time.Duration
	// LoadTimeout bounds the loading of code whose app sets no loadTimeout, and MaxLoadTimeout what an app may set.
	LoadTimeout, MaxLoadTimeout time.Duration
	// WarmPeriod is how long a replaced revision keeps its pods.
	WarmPeriod time.Duration
	// PoolSize is the number of warm pods in each pool.
	PoolSize int
	// RouterURL is the router's public address, for status.url.
	RouterURL string
	// StorageURL replaces the address of Fission's storage service.
	StorageURL string
	// UpgradePolicy and UpgradeConcurrency pace the move of running apps to a new guard or image.
	UpgradePolicy      UpgradePolicy
	UpgradeConcurrency int
	// Workers is how many apps are reconciled at once.
	Workers int
	// Archives fetches code.archive.
	Archives archive.Fetcher
	// SweepPeriod is how often Fission's storage service is searched for unused and lost archives.
	SweepPeriod time.Duration
}

// LoadTimeoutCeiling never refuses what every app gets by default.
func (s Settings) LoadTimeoutCeiling() time.Duration { return max(s.MaxLoadTimeout, s.LoadTimeout) }

// Sources is the source controller, which downloads archives.
type Sources interface {
	// Fetch returns a copy of a revision that says where its archive is stored, or an error that says why it is not.
	Fetch(context.Context, *children.Set, *v1alpha1.FunctionRevision) (*v1alpha1.FunctionRevision, error)
}

// Reconciler keeps FunctionApps running.
type Reconciler struct {
	Settings
	children.Clients
	Clock clock.WithDelayedExecution
	// Waker is how timers, jobs and other controllers ask for a reconcile.
	Waker *wake.Waker
	// Pods calls function and router pods.
	Pods *http.Client
	// Storage keeps the code that is too large for a Package.
	Storage *storage.Client
	Sources Sources
	// ReaperErr returns why the pool controller cannot look after an app's pooled pods, or nil.
	ReaperErr func(client.ObjectKey) error
	// Findings returns what the guards of each of an app's serving instances have reported.
	Findings func(client.ObjectKey) map[string]probe.Findings
	// Demand returns how many pods the calls to each of them need, where that is known.
	Demand func(client.ObjectKey) map[string]int32
	// Report gets the rollouts and stages whose end has been recorded.
	Report func(context.Context, []timeline.Span)

	events events.EventRecorder
	// These bound the background work of all apps together.
	packs                   *jobs.Limiter
	logReads, storageChecks semaphore

	// The rest is all that the controller keeps in memory. It is rebuilt after a restart.
	states   stateStore
	monitor  *traffic.Monitor
	upgrades *upgradeQueue
	executor *executorWatch
	claims   route.Locks
	// lastRestored is when an object of any app was last seen to come from a backup.
	lastRestored atomic.Pointer[time.Time]
}

const (
	// platformPoll is how often an app looks whether Fission has been installed. It reads only caches.
	platformPoll             = 2 * time.Second
	firstRetry, longestRetry = 50 * time.Millisecond, 10 * time.Second
)

// Reconcile takes one app one step further.
func (r *Reconciler) Reconcile(ctx context.Context, request ctrl.Request) (ctrl.Result, error) {
	key := request.NamespacedName
	r.Waker.Reset(key)
	app := &v1alpha1.FunctionApp{}
	if err := r.Cache.Get(ctx, key, app); client.IgnoreNotFound(err) != nil {
		return ctrl.Result{}, err
	} else if err != nil || v1alpha1.Released(app) {
		r.states.forget(key)
		r.monitor.Forget(key)
		r.upgrades.leave(key)
		return ctrl.Result{}, nil
	}
	state, writer := r.states.of(app), r.NewWriter(app)
	defer writer.AwaitCache(ctx)

	err := r.reconcile(ctx, app, state, writer)
	if err != nil && statuserr.IgnoreStale(err) == nil {
		state.staleReads++
		r.Waker.At(key, r.Clock.Now().Add(min(10*time.Millisecond<<min(state.staleReads, 10), longestRetry)))
	} else {
		state.staleReads = 0
	}
	return ctrl.Result{}, statuserr.IgnoreStale(err)
}

func (r *Reconciler) reconcile(ctx context.Context, app *v1alpha1.FunctionApp, state *appState, writer *children.Writer) error {
	key := client.ObjectKeyFromObject(app)
	namespace, err := readNamespace(ctx, r.Cache, app)
	if err != nil {
		return err
	}
	switch deleting := app.DeletionTimestamp != nil; {
	case deleting && !controllerutil.ContainsFinalizer(app, v1alpha1.DrainFinalizer):
		return nil
	case deleting && slices.Contains(app.Finalizers, metav1.FinalizerOrphanDependents):
		return leaveOrphans(ctx, writer, app, r.Clock.Now())
	case !deleting && namespace.terminating:
		return nil // Nothing can be created there, and the app is about to be deleted.
	case !deleting:
		if err := editFinalizer(ctx, writer, app, controllerutil.AddFinalizer); err != nil {
			return err
		}
	}

	seen, plan, err := r.planAndRecord(ctx, app, namespace, state, writer)
	if statuserr.IgnoreStale(err) != nil {
		r.upgrades.leave(key) // An app that can take no step must not keep others from theirs.
	}
	if err != nil {
		return err
	}
	r.upgrades.set(key, plan.Upgrading)
	state.rollingOut.Store(meta.IsStatusConditionTrue(app.Status.Conditions, v1alpha1.ConditionReconciling) && app.Status.BlockedAt == nil)

	err = r.apply(ctx, seen, plan, state, writer)
	r.Waker.At(key, plan.WakeAt)
	if poll := pollInterval(seen.Observation, plan); poll > 0 && err == nil { // After an error, the queue's backoff sets the pace.
		r.Waker.At(key, r.Clock.Now().Add(poll))
	}
	before := state.applyErrors
	if state.applyErrors = before.after(err); state.applyErrors.shown != before.shown {
		r.Waker.Now(key) // The next reconcile puts that into status.
	}
	return err
}

// planAndRecord runs the phases from snapshot to record.
func (r *Reconciler) planAndRecord(ctx context.Context, app *v1alpha1.FunctionApp, namespace namespaceSettings, state *appState, writer *children.Writer) (
	seen observation, plan rollout.Plan, err error,
) {
	set, err := r.Read(ctx, app)
	if err != nil {
		return seen, plan, err
	}
	if state.restore.update(set) {
		r.lastRestored.Store(new(r.Clock.Now()))
	}
	wanted, err := snapshotter{set, writer, r.Settings, r.Sources}.snapshot(ctx, &state.source)
	if err != nil {
		return seen, plan, err
	}
	if seen, err = r.observe(ctx, set, namespace, wanted, state); err != nil {
		return seen, plan, err
	}
	state.observed = seen.memory
	seen.Analysis = compareTraffic(r.monitor, seen.Observation)

	plan = rollout.Decide(seen.Observation)
	return seen, plan, r.record(ctx, set, plan, writer, namespace.terminating)
}

// compareTraffic tells the monitor which release is on trial, and returns its finding so far.
func compareTraffic(monitor *traffic.Monitor, obs rollout.Observation) *analysis.Finding {
	key, c := client.ObjectKeyFromObject(obs.App), rollout.ComparisonOf(obs)
	if c == nil {
		monitor.Forget(key)
		return nil
	}
	return new(monitor.Compare(key, traffic.Comparison{
		ID: c.Revision + "/" + string(obs.App.UID), Stable: c.Stable, Candidate: c.Candidate, Weight: c.Weight, RolledBack: c.RolledBack,
		IgnorePath: c.PreviewPath, Rules: c.Rules,
	}))
}

// pollInterval is how soon to look again at what no watch reports, or zero for never.
func pollInterval(obs rollout.Observation, plan rollout.Plan) time.Duration {
	switch {
	case obs.PlatformFailure != nil:
		return platformPoll
	case obs.Source.Failure != nil && obs.Source.Failure.Reason == v1alpha1.ReasonWriteFailed:
		return longestRetry
	}
	return plan.Poll
}

func editFinalizer(ctx context.Context, writer *children.Writer, app *v1alpha1.FunctionApp, edit func(client.Object, string) bool) error {
	patch := client.MergeFromWithOptions(app.DeepCopy(), client.MergeFromWithOptimisticLock{})
	if !edit(app, v1alpha1.DrainFinalizer) {
		return nil
	}
	return client.IgnoreNotFound(writer.Patch(ctx, "setting the finalizer of", app, patch))
}
