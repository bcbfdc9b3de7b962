package rollout

import (
	"fmt"
	"slices"
	"time"

	"k8s.io/utils/ptr"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/internal/app/route"
	"functionapp.dev/operator/internal/kube"
)

// isUpdate reports whether the candidate is new code that replaces stable.
// A first revision has nothing to be compared with, and a rollback must not wait.
func isUpdate(s state) bool {
	if s.status.Stable == nil || s.status.Candidate == nil || s.rollingBack() || s.spec.PinnedRevision != "" || restoreTarget(s) != "" {
		return false
	}
	history := s.Revisions[s.status.Candidate.Revision].Status
	return history.PromotedAt == nil || history.RolledBack
}

// canary returns the spec's canary if it applies to the candidate, or else nil.
func (s state) canary() *v1alpha1.Canary {
	if !isUpdate(s) {
		return nil
	}
	return s.spec.Canary
}

// currentStep returns the candidate's canary step, or nil if it has none left.
func currentStep(s state) *v1alpha1.CanaryStep {
	canary, c := s.canary(), s.status.Candidate
	if canary == nil || c.Promoted || int(c.Step) >= len(canary.Steps) {
		return nil
	}
	return &canary.Steps[c.Step]
}

// desiredWeight is the share of the traffic that the candidate should have now.
func desiredWeight(s state) int32 {
	if mirrorPending(s) {
		return 0
	}
	if step := currentStep(s); step != nil {
		return step.Weight
	}
	if canary := s.canary(); canary != nil && !s.status.Candidate.Promoted {
		return ptr.Deref(canary.Weight, 100)
	}
	return 100
}

// pauseEnd is when the pause of the current step ends, and zero if no pause is running.
func pauseEnd(s state) time.Time {
	step, c := currentStep(s), s.status.Candidate
	if step == nil || step.Pause == "" || c.StepStartedAt == nil {
		return time.Time{}
	}
	return c.StepStartedAt.Add(step.Pause.Or(0))
}

func pauseIsOver(s state) bool { return !pauseEnd(s).IsZero() && s.reached(pauseEnd(s)) }

// advanceCandidate gives a verified candidate its desired weight, and returns what it waits for then.
func advanceCandidate(s state) (waiting condition, events []Event) {
	c := s.status.Candidate
	if _, failure := s.target(); c == nil || c.FunctionName == "" || s.suspended() || failure != nil {
		return waiting, nil
	}
	if mirrorPending(s) {
		setPreview(s)
		if waiting, events = runMirror(s); s.status.Candidate == nil || mirrorPending(s) {
			return waiting, events
		}
	}
	if pauseIsOver(s) && c.Weight == desiredWeight(s) && !awaitsVerdict(s) {
		finishStep(c)
	}
	weight := desiredWeight(s)
	if needed := replicasForWeight(s, weight); weight > c.Weight && s.Instances[c.FunctionName].Ready < needed {
		return conditionf(v1alpha1.ReasonVerifying, "Revision %s needs %d ready pods before it gets %d%% of the traffic", c.Revision, needed, weight), events
	}
	if weight == 100 {
		return waiting, append(events, promoteCandidate(s)...)
	}
	if c.Weight != weight {
		c.Weight, s.status.Stable.Weight, c.StepStartedAt = weight, 100-weight, nil
		events = append(events, normal("WeightChanged", "Revision %s gets %d%% of the traffic", c.Revision, weight)...)
	}
	setPreview(s)
	// A step's pause begins once every router has its weight.
	if currentStep(s) != nil && c.StepStartedAt == nil && !s.shifting() {
		c.StepStartedAt = s.timestamp()
	}
	return describeCanary(s), events
}

func setPreview(s state) {
	c := s.status.Candidate
	if c.PreviewPath = ""; ptr.Deref(s.canary().Preview, false) && s.status.Route != nil {
		c.PreviewPath = previewPath(s, c.Revision)
	}
}

func finishStep(c *v1alpha1.Candidate) { c.Step, c.StepStartedAt = c.Step+1, nil }

// describeCanary says how long the candidate stays at its weight.
func describeCanary(s state) condition {
	c, step := s.status.Candidate, currentStep(s)
	if step == nil {
		return canaryHeld(c)
	}
	at := fmt.Sprintf("Revision %s has %d%% of the traffic at step %d of %d", c.Revision, c.Weight, c.Step+1, len(s.canary().Steps))
	switch {
	case step.Pause == "":
		return conditionf(v1alpha1.ReasonAwaitingPromotion, "%s; go on with kubectl fnapp promote %s", at, s.App.Name)
	case pauseIsOver(s) && awaitsVerdict(s):
		return conditionf(v1alpha1.ReasonCanaryRunning, "%s, and waits for a verdict; see status.analysis, or go on with kubectl fnapp promote %s", at, s.App.Name)
	}
	return conditionf(v1alpha1.ReasonCanaryRunning, "%s, which lasts %s", at, step.Pause)
}

func canaryHeld(c *v1alpha1.Candidate) condition {
	return conditionf(v1alpha1.ReasonCanaryHeld, "Revision %s is held at %d%% of the traffic", c.Revision, c.Weight)
}

// previewPath cannot be guessed, since only readers of the app know its UID.
func previewPath(s state, revision string) string {
	root := "/" + s.App.Namespace + "/" + s.App.Name
	// An older trigger whose parameter matched the preview's path would take its calls.
	if slices.ContainsFunc(s.status.Routes(), func(r v1alpha1.RouteStatus) bool { return route.FixedPrefix(r.Path) != r.Path }) {
		root = route.MarkerRoot
	}
	return root + "/preview-" + kube.Digest(32, "preview", s.App.Identity(), revision)
}
