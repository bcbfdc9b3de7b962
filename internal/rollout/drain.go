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
	if instance.Warm && !o.QuotaPressure && !o.deleting() {
		return instance.Since.Add(max(o.WarmPeriod, settlePeriod))
	}
	return instance.Since.Add(settlePeriod)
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
	if previous := r.Status.Previous; previous != nil {
		if standby := r.instance(previous.Standby); standby == nil || standby.State == v1alpha1.InstanceRemoving {
			r.endWatch()
		}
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
	timeout := r.spec.Timeout.Or(DefaultTimeout)
	if revision, exists := r.Revisions[instance.Revision]; exists {
		timeout = revision.Timeout
	}
	if facts.Pods == 0 || facts.Idle || r.reached(instance.Since.Add(timeout+drainMargin)) {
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
