package quota

import (
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"functionapp.dev/operator/api/v1alpha1"
)

// Need is what an instance asks of a namespace's quota.
type Need struct {
	// Resources are those of each pod's runtime.
	Resources corev1.ResourceRequirements
	Pods      int32
	// Pooled says that its pods come from a pool. PoolPods is that pool's size, if the pool has yet to be made.
	Pooled   bool
	PoolPods int32
}

// FitInstance returns nil if an instance's objects and pods fit, each pod with Fission's fetcher beside the runtime.
func (b Budget) FitInstance(need Need) *v1alpha1.Failure {
	pods, objects := need.Pods+need.PoolPods, dedicatedObjects
	switch {
	case need.Pooled && need.PoolPods > 0:
		objects = sum(pooledObjects, poolObjects)
	case need.Pooled:
		objects = pooledObjects
	}
	return b.fit(demand{
		main: need.Resources, fetcher: b.fetcher(), pods: pods, objects: objects,
		what: morePods(pods), setting: "spec.resources or the replicas",
	})
}

// FitsPods reports whether more pods of a running instance fit.
func (b Budget) FitsPods(resources corev1.ResourceRequirements, pods int32) bool {
	return b.fit(demand{main: resources, fetcher: b.fetcher(), pods: pods}) == nil
}

// Without returns the budget as it will be once some instances are deleted. An instance that has no pod counts as Dedicated.
func (b Budget) Without(instances ...string) Budget {
	rest := Budget{ranges: b.ranges, sidecar: b.sidecar}
	objects := map[string]corev1.ResourceList{}
	for _, instance := range instances {
		objects[instance] = dedicatedObjects
	}
	var freed corev1.ResourceList
	for _, pod := range b.pods {
		if instance := pod.Labels[v1alpha1.InstanceLabel]; slices.Contains(instances, instance) {
			_, objects[instance] = objectsOfPod(pod)
			freed = sum(freed, costOf(pod))
		} else {
			rest.pods = append(rest.pods, pod)
		}
	}
	for _, list := range objects {
		freed = sum(freed, list)
	}
	for _, quota := range b.quotas {
		used := corev1.ResourceList{}
		for name, amount := range quota.Status.Used {
			used[name] = remainder(amount, freed[name])
		}
		quota.Status.Used = used
		rest.quotas = append(rest.quotas, quota)
	}
	return rest
}

func morePods(count int32) string {
	if count == 1 {
		return "1 more pod"
	}
	return fmt.Sprintf("%d more pods", count)
}
