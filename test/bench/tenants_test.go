package bench

import (
	"fmt"
	"maps"
	"slices"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/test/figures"
	. "functionapp.dev/operator/test/harness"
)

var _ = Describe("Tenants", Label("tenants"), func() {
	const rounds = 11

	It("become Ready", func() {
		spec := v1alpha1.FunctionTenantSpec{
			Quota:  Quota("limits.cpu", "4", "limits.memory", "8Gi", "count/functionapps.functionapp.dev", "20"),
			Owners: []v1alpha1.Owner{{Kind: "Group", Name: "bench"}},
		}
		var ready figures.Samples
		for range rounds {
			ready = append(ready, timed(func() { NewTenant("ready", spec).WaitReady() }))
		}
		figures.RecordUnder("A new tenant is Ready", ready, 2*time.Second)
	})

	It("explain a full quota", func() {
		tenant := NewTenant("full", v1alpha1.FunctionTenantSpec{Quota: Quota("limits.cpu", "1")}).WaitReady()
		app := Deploy(tenant.Name, "app", PythonSaying("v1", 0))
		var explained figures.Samples
		for round := range rounds {
			explained = append(explained, timed(func() {
				app.Edit(PythonSaying(fmt.Sprint("update ", round), 0)).WaitReason(v1alpha1.ReasonQuotaExceeded)
			}))
			app.Edit(PythonSaying("v1", 0)).WaitReady()
		}
		figures.RecordUnder("An update to `QuotaExceeded` in status", explained, 2*time.Second)
	})
})

var _ = It("A cleanup policy lists 500 namespaces, then deletes them at its rate", Label("cleanup"), func() {
	const leftovers, perMinute = 500, 200
	name := UniqueName("leftover")
	// Fission's onboarding of 500 namespaces would be most of what is measured.
	labels := client.MatchingLabels{"bench": name, "fission.io/enabled": "false"}
	for i := range leftovers {
		namespace := &corev1.Namespace{ObjectMeta: Named("", fmt.Sprint(name, "-", i))}
		namespace.Labels = labels
		Create(namespace)
	}
	policy := &v1alpha1.NamespaceCleanupPolicy{ObjectMeta: Named("", name), Spec: v1alpha1.NamespaceCleanupPolicySpec{
		Match: v1alpha1.NamespaceMatch{NamePrefixes: []string{name + "-"}}, Expiry: v1alpha1.Expiry{After: "1ms"},
		GracePeriod: "1s", MaxDeletionsPerMinute: new(int32(perMinute)),
	}}
	deletedAt := map[string]time.Time{}
	status := func() v1alpha1.NamespaceCleanupPolicyStatus {
		current := &v1alpha1.NamespaceCleanupPolicy{}
		Expect(K8s.Get(Ctx, client.ObjectKeyFromObject(policy), current)).To(Succeed())
		for _, deletion := range current.Status.Deletions {
			if !deletion.Pending {
				deletedAt[deletion.Namespace] = deletion.At.Time
			}
		}
		return current.Status
	}

	listed := timed(func() {
		Create(policy)
		Eventually(status).WithPolling(50 * time.Millisecond).Should(HaveField("Expired", BeEquivalentTo(leftovers)))
	})
	Expect(List(&corev1.NamespaceList{}, labels).Items).To(And(HaveLen(leftovers), HaveEach(HaveField("DeletionTimestamp", BeNil()))))

	Update(policy, func() { policy.Spec.Mode = v1alpha1.CleanupDelete })
	Eventually(status, 10*time.Minute, time.Second).Should(HaveField("Deleted", BeEquivalentTo(leftovers)))
	Expect(deletedAt).To(HaveLen(leftovers))
	times := slices.SortedFunc(maps.Values(deletedAt), time.Time.Compare)
	most := 0
	for first, at := range times {
		end, _ := slices.BinarySearchFunc(times, at.Add(time.Minute), time.Time.Compare)
		most = max(most, end-first)
	}
	figures.Record("Cleanup of 500 namespaces",
		fmt.Sprintf("listed in %.2g s; deleted over %.0f s, at most %d in any minute", listed.Seconds(), times[leftovers-1].Sub(times[0]).Seconds(), most),
		fmt.Sprintf("at most %d in any minute", perMinute), most <= perMinute)
	Eventually(func() []corev1.Namespace { return List(&corev1.NamespaceList{}, labels).Items }, 15*time.Minute, 2*time.Second).Should(BeEmpty())
})
