// Package rollout decides what an app does next: which revision runs, with what
// share of the traffic, and what may go. It has no client and no clock.
//
// The app's status is the only memory. Decide turns one status into the next;
// the controller records that, and only then makes the cluster match it. So a
// crash can delay a decision, but never lose or reverse one.
package rollout

import (
	"fmt"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	"functionapp.dev/operator/api/v1alpha1"
)

// The defaults of a FunctionApp's spec.
const (
	DefaultTimeout          = time.Minute
	DefaultProgressDeadline = 10 * time.Minute
	DefaultHistoryLimit     = 10
)

// Plan is the outcome of one decision.
type Plan struct {
	// History holds the revisions whose status changes. It is written before Status, from which it could not be told again.
	History map[string]v1alpha1.FunctionRevisionStatus
	// Status is to be recorded. Its instances and RoutingOf it say what must exist.
	Status v1alpha1.FunctionAppStatus
	// Checkpoint is to be recorded after Status. nil leaves the last one as it is.
	Checkpoint *Checkpoint
	// Events are told once Status is recorded.
	Events []Event
	// Prune names revisions to delete.
	Prune []string
	// Abandon names instances whose removal Fission has held up for too long.
	Abandon []string
	// Upgrading says that the app uses, or waits for, its turn to take a new guard or image.
	Upgrading bool

	// WakeAt is when a timer runs out, and zero if none runs.
	WakeAt time.Time
	// Poll is how soon to ask pods and routers again, whose answers no watch brings; zero for never.
	Poll time.Duration
}

// Event is a transition that people should hear of.
type Event struct {
	Type, Reason, Message string
}

// Decide returns the next step for an app.
func Decide(obs Observation) Plan {
	r := &rollout{Observation: obs, spec: &obs.App.Spec}
	r.App.Status.DeepCopyInto(&r.Status)
	if r.beginRestore() && !r.deleting() {
		r.summarise()
		return r.Plan
	}
	if !r.deleting() && r.Platform == nil {
		r.reviewRestore()
	}
	r.recordHistory()
	r.adoptStrays()
	r.noteConfirmation()

	switch {
	case r.deleting():
		r.dismantle()
		r.retire()
	case r.Platform == nil:
		r.freezeTimers()
		r.handleRequests()
		r.takeRoute()
		r.chooseCandidate()
		r.judge()
		r.tendInstances()
		r.advance()
		r.size()
		r.extendWatch()
		r.retire()
		r.pruneHistory()
		r.Checkpoint = r.checkpoint()
	}
	r.summarise()
	return r.Plan
}

// asRecorded is for questions about the recorded status. It shares that status, and must not change it.
func asRecorded(obs Observation) *rollout {
	return &rollout{Observation: obs, Plan: Plan{Status: obs.App.Status}, spec: &obs.App.Spec}
}

// rollout is one decision in the making.
type rollout struct {
	Observation
	Plan
	spec *v1alpha1.FunctionAppSpec

	// obstacle is what holds the candidate up, and waiting what it does otherwise.
	obstacle *v1alpha1.Failure
	waiting  state
	// behind is why a live revision does not run on today's makeup.
	behind *state
}

// state is a reason and a message for a condition.
type state struct{ reason, message string }

func statef(reason, format string, args ...any) state {
	return state{reason, fmt.Sprintf(format, args...)}
}

// suspended does not hold while a restore brings back what served.
func (r *rollout) suspended() bool {
	return ptr.Deref(r.spec.Suspend, false) && (r.savedStable() == "" || r.comingBack() == "" && !r.awaitsBackup())
}

func (r *rollout) progressDeadline() time.Duration {
	return r.spec.ProgressDeadline.Or(DefaultProgressDeadline)
}

// stamp is the present, at the precision that survives being stored.
func (r *rollout) stamp() *metav1.MicroTime {
	return &metav1.MicroTime{Time: r.Now.Truncate(time.Microsecond)}
}

// reached reports whether a time has come, and if not asks to be woken then.
func (r *rollout) reached(at time.Time) bool {
	if !r.Now.Before(at) {
		return true
	}
	if r.WakeAt.IsZero() || at.Before(r.WakeAt) {
		r.WakeAt = at
	}
	return false
}

// waited reports whether a patience has run out. It starts over with the operator, in whose absence nothing may have moved.
func (r *rollout) waited(since time.Time, patience time.Duration) bool {
	return r.reached(since.Add(patience)) && r.reached(r.WatchedSince.Add(patience))
}

// pollSince asks for another look: soon while the wait is young, then ever more rarely.
func (r *rollout) pollSince(start time.Time, soonest time.Duration) {
	after := min(max(r.Now.Sub(start)/10, soonest), 5*time.Second)
	if r.Poll == 0 || after < r.Poll {
		r.Poll = after
	}
}

func (r *rollout) tell(reason, format string, args ...any) {
	r.Events = append(r.Events, Event{corev1.EventTypeNormal, reason, fmt.Sprintf(format, args...)})
}

func (r *rollout) warn(reason, format string, args ...any) {
	r.Events = append(r.Events, Event{corev1.EventTypeWarning, reason, fmt.Sprintf(format, args...)})
}

// freezeTimers gives back, when a suspension ends, the time that it took from a step.
func (r *rollout) freezeTimers() {
	since := r.Status.SuspendedAt
	switch {
	case r.suspended() && since == nil:
		r.Status.SuspendedAt = r.stamp()
		r.tell("Suspended", "Weights and timers are frozen")
	case !r.suspended() && since != nil:
		if c := r.Status.Candidate; c != nil && c.StepStartedAt != nil {
			c.StepStartedAt.Time = c.StepStartedAt.Add(r.stamp().Sub(since.Time))
		}
		r.restartDeadlines()
		r.Status.SuspendedAt = nil
		r.tell("Resumed", "Weights and timers run again")
	}
}
