package rollout

import (
	"k8s.io/utils/ptr"
)

// suspended reports whether spec.suspend is in effect. It is not while a restore brings back the revision that served.
func (s state) suspended() bool {
	return ptr.Deref(s.spec.Suspend, false) && (savedStable(s) == "" || restoreTarget(s) == "" && !awaitsBackup(s))
}

// suspendOrResume keeps the time of a suspension from counting against a canary step or a deadline.
func suspendOrResume(s state) []Event {
	switch since := s.status.SuspendedAt; {
	case s.suspended() && since == nil:
		s.status.SuspendedAt = s.timestamp()
		return normal("Suspended", "The app is suspended, so its traffic weights and timers stand still")
	case !s.suspended() && since != nil:
		if c := s.status.Candidate; c != nil && c.StepStartedAt != nil {
			c.StepStartedAt.Time = c.StepStartedAt.Add(s.timestamp().Sub(since.Time))
		}
		if mirrorPending(s) {
			s.status.Mirror = nil // It starts again.
		}
		restartDeadlines(s)
		s.status.SuspendedAt = nil
		return normal("Resumed", "The app is resumed, and its rollout goes on")
	}
	return nil
}
