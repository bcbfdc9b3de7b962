package rollout

import (
	"fmt"
	"maps"

	"functionapp.dev/operator/api/v1alpha1"
)

// state is the input of every step: an observation, and the statuses that are being decided.
// Steps change status and the statuses in Revisions. App.Status stays the status that was last written.
type state struct {
	*Observation
	spec   *v1alpha1.FunctionAppSpec
	status *v1alpha1.FunctionAppStatus
}

func newState(obs Observation) state {
	obs.Revisions = maps.Clone(obs.Revisions)
	return state{Observation: &obs, spec: &obs.App.Spec, status: obs.App.Status.DeepCopy()}
}

// recorded is the state as of the status that was last written. Do not pass it to a step, which would change App.Status.
func (o *Observation) recorded() state {
	return state{Observation: o, spec: &o.App.Spec, status: &o.App.Status}
}

func (o *Observation) deleting() bool { return o.App.DeletionTimestamp != nil }

func (s state) instances() instances { return s.status.Instances }

// Releases returns stable and the candidate, as far as they exist.
func Releases(status *v1alpha1.FunctionAppStatus) (found []*v1alpha1.Release) {
	if status.Stable != nil {
		found = append(found, status.Stable)
	}
	if status.Candidate != nil {
		found = append(found, &status.Candidate.Release)
	}
	return found
}

// condition is the reason and the message of a condition. The zero value says nothing.
type condition struct{ reason, message string }

func conditionf(reason, format string, args ...any) condition {
	return condition{reason, fmt.Sprintf(format, args...)}
}
