package functiontenant

import (
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/internal/tenancy/expiry"
	"functionapp.dev/operator/internal/tenancy/teardown"
)

type action int

const (
	// rest changes nothing.
	rest action = iota
	// recordFirst only writes the status, on which the next pass acts.
	recordFirst
	// provision makes the namespace and its contents what the spec says.
	provision
	// withdraw takes the tenant's objects out of a namespace that it may no longer use.
	withdraw
	tearDown
	awaitTermination
	// release lets a deleted tenant go.
	release
	// deleteRecord deletes a tenant that expired long ago.
	deleteRecord
)

type plan struct {
	action action
	expiry expiry.TenantVerdict
	// refusal is why the tenant cannot be Ready until someone acts.
	refusal  *v1alpha1.Failure
	contents contents
	// since is when the teardown began.
	since time.Time
	// kept is why release leaves a namespace that the deletion policy would delete.
	kept string
}

func decide(seen observation, ceilings Ceilings) plan {
	if seen.Tenant.DeletionTimestamp != nil {
		return decideDeletion(seen)
	}
	tenant, namespace := seen.Tenant, seen.Namespace
	next := plan{expiry: expiry.JudgeTenant(seen.TenantFacts)}
	if next.expiry.Expired() {
		next.action, next.since = whenExpired(seen, next.expiry), next.expiry.ExpiredAt
		return next
	}
	if namespace != nil && namespace.DeletionTimestamp != nil {
		if expiry.Created(tenant, namespace) {
			next.action = awaitTermination
		}
		return next
	}
	if next.refusal = mayUse(seen); next.refusal != nil {
		next.action = withdraw
		return next
	}
	next.refusal = ceilings.check(tenant, namespace, seen.Now)
	switch {
	case namespace == nil && next.refusal != nil:
	case namespace == nil && (tenant.Status.NamespaceUID != "" || tenant.Status.ExpiredAt != nil):
		// A crash after making the new namespace must not leave the status describing the old one.
		next.action = recordFirst
	default:
		next.action, next.contents = provision, wantedContents(seen, ceilings)
	}
	return next
}

func whenExpired(seen observation, verdict expiry.TenantVerdict) action {
	switch {
	case verdict.DeleteNamespace:
		return tearDown
	case verdict.DeleteRecord:
		return deleteRecord
	case !seen.Tenant.Status.ExpiredAt.Equal(&metav1.Time{Time: verdict.ExpiredAt}): // It is new, or made afresh after an outage.
		return recordFirst
	case seen.Namespace != nil && expiry.Created(seen.Tenant, seen.Namespace):
		return awaitTermination
	}
	return rest
}

func decideDeletion(seen observation) plan {
	tenant, namespace := seen.Tenant, seen.Namespace
	if namespace == nil || !tenant.Spec.DeletesNamespace() {
		return plan{action: release}
	}
	if seen.uninstalling {
		return plan{action: release, kept: "the FunctionTenant CRD is being removed"}
	}
	if keep := expiry.KeepFromTenant(tenant, namespace, seen.Reserved); keep != nil {
		return plan{action: release, kept: keep.Message}
	}
	if namespace.DeletionTimestamp != nil {
		return plan{action: awaitTermination}
	}
	return plan{action: tearDown, since: tenant.DeletionTimestamp.Time}
}

// mayUse says why the namespace of the tenant's name is not for it.
func mayUse(seen observation) *v1alpha1.Failure {
	name, namespace := seen.Tenant.Name, seen.Namespace
	if owner := seen.Reserved[name]; owner != "" && owner != teardown.ListedByFission {
		return v1alpha1.Failuref(v1alpha1.ReasonNamespaceReserved, "Namespace %s belongs to %s. Give the tenant another name.", name, owner)
	}
	if namespace != nil && namespace.Labels[v1alpha1.TenantLabel] != name && !expiry.Created(seen.Tenant, namespace) {
		return v1alpha1.Failuref(v1alpha1.ReasonNamespaceTaken,
			"Namespace %s exists, and this tenant did not create it. To let the tenant take it over: kubectl label --overwrite namespace %s %s=%s",
			name, name, v1alpha1.TenantLabel, name)
	}
	return nil
}
