package rollout

import (
	"slices"
	"time"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/internal/guard"
)

const (
	// settlePeriod lets a call that a router took just before it switched reach its pod and be counted.
	settlePeriod = 2 * time.Second
	// drainMargin is added to the revision's longest call, and covers the router's retries of a dial.
	drainMargin = 30 * time.Second
	// teardownTimeout bounds each wait for Fission during a deletion or a removal.
	teardownTimeout = 30 * time.Second
	// eventTriggerTimeout bounds the wait for Fission to acknowledge a changed event trigger. It never does for those that KEDA runs.
	eventTriggerTimeout = time.Minute
)

// earliestRemoval is when a draining instance may be removed if it is idle.
func (o *Observation) earliestRemoval(instance v1alpha1.Instance) time.Time {
	at := instance.Since.Add(settlePeriod)
	if !instance.Warm || o.deleting() {
		return at
	}
	if !o.QuotaPressure {
		at = later(at, o.warmSince(instance).Add(o.WarmPeriod))
	}
	if instance.WarmUntil != nil {
		at = later(at, instance.WarmUntil.Time)
	}
	return at
}

// warmSince is the start of an instance's warm period. A standby's starts again with the operator, since nobody watched while that was down.
func (o *Observation) warmSince(instance v1alpha1.Instance) time.Time {
	if previous := o.App.Status.Previous; previous != nil && previous.Standby == instance.Name {
		return later(instance.Since.Time, o.FirstSeen)
	}
	return instance.Since.Time
}

// drainDeadline is when every call to a draining instance must have ended.
func drainDeadline(s state, instance v1alpha1.Instance) time.Time {
	return instance.Since.Add(longestCall(s, instance.Revision) + drainMargin)
}

// longestCall is how long a call to a revision may wait in the queue and run.
func longestCall(s state, revision string) time.Duration {
	if stored, exists := s.Revisions[revision]; exists {
		return guard.LongestCall(stored.Timeout)
	}
	return guard.LongestCall(s.spec.Timeout.Or(DefaultTimeout))
}

// retireInstances marks drained instances for removal, and forgets those whose objects are gone.
func retireInstances(s state) (events []Event) {
	for _, instance := range s.instances().inState(v1alpha1.InstanceDraining) {
		if !awaitsEventTriggers(s, *instance) && drained(s, *instance) {
			moveTo(s, instance, v1alpha1.InstanceRemoving)
			events = append(events, normal("Drained", "Instance %s of revision %s has finished its calls and is being removed", instance.Name, instance.Revision)...)
		}
	}
	s.status.Instances = slices.DeleteFunc(s.status.Instances, func(instance v1alpha1.Instance) bool {
		_, exists := s.Instances[instance.Name]
		return instance.State == v1alpha1.InstanceRemoving && !exists
	})
	if standby := s.standby(); standby == nil || standby.State == v1alpha1.InstanceRemoving {
		endWatch(s)
	}
	return events
}

// awaitsEventTriggers reports whether a timer, queue or watch trigger may still call a draining instance.
func awaitsEventTriggers(s state, draining v1alpha1.Instance) bool {
	return s.Routers.EventTriggersLag && !s.deleting() && !s.reached(draining.Since.Add(eventTriggerTimeout))
}

func drained(s state, instance v1alpha1.Instance) bool {
	observed := s.Instances[instance.Name]
	if observed.Pods == 0 && s.deleting() {
		return true
	}
	// A pool does not refill in a namespace that is being deleted.
	idle := (observed.Pods == 0 || observed.Idle) && (!observed.PoolHoldsCalls || s.deleting())
	return s.reached(s.earliestRemoval(instance)) && (idle || s.reached(drainDeadline(s, instance)))
}

// teardownOverdue reports whether to stop waiting for Fission to act on an instance.
func teardownOverdue(s state, instance *v1alpha1.Instance) bool {
	return s.PlatformFailure != nil || s.timedOut(instance.Since.Time, teardownTimeout)
}

func overdueRemovals(s state) (names []string) {
	for _, instance := range s.instances().inState(v1alpha1.InstanceRemoving) {
		if teardownOverdue(s, instance) {
			names = append(names, instance.Name)
		}
	}
	return names
}

// withdrawEverything takes the routes of a deleted app away, after which its instances drain.
func withdrawEverything(s state) {
	setTriggers(s.status, Triggers{})
	s.status.Stable, s.status.Candidate, s.status.Previous = nil, nil, nil
	for i := range s.status.Instances {
		withdraw(s, &s.status.Instances[i])
	}
	for _, instance := range s.instances().inState(v1alpha1.InstanceLeaving) {
		if teardownOverdue(s, instance) {
			moveTo(s, instance, v1alpha1.InstanceDraining)
		}
	}
}
