package v1alpha1

// Check is a test request that a revision must answer correctly before it gets traffic.
type Check struct {
	// Method is the HTTP method. The default is GET, or POST if there is a body.
	// +optional
	Method Method `json:"method,omitempty"`

	// Path is the path that the app sees. The default is /.
	// +kubebuilder:validation:MaxLength=512
	// +kubebuilder:validation:XValidation:rule="self.matches('^/[!-~]*$') && !self.matches('[?#]')",message="must be a path such as /health; put a query in the field query"
	// +optional
	Path string `json:"path,omitempty"`

	// Query holds the query parameters.
	// +kubebuilder:validation:MaxProperties=32
	// +optional
	Query map[string]CheckText `json:"query,omitempty"`

	// Headers holds the request headers.
	// +kubebuilder:validation:MaxProperties=32
	// +optional
	Headers map[string]CheckText `json:"headers,omitempty"`

	// Body is the request body. It is sent as text/plain unless headers sets another Content-Type.
	// +kubebuilder:validation:MaxLength=65536
	// +optional
	Body string `json:"body,omitempty"`

	// Expect describes the response that passes the check. By default, any status from 200 to 299 passes.
	// +optional
	Expect *Expectation `json:"expect,omitempty"`
}

// CheckText is the value of a header or query parameter.
// +kubebuilder:validation:MaxLength=4096
type CheckText string

// Expectation describes the response that passes a check.
type Expectation struct {
	// Status is the status code that the response must have.
	// +kubebuilder:validation:Minimum=100
	// +kubebuilder:validation:Maximum=599
	// +optional
	Status int32 `json:"status,omitempty"`

	// BodyContains is text that must occur in the first MiB of the response body.
	// +kubebuilder:validation:MaxLength=4096
	// +optional
	BodyContains string `json:"bodyContains,omitempty"`
}
