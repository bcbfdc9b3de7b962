package integration

import (
	"slices"
	"time"

	fv1 "github.com/fission/fission/pkg/apis/core/v1"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/test/testkit/simulator"
)

// backup holds an app's objects by kind, as a backup tool keeps them.
type backup map[string][]client.Object

func (a testApp) backUp() backup {
	awaitQuiet()
	a.status()
	secrets := &corev1.SecretList{}
	Expect(kit.Client.List(ctx, secrets, client.InNamespace(a.Namespace))).To(Succeed())
	saved := backup{
		"app": {a.DeepCopy()}, "revisions": a.children(&v1alpha1.FunctionRevisionList{}), "environments": a.children(&fv1.EnvironmentList{}),
		"packages": a.children(&fv1.PackageList{}), "functions": a.children(&fv1.FunctionList{}), "triggers": a.children(&fv1.HTTPTriggerList{}),
		"workloads": slices.Concat(a.children(&appsv1.DeploymentList{}), a.children(&corev1.PodList{})),
	}
	for i := range secrets.Items {
		saved["secrets"] = append(saved["secrets"], &secrets.Items[i])
	}
	return saved
}

// restore leaves alone what exists already, as Velero does. The API server drops status.
func (b backup) restore(kinds ...string) {
	GinkgoHelper()
	for _, kind := range kinds {
		for _, object := range b[kind] {
			object.SetUID("")
			object.SetResourceVersion("")
			object.SetOwnerReferences(nil)
			object.SetManagedFields(nil)
			Expect(client.IgnoreAlreadyExists(kit.Client.Create(ctx, object))).To(Succeed())
		}
		time.Sleep(100 * time.Millisecond) // The operator sees each kind before the next.
	}
}

func emptyTheNamespace() {
	GinkgoHelper()
	namespace := &corev1.Namespace{}
	Expect(kit.Client.Get(ctx, client.ObjectKey{Name: ns}, namespace)).To(Succeed())
	Expect(kit.Client.Delete(ctx, namespace)).To(Succeed())
	Eventually(asTimePasses(gone(namespace))).Should(BeTrue())
	Expect(kit.Client.Create(ctx, &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: ns, Labels: namespace.Labels}})).To(Succeed())
}

var _ = Describe("An app whose canary was aborted, restored from a backup,", func() {
	var (
		app    testApp
		saved  backup
		stable v1alpha1.Release
	)
	BeforeEach(func() {
		secret := &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: ns, Name: "api"}, StringData: map[string]string{"TOKEN": "value"}}
		Expect(kit.Client.Create(ctx, secret)).To(Succeed())
		app = deployApp("hello", func(spec *v1alpha1.FunctionAppSpec) {
			spec.EnvFrom = []v1alpha1.EnvFromSource{{SecretRef: &v1alpha1.Reference{Name: "api"}}}
		})
		// Its instance is still draining at the time of the backup.
		app.script("v2", simulator.Behaviour{CallsInFlight: 1}).edit(release("v2"), canaryAt(10)).awaitReady()
		app.request(v1alpha1.RequestAbort, app.Status.Candidate.Revision).awaitReason(v1alpha1.ReasonAborted)
		saved, stable = app.backUp(), *app.Status.Stable
		app.script("v2", simulator.Behaviour{})
		emptyTheNamespace()
	})

	DescribeTable("serves what it served, keeps the verdict and orphans nothing",
		func(order ...string) {
			saved.restore(order...)
			Eventually(asTimePasses(app.status)).Should(And(
				HaveField("Failure.Reason", v1alpha1.ReasonAborted), HaveField("Instances", HaveLen(1)), HaveField("Stable", HaveValue(Equal(stable)))))
			Eventually(asTimePasses(app.functions)).Should(ConsistOf(stable.FunctionName))
			app.expectAllFrom("v1")
			Eventually(func() []client.Object { return app.children(&appsv1.DeploymentList{}) }).Should(HaveLen(1))
			Eventually(func() []client.Object { return app.children(&corev1.PodList{}) }).Should(HaveLen(1))
			Expect(app.children(&v1alpha1.FunctionRevisionList{})).To(ConsistOf(
				And(HaveField("Status.Number", int64(1)), HaveField("Status.Phase", v1alpha1.RevisionStable)),
				And(HaveField("Status.Number", int64(2)), HaveField("Status.Phase", v1alpha1.RevisionRejected))))
			Expect(app.events()).NotTo(ContainElement(HavePrefix("Healed")))

			Expect(kit.Client.Delete(ctx, app.FunctionApp)).To(Succeed())
			Eventually(asTimePasses(app.everything)).Should(BeEmpty())
		},
		Entry("in Velero's order", "secrets", "workloads", "environments", "app", "revisions", "functions", "triggers", "packages"),
		Entry("with the app first", "app", "triggers", "functions", "revisions", "packages", "environments", "secrets", "workloads"),
		Entry("with the app last", "secrets", "environments", "packages", "functions", "triggers", "revisions", "workloads", "app"),
	)

	It("is deployed afresh if nothing else comes, and adopts nothing that is not provably its own", func() {
		stranger := saved["environments"][0].DeepCopyObject().(client.Object)
		stranger.SetName("hello-00000000-000000")
		stranger.SetAnnotations(nil)
		stranger.GetLabels()[v1alpha1.InstanceLabel] = stranger.GetName()
		saved["stranger"] = []client.Object{stranger}
		saved.restore("stranger", "secrets", "app")
		Eventually(asTimePasses(app.status)).Should(HaveField("Phase", v1alpha1.PhaseReady))
		app.expectAllFrom("v2")
		Expect(app.children(&fv1.EnvironmentList{})).To(ContainElement(And(HaveField("Name", stranger.GetName()), HaveField("OwnerReferences", BeEmpty()))))
	})
})
