package v1alpha1

// RequestType is something that a person or a tool can ask of a rollout. A
// request is an annotation whose value is <revision>/<token>, with any fresh
// token, so that a late or repeated one cannot hit the wrong release.
// +kubebuilder:validation:MaxLength=32
type RequestType string

// The requests.
const (
	// RequestPromote passes one step of the named candidate.
	RequestPromote RequestType = "promote"
	// RequestPromoteFull finishes the named candidate's rollout.
	RequestPromoteFull RequestType = "promote-full"
	// RequestAbort rejects the named candidate.
	RequestAbort RequestType = "abort"
	// RequestRollback serves the named revision until new code has taken the traffic.
	RequestRollback RequestType = "rollback"
	// RequestRetry tries the named revision again.
	RequestRetry RequestType = "retry"
)

// RequestTypes returns all the requests.
func RequestTypes() []RequestType {
	return []RequestType{RequestPromote, RequestPromoteFull, RequestAbort, RequestRollback, RequestRetry}
}

// Annotation is the key of the annotation that makes this request.
func (t RequestType) Annotation() string { return "functionapp.dev/" + string(t) }

// HandledRequest acknowledges a request.
type HandledRequest struct {
	// Type is promote, promote-full, abort, rollback or retry.
	Type RequestType `json:"type"`

	// Value is the annotation's value.
	// +kubebuilder:validation:MaxLength=512
	Value string `json:"value"`

	// Accepted is false if the request had no effect.
	Accepted bool `json:"accepted"`

	// Message says what was done, or why not.
	// +kubebuilder:validation:MaxLength=4096
	// +optional
	Message string `json:"message,omitempty"`
}
