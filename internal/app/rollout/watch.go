package rollout

import (
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"functionapp.dev/operator/api/v1alpha1"
)

// After a promotion the old instance stands by, warm, and takes the traffic back if the new one fails.

const (
	// countLead gives the routers' counters time to show a call that has just ended.
	countLead = 2 * time.Second
	// watchStep is how much longer a watch gets each time that it is extended.
	watchStep = 5 * time.Second
	// openShare says that calls in flight could change a verdict while they are more than one in so many.
	openShare = 20
)

// standby returns the instance that would take the traffic back, or nil if nothing is watched.
func (r *rollout) standby() *v1alpha1.Instance {
	if r.Status.Previous == nil {
		return nil
	}
	return r.instance(r.Status.Previous.Standby)
}

func (r *rollout) endWatch() {
	if standby := r.standby(); standby != nil {
		standby.WarmUntil = nil
	}
	if previous := r.Status.Previous; previous != nil {
		previous.Standby, previous.MayReturn, previous.Rollback = "", false, nil
	}
}

// reviewWatch ends the watch once a person has said which revision is to serve.
func (r *rollout) reviewWatch() {
	switch previous := r.Status.Previous; {
	case previous == nil:
	case previous.MayReturn && !r.rejected(previous.Revision), !previous.MayReturn && r.Status.Rollback != nil,
		r.spec.PinnedRevision != "", !r.analysisEnabled():
		r.endWatch()
	}
}

// fallBack undoes a promotion. The failed instance stands by in its turn, since the fault may lie elsewhere.
func (r *rollout) fallBack(failure v1alpha1.Failure) {
	failed := r.swapWithStandby()
	r.reject(failed.Revision, failure)
	r.Status.Rollback = r.Status.Previous.Rollback
	r.Status.Previous = &v1alpha1.Previous{Revision: failed.Revision, RolledBack: true, Standby: failed.FunctionName, MayReturn: true}
}

// reinstate undoes a fallBack, for good.
func (r *rollout) reinstate(grounds string) {
	old := r.swapWithStandby()
	r.Status.Previous, r.Status.Rejection, r.Status.Rollback = &v1alpha1.Previous{Revision: old.Revision}, nil, nil
	name := r.Status.Stable.Revision
	if revision, exists := r.Revisions[name]; exists {
		revision.Status.RolledBack = false
		r.Revisions[name], r.History[name] = revision, revision.Status
	}
	r.tell("Reinstated", "Revision %s gets all traffic again, since the fault lies elsewhere. %s", name, grounds)
}

// swapWithStandby makes the standby stable, and returns the release that was.
func (r *rollout) swapWithStandby() *v1alpha1.Release {
	old, standby := r.Status.Stable, r.standby()
	r.leaveWarm(old)
	r.recall(standby, v1alpha1.InstanceServing)
	r.Status.Stable = &v1alpha1.Release{
		Revision: standby.Revision, Version: r.Revisions[standby.Revision].Version, Weight: 100, FunctionName: standby.Name,
	}
	return old
}

// AwaitsCallCount reports whether the decision depends on Observation.InFlight, because a watch is about to end.
func (o *Observation) AwaitsCallCount() bool { return asRecorded(*o).watchIsEnding() }

func (r *rollout) watchIsEnding() bool {
	standby := r.standby()
	return standby != nil && standby.State == v1alpha1.InstanceDraining && r.reached(r.earliestRemoval(*standby).Add(-countLead))
}

// extendWatch keeps the standby until stable's first calls have ended, or a release that hangs would never be seen to fail.
func (r *rollout) extendWatch() {
	verdict := r.verdict()
	if !r.watchIsEnding() || verdict == nil {
		return
	}
	standby := r.standby()
	limit := r.warmSince(*standby).Add(r.WarmPeriod + r.timeoutOf(r.Status.Stable.Revision) + drainMargin)
	open := r.InFlight*openShare > verdict.Answered || verdict.Answered == 0 && verdict.Failed > 0
	if open && r.earliestRemoval(*standby).Before(limit) {
		standby.WarmUntil = &metav1.MicroTime{Time: r.stamp().Add(watchStep)}
		r.reached(standby.WarmUntil.Add(-countLead))
	}
}
