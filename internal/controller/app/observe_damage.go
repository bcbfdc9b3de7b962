package app

import (
	"slices"

	corev1 "k8s.io/api/core/v1"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/internal/app/rollout"
	"functionapp.dev/operator/internal/fission"
)

// addDamage adds what is wrong with an instance's objects, as far as that may take a new instance.
func (o instanceObserver) addDamage(instance v1alpha1.Instance, observed *rollout.Instance) {
	objects := o.set.Instance(instance.Name)
	environment, pods := objects.Environment, objects.Pods
	if instance.Pooled() {
		pool := o.set.Pools[fission.PoolName(instance.Makeup)]
		environment, pods = pool.Environment, pool.Pods
	}
	lacksGuard := anyLacksGuard(pods)
	refused := observed.Failure != nil && observed.Failure.Reason == v1alpha1.ReasonPodRefused
	observed.Damaged = lacksGuard || refused || environment == nil || fission.Edited(environment) ||
		objects.Package == nil || fission.Edited(objects.Package) ||
		!o.set.Callable(instance.Name) || fission.Edited(objects.Function)
	// An instance keeps the image that it was made with, which its registry may have dropped. A pool gets the new one in place.
	if lacksGuard && !instance.Pooled() && fission.GuardImageOf(environment) != o.guardImage {
		observed.NeedsReplacement = true
	}
	if slices.ContainsFunc(objects.Pods, func(pod corev1.Pod) bool { return pod.Annotations[v1alpha1.EvictionAnnotation] != "" }) {
		observed.Evicting, observed.NeedsReplacement = true, true
	}
}

func anyLacksGuard(pods []corev1.Pod) bool { return slices.ContainsFunc(pods, fission.LacksGuard) }
