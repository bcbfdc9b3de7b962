package v1alpha1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"
)

// Reasons of a policy's Ready condition. Policies also use ReasonNamespaceStuck and ReasonWriteFailed.
const (
	ReasonDryRun        = "DryRun"
	ReasonEnforcing     = "Enforcing"
	ReasonInvalidPolicy = "InvalidPolicy"
)

// NamespaceCleanupPolicySpec says which namespaces expire, and when.
type NamespaceCleanupPolicySpec struct {
	// Match selects the namespaces. A policy never deletes a tenant's namespace, a protected namespace, or a namespace
	// that belongs to Kubernetes, Fission or the operator.
	Match NamespaceMatch `json:"match"`

	// Expiry says when a namespace is marked for deletion. If several policies match a namespace, the latest expiry
	// applies.
	Expiry Expiry `json:"expiry"`

	// GracePeriod is how long the operator waits between marking a namespace and deleting it. The default is 10m.
	// +optional
	GracePeriod Duration `json:"gracePeriod,omitempty"`

	// Mode is DryRun, which only reports expired namespaces, or Delete, which deletes them.
	// +kubebuilder:default=DryRun
	// +optional
	Mode CleanupMode `json:"mode,omitempty"`

	// MaxDeletionsPerMinute is the most namespaces that the policy deletes in any 60 seconds. The default is 30.
	// +kubebuilder:validation:Minimum=1
	// +kubebuilder:validation:Maximum=600
	// +optional
	MaxDeletionsPerMinute *int32 `json:"maxDeletionsPerMinute,omitempty"`
}

// NamespaceMatch selects namespaces. If both prefixes and a selector are set, a namespace must match both.
// +kubebuilder:validation:XValidation:rule="has(self.namePrefixes) || has(self.selector)",message="set namePrefixes, selector or both"
// +kubebuilder:validation:XValidation:rule="has(self.namePrefixes) || !has(self.selector) || has(self.selector.matchLabels) || !has(self.selector.matchExpressions) || self.selector.matchExpressions.exists(e, e.operator in ['In', 'Exists'])",message="a selector with only NotIn and DoesNotExist matches nearly every namespace; require a label, or add namePrefixes"
type NamespaceMatch struct {
	// NamePrefixes matches a namespace whose name starts with any of these prefixes.
	// +kubebuilder:validation:MinItems=1
	// +kubebuilder:validation:MaxItems=64
	// +kubebuilder:validation:items:MaxLength=63
	// +kubebuilder:validation:items:XValidation:rule="self.matches('^[a-z0-9][a-z0-9-]*$')",message="must be the start of a namespace's name, such as diag-: not empty, in lower case and with no wildcard"
	// +listType=set
	// +optional
	NamePrefixes []string `json:"namePrefixes,omitempty"`

	// Selector matches namespaces by their labels.
	// +optional
	Selector *NamespaceSelector `json:"selector,omitempty"`

	// Exclude lists the full names of namespaces to keep. If this policy matches such a namespace, no other policy deletes
	// it either.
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
	// MatchLabels are labels that the namespace must all have.
	// +kubebuilder:validation:MinProperties=1
	// +kubebuilder:validation:MaxProperties=32
	// +optional
	MatchLabels map[string]LabelValue `json:"matchLabels,omitempty"`

	// MatchExpressions are requirements that the namespace's labels must all meet.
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

	// Values are the label values for the operators In and NotIn.
	// +kubebuilder:validation:MaxItems=64
	// +listType=atomic
	// +optional
	Values []LabelValue `json:"values,omitempty"`
}

// CleanupMode says whether a policy deletes namespaces or only reports them.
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

	// Matched is the number of namespaces that the policy matches, including those that it will keep.
	// +optional
	Matched int32 `json:"matched"`

	// Expired is the number of matched namespaces that have expired but are not deleted yet.
	// +optional
	Expired int32 `json:"expired"`

	// Deleted is the number of namespaces that the policy has ever deleted.
	// +optional
	Deleted int64 `json:"deleted"`

	// Next lists the 20 namespaces that expire first. To list all of them, run kubectl fnapp cleanup plan.
	// +kubebuilder:validation:MaxItems=20
	// +listType=atomic
	// +optional
	Next []UpcomingExpiry `json:"next,omitempty"`

	// Deletions records the latest deletions, oldest first. It keeps at least the last 100, and every deletion of the last
	// minute.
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

// UpcomingExpiry is a namespace that will be deleted, or that would be if the policy were not a dry run.
type UpcomingExpiry struct {
	// Namespace is the name of the namespace.
	// +kubebuilder:validation:MaxLength=63
	Namespace string `json:"namespace"`

	// ExpiresAt is when the namespace expires or expired. It is deleted after the grace period that follows.
	ExpiresAt metav1.Time `json:"expiresAt"`

	// Reason explains why the namespace expires.
	// +kubebuilder:validation:MaxLength=1024
	Reason string `json:"reason"`
}

// Deletion is the record of one deleted namespace.
type Deletion struct {
	// Namespace is the name of the namespace.
	// +kubebuilder:validation:MaxLength=63
	Namespace string `json:"namespace"`

	// UID is the UID of the namespace, which distinguishes it from a later namespace with the same name.
	// +kubebuilder:validation:Type=string
	// +kubebuilder:validation:MaxLength=64
	UID types.UID `json:"uid"`

	// At is when the namespace was deleted. While the deletion is pending, it is when the operator decided to delete it.
	At metav1.MicroTime `json:"at"`

	// Reason explains why the namespace expires.
	// +kubebuilder:validation:MaxLength=1024
	Reason string `json:"reason"`

	// Pending is true while the operator deletes the namespace's apps and functions, before it deletes the namespace
	// itself.
	// +optional
	Pending bool `json:"pending,omitempty"`
}

// NamespaceCleanupPolicy deletes expired namespaces that do not belong to a tenant, such as those that tests leave
// behind.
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
