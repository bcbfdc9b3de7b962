package rollout

import (
	"strings"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/internal/app/quota"
)

// maxLeavingNamed keeps the message short in a busy namespace.
const maxLeavingNamed = 3

func (r *rollout) need(release *v1alpha1.Release, makeup v1alpha1.Makeup) quota.Need {
	revision := r.Revisions[release.Revision]
	return quota.Need{Resources: revision.Resources, Pods: r.replicasToStart(release), Pooled: makeup.Pooled(), PoolPods: revision.PoolPods}
}

// unlessRoomComes returns what hinders an instance, unless that is only quota that is about to be given back.
func (r *rollout) unlessRoomComes(release *v1alpha1.Release, makeup v1alpha1.Makeup, failure *v1alpha1.Failure) *v1alpha1.Failure {
	need := r.need(release, makeup)
	if failure = r.unlessBuilderLeaves(release, failure); failure == nil || failure.Reason != v1alpha1.ReasonQuotaExceeded || r.Budget.FitInstance(need) == nil {
		return failure
	}
	var s state
	if len(r.Leaving) > 0 && r.Budget.Without(r.Leaving...).FitInstance(need) == nil {
		s = statef(v1alpha1.ReasonAwaitingQuota, "Revision %s waits for the quota that old pods hold until their calls have ended: those of %s",
			release.Revision, strings.Join(r.Leaving[:min(len(r.Leaving), maxLeavingNamed)], ", "))
	} else if s = r.awaitingQuota(); s.reason == "" || r.reached(r.RoomFreedAt.Add(quotaLag)) {
		return failure
	}
	if release.FunctionName == "" {
		r.waiting = s
	} else {
		r.behind = &s
	}
	return nil
}

// awaitingQuota returns what the recorded status says of such a wait, if anything.
func (r *rollout) awaitingQuota() state {
	for _, condition := range r.App.Status.Conditions {
		if condition.Reason == v1alpha1.ReasonAwaitingQuota {
			return state{condition.Reason, condition.Message}
		}
	}
	return state{}
}
