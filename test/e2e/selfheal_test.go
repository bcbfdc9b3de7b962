package e2e

import (
	"encoding/json"
	"net/http"
	"slices"
	"strings"
	"time"

	jsonpatch "github.com/evanphx/json-patch/v5"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/apiutil"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/test/gitops"
	. "functionapp.dev/operator/test/harness"
	"functionapp.dev/operator/test/load"
)

var _ = DescribeTable("The example repository, applied over and over as by self-heal, shows no diff and undoes nothing", Label("gitops"), startEarly,
	func(applyFlags ...string) {
		number := UniqueName("gitops")
		tenant := Tenant{Name: "shop-pr-" + number}
		app := App{Namespace: tenant.Name, Name: "greeter"}
		repository, err := gitops.Checkout(GinkgoT().TempDir())
		Expect(err).NotTo(HaveOccurred())
		preview, err := repository.Application("argocd/previews.yaml", map[string]string{"number": number, "head_sha": "main"})
		Expect(err).NotTo(HaveOccurred())
		argo := &selfHealer{repository: repository, application: preview, applyFlags: applyFlags}
		DeferCleanup(K8s.Delete, Ctx, tenant.Object())
		DescribeOnFailure(tenant.Name)

		By("syncing a pull request, the tenant's wave first")
		argo.render()
		Expect(argo.apply(argo.tenantAlone())).Error().NotTo(HaveOccurred())
		tenant.WaitReady()
		argo.sync()
		argo.healUntil(app.Object(), gitops.Healthy, v1alpha1.ReasonDeployed)
		argo.healUntil(App{Namespace: tenant.Name, Name: "prices"}.Object(), gitops.Healthy, v1alpha1.ReasonDeployed)
		Expect(Call(load.Request{URL: RouterURL + "/" + tenant.Name + "/prices?net=100"}).Body).To(MatchJSON(`{"gross": 125}`))
		old, changed := Say("Hello, world, from preview\n"), Say("Hello there, world, from preview\n")
		traffic := app.StartTraffic(2, gentlePause)

		By("pushing new code as a canary")
		Expect(repository.Replace("apps/greeter/src/main.py", "']}, {name}", "']} there, {name}")).To(Succeed())
		Expect(repository.Replace("environments/preview/greeter.yaml", "spec:\n",
			"spec:\n  canary: {steps: [{weight: 10, pause: 1s}, {weight: 50}], analysis: {enabled: false}}\n")).To(Succeed())
		argo.render()
		argo.sync()
		argo.healUntil(app.Object(), gitops.Suspended, v1alpha1.ReasonAwaitingPromotion)
		Expect(app.Sample(60)).To(ContainElements(old, changed))
		expectChildrenOwnedAndUntracked(app)

		By("promoting, and then rolling back, with Argo CD's actions")
		argo.act("promote", app.Object())
		argo.healUntil(app.Object(), gitops.Healthy, v1alpha1.ReasonDeployed)
		Expect(app.Sample(20)).To(HaveEach(changed))
		argo.act("rollback", app.Object())
		argo.healUntil(app.Object(), gitops.Degraded, v1alpha1.ReasonRolledBack)
		Expect(app.Sample(20)).To(HaveEach(old))
		expectChildrenOwnedAndUntracked(app)
		Expect(app.Get().Generation).To(BeEquivalentTo(2), "only the two commits should have changed the spec")
		traffic.ExpectNoLoss()

		By("letting the tenant expire, after which its namespace's objects are rightly missing")
		Expect(repository.Replace("environments/preview/tenant.yaml", "{after: 2d, idleFor: 12h}", "{after: 1s}")).To(Succeed())
		argo.render()
		argo.expiring = true
		Expect(argo.apply(argo.tenantAlone())).Error().NotTo(HaveOccurred())
		namespaceGone := func() bool {
			argo.heal()
			return apierrors.IsNotFound(K8s.Get(Ctx, client.ObjectKey{Name: tenant.Name}, tenant.Namespace()))
		}
		Eventually(namespaceGone).WithPolling(healInterval).MustPassRepeatedly(2).Should(BeTrue())
		argo.healUntil(tenant.Object(), gitops.Suspended, v1alpha1.ReasonExpired)
		Expect(app.Call().Status).To(Equal(http.StatusNotFound))
		GinkgoWriter.Printf("%d passes, none with a diff\n", argo.passes)
	},
	Entry("client-side", Label("extended"), "--server-side=false"),
	Entry("server-side", "--server-side", "--force-conflicts", "--field-manager=argocd-controller"),
)

const healInterval = time.Second

// selfHealer does what Argo CD's controller does for one Application. Unlike it, it applies even when it sees no diff.
type selfHealer struct {
	repository  gitops.Repository
	application gitops.Application
	applyFlags  []string
	// expiring allows the objects in the tenant's namespace to be missing.
	expiring bool

	wanted []*unstructured.Unstructured
	passes int
}

func (s *selfHealer) render() {
	GinkgoHelper()
	var err error
	s.wanted, err = s.repository.Render(s.application)
	Expect(err).NotTo(HaveOccurred())
}

func (s *selfHealer) tenantAlone() []*unstructured.Unstructured {
	return slices.DeleteFunc(slices.Clone(s.wanted), func(o *unstructured.Unstructured) bool { return o.GetKind() != "FunctionTenant" })
}

func (s *selfHealer) apply(objects []*unstructured.Unstructured) (string, error) {
	return TryKubectl(jsonOf(map[string]any{"apiVersion": "v1", "kind": "List", "items": objects}), append([]string{"apply", "--filename=-"}, s.applyFlags...)...)
}

// sync applies a commit, and prunes the ConfigMaps that it no longer has.
func (s *selfHealer) sync() {
	GinkgoHelper()
	output, err := s.apply(s.wanted)
	Expect(err).NotTo(HaveOccurred(), output)
	for _, held := range List(&corev1.ConfigMapList{}, client.MatchingLabels{"app.kubernetes.io/instance": s.application.Metadata.Name}).Items {
		if !slices.ContainsFunc(s.wanted, func(o *unstructured.Unstructured) bool { return o.GetName() == held.Name }) {
			Expect(K8s.Delete(Ctx, &held)).To(Succeed())
		}
	}
}

// heal fails the spec if the cluster differs from Git in a field that Git sets, or if applying Git again changes an object.
func (s *selfHealer) heal() {
	GinkgoHelper()
	before := s.compare()
	if output, err := s.apply(s.wanted); !s.expiring {
		Expect(err).NotTo(HaveOccurred(), output)
	}
	Expect(s.compare()).To(Equal(before))
	s.passes++
}

// compare returns what an apply could change.
func (s *selfHealer) compare() (state []any) {
	GinkgoHelper()
	for _, wanted := range s.wanted {
		if s.expiring && wanted.GetNamespace() != "" {
			continue
		}
		live := liveObject(wanted)
		Expect(jsonpatch.MergePatch([]byte(jsonOf(live)), []byte(jsonOf(wanted)))).To(MatchJSON(jsonOf(live)))
		annotations := live.GetAnnotations()
		delete(annotations, v1alpha1.CheckpointAnnotation) // It moves with the rollout, as status does.
		state = append(state, live.GetUID(), live.GetGeneration(), live.GetLabels(), annotations, live.Object["data"])
	}
	return state
}

// healUntil goes on until the object has had this health both before and after a pass.
func (s *selfHealer) healUntil(object client.Object, status, reason string) {
	GinkgoHelper()
	Eventually(func() []gitops.Health {
		before := healthOf(object)
		s.heal()
		return []gitops.Health{before, healthOf(object)}
	}).WithPolling(healInterval).Should(HaveEach(And(HaveField("Status", status), HaveField("Message", HavePrefix(reason+":")))))
}

func (s *selfHealer) act(action string, object client.Object) {
	GinkgoHelper()
	live := liveObject(object)
	Expect(gitops.EnabledActions(live)).To(ContainElement(action))
	changed, err := gitops.RunAction(action, live)
	Expect(err).NotTo(HaveOccurred())
	Expect(K8s.Patch(Ctx, changed, client.MergeFrom(live), client.FieldOwner("argocd-server"))).To(Succeed())
}

func liveObject(object client.Object) *unstructured.Unstructured {
	GinkgoHelper()
	kind, err := apiutil.GVKForObject(object, K8s.Scheme())
	Expect(err).NotTo(HaveOccurred())
	live := &unstructured.Unstructured{}
	live.SetGroupVersionKind(kind)
	Expect(K8s.Get(Ctx, client.ObjectKeyFromObject(object), live)).To(Succeed())
	return live
}

func healthOf(object client.Object) gitops.Health {
	GinkgoHelper()
	health, err := gitops.HealthOf(liveObject(object))
	Expect(err).NotTo(HaveOccurred())
	return health
}

func jsonOf(value any) string {
	GinkgoHelper()
	text, err := json.Marshal(value)
	Expect(err).NotTo(HaveOccurred())
	return string(text)
}

// A child with a tracking mark would pass for part of the Application, and be pruned.
func expectChildrenOwnedAndUntracked(app App) {
	GinkgoHelper()
	parent := app.Get()
	Expect(parent.Labels).To(HaveKey("app.kubernetes.io/instance"))
	children := Objects(writtenByOperator(), app.Owned()...)
	Expect(children).To(HaveEach(HaveField("GetOwnerReferences()", ContainElement(HaveField("UID", parent.UID)))))
	for _, child := range append(children, Objects([]client.ObjectList{&appsv1.DeploymentList{}, &corev1.PodList{}}, app.Owned()...)...) {
		for _, marks := range []map[string]string{child.GetLabels(), child.GetAnnotations()} {
			Expect(marks).NotTo(HaveKey(Or(Equal("app.kubernetes.io/instance"), HavePrefix("argocd."))), "%T %s", child, child.GetName())
		}
	}
	specWriters := slices.DeleteFunc(parent.ManagedFields, func(entry metav1.ManagedFieldsEntry) bool {
		return !strings.Contains(entry.FieldsV1.String(), `"f:spec"`)
	})
	Expect(specWriters).To(ConsistOf(HaveField("Manager", BeElementOf("kubectl-client-side-apply", "argocd-controller"))))
}
