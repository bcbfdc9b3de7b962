package v1alpha1

// ScalingMode says whether an app has its own pods or takes them from a pool.
// +kubebuilder:validation:Enum=Dedicated;Pooled
type ScalingMode string

const (
	// ScalingDedicated gives each revision its own pods and an autoscaler.
	ScalingDedicated ScalingMode = "Dedicated"
	// ScalingPooled takes warm pods from a pool when calls arrive. An idle app has no pods.
	ScalingPooled ScalingMode = "Pooled"
)

// Scaling sets the number of pods for each running revision, and how many calls each of them takes.
// +kubebuilder:validation:XValidation:rule="!has(self.minReplicas) || !has(self.maxReplicas) || self.minReplicas <= self.maxReplicas",message="minReplicas must not exceed maxReplicas"
// +kubebuilder:validation:XValidation:rule="!has(self.mode) || self.mode != 'Pooled' || !has(self.minReplicas) || self.minReplicas == 0",message="a Pooled app holds no pod when idle; remove minReplicas, or use mode Dedicated"
type Scaling struct {
	// Mode is Dedicated, the default, or Pooled. A Dedicated app has its own pods. A Pooled app takes warm pods from a
	// shared pool when calls arrive.
	// +optional
	Mode ScalingMode `json:"mode,omitempty"`

	// MinReplicas is the minimum number of pods. The default is 1. With 0, an idle app has no pods, and its next call
	// waits for one to start.
	// +kubebuilder:validation:Minimum=0
	// +kubebuilder:validation:Maximum=1000
	// +optional
	MinReplicas *int32 `json:"minReplicas,omitempty"`

	// MaxReplicas is the maximum number of pods. The default is minReplicas, but at least 1. A Dedicated app gets more
	// pods when calls have to wait, or when a metrics server says that its pods use 80% of their CPU request.
	// +kubebuilder:validation:Minimum=1
	// +kubebuilder:validation:Maximum=1000
	// +optional
	MaxReplicas *int32 `json:"maxReplicas,omitempty"`

	// Concurrency is how many calls one pod runs at a time. Further calls wait in its queue. The default is 1 for a
	// function in Python, Ruby, Perl or PHP and for a PSGI app, where each call has a process of its own. It is 8 threads for
	// a WSGI or Rack app. Node.js, Go, ASGI apps and servers have no limit by default.
	// +kubebuilder:validation:Minimum=1
	// +kubebuilder:validation:Maximum=1000
	// +optional
	Concurrency *int32 `json:"concurrency,omitempty"`

	// IdleTimeout is how long after its last call an app scales to zero pods. It applies to Pooled apps and to apps with
	// minReplicas 0. The default is 2m.
	// +kubebuilder:validation:XValidation:rule="!self.matches('^([0-9]+([.][0-9]+)?(ms|s|m|h|d))+$') || (!self.contains('d') && duration(self) >= duration('10s') && duration(self) <= duration('24h'))",message="must be from 10s to 24h"
	// +optional
	IdleTimeout Duration `json:"idleTimeout,omitempty"`
}
