package v1alpha1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// The label and the annotation with which users keep a namespace or a tenant.
const (
	// ProtectedLabel, when set to "true", prevents the operator from ever deleting a namespace.
	ProtectedLabel = "functionapp.dev/protected"
	// RenewedAtAnnotation holds an RFC 3339 time. Expiry counts from that time instead of from creation.
	RenewedAtAnnotation = "functionapp.dev/renewed-at"
)

// The annotations that the operator writes on a namespace that can expire.
const (
	// ExpiresAtAnnotation shows when the namespace will be deleted if nothing changes. No decision depends on it.
	ExpiresAtAnnotation = "functionapp.dev/expires-at"
	// MarkedAtAnnotation is when a policy's grace period began.
	MarkedAtAnnotation = "functionapp.dev/marked-at"
	// MarkedByAnnotation is the UID of the policy that marked the namespace for deletion.
	MarkedByAnnotation = "functionapp.dev/marked-by"
	// LastActiveAtAnnotation is when the namespace was last seen in use.
	LastActiveAtAnnotation = "functionapp.dev/last-active-at"
	// ActivityDigestAnnotation is a hash of the calls, apps and pods that were seen at that time.
	ActivityDigestAnnotation = "functionapp.dev/activity-digest"
)

// ReasonNamespaceStuck means that a deleted namespace is stuck in Terminating.
const ReasonNamespaceStuck = "NamespaceStuck"

// Expiry says when a namespace is deleted. If several fields are set, all of their conditions must be met.
// +kubebuilder:validation:XValidation:rule="has(self.after) || has(self.at) || has(self.idleFor)",message="set at least one of after, at and idleFor"
type Expiry struct {
	// After is how long the namespace lives. It counts from creation, or from the time in the annotation
	// functionapp.dev/renewed-at.
	// +kubebuilder:validation:XValidation:rule="self.matches('[1-9]')",message="must be longer than zero"
	// +optional
	After Duration `json:"after,omitempty"`

	// At is a fixed time of expiry, such as 2030-01-31T18:00:00Z. A renewal does not postpone it.
	// +kubebuilder:validation:Type=string
	// +kubebuilder:validation:Format=date-time
	// +kubebuilder:validation:MaxLength=40
	// +kubebuilder:validation:Pattern=`^[2-9][0-9]{3}-[0-9]{2}-[0-9]{2}T[0-9]{2}:[0-9]{2}:[0-9]{2}([.][0-9]+)?(Z|[+-]([01][0-9]|2[0-3]):[0-5][0-9])$`
	// +optional
	At *metav1.Time `json:"at,omitempty"`

	// IdleFor is how long the namespace must have been idle. A namespace is idle while no call runs or ends, no app
	// changes, and no pod runs except Fission's. If the operator cannot tell, the namespace counts as active.
	// +kubebuilder:validation:XValidation:rule="self.matches('[1-9]')",message="must be longer than zero"
	// +optional
	IdleFor Duration `json:"idleFor,omitempty"`
}
