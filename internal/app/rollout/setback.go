package rollout

import (
	"slices"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"functionapp.dev/operator/api/v1alpha1"
)

// A Function whose pods cannot start holds one of the ten workers that Fission has for
// the whole cluster. So a failed instance is removed, and a new one is tried after a backoff.
const firstBackoff, longestBackoff = 2 * time.Second, time.Minute

func abandonInstance(s state, release *v1alpha1.Release, instance *v1alpha1.Instance, failure v1alpha1.Failure) (progress, []Event) {
	withdraw(s, instance)
	return recordSetback(s, release, instance.Makeup, failure)
}

// recordSetback notes a failed attempt in a release. If the cause lies outside the app, the attempt
// is repeated after a backoff. Otherwise it is not repeated until something changes.
func recordSetback(s state, release *v1alpha1.Release, makeup v1alpha1.Makeup, failure v1alpha1.Failure) (_ progress, events []Event) {
	setback := &v1alpha1.Setback{Failure: truncateFailure(failure), Makeup: makeup, Attempts: 1}
	if release.Setback != nil {
		setback.Attempts += release.Setback.Attempts
	}
	if failure.Blocked() {
		backoff := min(firstBackoff<<min(setback.Attempts-1, 8), longestBackoff)
		setback.RetryAt = &metav1.MicroTime{Time: s.timestamp().Add(backoff)}
	}
	if release.FunctionName != "" && setback.Attempts == 1 {
		events = warning(failure.Reason, "Revision %s keeps its old pods: %s", release.Revision, failure.Describe())
	}
	release.Setback = setback
	return progress{blocker: &setback.Failure}, events
}

// backingOff returns the failure of a setback, which may be nil, until its backoff is over.
func backingOff(s state, setback *v1alpha1.Setback) *v1alpha1.Failure {
	if setback == nil || s.reached(setback.RetryAt.Time) {
		return nil
	}
	return &setback.Failure
}

// AwaitsNode reports whether the last attempt to start a revision found no node, and the app still wants that revision.
func AwaitsNode(status *v1alpha1.FunctionAppStatus, revision string) bool {
	return slices.ContainsFunc(Releases(status), func(release *v1alpha1.Release) bool { return release.Revision == revision && awaitsNode(release) })
}

func awaitsNode(release *v1alpha1.Release) bool {
	return release.Setback != nil && lacksNode(&release.Setback.Failure)
}

// lacksNode reports whether a failure, which may be nil, is a wait for a node. That can be long, so it holds no turn to upgrade.
func lacksNode(failure *v1alpha1.Failure) bool {
	return failure != nil && failure.Reason == v1alpha1.ReasonUnschedulable
}
