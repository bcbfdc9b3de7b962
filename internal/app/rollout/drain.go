package rollout

import (
	"slices"
	"time"

	"functionapp.dev/operator/api/v1alpha1"
)

const (
	// settlePeriod lets a call that a router took just before it switched reach its pod and be counted.
	settlePeriod = 2 * time.Second
	// drainMargin, beyond the revision's timeout, covers the router's retries of a dial.
	drainMargin = 30 * time.Second
	// teardownPatience bounds each wait for Fission during a deletion or removal.
	teardownPatience = 30 * time.Second
)

// earliestRemoval is when a draining instance may go if it is idle.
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

// warmSince starts over with the operator for a standby, since nobody watched in its absence.
func (o *Observation) warmSince(instance v1alpha1.Instance) time.Time {
	if previous := o.App.Status.Previous; previous != nil && previous.Standby == instance.Name {
		return later(instance.Since.Time, o.WatchedSince)
	}
	return instance.Since.Time
}

func later(a, b time.Time) time.Time {
	if b.After(a) {
		return b
	}
	return a
}

func (r *rollout) timeoutOf(name string) time.Duration {
	if revision, exists := r.Revisions[name]; exists {
		return revision.Timeout
	}
	return r.spec.Timeout.Or(DefaultTimeout)
}

// retire moves instances that have lost their traffic towards removal.
func (r *rollout) retire() {
	for _, instance := range r.inState(v1alpha1.InstanceDraining) {
		if !r.awaitsCallers(*instance) && r.drained(*instance) {
			r.move(instance, v1alpha1.InstanceRemoving)
			r.tell("Drained", "Instance %s of revision %s is drained and goes", instance.Name, instance.Revision)
		}
	}
	r.Status.Instances = slices.DeleteFunc(r.Status.Instances, func(instance v1alpha1.Instance) bool {
		_, exists := r.Instances[instance.Name]
		return instance.State == v1alpha1.InstanceRemoving && !exists
	})
	for _, instance := range r.inState(v1alpha1.InstanceRemoving) {
		if r.Platform != nil || r.waited(instance.Since.Time, teardownPatience) {
			r.Abandon = append(r.Abandon, instance.Name)
		}
	}
	if standby := r.standby(); standby == nil || standby.State == v1alpha1.InstanceRemoving {
		r.endWatch()
	}
}

func (r *rollout) drained(instance v1alpha1.Instance) bool {
	facts := r.Instances[instance.Name]
	if facts.Pods == 0 && r.deleting() {
		return true
	}
	if !r.reached(r.earliestRemoval(instance)) {
		return false
	}
	// A pool does not refill in a namespace that is being deleted.
	idle := (facts.Pods == 0 || facts.Idle) && (!facts.PoolHoldsCalls || r.deleting())
	if idle || r.reached(instance.Since.Add(r.timeoutOf(instance.Revision)+drainMargin)) {
		return true
	}
	r.pollSince(r.earliestRemoval(instance), 250*time.Millisecond)
	return false
}

// dismantle takes the route of a deleted app away, after which everything drains.
func (r *rollout) dismantle() {
	r.setEntrances(Entrances{})
	r.Status.Stable, r.Status.Candidate, r.Status.Previous = nil, nil, nil
	for i := range r.Status.Instances {
		r.withdraw(&r.Status.Instances[i])
	}
	for _, instance := range r.inState(v1alpha1.InstanceLeaving) {
		if r.Platform != nil || r.waited(instance.Since.Time, teardownPatience) {
			r.move(instance, v1alpha1.InstanceDraining)
		}
	}
}
