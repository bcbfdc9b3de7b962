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

// PodSettings control the scheduling, annotations and image pull secrets of an app's pods.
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
