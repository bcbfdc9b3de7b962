package v1alpha1

import (
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"
)

const (
	// TenantLabel holds the name of the FunctionTenant. It is on the tenant's namespace and on the objects that the tenant
	// creates there. On an existing namespace, it allows the tenant of that name to take the namespace over.
	TenantLabel = "functionapp.dev/tenant"
	// CreatedByAnnotation holds the UID of the tenant that created a namespace.
	CreatedByAnnotation = "functionapp.dev/created-by"
	// NamespaceFinalizer keeps a deleted tenant until its namespace is gone.
	NamespaceFinalizer = "functionapp.dev/namespace"
)

// ConditionExpiring is present on a tenant that has an expiry. It becomes True when the warning period begins.
const ConditionExpiring = "Expiring"

// Reasons of a tenant's Ready condition. Tenants also use some of the reasons of apps.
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

// FunctionTenantSpec describes a tenant's namespace and what its apps and owners may do.
type FunctionTenantSpec struct {
	// Quota sets the namespace's ResourceQuota. It has the same form as a ResourceQuota's spec.hard.
	// +kubebuilder:validation:MaxProperties=15
	// +kubebuilder:validation:XValidation:rule="self.all(name, isQuantity(string(self[name])))",message="each value must be a quantity such as 4, 500m or 8Gi"
	// +optional
	Quota map[corev1.ResourceName]resource.Quantity `json:"quota,omitempty"`

	// Defaults are the settings for apps of this tenant that do not set their own.
	// +optional
	Defaults *TenantDefaults `json:"defaults,omitempty"`

	// Owners may manage the namespace's apps, ConfigMaps and Secrets, and may read its revisions, logs and events.
	// +kubebuilder:validation:MaxItems=64
	// +listType=atomic
	// +optional
	Owners []Owner `json:"owners,omitempty"`

	// Hosts are the host names that apps may use. Each is an exact name or a pattern such as *.example.com.
	// +kubebuilder:validation:MaxItems=64
	// +kubebuilder:validation:items:MaxLength=259
	// +kubebuilder:validation:items:XValidation:rule="self.matches('^([*][.])?[A-Za-z0-9]([A-Za-z0-9.-]*[A-Za-z0-9])?(:[0-9]{1,5})?$')",message="must be a host name such as shop.example.com or *.example.com, with no scheme"
	// +listType=set
	// +optional
	Hosts []string `json:"hosts,omitempty"`

	// PathPrefixes are the prefixes under which apps may have routes, in addition to /<namespace>/.
	// +kubebuilder:validation:MaxItems=64
	// +kubebuilder:validation:items:MaxLength=512
	// +kubebuilder:validation:items:XValidation:rule="self.matches('^(/[A-Za-z0-9._~:@+=,-]+)+/?$')",message="must be like /shop: a slash before each segment, and only letters, digits and ._~:@+=,-"
	// +listType=set
	// +optional
	PathPrefixes []string `json:"pathPrefixes,omitempty"`

	// TLSSecrets are the Secrets in Fission's namespace that apps may name in ingress.tlsSecret.
	// +kubebuilder:validation:MaxItems=64
	// +listType=set
	// +optional
	TLSSecrets []ObjectName `json:"tlsSecrets,omitempty"`

	// Gateways are the Gateways to which apps may attach routes. Each is written as namespace/name.
	// +kubebuilder:validation:MaxItems=64
	// +kubebuilder:validation:items:MaxLength=317
	// +kubebuilder:validation:items:XValidation:rule="self.matches('^[a-z0-9-]+/[a-z0-9.-]+$')",message="must be a Gateway's namespace and name, such as infra/public"
	// +listType=set
	// +optional
	Gateways []string `json:"gateways,omitempty"`

	// RouteAnnotations are the annotation keys that apps may set on an Ingress or HTTPRoute, with any value.
	// +kubebuilder:validation:MaxItems=64
	// +kubebuilder:validation:items:MaxLength=317
	// +listType=set
	// +optional
	RouteAnnotations []string `json:"routeAnnotations,omitempty"`

	// NamespaceLabels are labels to put on the namespace. The namespace enforces the baseline Pod Security level, unless
	// pod-security.kubernetes.io/enforce is restricted.
	// +kubebuilder:validation:MaxProperties=32
	// +kubebuilder:validation:XValidation:rule="self.all(key, !key.startsWith('functionapp.dev/') && (!key.startsWith('pod-security.kubernetes.io/enforce') || key == 'pod-security.kubernetes.io/enforce' && self[key] == 'restricted') && key != 'fission.io/enabled' && key != 'kubernetes.io/metadata.name')",message="functionapp.dev/*, pod-security.kubernetes.io/enforce*, fission.io/enabled and kubernetes.io/metadata.name cannot be set here, except for pod-security.kubernetes.io/enforce: restricted"
	// +optional
	NamespaceLabels map[string]LabelValue `json:"namespaceLabels,omitempty"`

	// NetworkIsolation allows incoming traffic only from the namespace itself, from Fission and from the operator. It is
	// true by default.
	// +optional
	NetworkIsolation *bool `json:"networkIsolation,omitempty"`

	// Expiry says when the namespace and everything in it are deleted. Without an expiry, the tenant is permanent.
	// +optional
	Expiry *Expiry `json:"expiry,omitempty"`

	// DeletionPolicy says what happens to the namespace when this tenant is deleted. The default is Delete if the tenant
	// has an expiry, and Retain otherwise.
	// +optional
	DeletionPolicy DeletionPolicy `json:"deletionPolicy,omitempty"`
}

// LabelValue is the value of a label.
// +kubebuilder:validation:MaxLength=63
// +kubebuilder:validation:Pattern=`^([A-Za-z0-9]([A-Za-z0-9_.-]*[A-Za-z0-9])?)?$`
type LabelValue string

// TenantDefaults are the settings for a tenant's apps that do not set their own.
type TenantDefaults struct {
	// Resources are the default requests and limits of the container that runs an app's code.
	// +optional
	Resources *Resources `json:"resources,omitempty"`

	// Scaling sets the default number of pods.
	// +optional
	Scaling *Scaling `json:"scaling,omitempty"`
}

// Owner is a user, group or service account.
// +kubebuilder:validation:XValidation:rule="self.kind == 'ServiceAccount' || !has(self.__namespace__)",message="only a ServiceAccount has a namespace"
type Owner struct {
	// Kind is User, Group or ServiceAccount.
	// +kubebuilder:validation:Enum=User;Group;ServiceAccount
	Kind string `json:"kind"`

	// Name is the name of the user, group or service account, as the API server knows it.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=253
	Name string `json:"name"`

	// Namespace is the namespace of a ServiceAccount. The default is the tenant's namespace.
	// +kubebuilder:validation:MaxLength=63
	// +optional
	Namespace string `json:"namespace,omitempty"`
}

// DeletionPolicy says what happens to a namespace when its tenant is deleted.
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

// TenantPhase summarises the state of a tenant for people. Programs should read the conditions instead.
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

// FunctionTenantStatus is the observed state of a tenant. It also holds what the operator needs to resume after a
// restart.
type FunctionTenantStatus struct {
	// ObservedGeneration is the generation that this status describes.
	// +optional
	ObservedGeneration int64 `json:"observedGeneration,omitempty"`

	// Phase is Provisioning, Ready, Failed, Expiring, Expired or Deleting.
	// +optional
	Phase TenantPhase `json:"phase,omitempty"`

	// NamespaceUID is the UID of the namespace that the tenant created. The tenant never deletes any other namespace.
	// +kubebuilder:validation:Type=string
	// +kubebuilder:validation:MaxLength=64
	// +optional
	NamespaceUID types.UID `json:"namespaceUID,omitempty"`

	// Allowed is the quota that is in effect.
	// +kubebuilder:validation:MaxProperties=64
	// +optional
	Allowed map[corev1.ResourceName]resource.Quantity `json:"allowed,omitempty"`

	// Used is how much of the quota is in use.
	// +kubebuilder:validation:MaxProperties=64
	// +optional
	Used map[corev1.ResourceName]resource.Quantity `json:"used,omitempty"`

	// ExpiresAt is when the namespace will be deleted if nothing changes.
	// +optional
	ExpiresAt *metav1.Time `json:"expiresAt,omitempty"`

	// WarnedAt is when the operator warned that the namespace is about to be deleted.
	// +optional
	WarnedAt *metav1.Time `json:"warnedAt,omitempty"`

	// ExpiredAt is when the deletion of the namespace began.
	// +optional
	ExpiredAt *metav1.Time `json:"expiredAt,omitempty"`

	// LastActiveAt is when the namespace was last seen in use. It is tracked only if expiry.idleFor is set.
	// +optional
	LastActiveAt *metav1.Time `json:"lastActiveAt,omitempty"`

	// ActivityDigest is a hash of the calls, apps and pods that were seen at lastActiveAt.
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

// FunctionTenant creates a namespace with the same name that is ready for FunctionApps. The namespace can have a
// quota, owners and an expiry.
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
