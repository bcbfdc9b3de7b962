package rollout

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/internal/kube"
)

// instanceName is a DNS label that starts like the revision's name. It is never
// used twice, so that no instance meets the pods or counters of an earlier one.
func instanceName(app *v1alpha1.FunctionApp, revision string, makeup v1alpha1.Makeup, serial int64) string {
	return instancePrefix(app, revision) + kube.Digest(instanceSuffixLength, app.UID, makeup, serial)
}

const instanceSuffixLength = 6

func instancePrefix(app *v1alpha1.FunctionApp, revision string) string {
	return strings.TrimRight(app.Name[:min(len(app.Name), 27)], "-") + strings.TrimPrefix(revision, app.Name) + "-"
}

// Live reports whether an instance's objects must exist.
func Live(instance v1alpha1.Instance) bool {
	return instance.State == v1alpha1.InstanceStarting || instance.State == v1alpha1.InstanceServing
}

// instances finds entries of status.instances. The pointers hold until the next entry is added or dropped.
type instances []v1alpha1.Instance

func (all instances) where(match func(*v1alpha1.Instance) bool) (found []*v1alpha1.Instance) {
	for i := range all {
		if match(&all[i]) {
			found = append(found, &all[i])
		}
	}
	return found
}

func (all instances) first(match func(*v1alpha1.Instance) bool) *v1alpha1.Instance {
	return cmp.Or(all.where(match)...)
}

func (all instances) inState(state v1alpha1.InstanceState) []*v1alpha1.Instance {
	return all.where(func(i *v1alpha1.Instance) bool { return i.State == state })
}

func (all instances) ofRevision(revision string) []*v1alpha1.Instance {
	return all.where(func(i *v1alpha1.Instance) bool { return i.Revision == revision })
}

func (all instances) named(name string) *v1alpha1.Instance {
	return all.first(func(i *v1alpha1.Instance) bool { return i.Name == name })
}

func (all instances) starting(revision string) *v1alpha1.Instance {
	return all.first(func(i *v1alpha1.Instance) bool { return i.Revision == revision && i.State == v1alpha1.InstanceStarting })
}

// canServe reports whether an instance can take a call, on a ready pod or on one that the call starts.
func canServe(s state, name string) bool {
	observed, exists := s.Instances[name]
	instance := s.instances().named(name)
	return observed.Ready > 0 || exists && instance != nil && instance.Sleeps() && observed.Failure == nil && observed.Restart == nil
}

func moveTo(s state, instance *v1alpha1.Instance, to v1alpha1.InstanceState) {
	instance.State, instance.Since = to, *s.timestamp()
}

// activate makes an instance live, which may have been on its way out.
func activate(s state, instance *v1alpha1.Instance, to v1alpha1.InstanceState) {
	instance.Warm, instance.WarmUntil = false, nil
	moveTo(s, instance, to)
}

// withdraw takes live instances out of service, and ignores nil. One that never had a call needs no drain.
func withdraw(s state, instances ...*v1alpha1.Instance) {
	for _, instance := range instances {
		switch {
		case instance == nil || !Live(*instance):
		case instance.Served || restoredInstance(s, instance.Name):
			instance.Served = true
			moveTo(s, instance, v1alpha1.InstanceLeaving)
		default:
			moveTo(s, instance, v1alpha1.InstanceRemoving)
		}
	}
}

// withdrawWarm takes a release out of service, and keeps its pods for the warm period.
func withdrawWarm(s state, release *v1alpha1.Release) {
	withdraw(s, s.instances().ofRevision(release.Revision)...)
	if instance := s.instances().named(release.FunctionName); instance != nil {
		instance.Warm = true
	}
}

// syncInstances brings the list of instances up to date with the cluster and the routers.
func syncInstances(s state) {
	// An instance that status does not know, as after a restore, may have traffic. So it leaves like any other.
	for _, name := range slices.Sorted(maps.Keys(s.Instances)) {
		if s.instances().named(name) == nil && !restoredInstance(s, name) {
			s.status.Instances = append(s.status.Instances, v1alpha1.Instance{
				Name: name, Revision: s.Instances[name].Revision, State: v1alpha1.InstanceLeaving, Since: *s.timestamp(), Served: true,
			})
		}
	}
	// A drain starts once every router has stopped sending calls.
	if s.Routers.Confirmed != "" {
		s.status.ConfirmedRouting = s.Routers.Confirmed
		for _, instance := range s.instances().inState(v1alpha1.InstanceLeaving) {
			moveTo(s, instance, v1alpha1.InstanceDraining)
		}
	}
}
