package v1alpha1

import corev1 "k8s.io/api/core/v1"

// Volume is a volume of the app's pods. It has exactly one source.
type Volume struct {
	// Name is what volumeMounts call the volume.
	// +kubebuilder:validation:MaxLength=59
	// +kubebuilder:validation:Pattern=`^[a-z0-9]([a-z0-9-]*[a-z0-9])?$`
	Name string `json:"name"`

	// PersistentVolumeClaim is as in a pod. An update runs two revisions at once, so the claim must be ReadWriteMany, or
	// be ReadOnlyMany and mounted read-only.
	// +optional
	PersistentVolumeClaim *corev1.PersistentVolumeClaimVolumeSource `json:"persistentVolumeClaim,omitempty"`

	// EmptyDir is as in a pod.
	// +optional
	EmptyDir *corev1.EmptyDirVolumeSource `json:"emptyDir,omitempty"`

	// ConfigMap is as in a pod. When the ConfigMap changes, the app gets new pods and loses no calls.
	// +optional
	ConfigMap *corev1.ConfigMapVolumeSource `json:"configMap,omitempty"`

	// Secret is as in a pod. When the Secret changes, the app gets new pods and loses no calls.
	// +optional
	Secret *corev1.SecretVolumeSource `json:"secret,omitempty"`

	// CSI is as in a pod. The administrator must allow its driver.
	// +optional
	CSI *corev1.CSIVolumeSource `json:"csi,omitempty"`

	// Projected is as in a pod. Its sources may be secret, configMap, downwardAPI and serviceAccountToken. The
	// administrator must allow a token's audience.
	// +optional
	Projected *ProjectedVolume `json:"projected,omitempty"`

	// HostPath is always refused, because it opens the node to the app.
	// +optional
	HostPath *corev1.HostPathVolumeSource `json:"hostPath,omitempty"`
}

// ProjectedVolume puts several sources into one folder.
type ProjectedVolume struct {
	// Sources are what the folder holds.
	// +kubebuilder:validation:MaxItems=16
	// +listType=atomic
	Sources []VolumeProjection `json:"sources"`

	// DefaultMode holds the files' permission bits.
	// +kubebuilder:validation:Minimum=0
	// +kubebuilder:validation:Maximum=511
	// +optional
	DefaultMode *int32 `json:"defaultMode,omitempty"`
}

// VolumeProjection is one source of a projected volume. Exactly one field is set.
type VolumeProjection struct {
	// Secret projects the keys of a Secret.
	// +optional
	Secret *corev1.SecretProjection `json:"secret,omitempty"`

	// ConfigMap projects the keys of a ConfigMap.
	// +optional
	ConfigMap *corev1.ConfigMapProjection `json:"configMap,omitempty"`

	// DownwardAPI projects fields of the pod.
	// +optional
	DownwardAPI *corev1.DownwardAPIProjection `json:"downwardAPI,omitempty"`

	// ServiceAccountToken projects a token of the service account fission-fetcher, which all apps of a namespace share.
	// +optional
	ServiceAccountToken *corev1.ServiceAccountTokenProjection `json:"serviceAccountToken,omitempty"`
}

// VolumeMount puts one of the app's volumes into the container that runs the code.
type VolumeMount struct {
	// Name is the name of an entry of volumes. Each volume can be mounted once.
	// +kubebuilder:validation:MaxLength=63
	Name string `json:"name"`

	// MountPath is the absolute path at which the code finds the volume.
	// +kubebuilder:validation:MaxLength=1024
	MountPath string `json:"mountPath"`

	// SubPath mounts only this file or folder of the volume.
	// +kubebuilder:validation:MaxLength=1024
	// +optional
	SubPath string `json:"subPath,omitempty"`

	// ReadOnly keeps the code from writing to the volume.
	// +optional
	ReadOnly bool `json:"readOnly,omitempty"`
}
