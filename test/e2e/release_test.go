package e2e

import (
	"slices"
	"time"

	fissionv1 "github.com/fission/fission/pkg/apis/core/v1"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"functionapp.dev/operator/api/v1alpha1"
	. "functionapp.dev/operator/test/harness"
)

const installation = "--kustomize=../../config/default"

// serveBothWays starts traffic to a Dedicated and a Pooled app that read a Secret. The first also has a schedule.
func serveBothWays(namespace string) (apps []App, traffic []Traffic) {
	GinkgoHelper()
	Create(&corev1.Secret{ObjectMeta: Named(namespace, "api"), StringData: map[string]string{"token": "sesame"}})
	reader := func(spec *v1alpha1.FunctionAppSpec) {
		Node(`module.exports = async ({ request }) => {
  console.log("beat", Date.now(), request.url, "v1");
  return { status: 200, body: require("fs").readFileSync("/secrets/` + namespace + `/api/token", "utf8") };
};`)(spec)
		spec.Secrets = []v1alpha1.ObjectName{"api"}
	}
	apps = []App{
		NewApp(namespace, "dedicated", reader, schedules(v1alpha1.Schedule{Cron: "@every 1s", Path: "/timer"})),
		NewApp(namespace, "pooled", reader, Pooled("2m")),
	}
	for _, app := range apps {
		app.WaitReady()
		traffic = append(traffic, app.StartTraffic(3, gentlePause))
	}
	return apps, traffic
}

// expectPlainFission checks that nothing of the operator's holds an app's objects.
func expectPlainFission(app App) {
	GinkgoHelper()
	objects := Objects([]client.ObjectList{
		&fissionv1.EnvironmentList{}, &fissionv1.PackageList{}, &fissionv1.FunctionList{},
		&fissionv1.HTTPTriggerList{}, &fissionv1.TimeTriggerList{}, &corev1.SecretList{},
	}, app.Owned()...)
	Expect(objects).To(HaveEach(And(
		HaveField("GetOwnerReferences()", BeEmpty()), HaveField("GetDeletionTimestamp()", BeNil()),
		HaveField("GetFinalizers()", Not(ContainElement(HavePrefix("functionapp.dev")))),
	)))
}

func expectTimerRuns(app App) {
	GinkgoHelper()
	seen := beats{}
	seen.await(app, "v1", "/timer", 1)
	seen.await(app, "v1", "/timer", seen.count("v1", "/timer")+2)
}

var _ = Describe("Releasing", Label("release"), func() {
	It("hands a namespace's apps to plain Fission under load, and restarts no Dedicated pod", Label("extended"), func() {
		namespace := NewNamespace("release")
		apps, traffic := serveBothWays(namespace)
		pod := apps[0].Pods()[0].Name

		Expect(Kubectl("fnapp", "release", "--all", "--namespace="+namespace)).To(ContainSubstring(namespace + "/pooled is released"))

		Expect(Objects([]client.ObjectList{&v1alpha1.FunctionAppList{}, &v1alpha1.FunctionRevisionList{}}, client.InNamespace(namespace))).To(BeEmpty())
		expectTimerRuns(apps[0])
		// Fission replaces a pooled pod at any write to a Secret of its Function.
		Eventually(func() []corev1.Pod { return List(&corev1.PodList{}, apps[1].Owned()...).Items }).
			ShouldNot(ContainElement(HaveField("DeletionTimestamp", Not(BeNil()))))
		for i, app := range apps {
			expectPlainFission(app)
			Expect(traffic[i].Next(20)).To(HaveEach(Say("sesame")))
			traffic[i].ExpectNoLoss()
		}
		Expect(apps[0].Pods()).To(ConsistOf(HaveField("Name", pod)))
	})

	It("everything lets the operator and its CRDs go with no lost call, no deleted namespace and nothing stuck", Serial, Label("extended"), func() {
		others := copiesOf("functiontenants,namespacecleanuppolicies,functionapps", "--all-namespaces")
		installed := copiesOf(installation)
		tenant := UniqueName("uninstall")
		namespace := &corev1.Namespace{ObjectMeta: Named("", tenant)}
		Expect(K8s.Create(Ctx, &v1alpha1.FunctionTenant{ObjectMeta: Named("", tenant), Spec: v1alpha1.FunctionTenantSpec{
			Quota: Quota("limits.cpu", "8"), Expiry: &v1alpha1.Expiry{After: "1h"},
		}})).To(Succeed())
		DeferCleanup(func() error { return client.IgnoreNotFound(K8s.Delete(Ctx, namespace)) })
		DescribeOnFailure(tenant)
		Tenant{Name: tenant}.WaitReady()
		canary := NewApp(NewNamespace("uninstall"), "canary", NodeSaying("v1", 0))
		apps, traffic := serveBothWays(tenant)
		canary.WaitReady()
		canary.Edit(NodeSaying("v2", 0), CanaryWeight(50), Unjudged).WaitReady()
		apps, traffic = append(apps, canary), append(traffic, canary.StartTraffic(3, gentlePause))
		before := livingNamespaces()
		DeferCleanup(reinstall, installed, others)

		Kubectl("fnapp", "release", "--all", "--all-namespaces")
		Kubectl("delete", installation, "--selector=app.kubernetes.io/component!=crd")
		Kubectl("delete", installation, "--selector=app.kubernetes.io/component=crd")

		Expect(Kubectl("get", "customresourcedefinitions", "--output=name")).NotTo(ContainSubstring("functionapp.dev"))
		// The garbage collector looks for changed kinds twice a minute.
		Consistently(livingNamespaces).WithTimeout(35 * time.Second).WithPolling(time.Second).
			Should(ConsistOf(slices.DeleteFunc(before, func(name string) bool { return name == OperatorNamespace })))
		Expect(List(&corev1.ResourceQuotaList{}, client.InNamespace(tenant)).Items).To(ConsistOf(HaveField("OwnerReferences", BeEmpty())))
		expectTimerRuns(apps[0])
		Expect(traffic[2].Next(100).Bodies()).To(And(HaveKey("v1"), HaveKey("v2")))
		for i, app := range apps {
			expectPlainFission(app)
			traffic[i].ExpectNoLoss()
		}

		By("deleting a namespace without the operator")
		Expect(K8s.Delete(Ctx, namespace)).To(Succeed())
		WaitGone(namespace)
	})
})

func livingNamespaces() (names []string) {
	GinkgoHelper()
	for _, namespace := range List(&corev1.NamespaceList{}).Items {
		if namespace.DeletionTimestamp == nil {
			names = append(names, namespace.Name)
		}
	}
	return names
}

// copiesOf returns what kubectl get finds, fit to be created again.
func copiesOf(what ...string) []unstructured.Unstructured {
	GinkgoHelper()
	var list unstructured.UnstructuredList
	Expect(list.UnmarshalJSON([]byte(Kubectl(append([]string{"get", "--output=json"}, what...)...)))).To(Succeed())
	objects := slices.DeleteFunc(list.Items, func(object unstructured.Unstructured) bool { return object.GetDeletionTimestamp() != nil })
	for _, object := range objects {
		delete(object.Object, "status")
		for _, field := range []string{"uid", "resourceVersion", "creationTimestamp", "generation", "finalizers"} {
			unstructured.RemoveNestedField(object.Object, "metadata", field)
		}
	}
	return objects
}

// reinstall puts back the operator, and then whatever else used it.
func reinstall(installed, others []unstructured.Unstructured) {
	create := func(objects []unstructured.Unstructured) {
		for _, object := range objects {
			// A namespace may still be going, and a kind may not be served yet.
			Eventually(func() error {
				return client.IgnoreAlreadyExists(K8s.Create(Ctx, object.DeepCopy(), client.FieldOwner("kubectl")))
			}).Should(Succeed(), object.GetName())
		}
	}
	Eventually(func() *metav1.Time {
		var namespace corev1.Namespace
		Expect(client.IgnoreNotFound(K8s.Get(Ctx, client.ObjectKey{Name: OperatorNamespace}, &namespace))).To(Succeed())
		return namespace.DeletionTimestamp
	}).Should(BeNil())
	create(installed)
	Kubectl("rollout", "status", "deployment", "--namespace="+OperatorNamespace)
	living := livingNamespaces()
	create(slices.DeleteFunc(others, func(object unstructured.Unstructured) bool {
		return object.GetNamespace() != "" && !slices.Contains(living, object.GetNamespace())
	}))
}
