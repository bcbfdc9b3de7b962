package tenant

import (
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/internal/tenancy/expiry"
	"functionapp.dev/operator/internal/tenancy/teardown"
)

type action int

const (
	// doNothing changes nothing.
	doNothing action = iota
	// writeStatusOnly only writes the status. The next reconcile acts on it.
	writeStatusOnly
	// provision makes the namespace and its contents what the spec says.
	provision
	// deprovision removes the tenant's objects from a namespace that it may no longer use.
	deprovision
	tearDown
	awaitTermination
	// removeFinalizer lets the deletion of a tenant finish.
	removeFinalizer
	// deleteTenant deletes a tenant that expired long ago.
	deleteTenant
)

type plan struct {
	action action
	expiry expiry.TenantVerdict
	// failure is why the tenant cannot be Ready until someone acts.
	failure  *v1alpha1.Failure
	contents contents
	// since is when the teardown began.
	since time.Time
	// keptBecause is why the namespace stays although the deletion policy would delete it.
	keptBecause string
}

func decide(observed observation, ceilings Ceilings) plan {
	if observed.Tenant.DeletionTimestamp != nil {
		return decideDeletion(observed)
	}
	tenant, namespace := observed.Tenant, observed.Namespace
	next := plan{expiry: expiry.JudgeTenant(observed.TenantFacts)}
	if next.expiry.Expired() {
		next.action, next.since = expiredAction(observed, next.expiry), next.expiry.ExpiredAt
		return next
	}
	if namespace != nil && namespace.DeletionTimestamp != nil {
		if expiry.Created(tenant, namespace) {
			next.action = awaitTermination
		}
		return next
	}
	if next.failure = checkNamespace(observed); next.failure != nil {
		next.action = deprovision
		return next
	}
	next.failure = ceilings.check(tenant, namespace, observed.Now)
	switch {
	case namespace == nil && next.failure != nil:
	case namespace == nil && (tenant.Status.NamespaceUID != "" || tenant.Status.ExpiredAt != nil):
		// A crash after making the new namespace must not leave the status describing the old one.
		next.action = writeStatusOnly
	default:
		next.action, next.contents = provision, wantedContents(observed, ceilings)
	}
	return next
}

func expiredAction(observed observation, verdict expiry.TenantVerdict) action {
	switch {
	case verdict.DeleteNamespace:
		return tearDown
	case verdict.DeleteTenant:
		return deleteTenant
	case !observed.Tenant.Status.ExpiredAt.Equal(&metav1.Time{Time: verdict.ExpiredAt}): // The expiry is new, or was decided again after an outage.
		return writeStatusOnly
	case observed.Namespace != nil && expiry.Created(observed.Tenant, observed.Namespace):
		return awaitTermination
	}
	return doNothing
}

func decideDeletion(observed observation) plan {
	tenant, namespace := observed.Tenant, observed.Namespace
	if namespace == nil || !tenant.Spec.DeletesNamespace() {
		return plan{action: removeFinalizer}
	}
	if observed.uninstalling {
		return plan{action: removeFinalizer, keptBecause: "the FunctionTenant CRD is being removed"}
	}
	if keep := expiry.KeepFromTenant(tenant, namespace, observed.Reserved); keep != nil {
		return plan{action: removeFinalizer, keptBecause: keep.Message}
	}
	if namespace.DeletionTimestamp != nil {
		return plan{action: awaitTermination}
	}
	return plan{action: tearDown, since: tenant.DeletionTimestamp.Time}
}

// checkNamespace returns a failure if the tenant may not use the namespace of its name.
func checkNamespace(observed observation) *v1alpha1.Failure {
	name, namespace := observed.Tenant.Name, observed.Namespace
	if owner := observed.Reserved[name]; owner != "" && owner != teardown.ListedByFission {
		return v1alpha1.Failuref(v1alpha1.ReasonNamespaceReserved, "Namespace %s belongs to %s. Give the tenant another name.", name, owner)
	}
	if namespace != nil && namespace.Labels[v1alpha1.TenantLabel] != name && !expiry.Created(observed.Tenant, namespace) {
		return v1alpha1.Failuref(v1alpha1.ReasonNamespaceTaken,
			"Namespace %s exists, and this tenant did not create it. To let the tenant take it over: kubectl label --overwrite namespace %s %s=%s",
			name, name, v1alpha1.TenantLabel, name)
	}
	return nil
}
