package rollout

import (
	"cmp"
	"slices"
	"time"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/internal/app/route"
)

const (
	// schedulingTimeout is how long a Dedicated instance may hold one of the executor's workers while
	// it finds no node. Its pods then stay as placeholders, for as long as a node autoscaler needs.
	schedulingTimeout = 10 * time.Second
	// writeTimeout lets a failed write be tried again, before new pods are given up because of it.
	writeTimeout = 10 * time.Second
	// firstPodTimeout ends the wait for a first pod. Fission retries a refused Deployment for ever, and reports nothing.
	firstPodTimeout = time.Minute
)

// reconcileInstance starts the instance that a release lacks, and hands it the release's traffic once it is verified.
func reconcileInstance(s state, release *v1alpha1.Release, makeup v1alpha1.Makeup, upgrade bool) (progress, []Event) {
	instance := s.instances().starting(release.Revision)
	if instance == nil {
		if blocker := startBlocker(s, release, makeup); blocker != nil {
			return blockedOrAwaitingQuota(s, release, makeup, blocker), nil
		}
		if upgrade && s.Upgrade != UpgradeGranted {
			return awaitingUpgrade(s.Upgrade, release.Revision), nil
		}
		instance = startInstance(s, release, makeup)
	}
	progress, events := verifyInstance(s, release, instance)
	progress.upgrading = upgrade && instance.State == v1alpha1.InstanceStarting && !lacksNode(progress.blocker)
	return progress, events
}

// startBlocker returns why an instance cannot be started now, or nil.
func startBlocker(s state, release *v1alpha1.Release, makeup v1alpha1.Makeup) *v1alpha1.Failure {
	if setback := release.Setback; setback != nil && (setback.RetryAt == nil || awaitsNode(release) && slices.Contains(s.Placeholders, release.Revision)) {
		return &setback.Failure
	}
	var shortage *v1alpha1.Failure
	if reusableInstance(s, release.Revision, makeup) == nil && s.Instances[savedInstance(s, release, makeup)].Pods == 0 {
		shortage = s.Budget.FitInstance(quotaNeed(s, release, makeup))
	}
	return cmp.Or(s.ExecutorFailure, shortage, backingOff(s, release.Setback))
}

// reusableInstance returns an instance that is on its way out but could serve again, or nil.
func reusableInstance(s state, revision string, makeup v1alpha1.Makeup) *v1alpha1.Instance {
	return s.instances().first(func(i *v1alpha1.Instance) bool {
		return (i.State == v1alpha1.InstanceLeaving || i.State == v1alpha1.InstanceDraining) &&
			i.Revision == revision && i.Makeup == makeup && s.Instances[i.Name].Ready > 0 && !s.Instances[i.Name].NeedsReplacement
	})
}

func startInstance(s state, release *v1alpha1.Release, makeup v1alpha1.Makeup) *v1alpha1.Instance {
	instance := reusableInstance(s, release.Revision, makeup)
	if instance == nil {
		s.status.InstancesStarted++
		name := cmp.Or(savedInstance(s, release, makeup), instanceName(s.App, release.Revision, makeup, s.status.InstancesStarted))
		s.status.Instances = append(s.status.Instances, v1alpha1.Instance{Name: name, Revision: release.Revision, Makeup: makeup})
		instance = &s.status.Instances[len(s.status.Instances)-1]
	}
	activate(s, instance, v1alpha1.InstanceStarting)
	return instance
}

func verifyInstance(s state, release *v1alpha1.Release, instance *v1alpha1.Instance) (progress, []Event) {
	replacing := release.FunctionName != ""
	if failure, giveUpAt := startFailure(s, *instance, replacing); failure != nil && s.reached(giveUpAt) {
		return abandonInstance(s, release, instance, *failure)
	} else if failure != nil {
		return progress{blocker: failure}, nil
	}
	var result progress
	if s.Instances[instance.Name].Started {
		release.Setback = nil
		result.polls = append(result.polls, pollAfter(s.Now.Sub(instance.Since.Time), 100*time.Millisecond))
	}
	missing := missingProof(s, release, *instance)
	// The deadline does not run while the app is blocked or suspended, unless other apps may be waiting for its turn.
	deadlineRuns := replacing || s.status.BlockedAt == nil && !s.suspended()
	switch {
	case missing == "":
		return progress{}, putInService(s, release, instance)
	case deadlineRuns && s.timedOut(instance.Since.Time, startTimeout(s, *instance)):
		return abandonInstance(s, release, instance, *v1alpha1.Failuref(v1alpha1.ReasonDeadlineExceeded,
			"still waiting for %s after %s; see kubectl describe pods -l %s=%s, or raise spec.progressDeadline",
			missing, startTimeout(s, *instance), v1alpha1.AppLabel, s.App.Name))
	case release.Setback != nil:
		result.blocker = &release.Setback.Failure
	case replacing:
		result.waiting = conditionf(v1alpha1.ReasonReplacing, "New pods for revision %s are being verified", release.Revision)
	default:
		result.waiting = conditionf(v1alpha1.ReasonVerifying, "Revision %s waits for %s", release.Revision, missing)
	}
	return result, nil
}

// startFailure returns why a starting instance has no working pods, if that is known, and when to give it up for that.
func startFailure(s state, instance v1alpha1.Instance, replacing bool) (_ *v1alpha1.Failure, giveUpAt time.Time) {
	switch observed := s.Instances[instance.Name]; {
	case lacksNode(observed.Failure):
		return observed.Failure, nodeDeadline(s, instance)
	case observed.Failure != nil && observed.Failure.Blocked() && restoredInstance(s, instance.Name):
		// Fission may have tried its pods before what they need was back, such as their ServiceAccount.
		return observed.Failure, firstPodDeadline(s, instance)
	case observed.Failure != nil:
		return observed.Failure, s.Now
	case replacing && s.WriteFailureSubject == instance.Name:
		// The old pods go on serving, and the next app gets the turn to upgrade.
		return s.WriteFailure, s.timeoutAt(instance.Since.Time, writeTimeout)
	case observed.Pods == 0 && s.ExecutorFailure != nil:
		return s.ExecutorFailure, s.Now
	case observed.Pods == 0 && !observed.PoolFilling && s.WriteFailure == nil && s.reached(firstPodDeadline(s, instance)):
		return v1alpha1.Failuref(v1alpha1.ReasonPodRefused,
			"Fission made no pod within %s; see its executor's log, and any quota on Services or Deployments", firstPodTimeout), s.Now
	}
	return nil, time.Time{}
}

// nodeDeadline is when an instance that finds no node is given up. A pool holds no worker while it waits.
func nodeDeadline(s state, instance v1alpha1.Instance) time.Time {
	if instance.Pooled() {
		return s.timeoutAt(instance.Since.Time, autoscalerTimeout(s.App))
	}
	return s.timeoutAt(instance.Since.Time, schedulingTimeout)
}

// autoscalerTimeout is how long a pool or a builder waits for a node. It leaves half of the deadline for the work itself.
func autoscalerTimeout(app *v1alpha1.FunctionApp) time.Duration { return progressDeadline(app) / 2 }

func firstPodDeadline(s state, instance v1alpha1.Instance) time.Time {
	return s.timeoutAt(later(instance.Since.Time, s.Instances[instance.Name].SubmittedAt), firstPodTimeout)
}

// missingProof says what a starting instance has yet to show, or nothing if it is verified.
func missingProof(s state, release *v1alpha1.Release, instance v1alpha1.Instance) string {
	switch observed, needed := s.Instances[instance.Name], replicasToStart(s, release); {
	case observed.Ready < needed || observed.Unavailable || !instance.Served && observed.Loaded < needed:
		return "its pods to start and load the code"
	case s.NeedsChecks(instance) && !observed.ChecksPassed:
		return "its checks"
	}
	return ""
}

func putInService(s state, release *v1alpha1.Release, instance *v1alpha1.Instance) (events []Event) {
	if release.FunctionName != "" {
		withdraw(s, s.instances().named(release.FunctionName))
		why := "which has the current runtime image and Secret values"
		if s.Instances[release.FunctionName].Evicting {
			why = "since its pod is being evicted"
		}
		events = normal("InstanceReplaced", "Revision %s moves to instance %s, %s", release.Revision, instance.Name, why)
	}
	instance.WholeApp = instance.WholeApp || s.Instances[instance.Name].WholeApp
	if instance.WholeApp && release.FunctionName == "" && route.ReachOnlyRoot(s.status.Routes()) {
		events = warning("RouteReachesOnlyRoot", route.OnlyRootAdvice)
	}
	moveTo(s, instance, v1alpha1.InstanceServing)
	instance.Served, release.FunctionName, release.Setback = true, instance.Name, nil
	return events
}

// restartDeadlines gives starting instances their whole deadline again, after a wait that they did not cause.
func restartDeadlines(s state) {
	for _, instance := range s.instances().inState(v1alpha1.InstanceStarting) {
		instance.Since = *s.timestamp()
	}
}
