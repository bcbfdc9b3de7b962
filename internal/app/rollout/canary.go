package rollout

import (
	"fmt"

	"k8s.io/utils/ptr"

	"functionapp.dev/operator/api/v1alpha1"
)

// updating reports whether the candidate is new code that replaces stable.
// A first revision has nothing to be compared with, and a way back must not wait.
func (r *rollout) updating() bool {
	status := &r.Status
	if status.Stable == nil || status.Candidate == nil || r.rollingBack() || r.spec.PinnedRevision != "" || r.comingBack() != "" {
		return false
	}
	record := r.Revisions[status.Candidate.Revision].Status
	return record.PromotedAt == nil || record.RolledBack
}

// canary returns the spec's canary if it applies to the candidate.
func (r *rollout) canary() *v1alpha1.Canary {
	if !r.updating() {
		return nil
	}
	return r.spec.Canary
}

// step returns the step that the candidate is at, if it goes by steps and has one left.
func (r *rollout) step() *v1alpha1.CanaryStep {
	canary, c := r.canary(), r.Status.Candidate
	if canary == nil || c.Promoted || int(c.Step) >= len(canary.Steps) {
		return nil
	}
	return &canary.Steps[c.Step]
}

// goal is the weight that the candidate should have now.
func (r *rollout) goal() int32 {
	if step := r.step(); step != nil {
		return step.Weight
	}
	if canary := r.canary(); canary != nil && !r.Status.Candidate.Promoted {
		return ptr.Deref(canary.Weight, 100)
	}
	return 100
}

// advance moves a verified candidate towards its goal.
func (r *rollout) advance() {
	c := r.Status.Candidate
	if _, failure := r.target(); c == nil || c.FunctionName == "" || r.suspended() || failure != nil {
		return
	}
	if r.stepIsOver() {
		r.passStep()
	}
	goal := r.goal()
	if facts, needed := r.Instances[c.FunctionName], r.capacityFor(goal); goal > c.Weight && facts.Ready < needed {
		r.waiting = statef(v1alpha1.ReasonVerifying, "Revision %s needs %d ready pods before it gets %d%% of the traffic", c.Revision, needed, goal)
		return
	}
	if goal == 100 {
		r.promote()
		return
	}
	if c.Weight != goal {
		c.Weight, r.Status.Stable.Weight, c.StepStartedAt = goal, 100-goal, nil
		r.tell("WeightChanged", "Revision %s gets %d%% of the traffic", c.Revision, goal)
	}
	c.PreviewPath = ""
	if ptr.Deref(r.canary().Preview, false) && r.Status.Route != nil {
		c.PreviewPath = r.previewPath(c.Revision)
	}
	r.hold()
}

func (r *rollout) passStep() {
	c := r.Status.Candidate
	c.Step, c.StepStartedAt = c.Step+1, nil
}

func (r *rollout) stepIsOver() bool {
	step, c := r.step(), r.Status.Candidate
	return step != nil && step.Pause != "" && c.Weight == step.Weight && c.StepStartedAt != nil &&
		r.reached(c.StepStartedAt.Add(step.Pause.Or(0))) && !r.analysisHolds()
}

// hold keeps the candidate at its weight, and says until when.
func (r *rollout) hold() {
	c, step := r.Status.Candidate, r.step()
	if step == nil {
		r.waiting = r.held()
		return
	}
	if c.StepStartedAt == nil && !r.shifting() {
		c.StepStartedAt = r.stamp()
	}
	at := fmt.Sprintf("Revision %s has %d%% of the traffic at step %d of %d", c.Revision, c.Weight, c.Step+1, len(r.canary().Steps))
	switch {
	case step.Pause == "":
		r.waiting = statef(v1alpha1.ReasonAwaitingPromotion, "%s; go on with kubectl fnapp promote %s", at, r.App.Name)
	case c.StepStartedAt != nil && r.reached(c.StepStartedAt.Add(step.Pause.Or(0))) && r.analysisHolds():
		r.waiting = statef(v1alpha1.ReasonCanaryRunning, "%s, and waits for a verdict; see status.analysis, or go on with kubectl fnapp promote %s", at, r.App.Name)
	default:
		r.waiting = statef(v1alpha1.ReasonCanaryRunning, "%s, which lasts %s", at, step.Pause)
	}
}

func (r *rollout) held() state {
	c := r.Status.Candidate
	return statef(v1alpha1.ReasonCanaryHeld, "Revision %s is held at %d%% of the traffic", c.Revision, c.Weight)
}

// capacityFor is the number of pods that carry a share of what stable runs now.
func (r *rollout) capacityFor(weight int32) int32 {
	var running int32
	if stable := r.Status.Stable; stable != nil {
		running = r.Instances[stable.FunctionName].Pods
	}
	return r.withinScaling((running*weight + 99) / 100)
}

func (r *rollout) withinScaling(replicas int32) int32 {
	return min(max(replicas, r.MinReplicas), r.MaxReplicas)
}
