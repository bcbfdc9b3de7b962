package tenant

import (
	"context"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/internal/tenancy/teardown"
)

// outcome is what a reconcile achieved.
type outcome struct {
	// namespace and quota are as provisioning left them, or nil.
	namespace *corev1.Namespace
	quota     *corev1.ResourceQuota
	// waitingFor names what a teardown waits for. blockers says what keeps the namespace in Terminating.
	waitingFor, blockers string
	// gone is true if the tenant no longer exists, so that there is no status to write.
	gone bool
}

func (r *Reconciler) apply(ctx context.Context, observed observation, next plan) (done outcome, err error) {
	tenant := observed.Tenant
	switch next.action {
	case provision:
		if err := r.setFinalizer(ctx, tenant, tenant.Spec.DeletesNamespace()); err != nil {
			return done, err
		}
		if done.namespace, err = r.applyNamespace(ctx, observed, next); err != nil {
			return done, fmt.Errorf("namespace %s: %w", tenant.Name, err)
		}
		done.quota, err = r.applyContents(ctx, tenant, next.contents)
	case deprovision:
		_, err = r.applyContents(ctx, tenant, contents{})
	case tearDown:
		done.waitingFor, err = r.Remover.Continue(ctx, observed.Namespace, next.since)
	case awaitTermination:
		err = r.Remover.RemoveStuckFinalizers(ctx, observed.Namespace)
		done.blockers = teardown.Blockers(observed.Namespace, r.Clock.Now())
	case removeFinalizer:
		done.gone, err = true, r.finishDeletion(ctx, observed, next.keptBecause)
	case deleteTenant:
		unchanged := client.Preconditions{UID: &tenant.UID, ResourceVersion: &tenant.ResourceVersion}
		done.gone, err = true, client.IgnoreNotFound(r.Client.Delete(ctx, tenant, unchanged))
	}
	return done, err
}

func (r *Reconciler) finishDeletion(ctx context.Context, observed observation, keptBecause string) error {
	if !controllerutil.ContainsFinalizer(observed.Tenant, v1alpha1.NamespaceFinalizer) {
		return nil
	}
	if err := r.setFinalizer(ctx, observed.Tenant, false); err != nil {
		return client.IgnoreNotFound(err)
	}
	if keptBecause != "" {
		r.recordEvent(ctx, observed, corev1.EventTypeNormal, "NamespaceKept", fmt.Sprintf("Namespace %s stays, because %s.", observed.Tenant.Name, keptBecause))
	}
	return nil
}

// setFinalizer adds or removes the finalizer. Only a tenant that deletes its namespace
// has one, so the others can be deleted while the operator is down.
func (r *Reconciler) setFinalizer(ctx context.Context, tenant *v1alpha1.FunctionTenant, wanted bool) error {
	if controllerutil.ContainsFinalizer(tenant, v1alpha1.NamespaceFinalizer) == wanted {
		return nil
	}
	patch := client.MergeFromWithOptions(tenant.DeepCopy(), client.MergeFromWithOptimisticLock{})
	if wanted {
		controllerutil.AddFinalizer(tenant, v1alpha1.NamespaceFinalizer)
	} else {
		controllerutil.RemoveFinalizer(tenant, v1alpha1.NamespaceFinalizer)
	}
	return r.Client.Patch(ctx, tenant, patch)
}

func (r *Reconciler) applyNamespace(ctx context.Context, observed observation, next plan) (*corev1.Namespace, error) {
	tenant, expiresAt := observed.Tenant, next.expiry.ExpiresAt
	namespace := observed.Namespace.DeepCopy()
	if namespace == nil {
		namespace = wantedNamespace(tenant, nil, expiresAt)
	}
	if err := r.createOrUpdate(ctx, tenant, namespace, func() { *namespace = *wantedNamespace(tenant, namespace, expiresAt) }); err != nil {
		return nil, err
	}
	return namespace, nil
}
