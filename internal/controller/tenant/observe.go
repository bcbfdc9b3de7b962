package functiontenant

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
	homes fission.Homes
	// notServed says why Fission would run no function in the namespace.
	notServed      *v1alpha1.Failure
	holdsMasterKey bool
	// uninstalling says that the tenant is being deleted because its CRD is.
	uninstalling bool
}

func (r *Reconciler) observe(ctx context.Context, tenant *v1alpha1.FunctionTenant) (seen observation, err error) {
	seen.Tenant, seen.Now, seen.homes = tenant, r.Clock.Now(), r.Homes
	if seen.Reserved, err = teardown.RecentlyReserved(ctx, r.Live, r.Homes); err != nil {
		return seen, err
	}
	namespace := &corev1.Namespace{}
	if err := r.Live.Get(ctx, client.ObjectKey{Name: tenant.Name}, namespace); err != nil {
		return seen, client.IgnoreNotFound(err)
	}
	seen.Namespace = namespace

	if tenant.DeletionTimestamp != nil {
		seen.uninstalling, err = r.crdIsGoing(ctx)
		return seen, err
	}
	if tracksActivity(tenant) && tenant.Status.ExpiredAt == nil {
		seen.Reading = r.Activity.Survey(ctx, readingAge(tenant)).Read(ctx, tenant.Name, seen.NeedsCloseReading())
	}
	if seen.notServed, err = r.Fission.Serves(ctx, tenant.Name); err != nil {
		return seen, fmt.Errorf("asking whether Fission serves the namespace: %w", err)
	}
	secret := metadataOf("v1", "Secret")
	err = r.Live.Get(ctx, client.ObjectKey{Namespace: tenant.Name, Name: fission.MasterKeySecret}, secret)
	seen.holdsMasterKey = err == nil
	return seen, client.IgnoreNotFound(err)
}

func tracksActivity(tenant *v1alpha1.FunctionTenant) bool {
	return tenant.Spec.Expiry != nil && tenant.Spec.Expiry.IdleFor != ""
}

// readingAge lets tenants share a look at the routers, but not one that has been warned and so might expire now.
func readingAge(tenant *v1alpha1.FunctionTenant) time.Duration {
	if tenant.Status.WarnedAt != nil {
		return 0
	}
	return expiry.ReadingInterval(tenant.Spec.Expiry.IdleFor) / 2
}

func (r *Reconciler) crdIsGoing(ctx context.Context) (bool, error) {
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
