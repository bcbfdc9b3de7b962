// Package rollout decides what an app does next: which revision runs, with what
// share of the traffic, and what may be removed. It has no client and no clock.
//
// Decide turns one status into the next. The controller writes that status, and
// only then makes the cluster match it, so a crash can delay a decision but cannot lose one.
//
// Decide runs a list of steps. A step is a function that takes a state, changes the
// statuses in it, and returns its events. A function that answers a question changes nothing.
package rollout

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"

	"functionapp.dev/operator/api/v1alpha1"
)

// The defaults of a FunctionApp's spec.
const (
	DefaultTimeout          = time.Minute
	DefaultLoadTimeout      = time.Minute
	DefaultProgressDeadline = 10 * time.Minute
	DefaultHistoryLimit     = 10
)

// Plan is the outcome of one decision.
type Plan struct {
	// History holds the revisions whose status changes. It is made from the old status, so it must be written before Status.
	History map[string]v1alpha1.FunctionRevisionStatus
	// Status is the app's next status. Its instances and its routing say which objects must exist.
	Status v1alpha1.FunctionAppStatus
	// Checkpoint is written after Status. nil leaves the last one as it is.
	Checkpoint *Checkpoint
	// Events are recorded once Status is written.
	Events []Event
	// Prune names the revisions to delete.
	Prune []string
	// ForceRemove names the instances whose removal Fission has held up for too long.
	ForceRemove []string
	// Upgrading says that the app uses, or waits for, its turn to take a new guard or image.
	Upgrading bool

	// WakeAt is when the next timer runs out, and zero if none runs.
	WakeAt time.Time
	// Poll is how soon to ask pods and routers again, since no watch reports their answers. Zero means never.
	Poll time.Duration
}

// Event is a Kubernetes event about the app.
type Event struct {
	Type, Reason, Message string
}

func normal(reason, format string, args ...any) []Event {
	return []Event{{corev1.EventTypeNormal, reason, fmt.Sprintf(format, args...)}}
}

func warning(reason, format string, args ...any) []Event {
	return []Event{{corev1.EventTypeWarning, reason, fmt.Sprintf(format, args...)}}
}

// Decide returns the next step for an app.
func Decide(obs Observation) Plan {
	s := newState(obs)
	var plan Plan
	var progress progress
	switch justRestored := beginRestore(s); {
	case s.deleting():
		plan = tearDown(s)
	case justRestored: // The observation could not tell yet which objects are the app's.
	case s.PlatformFailure != nil:
		updateHistory(s)
		syncInstances(s)
	default:
		plan, progress = rollOut(s)
	}
	plan.Events = append(plan.Events, report(s, progress)...)
	plan.Status, plan.History = *s.status, changedHistory(obs.Revisions, s.Revisions)
	plan.WakeAt, plan.Poll = nextTimer(s), pollInterval(s, progress)
	return plan
}

// rollOut takes a live app one step towards its spec.
func rollOut(s state) (Plan, progress) {
	// Catch up with what has happened.
	events := reviewRestore(s)
	updateHistory(s)
	syncInstances(s)
	learnPodSecurity(s)

	// Choose what should run.
	events = append(events, suspendOrResume(s)...)
	events = append(events, handleRequests(s)...)
	chooseTriggers(s)
	events = slices.Concat(events, reportErrors(s), reportSchedules(s))
	events = append(events, chooseCandidate(s)...)
	events = append(events, applyVerdict(s)...)

	// Give it pods, and then traffic.
	events = append(events, reportRestarts(s)...)
	progress, releaseEvents := reconcileReleases(s)
	waiting, canaryEvents := advanceCandidate(s)
	progress.waiting = cmp.Or(waiting, progress.waiting)
	setDesiredReplicas(s)
	setReplicas(s)

	// Let go of what is no longer needed.
	extendWatch(s)
	plan := Plan{Events: slices.Concat(events, releaseEvents, canaryEvents, retireInstances(s)), Upgrading: progress.upgrading}
	plan.ForceRemove, plan.Prune = overdueRemovals(s), revisionsToPrune(s)
	plan.Checkpoint = newCheckpoint(s, plan.Prune)
	return plan, progress
}

// tearDown closes the routes of a deleted app, and removes its instances as they drain.
func tearDown(s state) Plan {
	syncInstances(s)
	withdrawEverything(s)
	events := retireInstances(s)
	return Plan{Events: events, ForceRemove: overdueRemovals(s)}
}
