package v1alpha1

// Canary gives a new revision part of the traffic before it gets all.
// +kubebuilder:validation:XValidation:rule="has(self.weight) != has(self.steps)",message="set exactly one of weight and steps"
type Canary struct {
	// Weight is the candidate's share in percent. 0 verifies it and serves nothing; 100 promotes it.
	// +kubebuilder:validation:Minimum=0
	// +kubebuilder:validation:Maximum=100
	// +optional
	Weight *int32 `json:"weight,omitempty"`

	// Steps are taken in order. The candidate is promoted after the last.
	// +kubebuilder:validation:MinItems=1
	// +kubebuilder:validation:MaxItems=32
	// +listType=atomic
	// +optional
	Steps []CanaryStep `json:"steps,omitempty"`

	// Analysis compares the candidate with stable on live traffic, and rolls it back if it is worse.
	// +optional
	Analysis *Analysis `json:"analysis,omitempty"`

	// Preview opens a path that cannot be guessed and reaches the candidate alone. See status.candidate.previewPath.
	// +optional
	Preview *bool `json:"preview,omitempty"`
}

// CanaryStep is one stage of a canary.
type CanaryStep struct {
	// Weight is the candidate's share in percent. 100 promotes it.
	// +kubebuilder:validation:Minimum=0
	// +kubebuilder:validation:Maximum=100
	Weight int32 `json:"weight"`

	// Pause is how long the step lasts. A step without it waits for a promote request.
	// +optional
	Pause Duration `json:"pause,omitempty"`
}
