package rollout

import (
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"functionapp.dev/operator/api/v1alpha1"
)

// After a promotion the new revision is watched. The old instance stays warm as a standby, and takes the traffic back if the new one fails.

const (
	// callCountLead gives the routers' counters time to show a call that has just ended.
	callCountLead = 2 * time.Second
	// watchExtension is how much longer a watch gets each time that it is extended.
	watchExtension = 5 * time.Second
	// Calls in flight could change a verdict while there is more than one for every inFlightRatio answered calls.
	inFlightRatio = 20
)

// standby returns the instance that would take the traffic back, or nil if nothing is watched.
func (s state) standby() *v1alpha1.Instance {
	if s.status.Previous == nil {
		return nil
	}
	return s.instances().named(s.status.Previous.Standby)
}

func endWatch(s state) {
	if standby := s.standby(); standby != nil {
		standby.WarmUntil = nil
	}
	if previous := s.status.Previous; previous != nil {
		previous.Standby, previous.MayReturn, previous.Rollback = "", false, nil
	}
}

// reviewWatch ends the watch once a person has said which revision is to serve.
func reviewWatch(s state) {
	switch previous := s.status.Previous; {
	case previous == nil:
	case previous.MayReturn && !s.rejected(previous.Revision), !previous.MayReturn && s.status.Rollback != nil,
		s.spec.PinnedRevision != "", !analysisEnabled(s.spec):
		endWatch(s)
	}
}

// fallBack undoes a promotion. The failed instance becomes the standby, since the fault may lie elsewhere.
func fallBack(s state, failure v1alpha1.Failure) []Event {
	failed := swapWithStandby(s)
	s.status.Rollback = s.status.Previous.Rollback
	s.status.Previous = &v1alpha1.Previous{Revision: failed.Revision, RolledBack: true, Standby: failed.FunctionName, MayReturn: true}
	return reject(s, failed.Revision, failure)
}

// reinstate undoes a fallBack. The revision is not watched again.
func reinstate(s state, evidence string) []Event {
	old := swapWithStandby(s)
	s.status.Previous, s.status.Rejection, s.status.Rollback = &v1alpha1.Previous{Revision: old.Revision}, nil, nil
	name := s.status.Stable.Revision
	if revision, exists := s.Revisions[name]; exists {
		revision.Status.RolledBack = false
		s.Revisions[name] = revision
	}
	return normal("Reinstated", "Revision %s gets all traffic again, since the fault lies elsewhere. %s", name, evidence)
}

// swapWithStandby makes the standby stable, and returns the release that was stable.
func swapWithStandby(s state) *v1alpha1.Release {
	old, standby := s.status.Stable, s.standby()
	withdrawWarm(s, old)
	activate(s, standby, v1alpha1.InstanceServing)
	s.status.Stable = &v1alpha1.Release{
		Revision: standby.Revision, Version: s.Revisions[standby.Revision].Version, Weight: 100, FunctionName: standby.Name,
	}
	return old
}

// NeedsCallCount reports whether the decision depends on Observation.InFlight, because a watch is about to end.
func (o *Observation) NeedsCallCount() bool { return watchIsEnding(o.recorded()) }

func watchIsEnding(s state) bool {
	standby := s.standby()
	return standby != nil && standby.State == v1alpha1.InstanceDraining && s.reached(s.earliestRemoval(*standby).Add(-callCountLead))
}

// extendWatch keeps the standby until stable's first calls have ended. Otherwise a release that hangs would never be seen to fail.
func extendWatch(s state) {
	finding := s.finding()
	if !watchIsEnding(s) || finding == nil {
		return
	}
	standby := s.standby()
	limit := s.warmSince(*standby).Add(s.WarmPeriod + longestCall(s, s.status.Stable.Revision) + drainMargin)
	undecided := s.InFlight*inFlightRatio > finding.Answered || finding.Answered == 0 && finding.Failed > 0
	if undecided && s.earliestRemoval(*standby).Before(limit) {
		standby.WarmUntil = &metav1.MicroTime{Time: s.timestamp().Add(watchExtension)}
	}
}
