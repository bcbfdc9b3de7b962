// Package timeline divides an app's life into rollouts, and each rollout into
// stages. It compares one status with the next, and has no client and no clock.
package timeline

import (
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/utils/ptr"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/internal/kube"
)

// The stages that follow a promotion. All others are named after the reason on Ready.
const (
	StageWatching = "Watching"
	StageDraining = "Draining"
)

// Span is a stage, or a whole rollout, that has ended.
type Span struct {
	App               types.NamespacedName
	Revision, TraceID string
	Start, End        time.Time

	// Stage is empty for a whole rollout. Weight is the revision's share of the traffic in that stage.
	Stage  string
	Weight int32

	// Outcome is empty for a stage.
	Outcome v1alpha1.RolloutOutcome
	// Failure is set on a rejected rollout, and on the stage that it was rejected in.
	Failure *v1alpha1.Failure
}

// Advance sets the Rollout field of the app's next status, and returns the spans that end with this change of status.
func Advance(app *v1alpha1.FunctionApp, next *v1alpha1.FunctionAppStatus, now time.Time) []Span {
	t := transition{app: app, before: &app.Status, after: next, now: metav1.NewMicroTime(now.Truncate(time.Microsecond))}
	next.Rollout = app.Status.Rollout.DeepCopy()
	known := ""
	if inProgress(next.Rollout) {
		known = next.Rollout.Revision
		t.updateStage()
	}
	if revision := t.incomingRevision(); !inProgress(next.Rollout) && revision != "" && revision != known {
		next.Rollout = &v1alpha1.RolloutStatus{
			Revision: revision, TraceID: kube.Digest(32, "trace", app.UID, revision, t.now), StartedAt: t.now, Since: t.now,
		}
		t.updateStage()
	}
	return t.ended
}

// LogFields returns the log fields of the rollout that is in progress or has just ended.
func LogFields(app *v1alpha1.FunctionApp, ended []Span) []any {
	if rollout := app.Status.Rollout; inProgress(rollout) || rollout != nil && len(ended) > 0 {
		return []any{"revision", rollout.Revision, "traceID", rollout.TraceID}
	}
	return nil
}

func inProgress(rollout *v1alpha1.RolloutStatus) bool { return rollout != nil && rollout.Outcome == "" }

type transition struct {
	app           *v1alpha1.FunctionApp
	before, after *v1alpha1.FunctionAppStatus
	now           metav1.MicroTime
	ended         []Span
}

// incomingRevision returns the revision that is being rolled out. One change of status can also promote or reject it at once.
func (t *transition) incomingRevision() string {
	switch rejected := rejectedIn(t.after); {
	case t.after.Candidate != nil:
		return t.after.Candidate.Revision
	case rejected != "" && rejected != rejectedIn(t.before):
		return rejected
	case stableIn(t.after) != stableIn(t.before):
		return stableIn(t.after)
	}
	return ""
}

// updateStage ends the current stage, and the rollout, if the new status has moved past them.
func (t *transition) updateStage() {
	rollout := t.after.Rollout
	stage, outcome := t.stageOrOutcome(rollout.Revision)
	if stage == rollout.Stage && outcome == "" {
		return
	}
	span := Span{
		App:      types.NamespacedName{Namespace: t.app.Namespace, Name: t.app.Name},
		Revision: rollout.Revision, TraceID: rollout.TraceID, End: t.now.Time,
	}
	if outcome == v1alpha1.RolloutRejected {
		span.Failure = new(t.after.Rejection.Failure)
	}
	if last := span; rollout.Stage != "" {
		last.Start, last.Stage, last.Weight = rollout.Since.Time, rollout.Stage, weightIn(t.before, rollout.Revision)
		t.end(last)
	}
	if outcome != "" {
		span.Start, span.Outcome = rollout.StartedAt.Time, outcome
		t.end(span)
	}
	rollout.Stage, rollout.Since, rollout.Outcome = stage, t.now, outcome
}

func (t *transition) end(span Span) {
	// The start may come from another replica, whose clock is ahead.
	if span.End.Before(span.Start) {
		span.End = span.Start
	}
	t.ended = append(t.ended, span)
}

// stageOrOutcome returns either the stage that a revision's rollout is in, or its outcome.
func (t *transition) stageOrOutcome(revision string) (string, v1alpha1.RolloutOutcome) {
	status := t.after
	reason := ptr.Deref(meta.FindStatusCondition(status.Conditions, v1alpha1.ConditionReady), metav1.Condition{}).Reason
	switch {
	case status.Candidate != nil && status.Candidate.Revision == revision:
		return reason, ""
	case rejectedIn(status) == revision && status.Rejection.Reason == v1alpha1.ReasonAborted:
		return "", v1alpha1.RolloutAborted
	case rejectedIn(status) == revision:
		return "", v1alpha1.RolloutRejected
	case stableIn(status) != revision && stableIn(t.before) != revision:
		return "", v1alpha1.RolloutSuperseded
	case stableIn(status) != revision || status.Candidate != nil:
		// The revision was promoted, and the next rollout has begun.
	case reason == v1alpha1.ReasonShifting:
		return reason, ""
	case status.Previous != nil && status.Previous.Standby != "":
		return StageWatching, ""
	case slices.ContainsFunc(status.Instances, func(i v1alpha1.Instance) bool {
		return i.Revision != revision && (i.State == v1alpha1.InstanceLeaving || i.State == v1alpha1.InstanceDraining)
	}):
		return StageDraining, ""
	}
	return "", v1alpha1.RolloutPromoted
}

func stableIn(status *v1alpha1.FunctionAppStatus) string {
	return ptr.Deref(status.Stable, v1alpha1.Release{}).Revision
}

func rejectedIn(status *v1alpha1.FunctionAppStatus) string {
	return ptr.Deref(status.Rejection, v1alpha1.Rejection{}).Revision
}

func weightIn(status *v1alpha1.FunctionAppStatus, revision string) int32 {
	switch {
	case status.Candidate != nil && status.Candidate.Revision == revision:
		return status.Candidate.Weight
	case stableIn(status) == revision:
		return status.Stable.Weight
	}
	return 0
}
