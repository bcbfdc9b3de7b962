// Package quota chooses an app's resources and says whether its pods fit a namespace's quota. It does no I/O.
package quota

import (
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"

	"functionapp.dev/operator/api/v1alpha1"
)

// A default pod is limited to 550m and 640Mi, so seven (six apps and one rollout) fit in 4 CPUs and 5Gi.
var (
	defaultRuntime = v1alpha1.Resources{Requests: cpuAndMemory("25m", "64Mi"), Limits: cpuAndMemory("400m", "512Mi")}
	sidecarLimits  = cpuAndMemory("150m", "128Mi")
	// fetcherRequests are those of Fission's chart, which sets no limits.
	fetcherRequests = cpuAndMemory("10m", "16Mi")
)

func cpuAndMemory(cpu, memory string) corev1.ResourceList {
	return corev1.ResourceList{corev1.ResourceCPU: resource.MustParse(cpu), corev1.ResourceMemory: resource.MustParse(memory)}
}

// Resources returns the resources of the container that runs an app's code. The app's values override
// the tenant's, which override the built-in ones. Either argument may be nil.
func Resources(app, tenantDefaults *v1alpha1.Resources) corev1.ResourceRequirements {
	merged := corev1.ResourceRequirements{Requests: corev1.ResourceList{}, Limits: corev1.ResourceList{}}
	for _, layer := range []*v1alpha1.Resources{&defaultRuntime, tenantDefaults, app} {
		if layer != nil {
			overlay(merged, layer)
		}
	}
	return merged
}

// overlay writes layer over merged. If a request would end up above its limit, the inherited one of the two is adjusted.
func overlay(merged corev1.ResourceRequirements, layer *v1alpha1.Resources) {
	for name, limit := range layer.Limits {
		merged.Limits[name] = limit.DeepCopy()
		if request, ok := merged.Requests[name]; ok && request.Cmp(limit) > 0 {
			merged.Requests[name] = limit.DeepCopy()
		}
	}
	for name, request := range layer.Requests {
		merged.Requests[name] = request.DeepCopy()
		_, given := layer.Limits[name]
		if limit, ok := merged.Limits[name]; ok && !given && request.Cmp(limit) > 0 {
			merged.Limits[name] = request.DeepCopy()
		}
	}
}

// ContainerDefaults is the LimitRange entry that lets a container with no
// resources of its own, such as Fission's fetcher, into a namespace with a quota.
func ContainerDefaults() corev1.LimitRangeItem {
	return corev1.LimitRangeItem{
		Type:           corev1.LimitTypeContainer,
		Default:        sidecarLimits.DeepCopy(),
		DefaultRequest: fetcherRequests.DeepCopy(),
	}
}
