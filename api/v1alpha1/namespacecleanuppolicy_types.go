package v1alpha1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"
)

// Reasons on a policy's Ready condition, beside ReasonNamespaceStuck and ReasonWriteFailed.
const (
	ReasonDryRun        = "DryRun"
	ReasonEnforcing     = "Enforcing"
	ReasonInvalidPolicy = "InvalidPolicy"
)

// NamespaceCleanupPolicySpec says which namespaces expire, and when.
type NamespaceCleanupPolicySpec struct {
	// Match chooses the namespaces. It never reaches tenants, protected namespaces,
	// or those of Kubernetes, Fission and the operator.
	Match NamespaceMatch `json:"match"`

	// Expiry says when a namespace is marked for deletion. Where policies overlap, the latest expiry wins.
	Expiry Expiry `json:"expiry"`

	// GracePeriod lies between marking a namespace and deleting it; 10m by default.
	// +optional
	GracePeriod Duration `json:"gracePeriod,omitempty"`

	// Mode is DryRun, which only reports, or Delete.
	// +kubebuilder:default=DryRun
	// +optional
	Mode CleanupMode `json:"mode,omitempty"`

	// MaxDeletionsPerMinute bounds the deletions in any 60 seconds; 30 by default.
	// +kubebuilder:validation:Minimum=1
	// +kubebuilder:validation:Maximum=600
	// +optional
	MaxDeletionsPerMinute *int32 `json:"maxDeletionsPerMinute,omitempty"`
}

// NamespaceMatch chooses namespaces. With both prefixes and a selector, both must hold.
// +kubebuilder:validation:XValidation:rule="has(self.namePrefixes) || has(self.selector)",message="set namePrefixes, selector or both"
// +kubebuilder:validation:XValidation:rule="has(self.namePrefixes) || !has(self.selector) || has(self.selector.matchLabels) || !has(self.selector.matchExpressions) || self.selector.matchExpressions.exists(e, e.operator in ['In', 'Exists'])",message="a selector with only NotIn and DoesNotExist matches nearly every namespace; require a label, or add namePrefixes"
type NamespaceMatch struct {
	// NamePrefixes matches a name that starts with any of them.
	// +kubebuilder:validation:MinItems=1
	// +kubebuilder:validation:MaxItems=64
	// +kubebuilder:validation:items:MaxLength=63
	// +kubebuilder:validation:items:XValidation:rule="self.matches('^[a-z0-9][a-z0-9-]*$')",message="must be the start of a namespace's name, such as diag-: not empty, in lower case and with no wildcard"
	// +listType=set
	// +optional
	NamePrefixes []string `json:"namePrefixes,omitempty"`

	// Selector matches the namespace's labels.
	// +optional
	Selector *NamespaceSelector `json:"selector,omitempty"`

	// Exclude lists whole names that are kept, also from other policies.
	// +kubebuilder:validation:MaxItems=256
	// +kubebuilder:validation:items:MaxLength=63
	// +kubebuilder:validation:items:XValidation:rule="self.matches('^[a-z0-9]([a-z0-9-]*[a-z0-9])?$')",message="must be the whole name of a namespace, in lower case and with no wildcard"
	// +listType=set
	// +optional
	Exclude []string `json:"exclude,omitempty"`
}

// NamespaceSelector is a label selector that cannot be empty.
// +kubebuilder:validation:XValidation:rule="has(self.matchLabels) || has(self.matchExpressions)",message="an empty selector would match every namespace; set matchLabels or matchExpressions"
type NamespaceSelector struct {
	// MatchLabels must all be on the namespace.
	// +kubebuilder:validation:MinProperties=1
	// +kubebuilder:validation:MaxProperties=32
	// +optional
	MatchLabels map[string]LabelValue `json:"matchLabels,omitempty"`

	// MatchExpressions must all hold.
	// +kubebuilder:validation:MinItems=1
	// +kubebuilder:validation:MaxItems=32
	// +listType=atomic
	// +optional
	MatchExpressions []LabelRequirement `json:"matchExpressions,omitempty"`
}

// LabelRequirement is one condition on a label.
// +kubebuilder:validation:XValidation:rule="(self.operator in ['In', 'NotIn']) == (has(self.values) && size(self.values) > 0)",message="In and NotIn need values; Exists and DoesNotExist take none"
type LabelRequirement struct {
	// Key is the label's key.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=317
	Key string `json:"key"`

	// Operator is In, NotIn, Exists or DoesNotExist.
	// +kubebuilder:validation:Enum=In;NotIn;Exists;DoesNotExist
	Operator metav1.LabelSelectorOperator `json:"operator"`

	// Values go with In and NotIn.
	// +kubebuilder:validation:MaxItems=64
	// +listType=atomic
	// +optional
	Values []LabelValue `json:"values,omitempty"`
}

// CleanupMode says whether a policy acts.
// +kubebuilder:validation:Enum=DryRun;Delete
type CleanupMode string

// The modes of a policy.
const (
	CleanupDryRun CleanupMode = "DryRun"
	CleanupDelete CleanupMode = "Delete"
)

// NamespaceCleanupPolicyStatus is what a policy has found and done.
type NamespaceCleanupPolicyStatus struct {
	// ObservedGeneration is the generation that this status describes.
	// +optional
	ObservedGeneration int64 `json:"observedGeneration,omitempty"`

	// Matched counts the namespaces that the policy matches, those that are kept included.
	// +optional
	Matched int32 `json:"matched"`

	// Expired counts those of them that are past their expiry and not yet deleted.
	// +optional
	Expired int32 `json:"expired"`

	// Deleted counts the namespaces that the policy has ever deleted.
	// +optional
	Deleted int64 `json:"deleted"`

	// Next lists the 20 namespaces that expire first. kubectl fnapp cleanup plan lists all.
	// +kubebuilder:validation:MaxItems=20
	// +listType=atomic
	// +optional
	Next []UpcomingExpiry `json:"next,omitempty"`

	// Deletions records the latest deletions, oldest first: at least 100, and all of the last minute.
	// +kubebuilder:validation:MaxItems=1000
	// +listType=atomic
	// +optional
	Deletions []Deletion `json:"deletions,omitempty"`

	// Conditions are Ready and Stalled.
	// +kubebuilder:validation:MaxItems=16
	// +listType=map
	// +listMapKey=type
	// +optional
	Conditions []metav1.Condition `json:"conditions,omitempty"`
}

// UpcomingExpiry is a namespace that will be deleted, or would be but for DryRun.
type UpcomingExpiry struct {
	// Namespace is its name.
	// +kubebuilder:validation:MaxLength=63
	Namespace string `json:"namespace"`

	// ExpiresAt is when it expires or expired. The grace period follows.
	ExpiresAt metav1.Time `json:"expiresAt"`

	// Reason gives the grounds in plain words.
	// +kubebuilder:validation:MaxLength=1024
	Reason string `json:"reason"`
}

// Deletion is the record of one deleted namespace.
type Deletion struct {
	// Namespace is its name.
	// +kubebuilder:validation:MaxLength=63
	Namespace string `json:"namespace"`

	// UID tells it from a later namespace of that name.
	// +kubebuilder:validation:Type=string
	// +kubebuilder:validation:MaxLength=64
	UID types.UID `json:"uid"`

	// At is when the namespace was deleted or, while that is pending, when it was decided.
	At metav1.MicroTime `json:"at"`

	// Reason gives the grounds in plain words.
	// +kubebuilder:validation:MaxLength=1024
	Reason string `json:"reason"`

	// Pending is true while the namespace's apps and functions are being removed ahead of it.
	// +optional
	Pending bool `json:"pending,omitempty"`
}

// NamespaceCleanupPolicy deletes test namespaces that something else made, once they have expired.
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:resource:scope=Cluster,shortName=nscleanup
// +kubebuilder:printcolumn:name="Mode",type=string,JSONPath=".spec.mode"
// +kubebuilder:printcolumn:name="Matched",type=integer,JSONPath=".status.matched"
// +kubebuilder:printcolumn:name="Expired",type=integer,JSONPath=".status.expired"
// +kubebuilder:printcolumn:name="Deleted",type=integer,JSONPath=".status.deleted"
// +kubebuilder:printcolumn:name="Ready",type=string,JSONPath=".status.conditions[?(@.type=='Ready')].status"
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=".metadata.creationTimestamp"
// +kubebuilder:printcolumn:name="Message",type=string,JSONPath=".status.conditions[?(@.type=='Ready')].message",priority=1
type NamespaceCleanupPolicy struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitzero"`

	Spec NamespaceCleanupPolicySpec `json:"spec"`

	// +kubebuilder:default={observedGeneration:-1}
	// +optional
	Status NamespaceCleanupPolicyStatus `json:"status,omitzero"`
}

// NamespaceCleanupPolicyList is a list of NamespaceCleanupPolicies.
// +kubebuilder:object:root=true
type NamespaceCleanupPolicyList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitzero"`
	Items           []NamespaceCleanupPolicy `json:"items"`
}

func init() {
	SchemeBuilder.Register(func(scheme *runtime.Scheme) error {
		scheme.AddKnownTypes(GroupVersion, &NamespaceCleanupPolicy{}, &NamespaceCleanupPolicyList{})
		return nil
	})
}
