package e2e

import (
	"fmt"
	"net/http"
	"time"

	fissionv1 "github.com/fission/fission/pkg/apis/core/v1"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"

	"functionapp.dev/operator/api/v1alpha1"
	. "functionapp.dev/operator/test/harness"
)

const idleFor = 4 * time.Second

func expire(when v1alpha1.Expiry) func(*v1alpha1.FunctionTenantSpec) {
	return func(spec *v1alpha1.FunctionTenantSpec) { spec.Expiry = &when }
}

func expireWhenIdle() func(*v1alpha1.FunctionTenantSpec) {
	return expire(v1alpha1.Expiry{IdleFor: v1alpha1.Duration(idleFor.String())})
}

func notExpired() OmegaMatcher { return HaveField("ExpiredAt", BeNil()) }

var _ = Describe("Expiry", Label("tenants"), func() {
	It("warns, lets a call finish, removes a tenant in mid-rollout and leaves a record", func() {
		tenant := NewTenant("expiring", v1alpha1.FunctionTenantSpec{Expiry: &v1alpha1.Expiry{After: "1h"}}).WaitReady()
		Expect(Kubectl("get", "namespace", tenant.Name, "--output=yaml")).To(ContainSubstring(v1alpha1.ExpiresAtAnnotation))
		app := Deploy(tenant.Name, "app", sleeper("nodejs", "v1"))
		app.Edit(sleeper("nodejs", "v2"), CanaryWeight(0)).WaitReady()
		call := beginLongCall(app, 6*time.Second)

		tenant.Edit(expire(v1alpha1.Expiry{After: "1s"})).WaitFor(HaveField("Phase", v1alpha1.TenantExpired))
		Expect(call.Wait()).To(ConsistOf(Say("v1")))
		WaitGone(tenant.Namespace())
		WaitGone(&fissionv1.FissionTenant{ObjectMeta: Named("", tenant.Name)})
		Expect(app.Call().Status).To(Equal(http.StatusNotFound))
		Expect(ClusterEvents("FunctionTenant", tenant.Name)).To(And(
			ContainElements(HaveField("Reason", "Expiring"), HaveField("Reason", v1alpha1.ReasonExpired)),
			Not(ContainElement(HaveField("Reason", v1alpha1.ReasonNamespaceStuck)))))
		Expect(tenant.Status().Phase).To(Equal(v1alpha1.TenantExpired))

		By("bringing it back with a later expiry")
		tenant.Edit(expire(v1alpha1.Expiry{After: "1h"})).WaitReady()
	})

	It("spares a tenant for as long as it is called", func() {
		tenant := NewTenant("called", v1alpha1.FunctionTenantSpec{}).WaitReady()
		traffic := Deploy(tenant.Name, "app", PythonSaying("v1", 0)).StartTraffic(1, 200*time.Millisecond)
		tenant.Edit(expireWhenIdle()).WaitFor(HaveField("ActivityDigest", Not(BeEmpty())))
		Consistently(tenant.Status, 3*idleFor).Should(notExpired())

		answers := traffic.ExpectNoLoss()
		status := tenant.WaitFor(HaveField("Phase", v1alpha1.TenantExpired))
		Expect(status.ExpiredAt.Time).To(BeTemporally(">=", answers[len(answers)-2].Start.Add(idleFor)))
	})

	It("by policy lists test namespaces first, then deletes all but the protected one", Label("extended"), func() {
		prefix := UniqueName("leftover") + "-"
		for name, labels := range map[string]map[string]string{"empty": nil, "used": nil, "kept": {v1alpha1.ProtectedLabel: "true"}} {
			namespace := &corev1.Namespace{ObjectMeta: Named("", prefix+name)}
			namespace.Labels = labels
			Create(namespace)
		}
		Deploy(prefix+"used", "app", PythonSaying("v1", 0))
		policy := &v1alpha1.NamespaceCleanupPolicy{ObjectMeta: Named("", prefix+"policy"), Spec: v1alpha1.NamespaceCleanupPolicySpec{
			Match: v1alpha1.NamespaceMatch{NamePrefixes: []string{prefix}}, Expiry: v1alpha1.Expiry{After: "1s", IdleFor: "2s"}, GracePeriod: "2s",
		}}
		Create(policy)
		Eventually(Kubectl).WithArguments("fnapp", "cleanup", "plan", policy.Name).WithPolling(time.Second).Should(And(
			MatchRegexp(prefix+`empty +WouldDelete `), MatchRegexp(prefix+`used +WouldDelete `), MatchRegexp(prefix+`kept +Keep .*protected`)))

		Update(policy, func() { policy.Spec.Mode = v1alpha1.CleanupDelete })
		for _, name := range []string{"empty", "used"} {
			WaitGone(&corev1.Namespace{ObjectMeta: Named("", prefix+name)})
			Expect(ClusterEvents("NamespaceCleanupPolicy", policy.Name)).
				To(ContainElement(HaveField("Message", HavePrefix(fmt.Sprintf("Deleted namespace %s%s,", prefix, name)))))
		}
		Expect(Kubectl("get", "namespace", prefix+"kept")).To(ContainSubstring("Active"))
	})
})
