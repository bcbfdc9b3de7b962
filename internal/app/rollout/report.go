package rollout

import (
	"cmp"
	"strings"

	"k8s.io/apimachinery/pkg/api/meta"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/internal/kube"
)

// The bounds of the schema.
const maxMessage, maxFile = kube.MaxMessage, 500

// report fills in the parts of status that are for people: the phase, the conditions, the failure and the address.
func report(s state, progress progress) []Event {
	status := s.status
	if routingChanged(s) {
		status.ConfirmedRouting = ""
	}
	status.Path, status.URL = address(status.Route, s.RouterURL)
	status.Analysis = analysisStatus(s)
	status.ObservedGeneration, status.SourceDigest = s.App.Generation, cmp.Or(s.Source.Digest, status.SourceDigest)

	sum := summarize(s, progress)
	blocked := sum.failure != nil && sum.failure.Blocked()
	setBlockedAt(s, blocked)
	// A blocked app may still recover by itself, so it counts as failed only after its deadline.
	stalled := sum.failure != nil && (!blocked || s.reached(status.BlockedAt.Add(progressDeadline(s.App))))
	status.Phase, status.Failure = sum.phase, nil
	if stalled {
		status.Failure = new(truncateFailure(*sum.failure))
	} else if blocked {
		status.Phase = v1alpha1.PhasePending
	}
	if s.suspended() && !s.deleting() {
		status.Phase = v1alpha1.PhaseSuspended
	}

	events := failureEvent(status, sum)
	conditions := kube.Conditions{List: &status.Conditions, Generation: s.App.Generation, Now: s.Now}
	conditions.Set(v1alpha1.ConditionReady, sum.ready, sum.reason, sum.message)
	serving, why := servingCondition(s)
	conditions.Set(v1alpha1.ConditionServing, serving, why.reason, why.message)
	setUpToDate(s, conditions, progress.outdated)
	conditions.SetWhile(v1alpha1.ConditionReconciling, !sum.ready && !stalled, sum.reason, sum.message)
	conditions.SetWhile(v1alpha1.ConditionStalled, stalled, sum.reason, sum.message)
	events = append(events, reportSource(s, conditions)...)
	return append(events, reportScalingLimit(s, conditions)...)
}

func address(main *v1alpha1.RouteStatus, routerURL string) (path, url string) {
	switch {
	case main == nil:
		return "", ""
	case routerURL == "":
		return main.Path, ""
	}
	return main.Path, strings.TrimSuffix(routerURL, "/") + main.Path
}

func setBlockedAt(s state, blocked bool) {
	switch since := s.status.BlockedAt; {
	case blocked && since == nil:
		s.status.BlockedAt = s.timestamp()
	case !blocked && since != nil:
		s.status.BlockedAt = nil
		restartDeadlines(s)
	}
}

// failureEvent returns the event for a failure that the conditions do not show yet. A rejection has had its own.
func failureEvent(status *v1alpha1.FunctionAppStatus, sum summary) []Event {
	if sum.failure == nil || sum.reason == v1alpha1.ReasonFetching || status.Rejection != nil && sum.failure == &status.Rejection.Failure {
		return nil
	}
	was := meta.FindStatusCondition(status.Conditions, v1alpha1.ConditionReady)
	if was != nil && was.Reason == sum.reason && (sum.failure.Blocked() || was.Message == kube.Truncate(sum.message, maxMessage)) {
		return nil
	}
	return warning(sum.reason, "%s", sum.message)
}

func servingCondition(s state) (serving bool, _ condition) {
	switch stable := s.status.Stable; {
	case stable == nil:
		return false, condition{v1alpha1.ReasonUnavailable, "No revision is live"}
	case s.ExecutorFailure != nil:
		return false, failed(s.ExecutorFailure).condition
	case !canServe(s, stable.FunctionName):
		return false, describeUnavailable(s, stable)
	case s.shifting() && !meta.IsStatusConditionTrue(s.status.Conditions, v1alpha1.ConditionServing):
		return false, describeShift(s)
	default:
		return true, conditionf(v1alpha1.ReasonServing, "Revision %s is serving calls", stable.Revision)
	}
}

func setUpToDate(s state, conditions kube.Conditions, outdated condition) {
	wasOutdated := meta.IsStatusConditionFalse(s.status.Conditions, v1alpha1.ConditionUpToDate)
	switch {
	case s.status.Stable == nil:
		meta.RemoveStatusCondition(conditions.List, v1alpha1.ConditionUpToDate)
	case outdated.reason != "":
		conditions.Set(v1alpha1.ConditionUpToDate, false, outdated.reason, outdated.message)
	case s.PlatformFailure != nil, wasOutdated && s.shifting(): // It is unknown, or not yet true on every router.
	default:
		conditions.Set(v1alpha1.ConditionUpToDate, true, v1alpha1.ReasonUpToDate, "The pods run the current runtime image and Secret values")
	}
}

func truncateFailure(failure v1alpha1.Failure) v1alpha1.Failure {
	failure.Message, failure.File = kube.Truncate(failure.Message, maxMessage), kube.Truncate(failure.File, maxFile)
	return failure
}
