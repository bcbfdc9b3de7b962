package rollout

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/internal/digest"
)

const (
	// elapsedStep is how often the time of a running build is written.
	elapsedStep = 5 * time.Second
	// reportGrace lets a build that stops itself at its deadline say where it was.
	reportGrace = 10 * time.Second
	// quotaLag is how long a quota may go on counting a builder that has gone.
	quotaLag = 5 * time.Second
	// maxInterruptions ends the attempts at a build that Fission cannot finish.
	maxInterruptions = 3
)

// Build is the state of one build's objects.
type Build struct {
	Key   string
	Stage v1alpha1.BuildStage
	// Pods counts its builders, also those on their way out; Ready says that one can take the build.
	Pods  int32
	Ready bool
	// Failure is what keeps the builder from starting, or why the build ended badly.
	Failure *v1alpha1.Failure
}

// BuildNeeds is what it takes to build a revision.
type BuildNeeds struct {
	Language string
	// Cause says why its code is built.
	Cause     string
	Resources corev1.ResourceRequirements
	// Failure is why no build can start, such as a missing Secret.
	Failure *v1alpha1.Failure
}

// BuildsUnderWay returns the releases whose builds must have a builder. Two may share one.
func BuildsUnderWay(status *v1alpha1.FunctionAppStatus) (releases []*v1alpha1.Release) {
	for _, release := range releasesOf(status) {
		if release.Build.UnderWay() {
			releases = append(releases, release)
		}
	}
	return releases
}

// BuildDeadline is when a build is stopped. Unlike that of an instance, it runs whatever else holds the app up.
func BuildDeadline(app *v1alpha1.FunctionApp, build *v1alpha1.BuildStatus) time.Time {
	return build.StartedAt.Add(app.Spec.ProgressDeadline.Or(DefaultProgressDeadline))
}

// buildName starts with a letter and leaves room for a resource version, since Fission names a Service after it.
// No attempt gets the name of an earlier one, whose end Fission may have yet to report.
func buildName(app *v1alpha1.FunctionApp, key string, now time.Time) string {
	return "build-" + strings.TrimRight(app.Name[:min(len(app.Name), 27)], "-") + "-" + digest.Of(8, app.UID, key, now.UnixNano())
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

// underWay returns a copy of the recorded build with a key, for whichever revision it was started.
func (r *rollout) underWay(key string) *v1alpha1.BuildStatus {
	for _, release := range append(BuildsUnderWay(&r.App.Status), BuildsUnderWay(&r.Status)...) {
		if release.Build.Key == key {
			return release.Build.DeepCopy()
		}
	}
	return nil
}

// noteBuilt records the success of the build that a release was waiting for.
func (r *rollout) noteBuilt(release *v1alpha1.Release, makeup v1alpha1.Makeup) {
	if build := r.underWay(makeup.Build); build != nil && r.Builds[build.Name].Stage == v1alpha1.BuildSucceeded {
		build.Stage, build.Elapsed = v1alpha1.BuildSucceeded, r.elapsed(build, time.Second)
		release.Build, release.Setback = build, nil
		r.tell("Built", "Revision %s was built in %s", release.Revision, build.Elapsed)
	}
}

func (r *rollout) elapsed(build *v1alpha1.BuildStatus, step time.Duration) v1alpha1.Duration {
	return v1alpha1.Duration(max(r.Now.Sub(build.StartedAt.Time), 0).Truncate(step).String())
}

// build starts or follows the build that a release lacks, and returns what keeps it from that.
func (r *rollout) build(release *v1alpha1.Release, makeup v1alpha1.Makeup, upgrade bool) *v1alpha1.Failure {
	build := r.underWay(makeup.Build)
	if build == nil {
		if failure := r.buildHindrance(release, makeup); failure != nil {
			return failure
		}
		if upgrade && !r.awaitTurn(release) {
			return nil
		}
		build = &v1alpha1.BuildStatus{Name: buildName(r.App, makeup.Build, r.Now), Key: makeup.Build, Image: makeup.Builder, StartedAt: *r.stamp()}
		if release.Setback == nil {
			r.tell("BuildStarted", "Revision %s is built, since %s", release.Revision, r.Revisions[release.Revision].Build.Cause)
		}
	}
	facts := r.Builds[build.Name]
	build.Stage, build.Elapsed = cmp.Or(facts.Stage, v1alpha1.BuildStartingBuilder), r.elapsed(build, elapsedStep)

	failure := r.judgeBuild(build, facts)
	if failure != nil && (failure.Reason != v1alpha1.ReasonUnschedulable || r.reached(build.StartedAt.Add(schedulingPatience))) {
		return r.giveUpBuild(release, makeup, *failure)
	}
	release.Build, r.Upgrading = build, r.Upgrading || upgrade
	r.reached(build.StartedAt.Add(build.Elapsed.Or(0) + elapsedStep))
	if failure == nil && release.Setback != nil && !facts.Ready {
		failure = &release.Setback.Failure // Until it is plain that this attempt gets further.
	}
	r.sayBuilding(release, fmt.Sprintf("is being built: %s, %s so far", describeStage(build.Stage), build.Elapsed))
	return failure
}

func (r *rollout) sayBuilding(release *v1alpha1.Release, predicate string) {
	s := statef(v1alpha1.ReasonBuilding, "Revision %s %s", release.Revision, predicate)
	if release.FunctionName == "" {
		r.waiting = s
	} else {
		r.behind = &s
	}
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

// buildHindrance is why a build cannot be started now.
func (r *rollout) buildHindrance(release *v1alpha1.Release, makeup v1alpha1.Makeup) *v1alpha1.Failure {
	needs, setback := r.Revisions[release.Revision].Build, release.Setback
	if setback != nil && setback.RetryAt == nil {
		return &setback.Failure
	}
	if makeup.Builder == "" {
		return v1alpha1.Failuref(v1alpha1.ReasonNoBuilder,
			"the code needs a build, since %s, but %s has no builder; ask the administrator for the operator's "+
				"--builder-image=%[2]s=IMAGE, or set runtime.builderImage", needs.Cause, needs.Language)
	}
	shortage := r.Budget.FitBuilder(needs.Resources)
	if setback != nil {
		shortage = r.Budget.FitRetry(needs.Resources, setback.Failure)
	}
	if failure := cmp.Or(needs.Failure, shortage); failure != nil {
		return failure
	}
	if setback != nil && !r.reached(setback.RetryAt.Time) {
		return &setback.Failure
	}
	return nil
}

// judgeBuild says why a build cannot go on.
func (r *rollout) judgeBuild(build *v1alpha1.BuildStatus, facts Build) *v1alpha1.Failure {
	deadline := BuildDeadline(r.App, build)
	if build.Stage == v1alpha1.BuildRunning {
		deadline = deadline.Add(reportGrace)
	}
	late := v1alpha1.Failuref(v1alpha1.ReasonDeadlineExceeded,
		"the build of Package %s was stopped at its deadline of %s, while %s; if it needs longer, raise spec.progressDeadline",
		build.Name, r.progressDeadline(), describeStage(build.Stage))
	switch {
	case facts.Failure != nil && facts.Failure.Reason == v1alpha1.ReasonDeadlineExceeded:
		late.Message += ". " + facts.Failure.Message
		return late
	case facts.Failure != nil:
		return facts.Failure
	case r.reached(deadline) && build.Stage == v1alpha1.BuildStartingBuilder && build.StartedAt.Time.Before(r.WatchedSince.Truncate(time.Microsecond)):
		return v1alpha1.Failuref(v1alpha1.ReasonBuildInterrupted, "the operator was away before the build could begin")
	case r.reached(deadline):
		// What the operator could not write, such as the source, is not the code's fault.
		return cmp.Or(r.WriteFailure, late)
	case facts.Pods == 0 && build.Stage == v1alpha1.BuildStartingBuilder && r.WriteFailure == nil && r.waited(build.StartedAt.Time, executorPatience):
		return v1alpha1.Failuref(v1alpha1.ReasonPodRefused,
			"Fission made no builder within %s; see the log of its buildermgr, and any quota on Services or Deployments", executorPatience)
	}
	return nil
}

func (r *rollout) giveUpBuild(release *v1alpha1.Release, makeup v1alpha1.Makeup, failure v1alpha1.Failure) *v1alpha1.Failure {
	switch last := release.Setback; {
	case last == nil:
	case last.Reason != failure.Reason:
		release.Setback = nil
	case failure.Reason == v1alpha1.ReasonBuildInterrupted && last.Attempts+1 >= maxInterruptions:
		failure = *v1alpha1.Failuref(v1alpha1.ReasonBuildFailed, "in each of %d attempts, %s", maxInterruptions, failure.Message)
	}
	return r.recordSetback(release, makeup, failure)
}

// unlessBuilderLeaves returns what hinders an instance, unless that is only the quota of a builder on its way out.
func (r *rollout) unlessBuilderLeaves(release *v1alpha1.Release, failure *v1alpha1.Failure) *v1alpha1.Failure {
	build := release.Build
	if build == nil || failure.Reason != v1alpha1.ReasonQuotaExceeded {
		return failure
	}
	patience := quotaLag
	if r.Builds[build.Name].Pods > 0 {
		patience = teardownPatience
	}
	if r.reached(build.StartedAt.Add(build.Elapsed.Or(0) + patience)) {
		return failure
	}
	r.sayBuilding(release, "is built, and waits for the room that its builder took")
	r.pollSince(r.Now, 500*time.Millisecond)
	return nil
}
