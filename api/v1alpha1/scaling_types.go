package v1alpha1

// ScalingMode says whose pods an app runs in.
// +kubebuilder:validation:Enum=Dedicated;Pooled
type ScalingMode string

const (
	// ScalingDedicated gives each revision pods of its own and an autoscaler.
	ScalingDedicated ScalingMode = "Dedicated"
	// ScalingPooled takes warm pods from a pool when they are needed, and holds none when idle.
	ScalingPooled ScalingMode = "Pooled"
)

// Scaling sets the number of pods of each live revision.
// +kubebuilder:validation:XValidation:rule="!has(self.minReplicas) || !has(self.maxReplicas) || self.minReplicas <= self.maxReplicas",message="minReplicas must not exceed maxReplicas"
// +kubebuilder:validation:XValidation:rule="!has(self.mode) || self.mode != 'Pooled' || !has(self.minReplicas) || self.minReplicas == 0",message="a Pooled app holds no pod when idle; remove minReplicas, or use mode Dedicated"
type Scaling struct {
	// Mode is Dedicated, the default, or Pooled.
	// +optional
	Mode ScalingMode `json:"mode,omitempty"`

	// MinReplicas is 1 by default. With 0, an idle app holds no pod and its next call waits for one.
	// +kubebuilder:validation:Minimum=0
	// +kubebuilder:validation:Maximum=1000
	// +optional
	MinReplicas *int32 `json:"minReplicas,omitempty"`

	// MaxReplicas equals minReplicas by default, and is at least 1. A Dedicated app gets more pods at 80% CPU.
	// +kubebuilder:validation:Minimum=1
	// +kubebuilder:validation:Maximum=1000
	// +optional
	MaxReplicas *int32 `json:"maxReplicas,omitempty"`

	// IdleTimeout is how long after its last call a Pooled app, or one with minReplicas 0, gives up its pods; 2m by default.
	// +kubebuilder:validation:XValidation:rule="!self.matches('^([0-9]+([.][0-9]+)?(ms|s|m|h|d))+$') || (!self.contains('d') && duration(self) >= duration('10s') && duration(self) <= duration('24h'))",message="must be from 10s to 24h"
	// +optional
	IdleTimeout Duration `json:"idleTimeout,omitempty"`
}
