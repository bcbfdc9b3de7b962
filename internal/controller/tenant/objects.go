package tenant

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/internal/app/quota"
	"functionapp.dev/operator/internal/fission"
	"functionapp.dev/operator/internal/kube"
	"functionapp.dev/operator/internal/tenancy/expiry"
)

const (
	// ObjectName is that of a tenant's ResourceQuota, LimitRange and NetworkPolicy.
	ObjectName = "functionapp-tenant"
	// BuilderPolicyName is that of the NetworkPolicy for its builders.
	BuilderPolicyName = "functionapp-tenant-builders"
	// OwnerRole and SecretsRole name the owners' ClusterRoles, and the RoleBindings to them.
	OwnerRole   = "functionapp-tenant-owner"
	SecretsRole = "functionapp-tenant-secrets"

	// copiedLabelsAnnotation lists the keys taken from spec.namespaceLabels, so that one removed there goes here too.
	copiedLabelsAnnotation = "functionapp.dev/copied-labels"
)

// wantedNamespace returns current, or a new namespace if that is nil, with what the tenant puts on it.
// The namespace has no owner reference, so that the garbage collector never deletes it.
func wantedNamespace(tenant *v1alpha1.FunctionTenant, current *corev1.Namespace, expiresAt time.Time) *corev1.Namespace {
	namespace := current.DeepCopy()
	if namespace == nil {
		namespace = &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: tenant.Name}}
		metav1.SetMetaDataAnnotation(&namespace.ObjectMeta, v1alpha1.CreatedByAnnotation, string(tenant.UID))
	}
	for key := range strings.SplitSeq(namespace.Annotations[copiedLabelsAnnotation], ",") {
		if key != v1alpha1.ProtectedLabel {
			delete(namespace.Labels, key)
		}
	}
	for key, value := range tenant.Spec.NamespaceLabels {
		metav1.SetMetaDataLabel(&namespace.ObjectMeta, key, string(value))
	}
	metav1.SetMetaDataLabel(&namespace.ObjectMeta, v1alpha1.TenantLabel, tenant.Name)
	if namespace.Labels[kube.PodSecurityLabel] != kube.PodSecurityRestricted {
		metav1.SetMetaDataLabel(&namespace.ObjectMeta, kube.PodSecurityLabel, "baseline")
	}
	metav1.SetMetaDataLabel(&namespace.ObjectMeta, fission.EnabledLabel, "true")

	delete(namespace.Annotations, copiedLabelsAnnotation)
	delete(namespace.Annotations, v1alpha1.ExpiresAtAnnotation)
	if copied := slices.Sorted(maps.Keys(tenant.Spec.NamespaceLabels)); len(copied) > 0 {
		metav1.SetMetaDataAnnotation(&namespace.ObjectMeta, copiedLabelsAnnotation, strings.Join(copied, ","))
	}
	if !expiresAt.IsZero() {
		metav1.SetMetaDataAnnotation(&namespace.ObjectMeta, v1alpha1.ExpiresAtAnnotation, expiry.Format(expiresAt))
	}
	return namespace
}

// contents is what a tenant puts in its namespace. A part that is empty must not exist.
type contents struct {
	limits        []corev1.LimitRangeItem
	quota         corev1.ResourceList
	isolation     *networkingv1.NetworkPolicySpec
	builders      *networkingv1.NetworkPolicySpec
	owners        []rbacv1.Subject
	secretsOwners []rbacv1.Subject
}

func wantedContents(observed observation, ceilings Ceilings) contents {
	tenant := observed.Tenant
	wanted := contents{
		limits: []corev1.LimitRangeItem{quota.ContainerDefaults()},
		quota:  ceilings.quotaFor(tenant),
		owners: subjects(tenant),
	}
	// Owners must never be able to read Fission's master key, so they get access to Secrets only in
	// an existing namespace that is known to lack it. If Fission does not serve the namespace yet,
	// the chart upgrade that fixes that may copy the key there.
	if observed.Namespace != nil && !observed.holdsMasterKey && observed.notServed == nil {
		wanted.secretsOwners = wanted.owners
	}
	if tenant.Spec.NetworkIsolation == nil || *tenant.Spec.NetworkIsolation {
		wanted.isolation, wanted.builders = isolation(observed.system), new(fission.BuilderIsolation(observed.system.Fission))
	}
	return wanted
}

func subjects(tenant *v1alpha1.FunctionTenant) []rbacv1.Subject {
	var all []rbacv1.Subject
	for _, owner := range tenant.Spec.Owners {
		subject := rbacv1.Subject{APIGroup: rbacv1.GroupName, Kind: owner.Kind, Name: owner.Name}
		if owner.Kind == rbacv1.ServiceAccountKind {
			subject.APIGroup, subject.Namespace = "", cmp.Or(owner.Namespace, tenant.Name)
		}
		all = append(all, subject)
	}
	return all
}

// isolation admits the namespace's own pods, and those in Fission's and the operator's namespaces, to all but builders.
// It leaves egress alone: pods need DNS, the API server, Fission's storage and whatever their code calls.
func isolation(system fission.SystemNamespaces) *networkingv1.NetworkPolicySpec {
	peers := []networkingv1.NetworkPolicyPeer{{PodSelector: &metav1.LabelSelector{}}}
	for _, name := range []string{system.Fission, system.Operator} {
		peers = append(peers, networkingv1.NetworkPolicyPeer{
			NamespaceSelector: &metav1.LabelSelector{MatchLabels: map[string]string{corev1.LabelMetadataName: name}},
		})
	}
	return &networkingv1.NetworkPolicySpec{
		PodSelector: fission.AllButBuilders(),
		PolicyTypes: []networkingv1.PolicyType{networkingv1.PolicyTypeIngress},
		Ingress:     []networkingv1.NetworkPolicyIngressRule{{From: peers}},
	}
}
