package rollout

import (
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/internal/app/analysis"
	"functionapp.dev/operator/internal/app/quota"
)

// Observation is all that is known about an app at one moment.
type Observation struct {
	Now time.Time
	// FirstSeen is when this operator first looked at the app. Before that, it may have been down.
	FirstSeen time.Time
	// App carries the spec, the requests, and the status that the last reconcile wrote.
	App *v1alpha1.FunctionApp
	// MinReplicas and MaxReplicas are the app's scaling, defaults included.
	MinReplicas, MaxReplicas int32
	// WarmPeriod is how long a replaced stable revision keeps its pods.
	WarmPeriod time.Duration
	// RouterURL is the router's public address, if it is known.
	RouterURL string

	// Checkpoint is nil unless the app was restored from a backup.
	Checkpoint *Checkpoint
	// LastRestoredAt is when an object of any app was last seen to come from a backup.
	LastRestoredAt time.Time

	// PlatformFailure is why Fission cannot run anything in this namespace.
	PlatformFailure *v1alpha1.Failure
	// PodSecurityLabelled says that the namespace names the Pod Security level that it enforces.
	PodSecurityLabelled bool
	// ExecutorFailure is set while Fission's executor is down, without which no call finds a pod and no pod is made.
	ExecutorFailure *v1alpha1.Failure
	// WriteFailure is why the last plan could not be carried out, or why a running build could not store its output.
	WriteFailure *v1alpha1.Failure
	// WriteFailureSubject names the instance or build that WriteFailure is about, if it is about one.
	WriteFailureSubject string

	Source    Source
	Route     RouteChoice
	Routers   Routers
	Revisions map[string]Revision
	// Instances has an entry for each instance of which some object exists, recorded or not.
	Instances map[string]Instance
	// Builds has one for each build, by its name.
	Builds map[string]Build
	// Placeholders names the revisions that have pods left from an attempt that found no node.
	Placeholders []string

	// Analysis answers ComparisonOf for the recorded status.
	Analysis *analysis.Finding
	// InFlight counts the calls that stable is working on, if NeedsCallCount.
	InFlight int64

	Budget quota.Budget
	// LeavingInstances names the instances in the namespace that hold quota and are on their way out. QuotaFreedAt is when the last one went.
	LeavingInstances []string
	QuotaFreedAt     time.Time
	// QuotaPressure says that some app of the namespace waits for quota.
	QuotaPressure bool
	Upgrade       UpgradeTurn
}

// Source is the revision that the spec's code makes, or the reason why it makes none.
type Source struct {
	Revision string
	Digest   string
	Failure  *v1alpha1.Failure
}

// RouteChoice is the routes and schedules that the spec asks for, and whether the app can have them.
type RouteChoice struct {
	Wanted Triggers
	// Failure is why the app cannot have Wanted.
	Failure *v1alpha1.Failure
	// Kept is what the app may keep meanwhile.
	Kept Triggers
}

// Routers says whether Fission's routers have the routing of the written status.
type Routers struct {
	// Confirmed identifies the triggers' state once every router has it, and is empty until then.
	Confirmed string
	// Waited is how long the operator has waited for them. After an unusual wait, Lagging names those that are behind.
	Waited  time.Duration
	Lagging string
	// EventTriggersLag says that Fission has not acknowledged the latest change to some timer, queue or watch trigger.
	EventTriggersLag bool
}

// Revision is a stored FunctionRevision.
type Revision struct {
	Version string
	// LoadTimeout is zero unless the revision sets its own.
	Timeout, LoadTimeout time.Duration
	Status               v1alpha1.FunctionRevisionStatus

	// Makeup and Resources are what an instance started now would get.
	Makeup    v1alpha1.Makeup
	Resources corev1.ResourceRequirements
	// PoolPods is the number of warm pods that would come with it, because its pool does not exist yet.
	PoolPods int32
	// Build is empty unless its Makeup names one.
	Build BuildNeeds
	// Failure is why none can be started, such as a missing Secret.
	Failure *v1alpha1.Failure
}

// Instance is the state of an instance's objects and pods.
type Instance struct {
	Revision string
	// Pods counts the pods that are not being deleted, and Ready counts those of them that are ready.
	Pods, Ready int32
	// Unavailable says that its Deployment counts none of them as ready yet, so that Fission would hold its calls.
	Unavailable bool
	// SubmittedAt is when the last of its objects was created, or now if the operator has more to create.
	SubmittedAt time.Time
	// Started says that a pod has a node and its images.
	Started bool
	// PoolFilling says that a pod that it can take is on its way.
	PoolFilling bool
	// PoolHoldsCalls says that calls may be waiting for such a pod, where no guard can count them.
	PoolHoldsCalls bool
	// Loaded counts the Ready pods whose guard has just said so.
	Loaded int32
	// Idle says that every pod has just reported no call in flight. A pod that does not answer is not idle.
	Idle bool
	// ChecksPassed says that the spec's checks were run against it, and passed.
	ChecksPassed bool
	// NeedsReplacement says that it works for now, but must be replaced.
	NeedsReplacement bool
	// Evicting says that a drain waits for one of its pods, which is a reason for that.
	Evicting bool
	// Damaged says that one of its objects is missing or edited, or that a pod is refused or cannot get the guard.
	Damaged bool
	// SameInputs says that its Secrets and ConfigMaps were written, but hold the values that it has.
	SameInputs bool
	// Failure is what keeps a pod from running or loading, or a check from passing.
	Failure *v1alpha1.Failure
	// Restart is the latest restart of its runtime's container.
	Restart *Restart
	// WorkerRestart is the latest replacement of one of its workers. Its pods serve on through that.
	WorkerRestart *Restart
	// WholeApp says that its guards have just reported one.
	WholeApp bool
	// Demand is how many pods its calls need, or 0 if that is unknown.
	Demand int32
	// ShedAt is when one of its pods last answered a call with Overloaded.
	ShedAt time.Time
}

// Restart is the end of a runtime's container, or of a worker.
type Restart struct {
	At      time.Time
	Reason  string
	Message string
}

// UpgradeTurn says whether a running app may take a new guard or image now.
type UpgradeTurn int

// The states of an app's turn.
const (
	UpgradeQueued UpgradeTurn = iota
	UpgradeGranted
	UpgradePaused
	UpgradeDeferred
)

// NeedsProbe reports whether the decision depends on what an instance's guards say.
func (o *Observation) NeedsProbe(instance v1alpha1.Instance) bool {
	return instance.State == v1alpha1.InstanceStarting && !instance.Served ||
		instance.State == v1alpha1.InstanceDraining && o.reached(o.earliestRemoval(instance))
}

// NeedsChecks reports whether an instance must pass the spec's checks. They
// were written for the spec's code, so other revisions skip them.
func (o *Observation) NeedsChecks(instance v1alpha1.Instance) bool {
	return instance.State == v1alpha1.InstanceStarting && instance.Revision == o.Source.Revision && len(o.App.Spec.Checks) > 0
}

// MayRun reports whether the decision may want an instance of a revision, and so needs its Makeup.
func (o *Observation) MayRun(revision string) bool {
	app := o.App
	return !o.deleting() && (revision == o.Source.Revision || revision == app.Spec.PinnedRevision ||
		app.Status.Candidate != nil && revision == app.Status.Candidate.Revision ||
		app.Status.Rollback != nil && revision == app.Status.Rollback.Revision ||
		app.Status.Restoring && o.Checkpoint.releaseOf(revision).Revision != "" ||
		strings.HasPrefix(pendingRequest(app, v1alpha1.RequestRollback), revision+"/") ||
		slices.ContainsFunc(app.Status.Instances, func(i v1alpha1.Instance) bool { return i.Revision == revision }))
}
