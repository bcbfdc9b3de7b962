package rollout

import (
	"cmp"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"functionapp.dev/operator/api/v1alpha1"
)

const (
	// A Function whose pods cannot start holds one of Fission's ten workers for
	// the whole cluster. So it is withdrawn, and tried again after a pause.
	firstRetry, longestRetry = 2 * time.Second, time.Minute
	// schedulingPatience leaves a pod pending for long enough that a node autoscaler sees it.
	schedulingPatience = 30 * time.Second
	// writePatience lets a write that fails once be tried again, before new pods are given up for it.
	writePatience = 10 * time.Second
	// executorPatience ends the wait for a first pod. Fission retries a refused Deployment without pause, and says nothing.
	executorPatience = time.Minute
)

// tendInstances sees to it that each release is served by an instance of the right makeup.
func (r *rollout) tendInstances() {
	r.reportRestarts()
	for _, release := range r.releases() {
		if release.Build.UnderWay() {
			release.Build = nil // It is taken up again if it is still wanted.
		}
		first := release.FunctionName == ""
		if first && r.suspended() {
			continue
		}
		switch held := r.tend(release); {
		case held == nil:
		case !first:
			r.behind = &state{held.Reason, "Revision " + release.Revision + " keeps its old pods: " + held.Describe()}
		case held.Blocked():
			r.obstacle = held
		default:
			r.rejectCandidate(*held)
		}
	}
}

// tend starts or verifies the instance that a release lacks, and returns what keeps it from that.
func (r *rollout) tend(release *v1alpha1.Release) *v1alpha1.Failure {
	revision, exists := r.Revisions[release.Revision]
	if !exists {
		revision.Failure = r.revisionNotFound(release.Revision)
	}
	starting, serving := r.starting(release.Revision), r.instance(release.FunctionName)
	if revision.Failure != nil {
		r.withdraw(starting)
		return revision.Failure
	}
	for _, instance := range r.instancesWhere(func(i *v1alpha1.Instance) bool { return i.Revision == release.Revision }) {
		if r.Instances[instance.Name].SameInputs {
			instance.Inputs = revision.Makeup.Inputs
		}
	}

	makeup := revision.Makeup
	if serving != nil && release == r.Status.Stable && r.Status.Candidate != nil && r.canary() == nil {
		// The candidate is about to take all traffic, with the new scaling.
		makeup.Pool, makeup.MaxPods, makeup.IdleSeconds = serving.Pool, serving.MaxPods, serving.IdleSeconds
	}
	urgent := serving != nil && (serving.Inputs != makeup.Inputs || rescaled(serving.Makeup, makeup) || r.Instances[serving.Name].Stranded)
	if urgent {
		// New values or scaling, or a repair, must not wait for, or be held up by, a new image.
		makeup.Image, makeup.Build, makeup.Builder = serving.Image, serving.Build, serving.Builder
	}
	r.noteBuilt(release, makeup)
	if release.Setback != nil && release.Setback.Makeup != makeup {
		release.Setback = nil
	}
	if starting != nil && starting.Makeup != makeup {
		r.withdraw(starting)
		starting = nil
	}
	if serving != nil && serving.Makeup == makeup && !urgent {
		r.withdraw(starting)
		return nil
	}

	return r.provide(release, makeup, serving != nil && !urgent)
}

// provide builds, starts and verifies an instance of a makeup. An upgrade waits for its turn.
func (r *rollout) provide(release *v1alpha1.Release, makeup v1alpha1.Makeup, upgrade bool) *v1alpha1.Failure {
	starting := r.starting(release.Revision)
	if makeup.Build != "" && !r.Built(makeup.Build) {
		r.withdraw(starting)
		if build := r.underWay(makeup.Build); release.FunctionName != "" && build != nil && r.Unwritten == build.Name &&
			r.waited(build.StartedAt.Time, writePatience) {
			return r.giveUpBuild(release, makeup, *r.WriteFailure)
		}
		return r.build(release, makeup, upgrade)
	}
	if starting == nil {
		if failure := r.hindrance(release, makeup); failure != nil {
			return r.unlessRoomComes(release, makeup, failure)
		}
		if upgrade && !r.awaitTurn(release) {
			return nil
		}
		starting = r.start(release, makeup)
	}
	failure := r.verify(release, starting)
	r.Upgrading = r.Upgrading || upgrade && starting.State == v1alpha1.InstanceStarting
	return failure
}

// rescaled reports a change of scaling that Fission cannot make to a running Function.
func rescaled(from, to v1alpha1.Makeup) bool {
	return from.Pooled() != to.Pooled() || from.MaxPods != to.MaxPods || from.IdleSeconds != to.IdleSeconds
}

// hindrance is why an instance cannot be started now.
func (r *rollout) hindrance(release *v1alpha1.Release, makeup v1alpha1.Makeup) *v1alpha1.Failure {
	setback := release.Setback
	if setback != nil && setback.RetryAt == nil {
		return &setback.Failure
	}
	if r.Executor != nil {
		return r.Executor
	}
	if r.lingering(release.Revision, makeup) == nil && r.Instances[r.savedInstance(release, makeup)].Pods == 0 {
		if failure := r.Budget.FitInstance(r.need(release, makeup)); failure != nil {
			return failure
		}
	}
	if setback != nil && !r.reached(setback.RetryAt.Time) {
		return &setback.Failure
	}
	return nil
}

func (r *rollout) awaitTurn(release *v1alpha1.Release) bool {
	behind := "Revision " + release.Revision + " runs an earlier guard, image or defaults; "
	switch r.Upgrade {
	case UpgradeGranted:
		return true
	case UpgradeQueued:
		r.Upgrading = true
		r.behind = &state{v1alpha1.ReasonUpgradeQueued, behind + "apps are upgraded a few at a time"}
	case UpgradePaused:
		r.behind = &state{v1alpha1.ReasonUpgradePaused, behind + "the administrator has paused upgrades"}
	case UpgradeDeferred:
		r.behind = &state{v1alpha1.ReasonUpgradeDeferred, behind + "the operator's --upgrade-policy leaves that until the app's next change"}
	}
	return false
}

// lingering returns an instance that is on its way out, but could serve again.
func (r *rollout) lingering(revision string, makeup v1alpha1.Makeup) *v1alpha1.Instance {
	return r.firstInstance(func(i *v1alpha1.Instance) bool {
		return (i.State == v1alpha1.InstanceLeaving || i.State == v1alpha1.InstanceDraining) &&
			i.Revision == revision && i.Makeup == makeup && r.Instances[i.Name].Ready > 0 && !r.Instances[i.Name].Stranded
	})
}

func (r *rollout) start(release *v1alpha1.Release, makeup v1alpha1.Makeup) *v1alpha1.Instance {
	instance := r.lingering(release.Revision, makeup)
	if instance == nil {
		r.Status.InstancesStarted++
		name := cmp.Or(r.savedInstance(release, makeup), instanceName(r.App, release.Revision, makeup, r.Status.InstancesStarted))
		r.Status.Instances = append(r.Status.Instances, v1alpha1.Instance{Name: name, Revision: release.Revision, Makeup: makeup})
		instance = &r.Status.Instances[len(r.Status.Instances)-1]
	}
	r.recall(instance, v1alpha1.InstanceStarting)
	return instance
}

// verify hands a release's traffic to a starting instance once that has proved itself.
func (r *rollout) verify(release *v1alpha1.Release, instance *v1alpha1.Instance) *v1alpha1.Failure {
	facts := r.Instances[instance.Name]
	if facts.Failure != nil {
		return r.setBack(release, instance, *facts.Failure)
	}
	replacing := release.FunctionName != ""
	if replacing && r.Unwritten == instance.Name {
		if !r.waited(instance.Since.Time, writePatience) {
			return r.WriteFailure
		}
		return r.setBack(release, instance, *r.WriteFailure) // The old pods serve on, and the next app gets the turn.
	}
	if facts.Pods == 0 && r.Executor != nil {
		return r.setBack(release, instance, *r.Executor)
	}
	if facts.Pods == 0 && !facts.PoolFilling && r.WriteFailure == nil && r.waited(instance.Since.Time, executorPatience) &&
		r.reached(facts.HandedOverAt.Add(executorPatience)) {
		return r.setBack(release, instance, *v1alpha1.Failuref(v1alpha1.ReasonPodRefused,
			"Fission made no pod within %s; see its executor's log, and any quota on Services or Deployments", executorPatience))
	}
	if facts.Started {
		release.Setback = nil
	}
	awaited := r.awaited(release, instance)
	if awaited == "" {
		r.withdraw(r.instance(release.FunctionName))
		if replacing {
			r.tell("InstanceReplaced", "Revision %s moves to %s, with today's guard, image and values", release.Revision, instance.Name)
		}
		r.move(instance, v1alpha1.InstanceServing)
		instance.Served, release.FunctionName, release.Setback = true, instance.Name, nil
		return nil
	}
	if facts.Started {
		r.pollSince(instance.Since.Time, 100*time.Millisecond)
	}
	// The deadline does not run while the app is blocked or frozen, unless other apps may be waiting for its turn.
	if (replacing || r.Status.BlockedAt == nil && !r.suspended()) && r.waited(instance.Since.Time, r.progressDeadline()) {
		return r.setBack(release, instance, *v1alpha1.Failuref(v1alpha1.ReasonDeadlineExceeded,
			"still waiting for %s after %s; see kubectl describe pods -l %s=%s, or raise spec.progressDeadline",
			awaited, r.progressDeadline(), v1alpha1.AppLabel, r.App.Name))
	}
	if release.Setback != nil {
		return &release.Setback.Failure
	}
	if !replacing {
		r.waiting = statef(v1alpha1.ReasonVerifying, "Revision %s waits for %s", release.Revision, awaited)
	} else {
		r.behind = &state{v1alpha1.ReasonReplacing, "New pods for revision " + release.Revision + " are being verified"}
	}
	return nil
}

// awaited says what a starting instance has yet to show, or nothing.
func (r *rollout) awaited(release *v1alpha1.Release, instance *v1alpha1.Instance) string {
	facts, needed := r.Instances[instance.Name], r.replicasToStart(release)
	switch {
	case facts.Ready < needed || facts.Unavailable || !instance.Served && facts.Loaded < needed:
		return "its pods to start and load the code"
	case r.AwaitsChecks(*instance) && !facts.ChecksPassed:
		return "its checks"
	}
	return ""
}

// setBack gives up a starting instance: for now if the cause lies outside, else until something changes.
func (r *rollout) setBack(release *v1alpha1.Release, instance *v1alpha1.Instance, failure v1alpha1.Failure) *v1alpha1.Failure {
	if failure.Reason == v1alpha1.ReasonUnschedulable && !r.waited(instance.Since.Time, schedulingPatience) {
		return &failure
	}
	r.withdraw(instance)
	return r.recordSetback(release, instance.Makeup, failure)
}

func (r *rollout) recordSetback(release *v1alpha1.Release, makeup v1alpha1.Makeup, failure v1alpha1.Failure) *v1alpha1.Failure {
	setback := &v1alpha1.Setback{Failure: clipFailure(failure), Makeup: makeup, Attempts: 1}
	if release.Setback != nil {
		setback.Attempts += release.Setback.Attempts
	}
	if failure.Blocked() {
		pause := min(firstRetry<<min(setback.Attempts-1, 8), longestRetry)
		setback.RetryAt = &metav1.MicroTime{Time: r.stamp().Add(pause)}
		r.reached(setback.RetryAt.Time)
	}
	if release.FunctionName != "" && setback.Attempts == 1 {
		r.warn(failure.Reason, "Revision %s keeps its old pods: %s", release.Revision, failure.Describe())
	}
	release.Setback = setback
	return &setback.Failure
}

// restartDeadlines gives starting instances their whole deadline after a wait that was not their doing.
func (r *rollout) restartDeadlines() {
	for _, instance := range r.inState(v1alpha1.InstanceStarting) {
		instance.Since = *r.stamp()
	}
}
