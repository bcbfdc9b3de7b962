package rollout

import (
	"maps"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/internal/digest"
)

// instanceName is a DNS label that starts like the revision's name and is never
// used twice, so that no instance meets the pods or counters of an earlier one.
func instanceName(app *v1alpha1.FunctionApp, revision string, makeup v1alpha1.Makeup, serial int64) string {
	return instanceStem(app, revision) + digest.Of(instanceSuffix, app.UID, makeup, serial)
}

const instanceSuffix = 6

func instanceStem(app *v1alpha1.FunctionApp, revision string) string {
	return strings.TrimRight(app.Name[:min(len(app.Name), 27)], "-") + strings.TrimPrefix(revision, app.Name) + "-"
}

// releases returns stable and the candidate, as far as they exist.
func (r *rollout) releases() []*v1alpha1.Release { return releasesOf(&r.Status) }

func releasesOf(status *v1alpha1.FunctionAppStatus) []*v1alpha1.Release {
	var releases []*v1alpha1.Release
	if status.Stable != nil {
		releases = append(releases, status.Stable)
	}
	if status.Candidate != nil {
		releases = append(releases, &status.Candidate.Release)
	}
	return releases
}

// instancesWhere returns pointers that hold until the next instance is added or dropped.
func (r *rollout) instancesWhere(match func(*v1alpha1.Instance) bool) []*v1alpha1.Instance {
	var found []*v1alpha1.Instance
	for i := range r.Status.Instances {
		if instance := &r.Status.Instances[i]; match(instance) {
			found = append(found, instance)
		}
	}
	return found
}

func (r *rollout) firstInstance(match func(*v1alpha1.Instance) bool) *v1alpha1.Instance {
	if found := r.instancesWhere(match); len(found) > 0 {
		return found[0]
	}
	return nil
}

func (r *rollout) inState(state v1alpha1.InstanceState) []*v1alpha1.Instance {
	return r.instancesWhere(func(i *v1alpha1.Instance) bool { return i.State == state })
}

func (r *rollout) instance(name string) *v1alpha1.Instance {
	return r.firstInstance(func(i *v1alpha1.Instance) bool { return i.Name == name })
}

func (r *rollout) starting(revision string) *v1alpha1.Instance {
	return r.firstInstance(func(i *v1alpha1.Instance) bool {
		return i.Revision == revision && i.State == v1alpha1.InstanceStarting
	})
}

func (r *rollout) move(instance *v1alpha1.Instance, state v1alpha1.InstanceState) {
	instance.State, instance.Since = state, *r.stamp()
}

// Live reports whether an instance's objects must exist.
func Live(instance v1alpha1.Instance) bool {
	return instance.State == v1alpha1.InstanceStarting || instance.State == v1alpha1.InstanceServing
}

// withdraw sends a live instance on its way out: at once if it never had a call.
func (r *rollout) withdraw(instance *v1alpha1.Instance) {
	switch {
	case instance == nil || !Live(*instance):
	case instance.Served || r.cameBack(instance.Name):
		instance.Served = true
		r.move(instance, v1alpha1.InstanceLeaving)
	default:
		r.move(instance, v1alpha1.InstanceRemoving)
	}
}

func (r *rollout) withdrawAll(revision string) {
	for _, instance := range r.instancesWhere(func(i *v1alpha1.Instance) bool { return i.Revision == revision }) {
		r.withdraw(instance)
	}
}

// leaveWarm takes a release's traffic, and keeps its pods for a while.
func (r *rollout) leaveWarm(release *v1alpha1.Release) {
	r.withdrawAll(release.Revision)
	if instance := r.instance(release.FunctionName); instance != nil {
		instance.Warm = true
	}
}

// recall puts an instance to work, which may have been on its way out.
func (r *rollout) recall(instance *v1alpha1.Instance, state v1alpha1.InstanceState) {
	instance.Warm, instance.WarmUntil = false, nil
	r.move(instance, state)
}

// adoptStrays records instances that status does not know, as after a restore
// from backup. They may have traffic, so they leave like any other.
func (r *rollout) adoptStrays() {
	for _, name := range slices.Sorted(maps.Keys(r.Instances)) {
		if r.instance(name) == nil && !r.cameBack(name) {
			r.Status.Instances = append(r.Status.Instances, v1alpha1.Instance{
				Name: name, Revision: r.Instances[name].Revision, State: v1alpha1.InstanceLeaving, Since: *r.stamp(), Served: true,
			})
		}
	}
}

// size sets the least number of pods of each live instance.
func (r *rollout) size() {
	for _, release := range r.releases() {
		if starting := r.starting(release.Revision); starting != nil {
			starting.Replicas = r.replicasToStart(release)
		}
		serving := r.instance(release.FunctionName)
		switch {
		case serving == nil:
		case release != r.Status.Stable:
			serving.Replicas = r.capacityFor(r.goal())
		case r.shifting(): // The autoscaler has not seen the new load yet.
			serving.Replicas = r.withinScaling(serving.Replicas)
		default:
			serving.Replicas = r.MinReplicas
		}
	}
}

// replicasToStart is the number of pods that a new instance needs before it takes a release's traffic.
func (r *rollout) replicasToStart(release *v1alpha1.Release) int32 {
	if release.FunctionName != "" {
		return max(r.withinScaling(r.Instances[release.FunctionName].Pods), 1)
	}
	return max(r.capacityFor(r.goal()), 1)
}

// answers reports whether an instance can take a call: on a ready pod, or on one that the call starts.
func (r *rollout) answers(name string) bool {
	facts, exists := r.Instances[name]
	instance := r.instance(name)
	return facts.Ready > 0 || exists && instance != nil && instance.Sleeps() && facts.Failure == nil && facts.Restart == nil
}

// reportRestarts tells once of each restart of a serving runtime.
func (r *rollout) reportRestarts() {
	for _, instance := range r.inState(v1alpha1.InstanceServing) {
		restart := r.Instances[instance.Name].Restart
		if restart != nil && (instance.LastRestartAt == nil || restart.At.After(instance.LastRestartAt.Time)) {
			instance.LastRestartAt = &metav1.Time{Time: restart.At}
			r.warn(restart.Reason, "%s", restart.Message)
		}
	}
}
