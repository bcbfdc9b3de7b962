package v1alpha1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// What people set on a namespace or a tenant to keep it.
const (
	// ProtectedLabel, set to "true", keeps a namespace from ever being deleted by the operator.
	ProtectedLabel = "functionapp.dev/protected"
	// RenewedAtAnnotation holds the RFC 3339 time from which expiry counts, in place of creation.
	RenewedAtAnnotation = "functionapp.dev/renewed-at"
)

// What the operator records on a namespace that expires.
const (
	// ExpiresAtAnnotation shows when the namespace will be deleted if nothing changes. It is never read.
	ExpiresAtAnnotation = "functionapp.dev/expires-at"
	// MarkedAtAnnotation is when a policy's grace period began.
	MarkedAtAnnotation = "functionapp.dev/marked-at"
	// MarkedByAnnotation is the UID of that policy.
	MarkedByAnnotation = "functionapp.dev/marked-by"
	// LastActiveAtAnnotation is when the namespace was last seen in use.
	LastActiveAtAnnotation = "functionapp.dev/last-active-at"
	// ActivityDigestAnnotation identifies the calls, apps and pods that were seen then.
	ActivityDigestAnnotation = "functionapp.dev/activity-digest"
)

// ReasonNamespaceStuck says that a deleted namespace does not finish terminating.
const ReasonNamespaceStuck = "NamespaceStuck"

// Expiry says when a namespace is deleted. Every field that is set must hold.
// +kubebuilder:validation:XValidation:rule="has(self.after) || has(self.at) || has(self.idleFor)",message="set at least one of after, at and idleFor"
type Expiry struct {
	// After counts from creation, or from the time in the annotation functionapp.dev/renewed-at.
	// +kubebuilder:validation:XValidation:rule="self.matches('[1-9]')",message="must be longer than zero"
	// +optional
	After Duration `json:"after,omitempty"`

	// At is a fixed time, such as 2030-01-31T18:00:00Z. Renewal does not move it.
	// +kubebuilder:validation:Type=string
	// +kubebuilder:validation:Format=date-time
	// +kubebuilder:validation:MaxLength=40
	// +kubebuilder:validation:Pattern=`^[2-9][0-9]{3}-[0-9]{2}-[0-9]{2}T[0-9]{2}:[0-9]{2}:[0-9]{2}([.][0-9]+)?(Z|[+-]([01][0-9]|2[0-3]):[0-5][0-9])$`
	// +optional
	At *metav1.Time `json:"at,omitempty"`

	// IdleFor is how long the namespace must have had no call, ended or in flight, no changed app and no
	// running pod other than Fission's. Activity that cannot be read counts as activity.
	// +kubebuilder:validation:XValidation:rule="self.matches('[1-9]')",message="must be longer than zero"
	// +optional
	IdleFor Duration `json:"idleFor,omitempty"`
}
