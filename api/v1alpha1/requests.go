package v1alpha1

// RequestType is an action that a user or a tool can request for a rollout. A request is an annotation with the value
// <revision>/<token>, where the token is any string not used before. This form keeps a late or repeated request from
// affecting the wrong revision.
// +kubebuilder:validation:MaxLength=32
type RequestType string

// The types of request.
const (
	// RequestPromote moves the named candidate to its next canary step.
	RequestPromote RequestType = "promote"
	// RequestPromoteFull finishes the named candidate's rollout.
	RequestPromoteFull RequestType = "promote-full"
	// RequestAbort rejects the named candidate.
	RequestAbort RequestType = "abort"
	// RequestRollback serves the named revision until new code takes the traffic.
	RequestRollback RequestType = "rollback"
	// RequestRetry tries the named revision again.
	RequestRetry RequestType = "retry"
	// RequestWake gives the named stable revision a pod for a minute, if it sleeps.
	RequestWake RequestType = "wake"
)

// RequestTypes returns every type of request.
func RequestTypes() []RequestType {
	return []RequestType{RequestPromote, RequestPromoteFull, RequestAbort, RequestRollback, RequestRetry, RequestWake}
}

// Annotation is the key of the annotation that makes this request.
func (t RequestType) Annotation() string { return "functionapp.dev/" + string(t) }

// HandledRequest records the operator's answer to a request.
type HandledRequest struct {
	// Type is promote, promote-full, abort, rollback, retry or wake.
	Type RequestType `json:"type"`

	// Value is the value of the annotation that made the request.
	// +kubebuilder:validation:MaxLength=512
	Value string `json:"value"`

	// Accepted is false if the request had no effect.
	Accepted bool `json:"accepted"`

	// Message says what the operator did, or why it did nothing.
	// +kubebuilder:validation:MaxLength=4096
	// +optional
	Message string `json:"message,omitempty"`
}
