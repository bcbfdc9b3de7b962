package rollout

import (
	"fmt"
	"strings"

	"k8s.io/apimachinery/pkg/api/equality"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/internal/app/route"
	"functionapp.dev/operator/internal/kube"
)

// summary is what the phase and the Ready condition say.
type summary struct {
	phase v1alpha1.Phase
	condition
	ready bool
	// failure is set if the app is blocked or rejected.
	failure *v1alpha1.Failure
}

func failed(failure *v1alpha1.Failure) summary {
	return summary{phase: v1alpha1.PhaseFailed, condition: condition{failure.Reason, failure.Describe()}, failure: failure}
}

// withSentence returns the summary with one more sentence in its message.
func (s summary) withSentence(format string, args ...any) summary {
	s.message = strings.TrimSuffix(kube.Truncate(s.message, maxMessage-600), ".") + ". " + fmt.Sprintf(format, args...)
	return s
}

// summarize picks the most pressing thing to say about an app.
func summarize(s state, progress progress) summary {
	status := s.status
	target, sourceFailure := s.target()
	switch {
	case s.deleting():
		return summary{phase: v1alpha1.PhaseDeleting, condition: condition{v1alpha1.ReasonDeleting, "Closing the route and letting calls finish"}}
	case s.PlatformFailure != nil:
		return failed(s.PlatformFailure)
	case s.ExecutorFailure != nil:
		return failed(s.ExecutorFailure)
	case status.Restoring && (!s.App.Status.Restoring || awaitsBackup(s)):
		return summary{phase: v1alpha1.PhasePending, condition: describeRestore(s)}
	case s.WriteFailure != nil && !onlyReplacementFailed(s):
		return failed(s.WriteFailure)
	case s.shifting():
		// This comes before a rejection, because whoever reads "aborted" may rely on the traffic having moved.
		return summary{phase: rolloutPhase(s, progress), condition: describeShift(s)}
	case sourceFailure != nil:
		return failed(sourceFailure)
	case s.Route.Failure != nil:
		return failed(s.Route.Failure)
	case status.Rejection != nil && status.Rejection.Revision == target:
		return summarizeRejection(s)
	case s.suspended() && hasPendingChanges(s, target):
		return summary{condition: condition{v1alpha1.ReasonSuspended, "Changes wait until spec.suspend is removed"}}
	case progress.blocker != nil:
		return failed(progress.blocker)
	}
	return summarizeReleases(s, progress)
}

// onlyReplacementFailed reports whether the failed write was for new pods of a release that still has its old ones.
func onlyReplacementFailed(s state) bool {
	subject, c := s.WriteFailureSubject, s.status.Candidate
	switch instance, noPods := s.instances().named(subject), c != nil && c.FunctionName == ""; {
	case subject == "", noPods && c.Build != nil && c.Build.Name == subject:
		return false
	case instance != nil:
		return instance.State != v1alpha1.InstanceServing && (!noPods || instance.Revision != c.Revision)
	}
	return true
}

func summarizeRejection(s state) summary {
	rejection := s.status.Rejection
	sum := failed(&rejection.Failure)
	if standby := s.standby(); standby != nil && standby.Revision == rejection.Revision {
		sum = sum.withSentence("While its pods are warm, see kubectl fnapp logs %s --revision %s", s.App.Name, rejection.Revision)
	}
	return sum.withSentence("Revision %s is not tried again until the spec changes, or you run kubectl fnapp retry %s", s.withCommit(rejection.Revision), s.App.Name)
}

// summarizeRollback puts a fault of the spec's code first, since fixing that ends the rollback.
func summarizeRollback(s state) summary {
	const meanwhile = "Until that is fixed, the app stays rolled back to revision %s"
	rollback := s.status.Rollback
	switch {
	case s.Source.Failure != nil:
		return failed(s.Source.Failure).withSentence(meanwhile, rollback.Revision)
	case s.rejected(s.Source.Revision):
		return summarizeRejection(s).withSentence(meanwhile, rollback.Revision)
	}
	return failed(v1alpha1.Failuref(v1alpha1.ReasonRolledBack,
		"The app was rolled back to revision %s, which serves in place of %s until new code takes the traffic or you run kubectl fnapp retry %s",
		rollback.Revision, rollback.InsteadOf, s.App.Name))
}

// summarizeReleases describes an app that nothing blocks.
func summarizeReleases(s state, progress progress) summary {
	status := s.status
	for _, release := range Releases(status) {
		switch failure := s.Instances[release.FunctionName].Failure; {
		case failure != nil && failure.Blocked():
			return failed(failure)
		case release.Weight > 0 && !canServe(s, release.FunctionName):
			return summary{phase: v1alpha1.PhasePending, condition: describeUnavailable(s, release)}
		}
	}
	switch {
	case status.Candidate != nil && s.suspended():
		return summary{ready: true, condition: canaryHeld(status.Candidate)}
	case status.Candidate != nil:
		return summary{phase: rolloutPhase(s, progress), condition: progress.waiting, ready: progress.waiting.reason == v1alpha1.ReasonCanaryHeld}
	case s.rollingBack():
		return summarizeRollback(s)
	case restoreTarget(s) != "":
		return summary{phase: v1alpha1.PhasePending, condition: describeRestore(s)}
	}
	deployed := summary{phase: v1alpha1.PhaseReady, ready: true, condition: conditionf(v1alpha1.ReasonDeployed, "Revision %s has all traffic", s.withCommit(status.Stable.Revision))}
	if stable := s.instances().named(status.Stable.FunctionName); stable != nil && stable.WholeApp && route.ReachOnlyRoot(status.Routes()) {
		deployed = deployed.withSentence(route.OnlyRootAdvice)
	}
	if failure := s.Source.Unavailable; failure != nil {
		deployed = deployed.withSentence("New commits are not seen: %s", failure.Message)
	}
	if failure := s.Source.Failure; failure != nil && !failure.Blocked() {
		return deployed.withSentence("The app is pinned, and the code in its spec cannot run: %s", failure.Describe())
	}
	return deployed
}

// hasPendingChanges reports whether a suspended app would change if it were resumed.
func hasPendingChanges(s state, target string) bool {
	if !equality.Semantic.DeepEqual(TriggersOf(s.status), s.Route.Wanted) || s.status.Stable == nil {
		return true
	}
	if c := s.status.Candidate; c != nil {
		return c.Revision != target || c.FunctionName == "" || mirrorPending(s) || currentStep(s) != nil || c.Weight != desiredWeight(s)
	}
	return s.status.Stable.Revision != target
}

func rolloutPhase(s state, progress progress) v1alpha1.Phase {
	switch {
	case progress.waiting.reason == v1alpha1.ReasonBuilding:
		return v1alpha1.PhaseBuilding
	case s.canary() != nil && s.status.Candidate.FunctionName != "":
		return v1alpha1.PhaseCanary
	}
	return v1alpha1.PhaseVerifying
}

func describeUnavailable(s state, release *v1alpha1.Release) condition {
	c := conditionf(v1alpha1.ReasonUnavailable, "Revision %s has no ready pod", release.Revision)
	if restart := s.Instances[release.FunctionName].Restart; restart != nil {
		c.message += ". " + restart.Message
	}
	return c
}
