// Package functionapp reconciles FunctionApps. A pass observes the cluster into
// a plain value, has package rollout decide, records the decision in status,
// and then makes the cluster match it.
package functionapp

import (
	"context"
	"errors"
	"net/http"
	"slices"
	"sync/atomic"
	"time"

	"k8s.io/apimachinery/pkg/api/equality"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/tools/events"
	"k8s.io/utils/clock"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/internal/app/rollout"
	"functionapp.dev/operator/internal/app/route"
	"functionapp.dev/operator/internal/artifact/archive"
	"functionapp.dev/operator/internal/artifact/storage"
	"functionapp.dev/operator/internal/fission"
	"functionapp.dev/operator/internal/fission/traffic"
	"functionapp.dev/operator/internal/language/catalogue"
	"functionapp.dev/operator/internal/telemetry/timeline"
	"functionapp.dev/operator/internal/tenancy/activity"
)

// +kubebuilder:rbac:groups=functionapp.dev,resources=functionapps,verbs=get;list;watch;patch
// +kubebuilder:rbac:groups=functionapp.dev,resources=functionapps/status;functionapps/finalizers;functionrevisions/status,verbs=update
// +kubebuilder:rbac:groups=functionapp.dev,resources=functionrevisions,verbs=get;list;watch;create;update;delete
// +kubebuilder:rbac:groups=functionapp.dev,resources=functiontenants,verbs=get;list;watch
// +kubebuilder:rbac:groups=fission.io,resources=environments;packages;functions;httptriggers,verbs=get;list;watch;create;update;delete
// +kubebuilder:rbac:groups="",resources=namespaces;configmaps;resourcequotas;limitranges,verbs=get;list;watch
// +kubebuilder:rbac:groups="",resources=secrets,verbs=get;list;watch;create;update;delete
// +kubebuilder:rbac:groups="",resources=pods,verbs=delete
// +kubebuilder:rbac:groups=apps,resources=deployments,verbs=delete
// +kubebuilder:rbac:groups=apps,resources=replicasets,verbs=deletecollection
// +kubebuilder:rbac:groups=events.k8s.io,resources=events,verbs=create;patch

// Settings are the administrator's choices for all apps.
type Settings struct {
	// Images replaces stock images, adds variants of languages, and says which images apps may choose.
	Images catalogue.Images
	// ReplyHold is the guard's defence against a router that cuts fast replies short; 0 is off.
	ReplyHold time.Duration
	// LoadTimeout bounds the loading of a function's code.
	LoadTimeout time.Duration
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

// Reconciler keeps FunctionApps running.
type Reconciler struct {
	Settings
	Fission *fission.Cluster
	Clock   clock.WithDelayedExecution
	// Pods calls function and router pods.
	Pods *http.Client
	// Activity reads the routers' counters.
	Activity *activity.Observer
	// Storage keeps the code that is too large for a Package.
	Storage *storage.Client
	// Report is told of the rollouts and stages whose end has been recorded.
	Report func(context.Context, []timeline.Span)

	client client.Client
	// cache and live read from the manager's cache and from the API server.
	cache, live client.Reader
	events      events.EventRecorder
	monitor     *traffic.Monitor
	upgrades    *pacer
	memories    memories
	underWay    underWay
	waker       waker
	outages     outageWatch

	packLane, fetchLane *lane

	// lastRestored is when an object of any app was last seen to come from a backup.
	lastRestored atomic.Pointer[time.Time]

	// routeTable is locked from seeing that a route is free until it is written, and remembers the claim until the cache shows it.
	routeTable route.Locks
}

// platformPoll is how often an app looks whether Fission has come. It reads only caches.
const platformPoll = 2 * time.Second

// Reconcile takes one app one step further.
func (r *Reconciler) Reconcile(ctx context.Context, request ctrl.Request) (ctrl.Result, error) {
	app := &v1alpha1.FunctionApp{}
	if err := r.cache.Get(ctx, request.NamespacedName, app); err != nil {
		if apierrors.IsNotFound(err) {
			r.forget(request.NamespacedName)
		}
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	if v1alpha1.Released(app) {
		r.forget(request.NamespacedName)
		return ctrl.Result{}, nil
	}
	p := &pass{Reconciler: r, app: app, key: request.NamespacedName, memory: r.memories.of(app)}
	defer p.awaitCache(ctx)

	err := p.run(ctx)
	if err != nil && fault(err) == nil {
		p.memory.stalePasses++
		return ctrl.Result{RequeueAfter: min(10*time.Millisecond<<min(p.memory.stalePasses, 10), longestRetry)}, nil
	}
	p.memory.stalePasses = 0
	return ctrl.Result{}, fault(err)
}

func (r *Reconciler) forget(app client.ObjectKey) {
	r.memories.forget(app)
	r.monitor.Forget(app)
	r.upgrades.release(app)
	r.underWay.forget(app)
}

// pass is one reconcile of one app.
type pass struct {
	*Reconciler
	app    *v1alpha1.FunctionApp
	key    client.ObjectKey
	memory *memory
	// wakeAt is when the app needs its next pass, and zero if no time calls for one.
	wakeAt time.Time

	surroundings
	restoration
	children
	writes
}

// wakeBy asks for another pass no later than a time. The zero time asks for none.
func (p *pass) wakeBy(at time.Time) {
	if !at.IsZero() && (p.wakeAt.IsZero() || at.Before(p.wakeAt)) {
		p.wakeAt = at
	}
}

func (p *pass) run(ctx context.Context) error {
	if err := p.readSurroundings(ctx); err != nil {
		return err
	}
	switch deleting := p.app.DeletionTimestamp != nil; {
	case deleting && !controllerutil.ContainsFinalizer(p.app, v1alpha1.DrainFinalizer):
		return nil
	case deleting && slices.Contains(p.app.Finalizers, metav1.FinalizerOrphanDependents):
		return p.leaveOrphans(ctx)
	case !deleting && p.terminating:
		return nil // Nothing can be created there, and the app's own deletion is on its way.
	case !deleting:
		if err := p.editFinalizer(ctx, controllerutil.AddFinalizer); err != nil {
			return err
		}
	}

	obs, plan, err := p.decide(ctx)
	if err != nil {
		if fault(err) != nil {
			p.upgrades.release(p.key) // An app that can take no step must not keep others from theirs.
		}
		return err
	}
	p.upgrades.want(p.key, plan.Upgrading)
	p.underWay.note(p.app)

	err = p.apply(ctx, obs, plan)
	p.wakeBy(plan.WakeAt)
	for _, inspection := range p.memory.inspections {
		p.wakeBy(inspection.due)
	}
	if err == nil { // After an error, the queue's backoff sets the pace.
		p.memory.jobs.dropUnasked()
		if poll := pollAfter(obs, plan); poll > 0 {
			p.wakeBy(p.Clock.Now().Add(poll))
		}
	}
	p.memory.setAlarm(p.Clock, p.wakeAt, func() { p.waker.wake(p.key) })
	if p.memory.noteOutcome(err) {
		p.waker.wake(p.key)
	}
	return err
}

// decide observes the app, and records what it does next.
func (p *pass) decide(ctx context.Context) (obs rollout.Observation, plan rollout.Plan, err error) {
	p.saved = rollout.CheckpointOf(p.app)
	if obs, err = p.observe(ctx); err != nil {
		return obs, plan, err
	}
	plan = rollout.Decide(obs)
	if err = p.record(ctx, plan); err != nil {
		return obs, plan, err
	}
	return obs, plan, p.writeCheckpoint(ctx, plan.Checkpoint)
}

// pollAfter is how soon to look again at what no watch reports, or zero for never.
func pollAfter(obs rollout.Observation, plan rollout.Plan) time.Duration {
	switch {
	case obs.Platform != nil:
		return platformPoll
	case obs.Source.Failure != nil && obs.Source.Failure.Reason == v1alpha1.ReasonWriteFailed:
		return longestRetry
	}
	return plan.Poll
}

// record makes a decision durable. The optimistic lock refuses one that was made on a stale app.
func (p *pass) record(ctx context.Context, plan rollout.Plan) error {
	for name, status := range plan.History {
		revision := p.revisions[name]
		revision.Status = status
		if err := p.updateStatus(ctx, revision); client.IgnoreNotFound(err) != nil {
			return err
		}
	}
	ended := timeline.Advance(p.app, &plan.Status, p.Clock.Now())
	if equality.Semantic.DeepEqual(p.app.Status, plan.Status) {
		return nil
	}
	p.app.Status = plan.Status
	if err := p.updateStatus(ctx, p.app); err != nil {
		return err
	}
	defer p.Report(ctx, ended)
	for _, event := range plan.Events {
		ctrl.LoggerFrom(ctx).Info(event.Message, append(timeline.LogFields(p.app, ended), "reason", event.Reason)...)
		if p.terminating {
			continue // The namespace takes no new event.
		}
		p.events.Eventf(p.app, nil, event.Type, event.Reason, "Reconcile", "%s", event.Message)
	}
	return nil
}

// apply makes the cluster match the recorded status, in an order that is safe
// to interrupt: create, route, remove. One part's failure does not hold up the others.
func (p *pass) apply(ctx context.Context, obs rollout.Observation, plan rollout.Plan) error {
	deleting := p.app.DeletionTimestamp != nil
	if obs.Platform != nil && !deleting {
		p.memory.inspections = nil
		return nil
	}
	err := errors.Join(p.applyBuilds(ctx, obs), p.buildInstances(ctx, obs), p.applyRouting(ctx), p.tendPooledPods(ctx),
		p.replaceStuckPods(ctx), p.removeInstances(ctx, plan), p.deleteRevisions(ctx, plan.Prune), p.adopt(ctx), p.removeLeftovers(ctx, obs))
	if err != nil || !deleting || len(p.app.Status.Instances) > 0 {
		return err
	}
	if err := p.deleteRevisions(ctx, p.revisionNames()); err != nil {
		return err
	}
	return p.editFinalizer(ctx, controllerutil.RemoveFinalizer)
}
