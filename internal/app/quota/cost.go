package quota

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
)

const (
	fetcherContainer = "fetcher"
	countPods        = corev1.ResourceName("count/pods")
)

// mandatory are the quota entries that refuse a pod unless every container states a value for them.
var mandatory = []corev1.ResourceName{
	corev1.ResourceCPU, corev1.ResourceRequestsCPU, corev1.ResourceLimitsCPU,
	corev1.ResourceMemory, corev1.ResourceRequestsMemory, corev1.ResourceLimitsMemory,
}

// podCost is what a pod with these containers takes from a quota, by the quota's own names.
func podCost(containers ...corev1.ResourceRequirements) corev1.ResourceList {
	cost := oneEach(corev1.ResourcePods, countPods)
	for _, container := range containers {
		for name, request := range container.Requests {
			add(cost, name, request)
			add(cost, "requests."+name, request)
		}
		for name, limit := range container.Limits {
			add(cost, "limits."+name, limit)
		}
	}
	return cost
}

func add(list corev1.ResourceList, name corev1.ResourceName, amount resource.Quantity) {
	total := amount.DeepCopy()
	total.Add(list[name])
	list[name] = total
}

func sum(lists ...corev1.ResourceList) corev1.ResourceList {
	total := corev1.ResourceList{}
	for _, list := range lists {
		for name, amount := range list {
			add(total, name, amount)
		}
	}
	return total
}

func times(list corev1.ResourceList, count int32) corev1.ResourceList {
	product := list.DeepCopy()
	for name, amount := range product {
		amount.Mul(int64(count))
		product[name] = amount
	}
	return product
}

// admitted is a container as the API server stores it: a missing request
// takes the limit, and what is still missing comes from the LimitRanges.
func admitted(container corev1.ResourceRequirements, ranges []corev1.LimitRange) corev1.ResourceRequirements {
	stored := corev1.ResourceRequirements{Requests: corev1.ResourceList{}, Limits: corev1.ResourceList{}}
	fill(stored.Limits, container.Limits)
	fill(stored.Requests, container.Requests)
	fill(stored.Requests, container.Limits)
	for _, limitRange := range ranges {
		for _, item := range limitRange.Spec.Limits {
			if item.Type == corev1.LimitTypeContainer {
				fill(stored.Limits, item.Default)
				fill(stored.Requests, item.DefaultRequest)
			}
		}
	}
	return stored
}

func fill(list, defaults corev1.ResourceList) {
	for name, amount := range defaults {
		if _, ok := list[name]; !ok {
			list[name] = amount
		}
	}
}

// fetcherOf returns the resources of Fission's sidecar in the newest function pod, or nil. The chart's values can change them,
// so the chart's defaults are not reliable. Builders are skipped, since the operator sizes their sidecar.
func fetcherOf(pods []corev1.Pod) *corev1.ResourceRequirements {
	if pods = slices.DeleteFunc(slices.Clone(pods), isBuilder); len(pods) > 0 {
		newest := slices.MaxFunc(pods, func(a, b corev1.Pod) int { return a.CreationTimestamp.Compare(b.CreationTimestamp.Time) })
		for _, container := range newest.Spec.Containers {
			if container.Name == fetcherContainer {
				return &container.Resources
			}
		}
	}
	return nil
}
