package harness

import (
	"os"
	"path/filepath"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
)

// NewSharedClaim creates a ReadWriteMany claim on the full local cluster, and returns the directory that holds its files.
func NewSharedClaim(namespace, name string) string {
	GinkgoHelper()
	root, volume := os.Getenv("SHARED_VOLUMES_DIR"), UniqueName("volume")
	Expect(root).NotTo(BeEmpty(), "only the cluster of make cluster-up-full has shared volumes")
	directory := filepath.Join(root, volume)
	Expect(os.Mkdir(directory, 0o700)).To(Succeed())
	Expect(os.Chmod(directory, 0o777)).To(Succeed()) //nolint:gosec // The kubelet does not hand a hostPath volume to the pod's user.

	modes := []corev1.PersistentVolumeAccessMode{corev1.ReadWriteMany}
	size := corev1.ResourceList{corev1.ResourceStorage: resource.MustParse("1Gi")}
	Create(&corev1.PersistentVolume{ObjectMeta: Named("", volume), Spec: corev1.PersistentVolumeSpec{
		AccessModes: modes, Capacity: size, ClaimRef: &corev1.ObjectReference{Namespace: namespace, Name: name},
		PersistentVolumeSource: corev1.PersistentVolumeSource{HostPath: &corev1.HostPathVolumeSource{Path: directory}},
	}})
	Create(&corev1.PersistentVolumeClaim{ObjectMeta: Named(namespace, name), Spec: corev1.PersistentVolumeClaimSpec{
		AccessModes: modes, VolumeName: volume, Resources: corev1.VolumeResourceRequirements{Requests: size},
	}})
	return directory
}
