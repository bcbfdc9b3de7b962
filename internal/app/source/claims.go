package source

import (
	"slices"

	corev1 "k8s.io/api/core/v1"

	"functionapp.dev/operator/api/v1alpha1"
)

// Claim is an app's use of a PersistentVolumeClaim.
type Claim struct {
	Name     string
	ReadOnly bool
}

// Claims returns those of an app's volumes. pod may be nil.
func Claims(pod *v1alpha1.PodSettings) (claims []Claim) {
	for _, volume := range volumesOf(pod) {
		if claim := volume.PersistentVolumeClaim; claim != nil {
			mount := mountOf(pod, volume.Name)
			claims = append(claims, Claim{claim.ClaimName, claim.ReadOnly || mount != nil && mount.ReadOnly})
		}
	}
	return claims
}

// Check returns a failure unless pods on several nodes can use the stored claim at once, as they do in every update.
// stored is empty if the claim does not exist.
func (c Claim) Check(stored *corev1.PersistentVolumeClaim) *v1alpha1.Failure {
	switch modes := stored.Spec.AccessModes; {
	case stored.Name == "":
		return v1alpha1.Failuref(v1alpha1.ReasonReferenceNotFound, "PersistentVolumeClaim %s does not exist; create it", c.Name)
	case slices.Contains(modes, corev1.ReadWriteMany), slices.Contains(modes, corev1.ReadOnlyMany) && c.ReadOnly:
		return nil
	case slices.Contains(modes, corev1.ReadOnlyMany):
		return v1alpha1.Failuref(v1alpha1.ReasonClaimNotShared,
			"several nodes can mount PersistentVolumeClaim %s only to read it; set readOnly on its mount, or use a ReadWriteMany claim", c.Name)
	}
	return v1alpha1.Failuref(v1alpha1.ReasonClaimNotShared,
		"only one node can mount PersistentVolumeClaim %s, but an update runs two revisions at once; use a ReadWriteMany claim, or an emptyDir for scratch files", c.Name)
}
