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
	Pooled      bool
	Least, Most int32
	// IdleTimeout is zero unless Least is.
	IdleTimeout time.Duration
}

// Scaling puts the app's settings over the tenant's over one Dedicated pod. A
// default yields to what the app sets. Either argument may be nil.
func Scaling(app, tenantDefaults *v1alpha1.Scaling) Scale {
	own, fallback := ptr.Deref(app, v1alpha1.Scaling{}), ptr.Deref(tenantDefaults, v1alpha1.Scaling{})
	scale := Scale{Pooled: cmp.Or(own.Mode, fallback.Mode) == v1alpha1.ScalingPooled && ptr.Deref(own.MinReplicas, 0) == 0}
	if !scale.Pooled {
		scale.Least = ptr.Deref(cmp.Or(own.MinReplicas, fallback.MinReplicas), 1)
	}
	scale.Most = ptr.Deref(own.MaxReplicas, max(scale.Least, ptr.Deref(fallback.MaxReplicas, 1)))
	if scale.Least = min(scale.Least, scale.Most); scale.Least == 0 {
		scale.IdleTimeout = cmp.Or(own.IdleTimeout, fallback.IdleTimeout).Or(defaultIdleTimeout)
	}
	return scale
}
