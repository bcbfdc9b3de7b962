package v1alpha1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// InstanceState is the stage that an instance has reached in its lifecycle.
// +kubebuilder:validation:MaxLength=32
type InstanceState string

// The states of an instance, in order.
const (
	// InstanceStarting means that the instance is not verified yet, and gets no traffic.
	InstanceStarting InstanceState = "Starting"
	// InstanceServing means that the instance is verified, and serves the stable revision or the candidate.
	InstanceServing InstanceState = "Serving"
	// InstanceLeaving means that the instance has been taken off the route, but some routers may still send it calls.
	InstanceLeaving InstanceState = "Leaving"
	// InstanceDraining means that the instance gets no new calls, and is finishing those that it has.
	InstanceDraining InstanceState = "Draining"
	// InstanceRemoving means that the instance is being deleted.
	InstanceRemoving InstanceState = "Removing"
)

// Instance is one deployment of a revision. It consists of a Fission Environment, Package and Function that have the
// same name.
type Instance struct {
	// Name is the name of the instance's Environment, Package and Function.
	// +kubebuilder:validation:MaxLength=63
	Name string `json:"name"`

	// Revision is the name of the FunctionRevision that the instance runs.
	// +kubebuilder:validation:MaxLength=72
	Revision string `json:"revision"`

	// State is Starting, Serving, Leaving, Draining or Removing.
	State InstanceState `json:"state"`

	// Since is when the timer for the current state started.
	Since metav1.MicroTime `json:"since"`

	Makeup `json:",inline"`

	// Replicas is the minimum number of pods that the instance runs.
	// +optional
	Replicas int32 `json:"replicas,omitempty"`

	// DesiredReplicas is the number of pods that the instance's calls need, within maxReplicas and the quota. It is set
	// only while that is more than the app's minReplicas.
	// +optional
	DesiredReplicas int32 `json:"desiredReplicas,omitempty"`

	// WholeApp is true if the code routes its own paths, as a Flask app or a server does.
	// +optional
	WholeApp bool `json:"wholeApp,omitempty"`

	// Served is true if the instance has ever been verified. Such an instance must drain before it is deleted.
	// +optional
	Served bool `json:"served,omitempty"`

	// Warm is true if the instance keeps its pods for a while after it has drained, so that a rollback to it is immediate.
	// +optional
	Warm bool `json:"warm,omitempty"`

	// WarmUntil extends the time for which the instance is kept warm, while the first calls to its replacement are still
	// running.
	// +optional
	WarmUntil *metav1.MicroTime `json:"warmUntil,omitempty"`

	// LastRestartAt is the time of the latest restart of the instance's runtime, or of one of its workers, that the operator has reported.
	// +optional
	LastRestartAt *metav1.Time `json:"lastRestartAt,omitempty"`
}

// Makeup is everything that an instance is created from, apart from its revision.
type Makeup struct {
	// Image is the runtime image.
	// +kubebuilder:validation:MaxLength=1024
	// +optional
	Image string `json:"image,omitempty"`

	// Guard is a hash of the guard, which is the operator's program in front of the code, and of the defaults that the operator
	// supplied.
	// +kubebuilder:validation:MaxLength=64
	// +optional
	Guard string `json:"guard,omitempty"`

	// Build is the key of the build whose output the instance runs. It is empty if the code is not built.
	// +kubebuilder:validation:MaxLength=63
	// +optional
	Build string `json:"build,omitempty"`

	// Builder is the builder image that produces the build's output.
	// +kubebuilder:validation:MaxLength=1024
	// +optional
	Builder string `json:"builder,omitempty"`

	// Architecture is the processor architecture of the build's output, and so of the nodes that the instance runs on.
	// +kubebuilder:validation:MaxLength=63
	// +optional
	Architecture string `json:"architecture,omitempty"`

	// Inputs is a hash of the resource versions of the Secrets and ConfigMaps that the instance reads. It never depends on
	// their values.
	// +kubebuilder:validation:MaxLength=64
	// +optional
	Inputs string `json:"inputs,omitempty"`

	// Pool is a hash of the pod settings that the instance shares with other Pooled apps. It is empty for a Dedicated
	// instance.
	// +kubebuilder:validation:MaxLength=64
	// +optional
	Pool string `json:"pool,omitempty"`

	// MaxPods is the maximum number of pods of a Pooled instance.
	// +optional
	MaxPods int32 `json:"maxPods,omitempty"`

	// IdleSeconds is how long after its last call the instance scales to zero pods. 0 means never.
	// +optional
	IdleSeconds int32 `json:"idleSeconds,omitempty"`

	// Concurrency is how many calls one of the instance's pods runs at a time. 0 means the language's default.
	// +optional
	Concurrency int32 `json:"concurrency,omitempty"`
}

// Pooled reports whether an instance takes its pods from a pool.
func (m Makeup) Pooled() bool { return m.Pool != "" }

// Sleeps reports whether an instance scales to zero pods while it is idle.
func (m Makeup) Sleeps() bool { return m.IdleSeconds > 0 }

// Setback describes a failed attempt to start an instance.
type Setback struct {
	Failure `json:",inline"`

	// Makeup is the image and the other inputs of the failed attempt. If any of them changes, the operator tries again at
	// once.
	Makeup Makeup `json:"makeup"`

	// Attempts is the number of consecutive failed attempts.
	// +optional
	Attempts int32 `json:"attempts,omitempty"`

	// RetryAt is when the operator will try again with the same inputs. If it is not set, the operator waits for a retry
	// request.
	// +optional
	RetryAt *metav1.MicroTime `json:"retryAt,omitempty"`
}
