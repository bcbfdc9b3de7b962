package functiontenant

import (
	"context"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"

	"functionapp.dev/operator/api/v1alpha1"
)

// outcome is what a pass achieved.
type outcome struct {
	// namespace and quota are as provisioning left them, or nil.
	namespace *corev1.Namespace
	quota     *corev1.ResourceQuota
	// waitingFor names what a teardown waits for, and holders what keeps a deleted namespace from going.
	waitingFor, holders string
	// released says that the tenant has gone, and has no status to write.
	released bool
}

func (r *Reconciler) apply(ctx context.Context, seen observation, next plan) (done outcome, err error) {
	tenant := seen.Tenant
	switch next.action {
	case provision:
		if err := r.setFinalizer(ctx, tenant, tenant.Spec.DeletesNamespace()); err != nil {
			return done, err
		}
		if done.namespace, err = r.applyNamespace(ctx, seen, next); err != nil {
			return done, fmt.Errorf("namespace %s: %w", tenant.Name, err)
		}
		done.quota, err = r.applyContents(ctx, tenant, next.contents)
	case withdraw:
		_, err = r.applyContents(ctx, tenant, contents{})
	case tearDown:
		done.waitingFor, err = r.Remover.Continue(ctx, seen.Namespace, next.since)
	case awaitTermination:
		done.holders, err = r.Remover.Unstick(ctx, seen.Namespace)
	case release:
		done.released, err = true, r.release(ctx, seen, next.kept)
	case deleteRecord:
		unchanged := client.Preconditions{UID: &tenant.UID, ResourceVersion: &tenant.ResourceVersion}
		done.released, err = true, client.IgnoreNotFound(r.Client.Delete(ctx, tenant, unchanged))
	}
	return done, err
}

func (r *Reconciler) release(ctx context.Context, seen observation, kept string) error {
	if !controllerutil.ContainsFinalizer(seen.Tenant, v1alpha1.NamespaceFinalizer) {
		return nil
	}
	if err := r.setFinalizer(ctx, seen.Tenant, false); err != nil {
		return client.IgnoreNotFound(err)
	}
	if kept != "" {
		r.announce(ctx, seen, corev1.EventTypeNormal, "NamespaceKept", fmt.Sprintf("Namespace %s stays, because %s.", seen.Tenant.Name, kept))
	}
	return nil
}

// setFinalizer is for tenants that take their namespace with them. The others can be deleted while the operator is away.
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

func (r *Reconciler) applyNamespace(ctx context.Context, seen observation, next plan) (*corev1.Namespace, error) {
	wanted := func(current *corev1.Namespace) *corev1.Namespace {
		return wantedNamespace(seen.Tenant, current, next.expiry.ExpiresAt)
	}
	namespace := seen.Namespace.DeepCopy()
	if namespace == nil {
		namespace = wanted(nil)
	}
	err := r.converge(ctx, seen.Tenant, namespace, func() { *namespace = *wanted(namespace) })
	if err != nil {
		return nil, err
	}
	return namespace, nil
}
