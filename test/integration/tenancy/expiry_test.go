package tenancy

import (
	"net/http"
	"time"

	fissionv1 "github.com/fission/fission/pkg/apis/core/v1"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"
	kstatus "sigs.k8s.io/cli-utils/pkg/kstatus/status"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/internal/tenancy/expiry"
	"functionapp.dev/operator/internal/tenancy/teardown"
)

func renew(object client.Object) {
	GinkgoHelper()
	patch(object, `metadata: {annotations: {functionapp.dev/renewed-at: "`+expiry.Format(kit.Clock.Now())+`"}}`)
}

// expire takes a tenant through its warning to its deadline.
func expire(tenant *v1alpha1.FunctionTenant) {
	GinkgoHelper()
	stepTo(read(tenant).Status.ExpiresAt.Time)
	Eventually(current(tenant)).Should(havePhase(v1alpha1.TenantExpiring))
	stepTo(read(tenant).Status.ExpiresAt.Time)
	Eventually(current(tenant)).Should(havePhase(v1alpha1.TenantExpired))
}

// hold keeps a namespace in Terminating until the function that it returns is called.
func hold(name string) (release func()) {
	GinkgoHelper()
	held := &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Namespace: name, Name: "held", Finalizers: []string{"example.com/backup"}}}
	create(held)
	// Kubernetes' namespace controller, which envtest lacks, would write this.
	Expect(kit.Client.Status().Patch(ctx, namespace(name), client.RawPatch(types.MergePatchType, []byte(`{"status": {"conditions": [
		{"type": "NamespaceFinalizersRemaining", "status": "True", "message": "Finalizers remaining: example.com/backup"}]}}`)))).To(Succeed())
	return func() { patch(held, `metadata: {finalizers: null}`) }
}

var _ = Describe("A tenant with an expiry", func() {
	It("shows its deadline, warns, goes on time across restarts and leaves a record for a day", func() {
		tenant := readyTenant(`{expiry: {after: 2h}}`)
		app := deploy(tenant.Name)
		deadline := tenant.CreationTimestamp.Add(2 * time.Hour)
		haveDeadline := HaveField("Status.ExpiresAt.Time", BeTemporally("==", deadline))
		Expect(tenant).To(haveDeadline)
		Expect(read(namespace(tenant.Name)).Annotations).To(HaveKeyWithValue(v1alpha1.ExpiresAtAnnotation, expiry.Format(deadline)))

		Expect(kit.RestartOperator()).To(Succeed())
		stepTo(deadline.Add(-10 * time.Minute))
		Eventually(current(tenant)).Should(And(havePhase(v1alpha1.TenantExpiring), haveDeadline))
		// Events are sent apart from each other, and a restart drops one that is still on its way.
		Eventually(eventsAbout(metav1.NamespaceDefault, tenant.Name)).Should(ContainElement("Expiring"))
		Eventually(eventsAbout(tenant.Name, tenant.Name)).Should(ContainElement("Expiring"), "its owners are warned too")

		stepTo(deadline.Add(-2 * time.Minute))
		Expect(kit.RestartOperator()).To(Succeed())
		Consistently(current(tenant)).Should(And(havePhase(v1alpha1.TenantExpiring), haveDeadline))
		Expect(kit.Fission.Get(app.Status.Path).Status).To(Equal(http.StatusOK))

		stepTo(deadline)
		waitGone(namespace(tenant.Name))
		waitGone(&fissionv1.FissionTenant{ObjectMeta: named("", tenant.Name)})
		Eventually(current(tenant)).Should(And(havePhase(v1alpha1.TenantExpired), haveReason(v1alpha1.ReasonExpired, "has gone")))
		content, err := runtime.DefaultUnstructuredConverter.ToUnstructured(read(tenant))
		Expect(err).NotTo(HaveOccurred())
		Expect(kstatus.Compute(&unstructured.Unstructured{Object: content})).To(HaveField("Status", kstatus.FailedStatus), "Flux does not wait for it")
		Eventually(eventsAbout(metav1.NamespaceDefault, tenant.Name)).Should(ContainElement(v1alpha1.ReasonExpired))

		kit.Clock.Step(25 * time.Hour)
		waitGone(tenant)
	})

	It("is saved by renewal, and brought back by it", func() {
		tenant := readyTenant(`{expiry: {after: 2h}}`)
		kit.Clock.Step(111 * time.Minute)
		Eventually(current(tenant)).Should(havePhase(v1alpha1.TenantExpiring))
		renew(namespace(tenant.Name))
		Eventually(current(tenant)).Should(havePhase(v1alpha1.TenantReady))
		Expect(read(tenant).Status.ExpiresAt.Time).To(BeTemporally("~", kit.Clock.Now().Add(2*time.Hour), time.Minute))

		expire(tenant)
		waitGone(namespace(tenant.Name))
		renew(tenant)
		Eventually(current(tenant)).Should(havePhase(v1alpha1.TenantReady))
		expire(tenant)
		waitGone(namespace(tenant.Name))
	})

	It("is not idle while it is called, also behind the operator's back, nor while the routers cannot be read", func() {
		tenant := readyTenant(`{}`)
		app := deploy(tenant.Name)
		patch(tenant, `spec: {expiry: {idleFor: 1h}}`)
		Eventually(current(tenant)).Should(HaveField("Status.ActivityDigest", Not(BeEmpty())))
		seenActiveNow := func() {
			GinkgoHelper()
			Eventually(current(tenant)).Should(And(havePhase(v1alpha1.TenantReady),
				HaveField("Status.LastActiveAt.Time", BeTemporally("~", kit.Clock.Now(), time.Minute))))
		}

		Expect(kit.StopOperator()).To(Succeed())
		Expect(kit.Fission.Get(app.Status.Path).Status).To(Equal(http.StatusOK))
		kit.Clock.Step(2 * time.Hour)
		Expect(kit.StartOperator()).To(Succeed())
		seenActiveNow()

		DeferCleanup(kit.Fission.SetMetricsDown, false)
		kit.Fission.SetMetricsDown(true)
		for range 2 {
			kit.Clock.Step(2 * time.Hour)
			seenActiveNow()
		}
		Expect(read(tenant)).To(haveCondition(v1alpha1.ConditionExpiring, "Scheduled", "cannot be read"))

		kit.Fission.SetMetricsDown(false)
		kit.Clock.Step(5 * time.Minute)
		Eventually(current(tenant)).Should(HaveField("Status.ActivityDigest", Not(BeEmpty())))
		idleSince := read(tenant).Status.LastActiveAt
		Expect(kit.RestartOperator()).To(Succeed())
		expire(tenant)
		Expect(read(tenant).Status.LastActiveAt).To(Equal(idleSince), "a restart is not activity")
		waitGone(namespace(tenant.Name))
	})

	It("reports a namespace that is stuck", func() {
		tenant := readyTenant(`{expiry: {after: 2h}}`)
		release := hold(tenant.Name)
		expire(tenant)
		Eventually(current(namespace(tenant.Name))).ShouldNot(beIntact)
		kit.Clock.Step(teardown.StuckAfter)
		Eventually(current(tenant)).Should(haveCondition(v1alpha1.ConditionStalled, v1alpha1.ReasonNamespaceStuck, "example.com/backup"))
		release()
		Eventually(current(tenant)).Should(haveReason(v1alpha1.ReasonExpired, "has gone"))
	})
})
