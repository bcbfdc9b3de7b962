package quota

import (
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

// FitInstance says why the quota has no room for an instance.
func (b Budget) FitInstance(need Need) *v1alpha1.Failure {
	return b.Fit(need.Resources, need.Pods+need.PoolPods)
}
