package expiry

import (
	"fmt"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"functionapp.dev/operator/api/v1alpha1"
)

// The reasons for keeping a namespace whatever the time.
const (
	ReasonReserved          = "Reserved"
	ReasonProtected         = "Protected"
	ReasonNotCreated        = "NotCreatedByTenant"
	ReasonTenant            = "Tenant"
	ReasonExcluded          = "Excluded"
	ReasonUnreadableRenewal = "UnreadableRenewal"
)

// Keep is a rule that forbids deleting a namespace.
type Keep struct{ Reason, Message string }

func keepf(reason, format string, args ...any) *Keep {
	return &Keep{Reason: reason, Message: fmt.Sprintf(format, args...)}
}

var protectedTenant = keepf(ReasonProtected, "the tenant has the label %s", v1alpha1.ProtectedLabel)

// Reserved maps each namespace that Fission or the operator needs to its owner.
type Reserved map[string]string

// keepAlways returns the rule, if any, that forbids both tenants and policies to delete a namespace.
func keepAlways(namespace *corev1.Namespace, reserved Reserved) *Keep {
	if namespace.Name == metav1.NamespaceDefault || strings.HasPrefix(namespace.Name, "kube-") {
		return keepf(ReasonReserved, "it belongs to Kubernetes")
	}
	if owner, ok := reserved[namespace.Name]; ok {
		return keepf(ReasonReserved, "it belongs to %s", owner)
	}
	if Protected(namespace) {
		return keepf(ReasonProtected, "it has the label %s", v1alpha1.ProtectedLabel)
	}
	return nil
}

// Protected reports whether an object has the protected label. Any value counts, unless it parses as false.
func Protected(object metav1.Object) bool {
	value, labelled := object.GetLabels()[v1alpha1.ProtectedLabel]
	protected, err := strconv.ParseBool(value)
	return labelled && (protected || err != nil)
}

// Created reports whether this very tenant created this very namespace. A
// namespace restored from a backup has the annotation, but another UID.
func Created(tenant *v1alpha1.FunctionTenant, namespace *corev1.Namespace) bool {
	recorded := tenant.Status.NamespaceUID
	return namespace.Annotations[v1alpha1.CreatedByAnnotation] == string(tenant.UID) && (recorded == "" || recorded == namespace.UID)
}

// KeepFromTenant returns the rule, if any, that forbids a tenant to delete its namespace.
func KeepFromTenant(tenant *v1alpha1.FunctionTenant, namespace *corev1.Namespace, reserved Reserved) *Keep {
	if keep := keepAlways(namespace, reserved); keep != nil {
		return keep
	}
	if Protected(tenant) {
		return protectedTenant
	}
	if !Created(tenant, namespace) {
		return keepf(ReasonNotCreated, "this tenant did not create it")
	}
	return nil
}
