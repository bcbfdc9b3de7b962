package cli

import (
	"fmt"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/internal/app/rollout"
)

// outcome is what an app's status means for someone who waits for it.
type outcome int

const (
	// The zero outcome is an app that is still at work.
	_ outcome = iota
	// waitsForPerson is a gate or a suspension.
	waitsForPerson
	succeeded
	failed
)

func (o outcome) exit() error {
	switch o {
	case succeeded:
		return nil
	case failed:
		return exitCode(exitFailure)
	}
	return exitCode(exitPending)
}

// progress describes an app's rollout. It has no times, so it changes only when the rollout does.
type progress struct {
	outcome outcome
	// stage is the reason of the Ready condition.
	stage, detail, traffic, analysis string
}

func progressOf(app *v1alpha1.FunctionApp) progress {
	p := progress{traffic: trafficOf(&app.Status)}
	if analysis := app.Status.Analysis; analysis != nil && analysis.Verdict != v1alpha1.VerdictWorse {
		p.analysis = fmt.Sprintf("%s: %s", analysis.Verdict, oneLine(analysis.Message))
	}
	ready := meta.FindStatusCondition(app.Status.Conditions, v1alpha1.ConditionReady)
	if ready == nil || app.Status.ObservedGeneration != app.Generation || rollout.HasPendingRequest(app) {
		p.stage, p.detail = "Pending", "Waiting for the operator to see the latest change"
		return p
	}
	p.stage, p.detail = ready.Reason, oneLine(ready.Message)
	switch {
	case meta.IsStatusConditionTrue(app.Status.Conditions, v1alpha1.ConditionStalled):
		p.outcome = failed
	case ready.Status == metav1.ConditionTrue && !underAnalysis(app):
		p.outcome = succeeded
	case ready.Status == metav1.ConditionTrue:
		p.stage = "Watching"
		p.detail += fmt.Sprintf(", and goes back to %s if it fails while that revision is still warm", app.Status.Previous.Revision)
	case ready.Reason == v1alpha1.ReasonAwaitingPromotion, ready.Reason == v1alpha1.ReasonSuspended:
		p.outcome = waitsForPerson
	}
	return p
}

// underAnalysis reports whether analysis can still undo a promotion. An app that nobody calls has no analysis.
func underAnalysis(app *v1alpha1.FunctionApp) bool {
	previous := app.Status.Previous
	return previous != nil && previous.Standby != "" && app.Status.Analysis != nil
}

func trafficOf(status *v1alpha1.FunctionAppStatus) string {
	var shares []string
	add := func(release *v1alpha1.Release) {
		share := fmt.Sprintf("%d%% %s", release.Weight, release.Revision)
		if release.Version != "" {
			share += " (" + oneLine(release.Version) + ")"
		}
		shares = append(shares, share)
	}
	if status.Stable != nil {
		add(status.Stable)
	}
	if status.Candidate != nil {
		add(&status.Candidate.Release)
	}
	if len(shares) == 0 {
		return "none"
	}
	return strings.Join(shares, ", ")
}

// stepTimer says how long the candidate's step has run, and is empty if none runs.
func stepTimer(app *v1alpha1.FunctionApp, now time.Time) string {
	canary, c := app.Spec.Canary, app.Status.Candidate
	if canary == nil || c == nil || c.StepStartedAt == nil || int(c.Step) >= len(canary.Steps) {
		return ""
	}
	if frozen := app.Status.SuspendedAt; frozen != nil {
		now = frozen.Time
	}
	timer := fmt.Sprintf("%d of %d, for %s", c.Step+1, len(canary.Steps), seconds(now.Sub(c.StepStartedAt.Time)))
	if pause := canary.Steps[c.Step].Pause; pause != "" {
		timer += " of " + string(pause)
	}
	return timer
}
