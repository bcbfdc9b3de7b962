package v1alpha1

import (
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
)

// Settings is what, beside language and code, makes a revision.
//
// Its JSON is hashed into revision names. A new field must be omitted when
// empty and have no schema default, and no field may move.
type Settings struct {
	// Version is the release's own label, returned in X-FunctionApp-Version.
	// +kubebuilder:validation:MaxLength=128
	// +kubebuilder:validation:XValidation:rule="self.matches('^[ -~]*$')",message="must be printable ASCII, since it is sent as a header"
	// +optional
	Version string `json:"version,omitempty"`

	// Entrypoint names the handler, such as main.main. It is found by itself when left out.
	// +kubebuilder:validation:MaxLength=253
	// +optional
	Entrypoint string `json:"entrypoint,omitempty"`

	// Timeout bounds a call; 60s by default. Then the caller gets 504 and the work is stopped.
	// +kubebuilder:validation:XValidation:rule="!self.matches('^([0-9]+([.][0-9]+)?(ms|s|m|h|d))+$') || (!self.contains('d') && duration(self) >= duration('100ms') && duration(self) <= duration('1h'))",message="must be from 100ms to 1h"
	// +optional
	Timeout Duration `json:"timeout,omitempty"`

	// MaxRequestBody is the largest body accepted; 10Mi by default. Past it, the caller gets 413.
	// +kubebuilder:validation:XValidation:rule="isQuantity(string(self)) && quantity(string(self)).isGreaterThan(quantity('0')) && !quantity(string(self)).isGreaterThan(quantity('1Gi'))",message="must be a size such as 512Ki or 10Mi, above 0 and at most 1Gi"
	// +optional
	MaxRequestBody *resource.Quantity `json:"maxRequestBody,omitempty"`

	// Env sets environment variables. It wins over envFrom.
	// +kubebuilder:validation:MaxItems=128
	// +listType=map
	// +listMapKey=name
	// +optional
	Env []EnvVar `json:"env,omitempty"`

	// EnvFrom makes a variable of each key of a Secret or ConfigMap. Later entries win.
	// +kubebuilder:validation:MaxItems=16
	// +listType=atomic
	// +optional
	EnvFrom []EnvFromSource `json:"envFrom,omitempty"`

	// Secrets appear as files in /secrets/<namespace>/<name>/.
	// +kubebuilder:validation:MaxItems=16
	// +listType=set
	// +optional
	Secrets []ObjectName `json:"secrets,omitempty"`

	// ConfigMaps appear as files in /configs/<namespace>/<name>/.
	// +kubebuilder:validation:MaxItems=16
	// +listType=set
	// +optional
	ConfigMaps []ObjectName `json:"configMaps,omitempty"`

	// Resources are those of the container that runs the code. What is left out comes from the defaults.
	// +optional
	Resources *Resources `json:"resources,omitempty"`

	// Runtime names images in place of the operator's, where the administrator allows it.
	// +optional
	Runtime *Runtime `json:"runtime,omitempty"`

	// Build says how the code is built. Go code, and code with a list of dependencies, is built without it.
	// +optional
	Build *Build `json:"build,omitempty"`

	// Pod places and marks the pods.
	// +optional
	Pod *PodSettings `json:"pod,omitempty"`
}

// ObjectName names a Secret or ConfigMap in the app's namespace.
// +kubebuilder:validation:MaxLength=253
// +kubebuilder:validation:Pattern=`^[a-z0-9]([a-z0-9.-]*[a-z0-9])?$`
type ObjectName string

// EnvVar is one environment variable.
// +kubebuilder:validation:XValidation:rule="!(has(self.value) && size(self.value) > 0 && has(self.valueFrom))",message="set value or valueFrom, not both"
type EnvVar struct {
	// Name is the variable's name.
	// +kubebuilder:validation:MaxLength=253
	// +kubebuilder:validation:Pattern=`^[A-Za-z_][A-Za-z0-9_.-]*$`
	Name string `json:"name"`

	// Value is taken as it is: $(NAME) is not expanded.
	// +kubebuilder:validation:MaxLength=32768
	// +optional
	Value string `json:"value,omitempty"`

	// ValueFrom takes the value from a Secret or ConfigMap. A change there reaches the app with no lost call.
	// +optional
	ValueFrom *EnvVarSource `json:"valueFrom,omitempty"`
}

// EnvVarSource is where a variable's value comes from.
// +kubebuilder:validation:XValidation:rule="has(self.secretKeyRef) != has(self.configMapKeyRef)",message="set exactly one of secretKeyRef and configMapKeyRef"
type EnvVarSource struct {
	// SecretKeyRef is a key of a Secret.
	// +optional
	SecretKeyRef *KeyReference `json:"secretKeyRef,omitempty"`

	// ConfigMapKeyRef is a key of a ConfigMap.
	// +optional
	ConfigMapKeyRef *KeyReference `json:"configMapKeyRef,omitempty"`
}

// EnvFromSource is a Secret or ConfigMap whose keys become variables.
// +kubebuilder:validation:XValidation:rule="has(self.secretRef) != has(self.configMapRef)",message="set exactly one of secretRef and configMapRef"
type EnvFromSource struct {
	// Prefix goes before each key.
	// +kubebuilder:validation:MaxLength=63
	// +kubebuilder:validation:Pattern=`^([A-Za-z_][A-Za-z0-9_.-]*)?$`
	// +optional
	Prefix string `json:"prefix,omitempty"`

	// SecretRef is a Secret.
	// +optional
	SecretRef *Reference `json:"secretRef,omitempty"`

	// ConfigMapRef is a ConfigMap.
	// +optional
	ConfigMapRef *Reference `json:"configMapRef,omitempty"`
}

// Reference names a Secret or ConfigMap.
type Reference struct {
	// Name is that of an object in the app's namespace.
	Name ObjectName `json:"name"`

	// Optional lets the app run while the object or the key is missing.
	// +optional
	Optional bool `json:"optional,omitempty"`
}

// KeyReference names one key of a Secret or ConfigMap.
type KeyReference struct {
	Reference `json:",inline"`

	// Key is the key in that object.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=253
	Key string `json:"key"`
}

// Resources are a container's requests and limits.
type Resources struct {
	// Requests are what the scheduler sets aside.
	// +kubebuilder:validation:MaxProperties=8
	// +kubebuilder:validation:XValidation:rule="self.all(name, isQuantity(string(self[name])))",message="each value must be a quantity such as 100m or 256Mi"
	// +optional
	Requests map[corev1.ResourceName]resource.Quantity `json:"requests,omitempty"`

	// Limits are the most that the container may use.
	// +kubebuilder:validation:MaxProperties=8
	// +kubebuilder:validation:XValidation:rule="self.all(name, isQuantity(string(self[name])))",message="each value must be a quantity such as 100m or 256Mi"
	// +optional
	Limits map[corev1.ResourceName]resource.Quantity `json:"limits,omitempty"`
}
