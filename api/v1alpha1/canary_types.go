package v1alpha1

// Canary gives a new revision part of the traffic before it gets all of it.
// +kubebuilder:validation:XValidation:rule="has(self.weight) != has(self.steps) || has(self.mirror) && !has(self.weight)",message="set exactly one of weight and steps, or only a mirror"
type Canary struct {
	// Weight is the percentage of traffic that the candidate gets until you change this field. At 0, the candidate is
	// verified but gets no traffic. At 100, it is promoted.
	// +kubebuilder:validation:Minimum=0
	// +kubebuilder:validation:Maximum=100
	// +optional
	Weight *int32 `json:"weight,omitempty"`

	// Steps are the stages of the canary, in order. The candidate is promoted after the last step.
	// +kubebuilder:validation:MinItems=1
	// +kubebuilder:validation:MaxItems=32
	// +listType=atomic
	// +optional
	Steps []CanaryStep `json:"steps,omitempty"`

	// Mirror first tries the candidate on copies of real calls, whose answers no caller gets. With neither weight nor
	// steps, a candidate that passes gets all traffic.
	// +optional
	Mirror *Mirror `json:"mirror,omitempty"`

	// Analysis compares the candidate with the stable revision on live traffic, and rolls the candidate back if it is
	// worse.
	// +optional
	Analysis *Analysis `json:"analysis,omitempty"`

	// Preview adds an unguessable path that reaches only the candidate. The path is shown in status.candidate.previewPath.
	// +optional
	Preview *bool `json:"preview,omitempty"`
}

// CanaryStep is one stage of a canary.
type CanaryStep struct {
	// Weight is the percentage of traffic that the candidate gets during this step. At 100, the candidate is promoted.
	// +kubebuilder:validation:Minimum=0
	// +kubebuilder:validation:Maximum=100
	Weight int32 `json:"weight"`

	// Pause is how long the step lasts. A step without a pause lasts until you promote the candidate.
	// +optional
	Pause Duration `json:"pause,omitempty"`
}
