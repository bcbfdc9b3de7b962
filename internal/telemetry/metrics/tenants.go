package metrics

import (
	"cmp"

	"functionapp.dev/operator/api/v1alpha1"
)

var (
	tenantStatus = describe("tenant_status", "Always 1; the labels give a tenant's phase and the reason on Ready.", "tenant", "phase", "reason")
	tenantExpiry = describe("tenant_expiry_timestamp_seconds", "When a tenant's namespace will be deleted if nothing changes.", "tenant")
	quotaLimit   = describe("tenant_quota_limit", "A tenant's quota, in cores, bytes or objects.", "tenant", "resource")
	quotaUsed    = describe("tenant_quota_used", "How much of a tenant's quota is taken.", "tenant", "resource")

	policyStatus = describe("cleanup_status", "Always 1; the labels give a cleanup policy's mode and the reason on Ready.", "policy", "mode", "reason")
	matched      = describe("cleanup_matched_namespaces", "The namespaces that a cleanup policy matches.", "policy")
	expired      = describe("cleanup_expired_namespaces", "Those of them that are past their expiry and not yet deleted.", "policy")
	deleted      = describe("cleanup_deleted_namespaces_total", "The namespaces that a cleanup policy has deleted.", "policy")
)

func (s series) tenant(tenant *v1alpha1.FunctionTenant) {
	status := &tenant.Status
	s.gauge(tenantStatus, 1, tenant.Name, string(cmp.Or(status.Phase, v1alpha1.TenantProvisioning)), readyReason(status.Conditions))
	if status.ExpiredAt != nil {
		return
	}
	if status.ExpiresAt != nil {
		s.gauge(tenantExpiry, float64(status.ExpiresAt.Unix()), tenant.Name)
	}
	for resource, limit := range status.Allowed {
		used := status.Used[resource]
		s.gauge(quotaLimit, limit.AsApproximateFloat64(), tenant.Name, string(resource))
		s.gauge(quotaUsed, used.AsApproximateFloat64(), tenant.Name, string(resource))
	}
}

func (s series) policy(policy *v1alpha1.NamespaceCleanupPolicy) {
	status := &policy.Status
	s.gauge(policyStatus, 1, policy.Name, string(cmp.Or(policy.Spec.Mode, v1alpha1.CleanupDryRun)), readyReason(status.Conditions))
	s.gauge(matched, float64(status.Matched), policy.Name)
	s.gauge(expired, float64(status.Expired), policy.Name)
	s.counter(deleted, float64(status.Deleted), policy.Name)
}
