package tenant

import (
	"context"
	"fmt"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/internal/fission"
	"functionapp.dev/operator/internal/tenancy/expiry"
	"functionapp.dev/operator/internal/tenancy/teardown"
)

// observation is all that a decision about a tenant rests on.
type observation struct {
	expiry.TenantFacts
	system fission.SystemNamespaces
	// notServed says why Fission would run no function in the namespace.
	notServed      *v1alpha1.Failure
	holdsMasterKey bool
	// uninstalling says that the tenant is being deleted because its CRD is.
	uninstalling bool
}

func (r *Reconciler) observe(ctx context.Context, tenant *v1alpha1.FunctionTenant) (observed observation, err error) {
	observed.Tenant, observed.Now, observed.system = tenant, r.Clock.Now(), r.SystemNamespaces
	if observed.Reserved, err = teardown.CachedReserved(ctx, r.Live, r.SystemNamespaces); err != nil {
		return observed, err
	}
	namespace := &corev1.Namespace{}
	if err := r.Live.Get(ctx, client.ObjectKey{Name: tenant.Name}, namespace); err != nil {
		return observed, client.IgnoreNotFound(err)
	}
	observed.Namespace = namespace

	if tenant.DeletionTimestamp != nil {
		observed.uninstalling, err = r.crdTerminating(ctx)
		return observed, err
	}
	if tracksActivity(tenant) && tenant.Status.ExpiredAt == nil {
		observed.Reading = r.Activity.Snapshot(ctx, maxSnapshotAge(tenant)).Read(ctx, tenant.Name, observed.NeedsInFlightCheck())
	}
	if observed.notServed, err = r.Fission.CheckNamespaceServed(ctx, tenant.Name); err != nil {
		return observed, fmt.Errorf("asking whether Fission serves the namespace: %w", err)
	}
	secret := metadataOf("v1", "Secret")
	err = r.Live.Get(ctx, client.ObjectKey{Namespace: tenant.Name, Name: fission.MasterKeySecret}, secret)
	observed.holdsMasterKey = err == nil
	return observed, client.IgnoreNotFound(err)
}

func tracksActivity(tenant *v1alpha1.FunctionTenant) bool {
	return tenant.Spec.Expiry != nil && tenant.Spec.Expiry.IdleFor != ""
}

// maxSnapshotAge lets tenants share one scrape of the routers. A tenant that has been warned might expire now, so it gets a fresh one.
func maxSnapshotAge(tenant *v1alpha1.FunctionTenant) time.Duration {
	if tenant.Status.WarnedAt != nil {
		return 0
	}
	return expiry.ReadingInterval(tenant.Spec.Expiry.IdleFor) / 2
}

func (r *Reconciler) crdTerminating(ctx context.Context) (bool, error) {
	crd := metadataOf("apiextensions.k8s.io/v1", "CustomResourceDefinition")
	err := r.Live.Get(ctx, client.ObjectKey{Name: "functiontenants." + v1alpha1.GroupVersion.Group}, crd)
	if apierrors.IsNotFound(err) {
		return true, nil
	}
	return crd.DeletionTimestamp != nil, err
}

func metadataOf(apiVersion, kind string) *metav1.PartialObjectMetadata {
	return &metav1.PartialObjectMetadata{TypeMeta: metav1.TypeMeta{APIVersion: apiVersion, Kind: kind}}
}
