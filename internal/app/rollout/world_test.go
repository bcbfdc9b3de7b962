package rollout_test

import (
	"cmp"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/internal/app/analysis"
	"functionapp.dev/operator/internal/app/rollout"
)

const (
	warmPeriod  = 30 * time.Second
	callTimeout = time.Minute
	// longestCall also has the wait in the guard's queue.
	longestCall = 2 * callTimeout
)

type reporter interface {
	Helper()
	Fatalf(format string, args ...any)
}

// world is a model of one app's cluster. It knows for itself what has loaded, what
// each router has and what is in flight, and holds every decision against that.
type world struct {
	t   reporter
	now time.Time
	// restarted is when the operator last came back.
	restarted time.Time
	app       *v1alpha1.FunctionApp

	code          string
	sourceFailure *v1alpha1.Failure
	makeup        v1alpha1.Makeup
	minReplicas   int32
	verdict       v1alpha1.Verdict
	// failing holds the revisions that fail their calls. It outranks verdict.
	failing            map[string]bool
	answered, inFlight int64
	upgrade            rollout.UpgradeTurn
	pressure           bool
	callersLag         bool
	// deploymentsLag says that no Deployment counts its ready pods.
	deploymentsLag bool
	// trouble is what befalls new pods, by revision or by image.
	trouble map[string]*v1alpha1.Failure

	builders
	platformState
	guardState
	revisions map[string]v1alpha1.FunctionRevisionStatus
	functions map[string]*function
	// written holds each routing in turn, from the oldest that some router may still have.
	written    []rollout.Routing
	writes     int
	events     []rollout.Event
	plan       rollout.Plan
	checkpoint *rollout.Checkpoint
}

type function struct {
	revision, image string
	wanted, pods    int32
	loaded          bool
	failure         *v1alpha1.Failure
	busyUntil       time.Time
	damaged         bool
	workerRestart   *rollout.Restart
	// checked says that it has passed the checks, or served before there were any.
	checked bool
}

func newWorld(t reporter) *world {
	return &world{
		t: t, now: time.Date(2030, 1, 1, 0, 0, 0, 0, time.UTC),
		app:  &v1alpha1.FunctionApp{ObjectMeta: metav1.ObjectMeta{Namespace: "ns", Name: "app", UID: "uid", Generation: 1}},
		code: "app-a", makeup: v1alpha1.Makeup{Image: "image"}, minReplicas: 1,
		verdict: v1alpha1.VerdictNoWorse, upgrade: rollout.UpgradeGranted,
		trouble:   map[string]*v1alpha1.Failure{},
		revisions: map[string]v1alpha1.FunctionRevisionStatus{},
		functions: map[string]*function{},
		written:   []rollout.Routing{{}},
		builders:  builders{builds: map[string]rollout.Build{}},
	}
}

func (w *world) trigger() rollout.Routing { return w.written[len(w.written)-1] }

func (w *world) observe() rollout.Observation {
	wanted := rollout.Triggers{Routes: []v1alpha1.RouteStatus{{Path: cmp.Or(w.path, "/ns/app")}}}
	obs := rollout.Observation{
		Now: w.now, FirstSeen: w.restarted, App: w.app, MinReplicas: w.minReplicas, MaxReplicas: 10, WarmPeriod: warmPeriod,
		Source:    rollout.Source{Failure: w.sourceFailure},
		Route:     rollout.RouteChoice{Wanted: wanted, Kept: rollout.TriggersOf(&w.app.Status)},
		Revisions: map[string]rollout.Revision{}, Instances: map[string]rollout.Instance{},
		Upgrade: w.upgrade, QuotaPressure: w.pressure, Builds: w.builds,
	}
	w.observePlatform(&obs)
	if w.sourceFailure == nil {
		obs.Source.Revision = w.code
		if _, known := w.revisions[w.code]; !known {
			w.revisions[w.code] = v1alpha1.FunctionRevisionStatus{}
		}
	}
	for name, status := range w.revisions {
		revision := rollout.Revision{Timeout: callTimeout, Status: status}
		if obs.MayRun(name) {
			revision.Makeup, revision.Build.Keys = w.withBuilds(w.makeup, name), w.buildKeys(name)
		}
		obs.Revisions[name] = revision
	}
	for name, f := range w.functions {
		obs.Instances[name] = w.read(&obs, name, f)
	}
	if len(w.written) == 1 && reflect.DeepEqual(w.trigger(), rollout.RoutingOf(&w.app.Status)) {
		obs.Routers.Confirmed, obs.Routers.EventTriggersLag = fmt.Sprint("write-", w.writes), w.callersLag
	}
	if rollout.ComparisonOf(obs) != nil {
		obs.Analysis = &analysis.Finding{AnalysisStatus: v1alpha1.AnalysisStatus{Verdict: w.verdictOn(obs), Message: "by the numbers"}, Answered: w.answered}
	}
	if obs.NeedsCallCount() {
		obs.InFlight = w.inFlight
	}
	w.observeGuards(&obs)
	return obs
}

func (w *world) verdictOn(obs rollout.Observation) v1alpha1.Verdict {
	switch c := rollout.ComparisonOf(obs); {
	case w.failing == nil:
		return w.verdict
	case c.Weight == 0:
		return v1alpha1.VerdictTooLittleData
	case c.RolledBack && !w.failing[w.app.Status.Stable.Revision], !c.RolledBack && w.failing[c.Revision]:
		return v1alpha1.VerdictWorse
	}
	return v1alpha1.VerdictNoWorse
}

func (w *world) read(obs *rollout.Observation, name string, f *function) rollout.Instance {
	facts := rollout.Instance{Revision: f.revision, Pods: f.pods, Failure: f.failure, Started: f.loaded, Unavailable: w.deploymentsLag}
	facts.Damaged, facts.WorkerRestart = f.damaged, f.workerRestart
	if f.loaded {
		facts.Ready = f.pods
	}
	for _, instance := range w.app.Status.Instances {
		if instance.Name == name && obs.NeedsProbe(instance) {
			facts.Loaded, facts.Idle = facts.Ready, !f.busyUntil.After(w.now)
		}
		if instance.Name == name && obs.NeedsChecks(instance) && facts.Ready > 0 {
			facts.ChecksPassed, facts.Failure = w.checkFailure == nil, w.checkFailure
			f.checked = f.checked || facts.ChecksPassed
		}
	}
	return facts
}

// decide is a pass that ends in a crash right after its record. It reports whether anything was written.
func (w *world) decide() bool {
	obs := w.observe()
	w.plan = rollout.Decide(obs)
	w.checkDecision(obs)
	changed := len(w.plan.History) > 0 || !equality.Semantic.DeepEqual(w.app.Status, w.plan.Status)
	if !changed {
		w.checkTimers(obs)
	}
	maps.Copy(w.revisions, w.plan.History)
	w.app.Status, w.events = w.plan.Status, append(w.events, w.plan.Events...)
	w.checkpoint = cmp.Or(w.plan.Checkpoint, w.checkpoint)
	w.checkStatus()
	return changed
}

// checkTimers finds a deadline for which the app would not be woken.
func (w *world) checkTimers(obs rollout.Observation) {
	obs.Now = cmp.Or(w.plan.WakeAt, w.now.Add(24*time.Hour)).Add(-time.Microsecond)
	if later := rollout.Decide(obs); !equality.Semantic.DeepEqual(later.Status, w.plan.Status) || !slices.Equal(later.ForceRemove, w.plan.ForceRemove) {
		w.t.Fatalf("the decision changes before the app is woken, from %+v to %+v", w.plan, later)
	}
}

func (w *world) reconcile() bool {
	before := len(w.functions) + w.writes
	changed := w.decide()
	if w.platform != nil && w.app.DeletionTimestamp == nil {
		return changed
	}
	refusal := w.refusal
	w.refusal = nil
	w.applyBuilds()
	for _, instance := range w.app.Status.Instances {
		if rollout.Live(instance) {
			if w.functions[instance.Name] == nil {
				if w.refuses("Function", instance.Name) {
					continue
				}
				w.functions[instance.Name] = &function{revision: instance.Revision, image: instance.Image}
			}
			if w.functions[instance.Name].wanted = instance.Replicas; !instance.Sleeps() {
				w.functions[instance.Name].wanted = max(instance.Replicas, 1)
			}
		}
	}
	if routing := rollout.RoutingOf(&w.app.Status); !reflect.DeepEqual(routing, w.trigger()) && (w.app.Status.Stable != nil || w.app.DeletionTimestamp != nil) && !w.refuses("HTTPTrigger", "") {
		w.route(routing)
	}
	for _, instance := range w.app.Status.Instances {
		if instance.State == v1alpha1.InstanceRemoving && w.functions[instance.Name] != nil {
			w.remove(instance.Name)
			changed = true
		}
	}
	for _, name := range w.plan.Prune {
		if name == w.app.Spec.PinnedRevision || slices.ContainsFunc(w.app.Status.Instances, func(i v1alpha1.Instance) bool { return i.Revision == name }) {
			w.t.Fatalf("revision %s was pruned while live or pinned", name)
		}
		delete(w.revisions, name)
	}
	return changed || len(w.functions)+w.writes != before || !reflect.DeepEqual(refusal, w.refusal)
}

func routed(routing rollout.Routing) []string {
	names := slices.Collect(maps.Keys(routing.Weights))
	if routing.PreviewFunction != "" {
		names = append(names, routing.PreviewFunction)
	}
	return names
}

func (w *world) route(routing rollout.Routing) {
	for _, name := range routed(routing) {
		if f := w.functions[name]; f == nil || !f.loaded {
			w.t.Fatalf("the route names %q, which is missing or has not loaded", name)
		}
	}
	if len(routing.Routes) > 0 && routing.Routes[0].Path == takenPath {
		w.t.Fatalf("the app has written another's route")
	}
	w.written, w.writes = append(w.written, routing), w.writes+1
}

func (w *world) remove(name string) {
	// A deletion waits only so long for routers, and not at all without Fission.
	if w.app.DeletionTimestamp == nil || w.platform == nil && w.now.Before(w.app.DeletionTimestamp.Add(30*time.Second)) {
		for _, routing := range w.written {
			if slices.Contains(routed(routing), name) {
				w.t.Fatalf("%s was removed while a router may still call it", name)
			}
		}
	}
	if w.functions[name].busyUntil.After(w.now) {
		w.t.Fatalf("%s was removed with a call in flight", name)
	}
	delete(w.functions, name)
}

func (w *world) checkStatus() {
	status := &w.app.Status
	if status.Stable != nil {
		total := status.Stable.Weight
		if status.Candidate != nil {
			total += status.Candidate.Weight
		}
		if total != 100 || status.Stable.Weight <= 0 {
			w.t.Fatalf("the weights do not add up: %+v, %+v", status.Stable, status.Candidate)
		}
	}
	var holding []string
	for _, kind := range []string{v1alpha1.ConditionReady, v1alpha1.ConditionReconciling, v1alpha1.ConditionStalled} {
		if meta.IsStatusConditionTrue(status.Conditions, kind) {
			holding = append(holding, kind)
		}
	}
	if len(holding) != 1 || w.reason() == "" || status.Phase == "" {
		w.t.Fatalf("the conditions tell no one story: %q, %+v", status.Phase, status.Conditions)
	}
	if holding[0] == v1alpha1.ConditionReady && (len(w.written) > 1 || !reflect.DeepEqual(w.trigger(), rollout.RoutingOf(status))) {
		w.t.Fatalf("the app is Ready before every router has its routing")
	}
}

func (w *world) startPods() (changed bool) {
	if w.executor != nil {
		return false
	}
	changed = w.runBuilds()
	for _, f := range w.functions {
		before := *f
		if f.pods = f.wanted; f.busyUntil.After(w.now) {
			f.pods = max(f.pods, 1) // A pooled pod is kept for as long as it has a call.
		}
		if !f.loaded {
			f.failure = cmp.Or(w.trouble[f.revision], w.trouble[f.image])
			f.loaded = f.failure == nil
		}
		changed = changed || *f != before
	}
	return changed
}

func (w *world) syncRouters() bool {
	lagging := len(w.written) > 1
	w.written = w.written[len(w.written)-1:]
	return lagging
}

// call starts a call on every Function that some router would send one to.
func (w *world) call(length time.Duration) {
	for _, routing := range w.written {
		for _, name := range routed(routing) {
			if f := w.functions[name]; f != nil && w.app.DeletionTimestamp == nil {
				f.busyUntil, f.pods = w.now.Add(length), max(f.pods, 1)
			}
		}
	}
}

// until lets everything but the clock, and what is left out of others, run until nothing changes.
func (w *world) until(others ...func() bool) *world {
	w.t.Helper()
	for range 50 {
		changed := w.reconcile()
		for _, other := range others {
			changed = other() || changed
		}
		if !changed {
			return w
		}
	}
	w.t.Fatalf("the app does not come to rest: %+v", w.app.Status)
	return w
}

func (w *world) rest() *world { w.t.Helper(); return w.until(w.startPods, w.syncRouters) }

// wait moves the clock, but only wakes the app when it asked to be.
func (w *world) wait(d time.Duration) *world {
	w.t.Helper()
	end := w.now.Add(d)
	for {
		next := w.plan.WakeAt
		if poll := w.now.Add(w.plan.Poll); w.plan.Poll > 0 && (next.IsZero() || poll.Before(next)) {
			next = poll
		}
		if next.IsZero() || next.After(end) {
			w.now = end
			return w
		}
		w.now = next
		w.rest()
	}
}

func (w *world) push(code string) *world { w.t.Helper(); w.code = code; return w.rest() }

func (w *world) request(kind v1alpha1.RequestType, revision string) {
	w.app.Generation++
	metav1.SetMetaDataAnnotation(&w.app.ObjectMeta, kind.Annotation(), fmt.Sprint(revision, "/", w.app.Generation))
}

func (w *world) condition(kind string) metav1.Condition {
	if condition := meta.FindStatusCondition(w.app.Status.Conditions, kind); condition != nil {
		return *condition
	}
	return metav1.Condition{}
}

func (w *world) reason() string { return w.condition(v1alpha1.ConditionReady).Reason }

// shares returns the live trigger's weights by revision.
func (w *world) shares() map[string]int32 {
	shares := map[string]int32{}
	for name, weight := range w.trigger().Weights {
		shares[w.functions[name].revision] = weight
	}
	return shares
}
