package tenancy

import (
	"slices"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"functionapp.dev/operator/api/v1alpha1"
	tenantcontroller "functionapp.dev/operator/internal/controller/tenant"
	"functionapp.dev/operator/test/mutating"
	"functionapp.dev/operator/test/testkit"
)

var _ = Describe("A tenant's objects", func() {
	const level = "pod-security.kubernetes.io/enforce"
	pods := func(quota *corev1.ResourceQuota) func() string {
		return func() string { return read(quota).Spec.Hard.Pods().String() }
	}

	It("stay as admission made them, and are still put back after a real edit", func() {
		name, resources := unique("team"), []string{"resourcequotas", "limitranges", "networkpolicies", "rolebindings"}
		mutating.Install(ctx, kit.Client, name, resources, func(object *unstructured.Unstructured) {
			mutating.Set(object, "Namespace", "restricted", "metadata", "labels", level)
			mutating.Set(object, "ResourceQuota", "0", "spec", "hard", "services.nodeports")
			mutating.Set(object, "LimitRange", []any{map[string]any{"type": "Container", "max": map[string]any{"cpu": "1", "memory": "1Gi"}}}, "spec", "limits")
			mutating.Set(object, "NetworkPolicy", []any{"Ingress", "Egress"}, "spec", "policyTypes")
			mutating.Set(object, "RoleBinding", []any{map[string]any{"kind": "Group", "name": "sso:team"}}, "subjects")
		})
		tenant := newTenant(name, fullSpec)
		Eventually(current(tenant)).Should(havePhase(v1alpha1.TenantReady))
		quota := &corev1.ResourceQuota{ObjectMeta: named(name, tenantcontroller.ObjectName)}
		patch(quota, `spec: {hard: {pods: 400}}`)
		Eventually(pods(quota)).Should(Equal("10"))
		patch(tenant, `spec: {quota: {pods: 20}}`)
		Eventually(current(tenant)).Should(And(havePhase(v1alpha1.TenantReady), HaveField("Status.ObservedGeneration", tenant.Generation)))
		Expect(pods(quota)()).To(Equal("20"))
		Expect(read(namespace(name)).Labels).To(HaveKeyWithValue(level, "restricted"))

		Expect(kit.StopOperator()).To(Succeed())
		before := len(kit.Writes())
		Expect(kit.StartOperator()).To(Succeed())
		Consistently(func() []testkit.Write { return kit.Writes()[before:] }, time.Second).
			ShouldNot(ContainElement(HaveField("Resource", BeElementOf(slices.Concat(resources, []string{"namespaces"})))))
	})

	It("are put back at a bounded rate when someone keeps editing them", func() {
		tenant := readyTenant(fullSpec)
		quota := &corev1.ResourceQuota{ObjectMeta: named(tenant.Name, tenantcontroller.ObjectName)}
		started := kit.Clock.Now()
		for range 10 {
			patch(quota, `spec: {hard: {pods: 400}}`)
			Eventually(pods(quota)).Should(Equal("10"))
		}
		patch(quota, `spec: {hard: {pods: 400}}`)
		Eventually(func() string {
			kit.Clock.Step(time.Second)
			return pods(quota)()
		}).Should(Equal("10"))
		Expect(kit.Clock.Since(started)).To(BeNumerically(">=", 10*time.Second))
	})
})
