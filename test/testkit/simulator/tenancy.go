package simulator

import (
	"context"
	"slices"
	"strings"

	fv1 "github.com/fission/fission/pkg/apis/core/v1"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/util/retry"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"

	"functionapp.dev/operator/test/testkit/internal/background"
)

// Tenancy is the value tenancy.mode of Fission's chart.
type Tenancy string

// The tenancy modes decide which namespaces Fission serves.
const (
	// TenancyCluster serves all but those labelled fission.io/enabled=false. It is the simulator's default.
	TenancyCluster Tenancy = "cluster"
	// TenancyDynamic serves those with a FissionTenant or the label fission.io/enabled=true.
	TenancyDynamic Tenancy = "dynamic"
	// TenancyStatic serves default and a fixed list.
	TenancyStatic Tenancy = "static"
)

const enabledLabel = "fission.io/enabled"

// SetTenancy reconfigures Fission, as a chart upgrade would. Existing FissionTenants stay.
func (f *Fission) SetTenancy(ctx context.Context, mode Tenancy, staticNamespaces ...string) error {
	f.locked(func() { f.tenancy = mode })
	labels := map[string]string{"svc": "executor"}
	executor := &appsv1.Deployment{ObjectMeta: metav1.ObjectMeta{Namespace: Namespace, Name: "executor", Labels: labels}}
	return retry.RetryOnConflict(retry.DefaultRetry, func() error {
		_, err := controllerutil.CreateOrUpdate(ctx, f.client, executor, func() error {
			executor.Spec.Selector = &metav1.LabelSelector{MatchLabels: labels}
			executor.Spec.Template.Labels = labels
			executor.Spec.Template.Spec.Containers = []corev1.Container{{Name: "executor", Image: bundleImage, Env: []corev1.EnvVar{
				{Name: "FISSION_TENANCY_MODE", Value: string(mode)},
				{Name: "FISSION_DEFAULT_NAMESPACE", Value: metav1.NamespaceDefault},
				{Name: "FISSION_RESOURCE_NAMESPACES", Value: strings.Join(append([]string{metav1.NamespaceDefault}, staticNamespaces...), ",")},
			}}}
			return nil
		})
		return err
	})
}

func (f *Fission) setupTenancy(manager ctrl.Manager) error {
	err := ctrl.NewControllerManagedBy(manager).For(&corev1.Namespace{}).Owns(&fv1.FissionTenant{}, builder.MatchEveryOwner).
		Complete(background.Reconciler(f.syncNamespace))
	if err != nil {
		return err
	}
	return ctrl.NewControllerManagedBy(manager).For(&fv1.FissionTenant{}).Complete(background.Reconciler(f.syncTenant))
}

// syncNamespace creates or deletes a namespace's FissionTenant, according to its label and the tenancy mode.
func (f *Fission) syncNamespace(ctx context.Context, request ctrl.Request) error {
	var namespace corev1.Namespace
	if err := f.cached.Get(ctx, request.NamespacedName, &namespace); err != nil {
		return client.IgnoreNotFound(err)
	}
	var mode Tenancy
	f.locked(func() { mode = f.tenancy })
	label := namespace.Labels[enabledLabel]
	system := slices.Contains([]string{metav1.NamespaceSystem, metav1.NamespacePublic, corev1.NamespaceNodeLease, Namespace}, namespace.Name)
	wanted := mode == TenancyCluster && !system && label != "false" || mode == TenancyDynamic && label == "true"

	var tenant fv1.FissionTenant
	switch err := f.cached.Get(ctx, request.NamespacedName, &tenant); {
	case apierrors.IsNotFound(err) && wanted && namespace.DeletionTimestamp == nil:
		return f.client.Create(ctx, &fv1.FissionTenant{
			ObjectMeta: metav1.ObjectMeta{
				Name:            namespace.Name,
				Annotations:     map[string]string{fv1.MANAGED_BY_LABEL: "label"},
				OwnerReferences: []metav1.OwnerReference{{APIVersion: "v1", Kind: "Namespace", Name: namespace.Name, UID: namespace.UID}},
			},
			Spec: fv1.FissionTenantSpec{Namespace: namespace.Name},
		})
	case err == nil && mode == TenancyCluster && label == "false" && tenant.Annotations[fv1.MANAGED_BY_LABEL] == "label":
		return f.client.Delete(ctx, &tenant)
	default:
		return client.IgnoreNotFound(err)
	}
}

func (f *Fission) syncTenant(ctx context.Context, request ctrl.Request) error {
	var tenant fv1.FissionTenant
	if err := f.cached.Get(ctx, request.NamespacedName, &tenant); err != nil {
		return client.IgnoreNotFound(err)
	}
	var mode Tenancy
	f.locked(func() { mode = f.tenancy })
	if mode == TenancyStatic || meta.IsStatusConditionTrue(tenant.Status.Conditions, fv1.FissionTenantConditionReady) {
		return nil
	}
	if err := f.cached.Get(ctx, client.ObjectKey{Name: tenant.Spec.Namespace}, &corev1.Namespace{}); err != nil {
		return err
	}
	tenant.Status.ObservedGeneration = tenant.Generation
	meta.SetStatusCondition(&tenant.Status.Conditions, metav1.Condition{
		Type: fv1.FissionTenantConditionReady, Status: metav1.ConditionTrue, Reason: "Onboarded", ObservedGeneration: tenant.Generation,
	})
	return f.client.Status().Update(ctx, &tenant)
}
