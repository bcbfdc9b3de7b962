package quota

import (
	"cmp"

	"k8s.io/utils/ptr"

	"functionapp.dev/operator/api/v1alpha1"
)

// Replicas returns the least and the most pods of a revision: the app's over the
// tenant's over one. A default yields to what the app sets. Either argument may be nil.
func Replicas(app, tenantDefaults *v1alpha1.Scaling) (least, most int32) {
	own, fallback := ptr.Deref(app, v1alpha1.Scaling{}), ptr.Deref(tenantDefaults, v1alpha1.Scaling{})
	least = ptr.Deref(cmp.Or(own.MinReplicas, fallback.MinReplicas), 1)
	if own.MaxReplicas != nil {
		return min(least, *own.MaxReplicas), *own.MaxReplicas
	}
	return least, max(least, ptr.Deref(fallback.MaxReplicas, least))
}
