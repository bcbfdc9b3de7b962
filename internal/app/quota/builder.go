package quota

import (
	"slices"

	corev1 "k8s.io/api/core/v1"

	"functionapp.dev/operator/api/v1alpha1"
)

// With its fetcher, a builder under a CPU quota is limited to 650m and 1152Mi, which fits beside six apps in 4 CPUs and 5Gi.
var (
	defaultBuilder       = v1alpha1.Resources{Requests: cpuAndMemory("100m", "256Mi"), Limits: cpuAndMemory("2", "1Gi")}
	builderUnderCPUQuota = v1alpha1.Resources{Limits: cpuAndMemory("500m", "1Gi")}
)

// BuilderResources returns the resources of the container that builds an app's code. own may be nil.
func (b Budget) BuilderResources(own *v1alpha1.Build) corev1.ResourceRequirements {
	merged := corev1.ResourceRequirements{Requests: corev1.ResourceList{}, Limits: corev1.ResourceList{}}
	overlay(merged, &defaultBuilder)
	if slices.ContainsFunc(b.quotas, boundsCPULimits) {
		overlay(merged, &builderUnderCPUQuota)
	}
	if own != nil && own.Resources != nil {
		overlay(merged, own.Resources)
	}
	return merged
}

func boundsCPULimits(quota corev1.ResourceQuota) bool {
	_, bounded := enforced(quota, corev1.ResourceLimitsCPU)
	return bounded
}

// FitBuilder returns nil if one more builder fits, together with the smallest fetcher sidecar.
func (b Budget) FitBuilder(builder corev1.ResourceRequirements) *v1alpha1.Failure {
	return b.fit(builderDemand(builder, b.fetcher()))
}

func builderDemand(builder, fetcher corev1.ResourceRequirements) demand {
	return demand{main: builder, fetcher: fetcher, pods: 1, objects: builderObjects, what: "a builder", setting: "spec.build.resources"}
}
