package v1alpha1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// InstanceState is how far an instance is in its life.
// +kubebuilder:validation:MaxLength=32
type InstanceState string

// The states of an instance, in order.
const (
	// InstanceStarting is not verified, and gets no traffic.
	InstanceStarting InstanceState = "Starting"
	// InstanceServing is verified, and is stable's or the candidate's Function.
	InstanceServing InstanceState = "Serving"
	// InstanceLeaving has lost its traffic, but some router may not know yet.
	InstanceLeaving InstanceState = "Leaving"
	// InstanceDraining gets no new call, and finishes those it has.
	InstanceDraining InstanceState = "Draining"
	// InstanceRemoving is being deleted.
	InstanceRemoving InstanceState = "Removing"
)

// Instance is a revision at work: the Environment, Package and Function of one name.
type Instance struct {
	// Name is that of the Environment, the Package and the Function.
	// +kubebuilder:validation:MaxLength=63
	Name string `json:"name"`

	// Revision names the FunctionRevision that it runs.
	// +kubebuilder:validation:MaxLength=72
	Revision string `json:"revision"`

	// State is Starting, Serving, Leaving, Draining or Removing.
	State InstanceState `json:"state"`

	// Since is when that state's timer started.
	Since metav1.MicroTime `json:"since"`

	Makeup `json:",inline"`

	// Replicas is the least number of pods that it runs.
	// +optional
	Replicas int32 `json:"replicas,omitempty"`

	// Served says that it has been verified before, so it must drain before it goes.
	// +optional
	Served bool `json:"served,omitempty"`

	// Warm says that it lingers after its drain, so that going back is instant.
	// +optional
	Warm bool `json:"warm,omitempty"`

	// WarmUntil keeps it warm for longer, while the first calls of the instance that replaced it have not ended.
	// +optional
	WarmUntil *metav1.MicroTime `json:"warmUntil,omitempty"`

	// LastRestartAt is the latest restart of its runtime that has been reported.
	// +optional
	LastRestartAt *metav1.Time `json:"lastRestartAt,omitempty"`
}

// Makeup is what an instance is made from, beside its revision.
type Makeup struct {
	// Image is the runtime image.
	// +kubebuilder:validation:MaxLength=1024
	// +optional
	Image string `json:"image,omitempty"`

	// Guard identifies the guard and the defaults that the operator supplied.
	// +kubebuilder:validation:MaxLength=64
	// +optional
	Guard string `json:"guard,omitempty"`

	// Build is the key of the build whose output it runs, if its code is built.
	// +kubebuilder:validation:MaxLength=63
	// +optional
	Build string `json:"build,omitempty"`

	// Builder is the image that makes that output.
	// +kubebuilder:validation:MaxLength=1024
	// +optional
	Builder string `json:"builder,omitempty"`

	// Inputs identifies the resource versions, never the values, of the Secrets and ConfigMaps that it reads.
	// +kubebuilder:validation:MaxLength=64
	// +optional
	Inputs string `json:"inputs,omitempty"`

	// Pool identifies the pod settings that it shares with other Pooled apps. It is empty for a Dedicated instance.
	// +kubebuilder:validation:MaxLength=64
	// +optional
	Pool string `json:"pool,omitempty"`

	// MaxPods caps a Pooled instance.
	// +optional
	MaxPods int32 `json:"maxPods,omitempty"`

	// IdleSeconds is how long after its last call it gives up all pods; 0 for never.
	// +optional
	IdleSeconds int32 `json:"idleSeconds,omitempty"`
}

// Pooled reports whether an instance takes its pods from a pool.
func (m Makeup) Pooled() bool { return m.Pool != "" }

// Sleeps reports whether an instance holds no pod while it is idle.
func (m Makeup) Sleeps() bool { return m.IdleSeconds > 0 }

// Setback is an attempt to start an instance that did not work.
type Setback struct {
	Failure `json:",inline"`

	// Makeup is what was tried. Anything else is tried at once.
	Makeup Makeup `json:"makeup"`

	// Attempts counts the tries in a row.
	// +optional
	Attempts int32 `json:"attempts,omitempty"`

	// RetryAt is when the same is tried again. Without it, that takes a retry request.
	// +optional
	RetryAt *metav1.MicroTime `json:"retryAt,omitempty"`
}
