package v1alpha1

import (
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"
)

const (
	// TenantLabel names the FunctionTenant on its namespace and on what it puts there.
	// On an existing namespace, it lets the tenant of that name take over.
	TenantLabel = "functionapp.dev/tenant"
	// CreatedByAnnotation holds the UID of the tenant that created a namespace.
	CreatedByAnnotation = "functionapp.dev/created-by"
	// NamespaceFinalizer holds a deleted tenant until its namespace has gone.
	NamespaceFinalizer = "functionapp.dev/namespace"
)

// ConditionExpiring is present on a tenant with an expiry, and True from the warning on.
const ConditionExpiring = "Expiring"

// Reasons on a tenant's Ready condition, beside those it shares with apps.
const (
	ReasonProvisioned          = "Provisioned"
	ReasonProvisioning         = "Provisioning"
	ReasonNamespaceTaken       = "NamespaceTaken"
	ReasonNamespaceReserved    = "NamespaceReserved"
	ReasonNamespaceTerminating = "NamespaceTerminating"
	ReasonCeilingExceeded      = "CeilingExceeded"
	ReasonQuotaTooSmall        = "QuotaTooSmall"
	ReasonExpired              = "Expired"
)

// FunctionTenantSpec describes a namespace and what may happen in it.
type FunctionTenantSpec struct {
	// Quota is the namespace's ResourceQuota, as in its spec.hard.
	// +kubebuilder:validation:MaxProperties=15
	// +kubebuilder:validation:XValidation:rule="self.all(name, isQuantity(string(self[name])))",message="each value must be a quantity such as 4, 500m or 8Gi"
	// +optional
	Quota map[corev1.ResourceName]resource.Quantity `json:"quota,omitempty"`

	// Defaults fill in what the tenant's apps leave out.
	// +optional
	Defaults *TenantDefaults `json:"defaults,omitempty"`

	// Owners manage the namespace's apps, ConfigMaps and Secrets, and read its revisions, logs and events.
	// +kubebuilder:validation:MaxItems=64
	// +listType=atomic
	// +optional
	Owners []Owner `json:"owners,omitempty"`

	// Hosts are the host names that apps may use, each exact or like *.example.com.
	// +kubebuilder:validation:MaxItems=64
	// +kubebuilder:validation:items:MaxLength=259
	// +kubebuilder:validation:items:XValidation:rule="self.matches('^([*][.])?[A-Za-z0-9]([A-Za-z0-9.-]*[A-Za-z0-9])?(:[0-9]{1,5})?$')",message="must be a host name such as shop.example.com or *.example.com, with no scheme"
	// +listType=set
	// +optional
	Hosts []string `json:"hosts,omitempty"`

	// PathPrefixes are where apps may have routes, beside /<namespace>/.
	// +kubebuilder:validation:MaxItems=64
	// +kubebuilder:validation:items:MaxLength=512
	// +kubebuilder:validation:items:XValidation:rule="self.matches('^(/[A-Za-z0-9._~:@+=,-]+)+/?$')",message="must be like /shop: a slash before each segment, and only letters, digits and ._~:@+=,-"
	// +listType=set
	// +optional
	PathPrefixes []string `json:"pathPrefixes,omitempty"`

	// TLSSecrets are the Secrets, in Fission's namespace, that apps may name in ingress.tlsSecret.
	// +kubebuilder:validation:MaxItems=64
	// +listType=set
	// +optional
	TLSSecrets []ObjectName `json:"tlsSecrets,omitempty"`

	// Gateways are those that apps may attach routes to, each as namespace/name.
	// +kubebuilder:validation:MaxItems=64
	// +kubebuilder:validation:items:MaxLength=317
	// +kubebuilder:validation:items:XValidation:rule="self.matches('^[a-z0-9-]+/[a-z0-9.-]+$')",message="must be a Gateway's namespace and name, such as infra/public"
	// +listType=set
	// +optional
	Gateways []string `json:"gateways,omitempty"`

	// RouteAnnotations are the keys that apps may set on an Ingress or HTTPRoute, to any value.
	// +kubebuilder:validation:MaxItems=64
	// +kubebuilder:validation:items:MaxLength=317
	// +listType=set
	// +optional
	RouteAnnotations []string `json:"routeAnnotations,omitempty"`

	// NamespaceLabels are put on the namespace.
	// +kubebuilder:validation:MaxProperties=32
	// +kubebuilder:validation:XValidation:rule="self.all(key, !key.startsWith('functionapp.dev/') && !key.startsWith('pod-security.kubernetes.io/enforce') && key != 'fission.io/enabled' && key != 'kubernetes.io/metadata.name')",message="functionapp.dev/*, pod-security.kubernetes.io/enforce*, fission.io/enabled and kubernetes.io/metadata.name cannot be set here"
	// +optional
	NamespaceLabels map[string]LabelValue `json:"namespaceLabels,omitempty"`

	// NetworkIsolation, true by default, admits only traffic from the namespace itself, Fission and the operator.
	// +optional
	NetworkIsolation *bool `json:"networkIsolation,omitempty"`

	// Expiry says when the namespace is deleted, with all that is in it. Without it, the tenant is permanent.
	// +optional
	Expiry *Expiry `json:"expiry,omitempty"`

	// DeletionPolicy says what becomes of the namespace when this object is
	// deleted: Delete by default if there is an expiry, else Retain.
	// +optional
	DeletionPolicy DeletionPolicy `json:"deletionPolicy,omitempty"`
}

// LabelValue is the value of a label.
// +kubebuilder:validation:MaxLength=63
// +kubebuilder:validation:Pattern=`^([A-Za-z0-9]([A-Za-z0-9_.-]*[A-Za-z0-9])?)?$`
type LabelValue string

// TenantDefaults fill in what a tenant's apps leave out.
type TenantDefaults struct {
	// Resources are those of the container that runs an app's code.
	// +optional
	Resources *Resources `json:"resources,omitempty"`

	// Scaling sets the number of pods.
	// +optional
	Scaling *Scaling `json:"scaling,omitempty"`
}

// Owner is a user, group or service account.
// +kubebuilder:validation:XValidation:rule="self.kind == 'ServiceAccount' || !has(self.__namespace__)",message="only a ServiceAccount has a namespace"
type Owner struct {
	// Kind is User, Group or ServiceAccount.
	// +kubebuilder:validation:Enum=User;Group;ServiceAccount
	Kind string `json:"kind"`

	// Name is as the API server knows it.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=253
	Name string `json:"name"`

	// Namespace is that of a ServiceAccount; the tenant's by default.
	// +kubebuilder:validation:MaxLength=63
	// +optional
	Namespace string `json:"namespace,omitempty"`
}

// DeletionPolicy says what becomes of a namespace when its tenant is deleted.
// +kubebuilder:validation:Enum=Retain;Delete
type DeletionPolicy string

// The deletion policies.
const (
	RetainNamespace DeletionPolicy = "Retain"
	DeleteNamespace DeletionPolicy = "Delete"
)

// DeletesNamespace reports whether deleting the tenant is meant to delete its namespace.
func (s FunctionTenantSpec) DeletesNamespace() bool {
	return s.DeletionPolicy == DeleteNamespace || (s.DeletionPolicy == "" && s.Expiry != nil)
}

// TenantPhase sums up a tenant for people. Programs should read the conditions.
// +kubebuilder:validation:MaxLength=32
type TenantPhase string

// The phases of a FunctionTenant.
const (
	TenantProvisioning TenantPhase = "Provisioning"
	TenantReady        TenantPhase = "Ready"
	TenantFailed       TenantPhase = "Failed"
	TenantExpiring     TenantPhase = "Expiring"
	TenantExpired      TenantPhase = "Expired"
	TenantDeleting     TenantPhase = "Deleting"
)

// FunctionTenantStatus is the state of a tenant, and all that the operator needs to carry on after a restart.
type FunctionTenantStatus struct {
	// ObservedGeneration is the generation that this status describes.
	// +optional
	ObservedGeneration int64 `json:"observedGeneration,omitempty"`

	// Phase is Provisioning, Ready, Failed, Expiring, Expired or Deleting.
	// +optional
	Phase TenantPhase `json:"phase,omitempty"`

	// NamespaceUID identifies the namespace that the tenant created. It deletes no other.
	// +kubebuilder:validation:Type=string
	// +kubebuilder:validation:MaxLength=64
	// +optional
	NamespaceUID types.UID `json:"namespaceUID,omitempty"`

	// Allowed is the quota in force.
	// +kubebuilder:validation:MaxProperties=64
	// +optional
	Allowed map[corev1.ResourceName]resource.Quantity `json:"allowed,omitempty"`

	// Used is how much of it is taken.
	// +kubebuilder:validation:MaxProperties=64
	// +optional
	Used map[corev1.ResourceName]resource.Quantity `json:"used,omitempty"`

	// ExpiresAt is when the namespace will be deleted if nothing changes.
	// +optional
	ExpiresAt *metav1.Time `json:"expiresAt,omitempty"`

	// WarnedAt is when the warning of that was given.
	// +optional
	WarnedAt *metav1.Time `json:"warnedAt,omitempty"`

	// ExpiredAt is when the deletion began.
	// +optional
	ExpiredAt *metav1.Time `json:"expiredAt,omitempty"`

	// LastActiveAt is when the namespace was last seen in use. It is tracked only for expiry.idleFor.
	// +optional
	LastActiveAt *metav1.Time `json:"lastActiveAt,omitempty"`

	// ActivityDigest identifies the calls, apps and pods that were seen then.
	// +kubebuilder:validation:MaxLength=64
	// +optional
	ActivityDigest string `json:"activityDigest,omitempty"`

	// Conditions are Ready, Expiring, Reconciling and Stalled.
	// +kubebuilder:validation:MaxItems=16
	// +listType=map
	// +listMapKey=type
	// +optional
	Conditions []metav1.Condition `json:"conditions,omitempty"`
}

// FunctionTenant is a namespace of the same name that is ready for FunctionApps, with a quota, owners and perhaps an expiry.
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:resource:scope=Cluster,shortName=fntenant
// +kubebuilder:validation:XValidation:rule="self.metadata.name.matches('^[a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?$')",message="the name must suit a namespace: at most 63 lower-case letters, digits and hyphens"
// +kubebuilder:validation:XValidation:rule="self.metadata.name != 'default' && !self.metadata.name.startsWith('kube-')",message="default and kube-* belong to Kubernetes; choose another name"
// +kubebuilder:printcolumn:name="Phase",type=string,JSONPath=".status.phase"
// +kubebuilder:printcolumn:name="Ready",type=string,JSONPath=".status.conditions[?(@.type=='Ready')].status"
// +kubebuilder:printcolumn:name="Reason",type=string,JSONPath=".status.conditions[?(@.type=='Ready')].reason"
// +kubebuilder:printcolumn:name="CPU Used",type=string,JSONPath=".status.used.limits\\.cpu"
// +kubebuilder:printcolumn:name="CPU Allowed",type=string,JSONPath=".status.allowed.limits\\.cpu"
// +kubebuilder:printcolumn:name="Expires",type=string,JSONPath=".status.expiresAt"
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=".metadata.creationTimestamp"
// +kubebuilder:printcolumn:name="Message",type=string,JSONPath=".status.conditions[?(@.type=='Ready')].message",priority=1
type FunctionTenant struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitzero"`

	// +optional
	Spec FunctionTenantSpec `json:"spec"`

	// +kubebuilder:default={observedGeneration:-1}
	// +optional
	Status FunctionTenantStatus `json:"status,omitzero"`
}

// FunctionTenantList is a list of FunctionTenants.
// +kubebuilder:object:root=true
type FunctionTenantList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitzero"`
	Items           []FunctionTenant `json:"items"`
}

func init() {
	SchemeBuilder.Register(func(scheme *runtime.Scheme) error {
		scheme.AddKnownTypes(GroupVersion, &FunctionTenant{}, &FunctionTenantList{})
		return nil
	})
}
