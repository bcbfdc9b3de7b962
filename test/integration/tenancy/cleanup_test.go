package tenancy

import (
	"fmt"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/internal/tenancy/teardown"
)

func newPolicy(prefix, rest string) *v1alpha1.NamespaceCleanupPolicy {
	GinkgoHelper()
	name := unique("policy")
	create(parsed("NamespaceCleanupPolicy", name, `{match: {namePrefixes: [`+prefix+`]}, `+rest+`}`))
	return &v1alpha1.NamespaceCleanupPolicy{ObjectMeta: named("", name)}
}

func count(field string, expected int) OmegaMatcher {
	return HaveField("Status."+field, BeEquivalentTo(expected))
}

var beMarked = HaveField("Annotations", HaveKey(v1alpha1.MarkedAtAnnotation))

var _ = Describe("A cleanup policy", func() {
	It("lists 500 leftovers in a dry run, then deletes them at its rate, restart or not", func() {
		prefix := unique("diag")
		labels := client.MatchingLabels{"test": prefix, "fission.io/enabled": "false"}
		for i := range 500 {
			create(&corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: fmt.Sprint(prefix, "-", i), Labels: labels}})
		}
		intact := func() (left []corev1.Namespace) {
			var list corev1.NamespaceList
			Expect(kit.Client.List(ctx, &list, labels)).To(Succeed())
			for _, leftover := range list.Items {
				if leftover.DeletionTimestamp == nil {
					left = append(left, leftover)
				}
			}
			return left
		}
		policy := newPolicy(prefix, `expiry: {after: 24h}, maxDeletionsPerMinute: 30`)
		Eventually(current(policy)).Should(And(count("Matched", 500), count("Expired", 0), HaveField("Status.Next", HaveLen(20))))
		kit.Clock.Step(48 * time.Hour)
		Eventually(current(policy)).Should(And(count("Expired", 500), haveReason(v1alpha1.ReasonDryRun)))
		Expect(intact()).To(And(HaveLen(500), HaveEach(HaveField("Annotations", BeEmpty()))))

		patch(policy, `spec: {mode: Delete}`)
		Eventually(intact).WithPolling(500 * time.Millisecond).Should(And(HaveLen(500), HaveEach(beMarked)))
		kit.Clock.Step(11 * time.Minute)
		Eventually(current(policy)).Should(count("Deleted", 30))
		Expect(kit.RestartOperator()).To(Succeed())
		Consistently(current(policy), time.Second).Should(count("Deleted", 30))
		kit.Clock.Step(time.Minute)
		Eventually(current(policy)).Should(count("Deleted", 60))
		Expect(intact()).To(HaveLen(440))

		patch(policy, `spec: {maxDeletionsPerMinute: 600}`)
		Eventually(current(policy), 3*time.Minute, 500*time.Millisecond).Should(And(count("Deleted", 500), count("Matched", 0)))
		Expect(intact()).To(BeEmpty())
	})

	It("warns, waits out the grace period across a restart, and leaves a record", func() {
		prefix := unique("l1-test")
		doomed, renewed := namespace(prefix+"-doomed"), namespace(prefix+"-renewed")
		create(doomed)
		create(renewed)
		deploy(doomed.Name)
		tenant := newTenant(prefix+"-tenant", `{}`)
		Eventually(current(tenant)).Should(havePhase(v1alpha1.TenantReady))
		policy := newPolicy(prefix, `expiry: {after: 1h}, mode: Delete`)
		Eventually(current(doomed)).Should(HaveField("Annotations", HaveKey(v1alpha1.ExpiresAtAnnotation)))

		kit.Clock.Step(61 * time.Minute)
		Eventually(eventsAbout(doomed.Name, doomed.Name)).Should(ContainElement("Expiring"))
		Eventually(current(renewed)).Should(beMarked)
		renew(renewed)
		Eventually(current(renewed)).ShouldNot(beMarked)

		marks := read(doomed).Annotations
		kit.Clock.Step(8 * time.Minute)
		Expect(kit.RestartOperator()).To(Succeed())
		Consistently(current(doomed)).Should(And(beIntact, HaveField("Annotations", marks)))
		kit.Clock.Step(3 * time.Minute)
		waitGone(doomed)
		Eventually(current(policy)).Should(HaveField("Status.Deletions", ConsistOf(And(
			HaveField("Namespace", doomed.Name), HaveField("Reason", "expired 1h after creation"), HaveField("Pending", false)))))
		Eventually(eventsAbout(metav1.NamespaceDefault, policy.Name)).Should(ContainElement("NamespaceDeleted"))
		Expect(read(namespace(tenant.Name))).To(And(beIntact, Not(beMarked)))

		By("taking its annotations along when it is deleted")
		Expect(kit.Client.Delete(ctx, policy)).To(Succeed())
		Eventually(current(renewed)).Should(And(beIntact, HaveField("Annotations", HaveLen(1))))
	})

	It("reports a namespace that is stuck, and goes on with the others", func() {
		prefix := unique("sa-verify")
		stuck, other := namespace(prefix+"-a"), namespace(prefix+"-b")
		create(stuck)
		create(other)
		release := hold(stuck.Name)
		policy := newPolicy(prefix, `expiry: {after: 1ms}, gracePeriod: 0s, mode: Delete`)
		waitGone(other)
		Eventually(current(stuck)).ShouldNot(beIntact)
		kit.Clock.Step(teardown.StuckAfter + time.Second)
		Eventually(current(policy)).Should(haveReason(v1alpha1.ReasonNamespaceStuck, stuck.Name, "example.com/backup"))
		release()
		Eventually(current(policy)).Should(haveReason(v1alpha1.ReasonEnforcing))
	})

	It("says when its selector is invalid", func() {
		policy := newPolicy(unique("rbac-verify"), `expiry: {after: 1h}`)
		patch(policy, `spec: {match: {selector: {matchLabels: {"a b": c}}}}`)
		Eventually(current(policy)).Should(haveCondition(v1alpha1.ConditionStalled, v1alpha1.ReasonInvalidPolicy, "a b"))
	})
})
