package tenancy

import (
	"os"
	"path/filepath"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/envtest"
	"sigs.k8s.io/yaml"

	"functionapp.dev/operator/api/v1alpha1"
	tenantcontroller "functionapp.dev/operator/internal/controller/tenant"
	"functionapp.dev/operator/test/testkit"
	"functionapp.dev/operator/test/testkit/simulator"
)

const fullSpec = `{quota: {limits.cpu: "4", pods: 10}, owners: [{kind: Group, name: team}], namespaceLabels: {cost: shop}}`

var _ = Describe("A tenant", func() {
	It("shows what its apps use, and then comes to rest", func() {
		tenant := readyTenant(fullSpec)
		deploy(tenant.Name)
		Eventually(func() string { return new(read(tenant).Status.Used["limits.cpu"]).String() }).Should(Equal("550m"))
		Expect(read(tenant).Status.Allowed).To(HaveLen(2))
		Expect(read(namespace(tenant.Name)).OwnerReferences).To(BeEmpty())

		Expect(kit.RestartOperator()).To(Succeed())
		before := len(kit.Writes())
		Consistently(func() []testkit.Write { return kit.Writes()[before:] }, time.Second).
			ShouldNot(ContainElement(HaveField("Resource", BeElementOf(
				"functiontenants", "namespaces", "resourcequotas", "limitranges", "networkpolicies", "rolebindings"))))
	})

	It("repairs drift", func() {
		tenant := readyTenant(fullSpec)
		inside := named(tenant.Name, tenantcontroller.ObjectName)
		quota, limits, policy := &corev1.ResourceQuota{ObjectMeta: inside}, &corev1.LimitRange{ObjectMeta: inside}, &networkingv1.NetworkPolicy{ObjectMeta: inside}
		binding := &rbacv1.RoleBinding{ObjectMeta: named(tenant.Name, tenantcontroller.OwnerRole)}
		labels, hard, isolation := read(namespace(tenant.Name)).Labels, read(quota).Spec, read(policy).Spec

		patch(namespace(tenant.Name), `metadata: {labels: {cost: null, functionapp.dev/tenant: null, pod-security.kubernetes.io/enforce: privileged}}`)
		patch(quota, `spec: {hard: {limits.cpu: "400", secrets: 1}}`)
		patch(policy, `{metadata: {labels: null}, spec: {ingress: [{}]}}`)
		patch(binding, `subjects: [{kind: User, name: guest}]`)
		Expect(kit.Client.Delete(ctx, limits)).To(Succeed())

		Eventually(current(namespace(tenant.Name))).Should(HaveField("Labels", labels))
		Eventually(current(quota)).Should(HaveField("Spec", hard))
		Eventually(current(policy)).Should(HaveField("Spec", isolation))
		Eventually(current(binding)).Should(HaveField("Subjects", ConsistOf(HaveField("Name", "team"))))
		Eventually(current(limits)).Should(beIntact)

		By("replacing what cannot be edited back")
		Expect(kit.StopOperator()).To(Succeed())
		Expect(kit.Client.Delete(ctx, binding)).To(Succeed())
		Expect(kit.Client.Delete(ctx, quota)).To(Succeed())
		create(&rbacv1.RoleBinding{ObjectMeta: named(tenant.Name, binding.Name), RoleRef: rbacv1.RoleRef{Kind: "ClusterRole", Name: "admin"}})
		create(&corev1.ResourceQuota{ObjectMeta: inside, Spec: corev1.ResourceQuotaSpec{Scopes: []corev1.ResourceQuotaScope{"BestEffort"}}})
		Expect(kit.StartOperator()).To(Succeed())
		Eventually(current(binding)).Should(HaveField("RoleRef.Name", tenantcontroller.OwnerRole))
		Eventually(current(quota)).Should(HaveField("Spec", hard))

		By("removing what the spec no longer asks for")
		patch(tenant, `spec: {quota: null, owners: null, networkIsolation: false}`)
		for _, object := range []client.Object{quota, policy, binding} {
			waitGone(object)
		}
	})

	It("makes its namespace again, and still knows it for its own", func() {
		tenant := readyTenant(`{deletionPolicy: Delete}`)
		Expect(kit.Client.Delete(ctx, namespace(tenant.Name))).To(Succeed())
		Eventually(current(tenant)).Should(And(havePhase(v1alpha1.TenantReady), HaveField("Status.NamespaceUID", Not(Equal(tenant.Status.NamespaceUID)))))

		Expect(kit.Client.Delete(ctx, tenant)).To(Succeed())
		waitGone(tenant)
		waitGone(namespace(tenant.Name))
	})

	It("takes over only a namespace that is labelled for it, and never deletes that", func() {
		existing := namespace(unique("existing"))
		create(existing)
		tenant := newTenant(existing.Name, `{owners: [{kind: User, name: ada}], expiry: {after: 1h}}`)
		Eventually(current(tenant)).Should(haveReason(v1alpha1.ReasonNamespaceTaken, "kubectl label"))
		Expect(read(existing).ResourceVersion).To(Equal(existing.ResourceVersion))

		patch(existing, `metadata: {labels: {functionapp.dev/tenant: `+existing.Name+`}}`)
		kit.Clock.Step(48 * time.Hour)
		Eventually(current(tenant)).Should(And(havePhase(v1alpha1.TenantReady), haveCondition(v1alpha1.ConditionExpiring, "NotCreatedByTenant")))

		By("taking its owners out again with the label")
		patch(existing, `metadata: {labels: {functionapp.dev/tenant: null}}`)
		waitGone(&rbacv1.RoleBinding{ObjectMeta: named(existing.Name, tenantcontroller.OwnerRole)})

		Expect(kit.Client.Delete(ctx, tenant)).To(Succeed())
		waitGone(tenant)
		Expect(read(existing)).To(beIntact)
	})

	It("leaves its namespace when its CRD is reinstalled, and takes it back", func() {
		permanent, temporary := readyTenant(fullSpec), readyTenant(`{expiry: {after: 1h}}`)
		unrelated := &corev1.ConfigMap{ObjectMeta: named(permanent.Name, "unrelated")}
		create(unrelated)

		crd := &metav1.PartialObjectMetadata{
			TypeMeta:   metav1.TypeMeta{APIVersion: "apiextensions.k8s.io/v1", Kind: "CustomResourceDefinition"},
			ObjectMeta: named("", "functiontenants.functionapp.dev"),
		}
		Expect(kit.Client.Delete(ctx, crd)).To(Succeed())
		Eventually(func() error { return kit.Client.Get(ctx, client.ObjectKeyFromObject(crd), crd) }).Should(MatchError(ContainSubstring("not found")))
		Expect(envtest.InstallCRDs(kit.Config, envtest.CRDInstallOptions{
			Paths: []string{"../../../config/crd/bases/functionapp.dev_functiontenants.yaml"},
		})).Error().NotTo(HaveOccurred())

		Eventually(current(newTenant(permanent.Name, fullSpec))).Should(havePhase(v1alpha1.TenantReady))
		Expect(read(unrelated)).To(beIntact)
		Expect(read(namespace(temporary.Name))).To(beIntact)
	})

	It("is onboarded in Fission's dynamic mode, and says what to change in static mode", func() {
		DeferCleanup(func() error { return kit.Fission.SetTenancy(ctx, simulator.TenancyCluster) })
		Expect(kit.Fission.SetTenancy(ctx, simulator.TenancyDynamic)).To(Succeed())
		deploy(readyTenant(`{}`).Name)

		Expect(kit.Fission.SetTenancy(ctx, simulator.TenancyStatic)).To(Succeed())
		Expect(kit.RestartOperator()).To(Succeed())
		tenant := newTenant(unique("static"), fullSpec)
		Eventually(current(tenant)).Should(haveReason(v1alpha1.ReasonNamespaceNotServed, "additionalFissionNamespaces"))

		create(&corev1.Secret{ObjectMeta: named(tenant.Name, "fission-internal-auth")})
		Expect(kit.Fission.SetTenancy(ctx, simulator.TenancyStatic, tenant.Name)).To(Succeed())
		Eventually(func() *v1alpha1.FunctionTenant {
			kit.Clock.Step(time.Second)
			return read(tenant)
		}).Should(haveReason(v1alpha1.ReasonProvisioned, "no access to Secrets"))
		waitGone(&rbacv1.RoleBinding{ObjectMeta: named(tenant.Name, tenantcontroller.SecretsRole)})
	})

	It("gets no namespace while it is above the administrator's ceiling", func() {
		DeferCleanup(func() error { return kit.RestartOperator() })
		Expect(kit.RestartOperator(func(options *testkit.OperatorOptions) { options.TenantCeilings.Lifetime = "1d" })).To(Succeed())
		tenant := newTenant(unique("long"), `{expiry: {after: 7d}}`)
		Eventually(current(tenant)).Should(haveReason(v1alpha1.ReasonCeilingExceeded, "within 1d"))
		waitGone(namespace(tenant.Name))

		patch(tenant, `spec: {expiry: {after: 24h}}`)
		Eventually(current(tenant)).Should(havePhase(v1alpha1.TenantReady))
	})

	DescribeTable("says why no function would run", func(name, spec, reason, words string) {
		Eventually(current(newTenant(name, spec))).Should(And(havePhase(v1alpha1.TenantFailed), haveCondition(v1alpha1.ConditionStalled, reason, words)))
	},
		Entry("a quota below one pod", "small", `{quota: {limits.cpu: 500m}}`, v1alpha1.ReasonQuotaTooSmall, "needs 550m, but 500m"),
		Entry("a misspelt quota", "misspelt", `{quota: {limit.cpu: 4}}`, v1alpha1.ReasonInvalidSettings, "limit.cpu"),
		Entry("a malformed label", "labelled", `{namespaceLabels: {"a b": c}}`, v1alpha1.ReasonInvalidSettings, "a b"),
		Entry("Fission's namespace", simulator.Namespace, `{}`, v1alpha1.ReasonNamespaceReserved, "Fission"),
		Entry("the operator's namespace", testkit.OperatorNamespace, `{}`, v1alpha1.ReasonNamespaceReserved, "the operator"),
	)
})

var _ = Describe("The schema", func() {
	DescribeTable("refuses", func(kind, name, spec, words string) {
		Expect(kit.Client.Create(ctx, parsed(kind, name, spec), client.DryRunAll)).To(MatchError(ContainSubstring(words)))
	},
		Entry("a tenant named default", "FunctionTenant", "default", `{}`, "belong to Kubernetes"),
		Entry("a name with a dot", "FunctionTenant", "team.a", `{}`, "must suit a namespace"),
		Entry("an empty expiry", "FunctionTenant", "a", `{expiry: {}}`, "at least one of"),
		Entry("a zero expiry", "FunctionTenant", "a", `{expiry: {after: 0s}}`, "longer than zero"),
		Entry("a time that Go cannot read", "FunctionTenant", "a", `{expiry: {at: "2030-01-31t18:00:00z"}}`, "spec.expiry.at"),
		Entry("a quantity that Go cannot read", "FunctionTenant", "a", `{quota: {pods: "1e1.5"}}`, "must be a quantity"),
		Entry("a looser Pod Security level", "FunctionTenant", "a", `{namespaceLabels: {pod-security.kubernetes.io/enforce: privileged}}`, "cannot be set here"),
		Entry("a grant of every path", "FunctionTenant", "a", `{pathPrefixes: [/]}`, "must be like /shop"),
		Entry("an empty match", "NamespaceCleanupPolicy", "a", `{match: {}, expiry: {after: 1h}}`, "set namePrefixes, selector or both"),
		Entry("an empty prefix", "NamespaceCleanupPolicy", "a", `{match: {namePrefixes: [""]}, expiry: {after: 1h}}`, "not empty"),
		Entry("an empty selector", "NamespaceCleanupPolicy", "a", `{match: {selector: {}}, expiry: {after: 1h}}`, "would match every namespace"),
		Entry("a selector that only excludes", "NamespaceCleanupPolicy", "a",
			`{match: {selector: {matchExpressions: [{key: keep, operator: DoesNotExist}]}}, expiry: {after: 1h}}`, "require a label"),
		Entry("a wildcard that would exclude nothing", "NamespaceCleanupPolicy", "a",
			`{match: {namePrefixes: [diag-], exclude: ["diag-keep*"]}, expiry: {after: 1h}}`, "no wildcard"),
	)

	It("accepts the samples", func() {
		paths, _ := filepath.Glob("../../../config/samples/tenants/*.yaml")
		Expect(paths).NotTo(BeEmpty())
		for _, path := range paths {
			text, err := os.ReadFile(path)
			Expect(err).NotTo(HaveOccurred())
			sample := &unstructured.Unstructured{}
			Expect(yaml.Unmarshal(text, sample)).To(Succeed())
			Expect(kit.Client.Create(ctx, sample, client.DryRunAll, client.FieldValidation("Strict"))).To(Succeed(), path)
		}
	})
})
