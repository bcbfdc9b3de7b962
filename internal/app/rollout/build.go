package rollout

import (
	"cmp"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/internal/kube"
)

const (
	// elapsedInterval is how often status shows the time of a running build anew.
	elapsedInterval = 5 * time.Second
	// buildReportGrace lets a build that stops itself at its deadline say where it was.
	buildReportGrace = 10 * time.Second
	// maxInterruptions ends the attempts at a build that Fission cannot finish.
	maxInterruptions = 3
)

// Build is the state of one build's objects.
type Build struct {
	Key   string
	Stage v1alpha1.BuildStage
	// Pods counts its builder pods, also those that are terminating. Ready says that one can take the build.
	Pods  int32
	Ready bool
	// Failure is what keeps the builder from starting, or why the build failed.
	Failure *v1alpha1.Failure
}

// BuildNeeds is what it takes to build a revision.
type BuildNeeds struct {
	Language string
	// Cause says why the code must be built.
	Cause     string
	Resources corev1.ResourceRequirements
	// Keys holds the key that the build has now with each builder image of the revision's instances.
	Keys map[string]string
	// Failure is why no build can start, such as a missing Secret.
	Failure *v1alpha1.Failure
}

// BuildsUnderWay returns the releases whose builds must have a builder. Two releases may share one build.
func BuildsUnderWay(status *v1alpha1.FunctionAppStatus) []*v1alpha1.Release {
	return slices.DeleteFunc(Releases(status), func(release *v1alpha1.Release) bool { return !release.Build.UnderWay() })
}

// BuildDeadline is when a build is stopped. Unlike an instance's deadline, it also runs while the app is blocked.
func BuildDeadline(app *v1alpha1.FunctionApp, build *v1alpha1.BuildStatus) time.Time {
	return build.StartedAt.Add(progressDeadline(app))
}

// buildCutoff is when the operator stops waiting for a build.
func buildCutoff(app *v1alpha1.FunctionApp, build *v1alpha1.BuildStatus) time.Time {
	if build.Stage == v1alpha1.BuildRunning {
		return BuildDeadline(app, build).Add(buildReportGrace)
	}
	return BuildDeadline(app, build)
}

// buildName starts with a letter and leaves room for a resource version, since Fission names a Service after it.
// Each attempt gets a new name, because Fission may still report the end of an earlier one.
func buildName(app *v1alpha1.FunctionApp, key string, now time.Time) string {
	return "build-" + strings.TrimRight(app.Name[:min(len(app.Name), 27)], "-") + "-" + kube.Digest(8, app.UID, key, now.UnixNano())
}

// Built reports whether the output of a build with this key exists.
func (o *Observation) Built(key string) bool {
	for _, build := range o.Builds {
		if build.Key == key && build.Stage == v1alpha1.BuildSucceeded {
			return true
		}
	}
	return false
}

// runningBuild returns a copy of the build under way that has a key, whichever revision it was started for.
func runningBuild(s state, key string) *v1alpha1.BuildStatus {
	for _, release := range append(BuildsUnderWay(&s.App.Status), BuildsUnderWay(s.status)...) {
		if release.Build.Key == key {
			return release.Build.DeepCopy()
		}
	}
	return nil
}

// recordBuildSuccess puts into a release that the build which it waited for has succeeded, if it has.
func recordBuildSuccess(s state, release *v1alpha1.Release, key string) []Event {
	build := runningBuild(s, key)
	if build == nil || s.Builds[build.Name].Stage != v1alpha1.BuildSucceeded {
		return nil
	}
	build.Stage, build.Elapsed = v1alpha1.BuildSucceeded, elapsed(build, s.Now, time.Second)
	release.Build, release.Setback = build, nil
	return normal("Built", "Revision %s was built in %s", release.Revision, build.Elapsed)
}

func elapsed(build *v1alpha1.BuildStatus, now time.Time, precision time.Duration) v1alpha1.Duration {
	return v1alpha1.Duration(max(now.Sub(build.StartedAt.Time), 0).Truncate(precision).String())
}

// reconcileBuild starts or follows the build that a release lacks.
func reconcileBuild(s state, release *v1alpha1.Release, makeup v1alpha1.Makeup, upgrade bool) (progress, []Event) {
	var events []Event
	build := runningBuild(s, makeup.Build)
	switch {
	case build == nil:
		if blocker := buildBlocker(s, release, makeup); blocker != nil {
			return progress{blocker: blocker}, nil
		}
		if upgrade && s.Upgrade != UpgradeGranted {
			return awaitingUpgrade(s.Upgrade, release.Revision), nil
		}
		build = &v1alpha1.BuildStatus{
			Name: buildName(s.App, makeup.Build, s.Now), Key: makeup.Build, Image: makeup.Builder, Architecture: makeup.Architecture, StartedAt: *s.timestamp(),
		}
		if release.Setback == nil {
			events = normal("BuildStarted", "Building revision %s, because %s", release.Revision, s.Revisions[release.Revision].Build.Cause)
		}
	case release.FunctionName != "" && s.WriteFailureSubject == build.Name && s.timedOut(build.StartedAt.Time, writeTimeout):
		return abandonBuild(s, release, makeup, *s.WriteFailure)
	}
	observed := s.Builds[build.Name]
	build.Stage, build.Elapsed = cmp.Or(observed.Stage, v1alpha1.BuildStartingBuilder), elapsed(build, s.Now, elapsedInterval)

	failure := buildFailure(s, build)
	if failure != nil && (!lacksNode(failure) || s.reached(build.StartedAt.Add(autoscalerTimeout(s.App)))) {
		abandoned, warnings := abandonBuild(s, release, makeup, *failure)
		return abandoned, append(events, warnings...)
	}
	release.Build = build
	if failure == nil && release.Setback != nil && !observed.Ready {
		failure = &release.Setback.Failure // The last failure shows until this attempt gets further.
	}
	waiting := conditionf(v1alpha1.ReasonBuilding, "Revision %s is being built: %s, %s so far", release.Revision, describeStage(build.Stage), build.Elapsed)
	return progress{waiting: waiting, blocker: failure, upgrading: upgrade && !lacksNode(observed.Failure)}, events
}

func describeStage(stage v1alpha1.BuildStage) string {
	switch stage {
	case v1alpha1.BuildStartingBuilder:
		return "waiting for the builder's pod"
	case v1alpha1.BuildQueued:
		return "waiting for its turn in Fission"
	}
	return "running"
}

// buildBlocker returns why a build cannot be started now, or nil.
func buildBlocker(s state, release *v1alpha1.Release, makeup v1alpha1.Makeup) *v1alpha1.Failure {
	needs, setback := s.Revisions[release.Revision].Build, release.Setback
	if setback != nil && setback.RetryAt == nil {
		return &setback.Failure
	}
	if makeup.Builder == "" {
		return v1alpha1.Failuref(v1alpha1.ReasonNoBuilder,
			"the code needs a build, since %s, but %s has no builder; ask the administrator for the operator's "+
				"--builder-image=%[2]s=IMAGE, or set runtime.builderImage", needs.Cause, needs.Language)
	}
	shortage := s.Budget.FitBuilder(needs.Resources)
	if setback != nil {
		shortage = s.Budget.FitRetry(needs.Resources, setback.Failure)
	}
	return cmp.Or(needs.Failure, shortage, backingOff(s, setback))
}

// buildFailure returns why a build cannot go on, or nil.
func buildFailure(s state, build *v1alpha1.BuildStatus) *v1alpha1.Failure {
	observed, overdue, startingBuilder := s.Builds[build.Name], s.reached(buildCutoff(s.App, build)), build.Stage == v1alpha1.BuildStartingBuilder
	late := v1alpha1.Failuref(v1alpha1.ReasonDeadlineExceeded,
		"the build of Package %s was stopped at its deadline of %s, while %s; if it needs longer, raise spec.progressDeadline",
		build.Name, progressDeadline(s.App), describeStage(build.Stage))
	switch {
	case observed.Failure != nil && observed.Failure.Reason == v1alpha1.ReasonDeadlineExceeded:
		late.Message += ". " + observed.Failure.Message
		return late
	case observed.Failure != nil:
		return observed.Failure
	case overdue && startingBuilder && build.StartedAt.Time.Before(s.FirstSeen.Truncate(time.Microsecond)):
		return v1alpha1.Failuref(v1alpha1.ReasonBuildInterrupted, "the operator was down, so the build did not begin before its deadline")
	case overdue:
		// If the operator could not write something, such as the source, the code is not to blame.
		return cmp.Or(s.WriteFailure, late)
	case observed.Pods == 0 && startingBuilder && s.WriteFailure == nil && s.timedOut(build.StartedAt.Time, firstPodTimeout):
		return v1alpha1.Failuref(v1alpha1.ReasonPodRefused,
			"Fission made no builder within %s; see the log of its buildermgr, and any quota on Services or Deployments", firstPodTimeout)
	}
	return nil
}

func abandonBuild(s state, release *v1alpha1.Release, makeup v1alpha1.Makeup, failure v1alpha1.Failure) (progress, []Event) {
	switch last := release.Setback; {
	case last == nil:
	case last.Reason != failure.Reason:
		release.Setback = nil // Attempts are counted for one reason at a time.
	case failure.Reason == v1alpha1.ReasonBuildInterrupted && last.Attempts+1 >= maxInterruptions:
		failure = *v1alpha1.Failuref(v1alpha1.ReasonBuildFailed, "in each of %d attempts, %s", maxInterruptions, failure.Message)
	}
	return recordSetback(s, release, makeup, failure)
}
