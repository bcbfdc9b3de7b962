package v1alpha1

import (
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
)

// Settings are the fields that define a revision, together with the language and the code.
//
// Their JSON is hashed into revision names. To keep existing names stable, a new field must be omitted when it is
// empty and must have no schema default, and no field may be renamed.
type Settings struct {
	// Version is your own label for the release. Every response carries it in the header X-FunctionApp-Version.
	// +kubebuilder:validation:MaxLength=128
	// +kubebuilder:validation:XValidation:rule="self.matches('^[ -~]*$')",message="must be printable ASCII, since it is sent as a header"
	// +optional
	Version string `json:"version,omitempty"`

	// Entrypoint names a function, such as main.main, or a whole app, such as main:app or config.ru. If it is not set, it
	// is detected automatically.
	// +kubebuilder:validation:MaxLength=253
	// +optional
	Entrypoint string `json:"entrypoint,omitempty"`

	// Server runs a program that serves HTTP by itself, in place of an entrypoint.
	// +optional
	Server *Server `json:"server,omitempty"`

	// LoadTimeout is how long the code may take to load, or a server to become ready. The default is 1m, unless the
	// administrator has changed it. The administrator also sets the maximum, which is 10m by default.
	// +kubebuilder:validation:XValidation:rule="!self.matches('^([0-9]+([.][0-9]+)?(ms|s|m|h|d))+$') || (!self.contains('d') && duration(self) >= duration('1s') && duration(self) <= duration('1h'))",message="must be from 1s to 1h"
	// +optional
	LoadTimeout Duration `json:"loadTimeout,omitempty"`

	// Timeout is how long a call may run. The default is 60s. After that time, the caller gets 504 and the code is
	// stopped.
	// +kubebuilder:validation:XValidation:rule="!self.matches('^([0-9]+([.][0-9]+)?(ms|s|m|h|d))+$') || (!self.contains('d') && duration(self) >= duration('100ms') && duration(self) <= duration('1h'))",message="must be from 100ms to 1h"
	// +optional
	Timeout Duration `json:"timeout,omitempty"`

	// MaxRequestBody is the largest request body that the app accepts. The default is 10Mi. A larger request gets 413.
	// +kubebuilder:validation:XValidation:rule="isQuantity(string(self)) && quantity(string(self)).isGreaterThan(quantity('0')) && !quantity(string(self)).isGreaterThan(quantity('1Gi'))",message="must be a size such as 512Ki or 10Mi, above 0 and at most 1Gi"
	// +optional
	MaxRequestBody *resource.Quantity `json:"maxRequestBody,omitempty"`

	// Env sets environment variables. They override variables of the same name from envFrom.
	// +kubebuilder:validation:MaxItems=128
	// +listType=map
	// +listMapKey=name
	// +optional
	Env []EnvVar `json:"env,omitempty"`

	// EnvFrom turns each key of a Secret or ConfigMap into an environment variable. Later entries override earlier ones.
	// +kubebuilder:validation:MaxItems=16
	// +listType=atomic
	// +optional
	EnvFrom []EnvFromSource `json:"envFrom,omitempty"`

	// Secrets names Secrets whose keys the code can read as files in /secrets/<namespace>/<name>/.
	// +kubebuilder:validation:MaxItems=16
	// +listType=set
	// +optional
	Secrets []ObjectName `json:"secrets,omitempty"`

	// ConfigMaps names ConfigMaps whose keys the code can read as files in /configs/<namespace>/<name>/.
	// +kubebuilder:validation:MaxItems=16
	// +listType=set
	// +optional
	ConfigMaps []ObjectName `json:"configMaps,omitempty"`

	// Resources are the requests and limits of the container that runs the code. Values that are not set come from the
	// tenant's or the operator's defaults.
	// +optional
	Resources *Resources `json:"resources,omitempty"`

	// Runtime names images to use instead of the operator's defaults. The administrator must allow these images.
	// +optional
	Runtime *Runtime `json:"runtime,omitempty"`

	// Build configures how the code is built. Go code, and code with a file that lists dependencies, is built even if this
	// field is not set.
	// +optional
	Build *Build `json:"build,omitempty"`

	// Pod controls the scheduling, metadata, user and volumes of the app's pods.
	// +optional
	Pod *PodSettings `json:"pod,omitempty"`
}

// ObjectName is the name of a Kubernetes object, such as a Secret or ConfigMap in the app's namespace.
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

	// Value is the variable's literal value. References such as $(NAME) are not expanded.
	// +kubebuilder:validation:MaxLength=32768
	// +optional
	Value string `json:"value,omitempty"`

	// ValueFrom takes the value from a Secret, a ConfigMap or a field of the pod. When the Secret or ConfigMap changes,
	// the app gets new pods and loses no calls.
	// +optional
	ValueFrom *EnvVarSource `json:"valueFrom,omitempty"`
}

// EnvVarSource is where a variable's value comes from.
// +kubebuilder:validation:XValidation:rule="[has(self.secretKeyRef), has(self.configMapKeyRef), has(self.fieldRef)].exists_one(set, set)",message="set exactly one of secretKeyRef, configMapKeyRef and fieldRef"
type EnvVarSource struct {
	// SecretKeyRef selects a key of a Secret.
	// +optional
	SecretKeyRef *KeyReference `json:"secretKeyRef,omitempty"`

	// ConfigMapKeyRef selects a key of a ConfigMap.
	// +optional
	ConfigMapKeyRef *KeyReference `json:"configMapKeyRef,omitempty"`

	// FieldRef selects a field of the pod. A build's variables cannot have one.
	// +optional
	FieldRef *FieldReference `json:"fieldRef,omitempty"`
}

// FieldReference names a field of a pod.
type FieldReference struct {
	// APIVersion is that of the pod.
	// +kubebuilder:validation:Enum=v1
	// +optional
	APIVersion string `json:"apiVersion,omitempty"`

	// FieldPath is metadata.name, metadata.namespace, metadata.uid, metadata.labels['KEY'], metadata.annotations['KEY'],
	// spec.nodeName, spec.serviceAccountName, status.hostIP, status.hostIPs, status.podIP or status.podIPs.
	// +kubebuilder:validation:MaxLength=350
	FieldPath string `json:"fieldPath"`
}

// EnvFromSource is a Secret or ConfigMap whose keys become variables.
// +kubebuilder:validation:XValidation:rule="has(self.secretRef) != has(self.configMapRef)",message="set exactly one of secretRef and configMapRef"
type EnvFromSource struct {
	// Prefix is put in front of each key to form the variable's name.
	// +kubebuilder:validation:MaxLength=63
	// +kubebuilder:validation:Pattern=`^([A-Za-z_][A-Za-z0-9_.-]*)?$`
	// +optional
	Prefix string `json:"prefix,omitempty"`

	// SecretRef names a Secret.
	// +optional
	SecretRef *Reference `json:"secretRef,omitempty"`

	// ConfigMapRef names a ConfigMap.
	// +optional
	ConfigMapRef *Reference `json:"configMapRef,omitempty"`
}

// Reference names a Secret or ConfigMap.
type Reference struct {
	// Name is the name of the Secret or ConfigMap, which must be in the app's namespace.
	Name ObjectName `json:"name"`

	// Optional lets the app run even if the object or the key does not exist.
	// +optional
	Optional bool `json:"optional,omitempty"`
}

// KeyReference names one key of a Secret or ConfigMap.
type KeyReference struct {
	Reference `json:",inline"`

	// Key is the key in the Secret or ConfigMap.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=253
	Key string `json:"key"`
}

// Resources are a container's requests and limits.
type Resources struct {
	// Requests are the resources that the scheduler reserves for the container.
	// +kubebuilder:validation:MaxProperties=8
	// +kubebuilder:validation:XValidation:rule="self.all(name, isQuantity(string(self[name])))",message="each value must be a quantity such as 100m or 256Mi"
	// +optional
	Requests map[corev1.ResourceName]resource.Quantity `json:"requests,omitempty"`

	// Limits are the maximum resources that the container may use.
	// +kubebuilder:validation:MaxProperties=8
	// +kubebuilder:validation:XValidation:rule="self.all(name, isQuantity(string(self[name])))",message="each value must be a quantity such as 100m or 256Mi"
	// +optional
	Limits map[corev1.ResourceName]resource.Quantity `json:"limits,omitempty"`
}
