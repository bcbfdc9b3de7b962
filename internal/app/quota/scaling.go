package quota

import (
	"cmp"
	"time"

	"k8s.io/utils/ptr"

	"functionapp.dev/operator/api/v1alpha1"
)

const defaultIdleTimeout = 2 * time.Minute

// Scale is an app's scaling with every default filled in.
type Scale struct {
	Pooled                   bool
	MinReplicas, MaxReplicas int32
	// IdleTimeout is set only if MinReplicas is zero.
	IdleTimeout time.Duration
	// Concurrency is 0 if the language decides.
	Concurrency int32
}

// Scaling merges the app's settings over the tenant's defaults. With neither, an app has one Dedicated pod. A
// default that contradicts the app's settings is ignored. Either argument may be nil.
func Scaling(app, tenantDefaults *v1alpha1.Scaling) Scale {
	own, fallback := ptr.Deref(app, v1alpha1.Scaling{}), ptr.Deref(tenantDefaults, v1alpha1.Scaling{})
	scale := Scale{Pooled: cmp.Or(own.Mode, fallback.Mode) == v1alpha1.ScalingPooled && ptr.Deref(own.MinReplicas, 0) == 0}
	scale.Concurrency = ptr.Deref(cmp.Or(own.Concurrency, fallback.Concurrency), 0)
	if !scale.Pooled {
		scale.MinReplicas = ptr.Deref(cmp.Or(own.MinReplicas, fallback.MinReplicas), 1)
	}
	scale.MaxReplicas = ptr.Deref(own.MaxReplicas, max(scale.MinReplicas, ptr.Deref(fallback.MaxReplicas, 1)))
	if scale.MinReplicas = min(scale.MinReplicas, scale.MaxReplicas); scale.MinReplicas == 0 {
		scale.IdleTimeout = cmp.Or(own.IdleTimeout, fallback.IdleTimeout).Or(defaultIdleTimeout)
	}
	return scale
}
