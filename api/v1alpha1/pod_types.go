package v1alpha1

import corev1 "k8s.io/api/core/v1"

// Image is a reference to a container image.
// +kubebuilder:validation:MaxLength=1024
// +kubebuilder:validation:Pattern=`^[A-Za-z0-9][A-Za-z0-9._:/@-]*$`
type Image string

// Runtime names images to use instead of the operator's defaults. The administrator must allow these images.
type Runtime struct {
	// Image is the image that runs the code. It must behave like the stock runtime image of the language.
	// +optional
	Image Image `json:"image,omitempty"`

	// BuilderImage is the image that builds the code. It must behave like the stock builder image of the language.
	// +optional
	BuilderImage Image `json:"builderImage,omitempty"`
}

// PodSettings control the scheduling, metadata, user and volumes of an app's pods.
type PodSettings struct {
	// NodeSelector holds labels that the node must have.
	// +kubebuilder:validation:MaxProperties=32
	// +optional
	NodeSelector map[string]LabelValue `json:"nodeSelector,omitempty"`

	// Tolerations let the pods run on tainted nodes.
	// +kubebuilder:validation:MaxItems=32
	// +listType=atomic
	// +optional
	Tolerations []Toleration `json:"tolerations,omitempty"`

	// Affinity is as in a pod, but its terms cannot name other namespaces. Unless it has a podAntiAffinity, the app's
	// pods prefer different nodes and zones.
	// +optional
	Affinity *corev1.Affinity `json:"affinity,omitempty"`

	// PriorityClassName names a PriorityClass. The administrator must allow it.
	// +optional
	PriorityClassName ObjectName `json:"priorityClassName,omitempty"`

	// RuntimeClassName names a RuntimeClass. The administrator must allow it.
	// +optional
	RuntimeClassName ObjectName `json:"runtimeClassName,omitempty"`

	// SecurityContext sets the user that the code runs as, and what it may write.
	// +optional
	SecurityContext *SecurityContext `json:"securityContext,omitempty"`

	// Volumes are the pods' volumes. A build does not get them.
	// +kubebuilder:validation:MaxItems=16
	// +listType=map
	// +listMapKey=name
	// +optional
	Volumes []Volume `json:"volumes,omitempty"`

	// VolumeMounts say where the code finds the volumes.
	// +kubebuilder:validation:MaxItems=16
	// +listType=map
	// +listMapKey=mountPath
	// +optional
	VolumeMounts []VolumeMount `json:"volumeMounts,omitempty"`

	// Labels are added to the pods that run the code. They cannot be labels that Fission or the operator selects on.
	// +kubebuilder:validation:MaxProperties=32
	// +optional
	Labels map[string]LabelValue `json:"labels,omitempty"`

	// Annotations are added to the pods.
	// +kubebuilder:validation:MaxProperties=32
	// +optional
	Annotations map[string]AnnotationValue `json:"annotations,omitempty"`

	// ImagePullSecrets name the Secrets that are used to pull images.
	// +kubebuilder:validation:MaxItems=8
	// +listType=map
	// +listMapKey=name
	// +optional
	ImagePullSecrets []PullSecret `json:"imagePullSecrets,omitempty"`
}

// SecurityContext sets the user of an app's pods. With any field but readOnlyRootFilesystem, they meet the restricted
// Pod Security level, as they always do in a namespace that enforces it.
type SecurityContext struct {
	// RunAsNonRoot runs the code as a user other than root, which is 65532 unless runAsUser or the platform names one.
	// +optional
	RunAsNonRoot bool `json:"runAsNonRoot,omitempty"`

	// RunAsUser is the user's id.
	// +kubebuilder:validation:Minimum=1
	// +kubebuilder:validation:Maximum=2147483647
	// +optional
	RunAsUser *int64 `json:"runAsUser,omitempty"`

	// RunAsGroup is the id of the user's group.
	// +kubebuilder:validation:Minimum=0
	// +kubebuilder:validation:Maximum=2147483647
	// +optional
	RunAsGroup *int64 `json:"runAsGroup,omitempty"`

	// FSGroup is the group that owns the volumes, and that the user is added to.
	// +kubebuilder:validation:Minimum=0
	// +kubebuilder:validation:Maximum=2147483647
	// +optional
	FSGroup *int64 `json:"fsGroup,omitempty"`

	// ReadOnlyRootFilesystem keeps the code from writing to its image. It can still write to /tmp.
	// +optional
	ReadOnlyRootFilesystem bool `json:"readOnlyRootFilesystem,omitempty"`
}

// AnnotationValue is the value of an annotation.
// +kubebuilder:validation:MaxLength=4096
type AnnotationValue string

// PullSecret names a Secret with a registry's credentials.
type PullSecret struct {
	// Name is the name of a Secret in the app's namespace.
	Name ObjectName `json:"name"`
}

// Toleration matches taints in the same way as a pod's toleration.
// +kubebuilder:validation:XValidation:rule="has(self.operator) && self.operator == 'Exists' ? !has(self.value) || size(self.value) == 0 : has(self.key) && size(self.key) > 0",message="with operator Exists leave value out; otherwise set key"
// +kubebuilder:validation:XValidation:rule="!has(self.tolerationSeconds) || has(self.effect) && self.effect == 'NoExecute'",message="tolerationSeconds needs the effect NoExecute"
type Toleration struct {
	// Key is the taint's key. An empty key with the operator Exists matches every taint.
	// +kubebuilder:validation:MaxLength=317
	// +optional
	Key string `json:"key,omitempty"`

	// Operator is Equal, the default, or Exists.
	// +kubebuilder:validation:Enum=Equal;Exists
	// +optional
	Operator corev1.TolerationOperator `json:"operator,omitempty"`

	// Value is the taint's value.
	// +optional
	Value LabelValue `json:"value,omitempty"`

	// Effect is NoSchedule, PreferNoSchedule or NoExecute. If it is not set, the toleration matches all three.
	// +kubebuilder:validation:Enum=NoSchedule;PreferNoSchedule;NoExecute
	// +optional
	Effect corev1.TaintEffect `json:"effect,omitempty"`

	// TolerationSeconds is how long a pod stays on a node after the node gets the taint.
	// +optional
	TolerationSeconds *int64 `json:"tolerationSeconds,omitempty"`
}
