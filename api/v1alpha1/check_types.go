package v1alpha1

// Check is a call that a revision must pass before it gets traffic.
type Check struct {
	// Method is GET by default, or POST if there is a body.
	// +optional
	Method Method `json:"method,omitempty"`

	// Query holds the query parameters.
	// +kubebuilder:validation:MaxProperties=32
	// +optional
	Query map[string]CheckText `json:"query,omitempty"`

	// Headers holds the request headers.
	// +kubebuilder:validation:MaxProperties=32
	// +optional
	Headers map[string]CheckText `json:"headers,omitempty"`

	// Body is sent as text/plain unless headers say otherwise.
	// +kubebuilder:validation:MaxLength=65536
	// +optional
	Body string `json:"body,omitempty"`

	// Expect describes a good answer: by default, any status from 200 to 299.
	// +optional
	Expect *Expectation `json:"expect,omitempty"`
}

// CheckText is the value of a header or query parameter.
// +kubebuilder:validation:MaxLength=4096
type CheckText string

// Expectation describes a good answer to a check.
type Expectation struct {
	// Status is the exact status code.
	// +kubebuilder:validation:Minimum=100
	// +kubebuilder:validation:Maximum=599
	// +optional
	Status int32 `json:"status,omitempty"`

	// BodyContains must occur in the first MiB of the answer.
	// +kubebuilder:validation:MaxLength=4096
	// +optional
	BodyContains string `json:"bodyContains,omitempty"`
}
