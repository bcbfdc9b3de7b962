package tenant

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"reflect"

	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"functionapp.dev/operator/api/v1alpha1"
)

// applyContents writes the objects in a tenant's namespace. It grants the owners access only once the
// quota, limits and NetworkPolicy are in place, but always revokes it at once.
func (r *Reconciler) applyContents(ctx context.Context, tenant *v1alpha1.FunctionTenant, wanted contents) (*corev1.ResourceQuota, error) {
	limits, quota, policy, builders := &corev1.LimitRange{}, &corev1.ResourceQuota{}, &networkingv1.NetworkPolicy{}, &networkingv1.NetworkPolicy{}
	boundsErr := errors.Join(
		r.sync(ctx, tenant, ObjectName, limits, len(wanted.limits) > 0, func() { limits.Spec.Limits = wanted.limits }),
		r.sync(ctx, tenant, ObjectName, quota, len(wanted.quota) > 0, func() { quota.Spec.Hard = wanted.quota }),
		r.sync(ctx, tenant, BuilderPolicyName, builders, wanted.builders != nil, func() { builders.Spec = *wanted.builders }),
		r.sync(ctx, tenant, ObjectName, policy, wanted.isolation != nil, func() { policy.Spec = *wanted.isolation }),
	)
	err := errors.Join(boundsErr,
		r.bind(ctx, tenant, OwnerRole, wanted.owners, boundsErr == nil),
		r.bind(ctx, tenant, SecretsRole, wanted.secretsOwners, boundsErr == nil),
	)
	if boundsErr != nil || len(wanted.quota) == 0 {
		return nil, err
	}
	return quota, err
}

func (r *Reconciler) bind(ctx context.Context, tenant *v1alpha1.FunctionTenant, role string, subjects []rbacv1.Subject, bounded bool) error {
	binding, roleRef := &rbacv1.RoleBinding{}, rbacv1.RoleRef{APIGroup: rbacv1.GroupName, Kind: "ClusterRole", Name: role}
	err := r.Client.Get(ctx, client.ObjectKey{Namespace: tenant.Name, Name: role}, binding)
	if apierrors.IsNotFound(err) && !bounded {
		return nil
	}
	return r.sync(ctx, tenant, role, binding, len(subjects) > 0, func() { binding.RoleRef, binding.Subjects = roleRef, subjects })
}

// needsRecreate reports whether an object is wrong in an immutable field.
func needsRecreate(object client.Object) bool {
	switch object := object.(type) {
	case *corev1.ResourceQuota:
		return len(object.Spec.Scopes) > 0 || object.Spec.ScopeSelector != nil
	case *rbacv1.RoleBinding:
		return object.RoleRef.Kind != "ClusterRole" || object.RoleRef.Name != object.Name
	}
	return false
}

var errRecreating = errors.New("deleted, to be created again")

// sync creates or updates one object in the tenant's namespace with mutate, or deletes it if it is not wanted.
func (r *Reconciler) sync(ctx context.Context, tenant *v1alpha1.FunctionTenant, name string, object client.Object, wanted bool, mutate func()) (err error) {
	defer func() {
		if err != nil {
			err = fmt.Errorf("%s %s: %w", reflect.TypeOf(object).Elem().Name(), name, err)
		}
	}()
	key := client.ObjectKey{Namespace: tenant.Name, Name: name}
	if err = r.Client.Get(ctx, key, object); apierrors.IsNotFound(err) {
		// The cache may lag, and holds some kinds only while they have the tenant's label.
		err = r.Live.Get(ctx, key, object)
	}
	exists := err == nil
	if client.IgnoreNotFound(err) != nil {
		return err
	}
	if !wanted {
		if !exists || !metav1.IsControlledBy(object, tenant) {
			return nil
		}
		return client.IgnoreNotFound(r.Client.Delete(ctx, object))
	}
	if exists && needsRecreate(object) {
		return cmp.Or(client.IgnoreNotFound(r.Client.Delete(ctx, object, client.Preconditions{UID: new(object.GetUID())})), errRecreating)
	}

	object.SetNamespace(key.Namespace)
	object.SetName(key.Name)
	return r.createOrUpdate(ctx, tenant, object, func() {
		object.SetLabels(labels.Merge(object.GetLabels(), labels.Set{v1alpha1.TenantLabel: tenant.Name}))
		object.SetOwnerReferences([]metav1.OwnerReference{*metav1.NewControllerRef(tenant, v1alpha1.GroupVersion.WithKind("FunctionTenant"))})
		mutate()
	})
}
