package integration

import (
	"net/http"

	fv1 "github.com/fission/fission/pkg/apis/core/v1"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/test/testkit/simulator"
)

func (a testApp) deleteChildren(lists ...client.ObjectList) {
	GinkgoHelper()
	for _, list := range lists {
		for _, child := range a.children(list) {
			Expect(client.IgnoreNotFound(kit.Client.Delete(ctx, child))).To(Succeed())
		}
	}
}

func fissionKinds() []client.ObjectList {
	return []client.ObjectList{&fv1.HTTPTriggerList{}, &fv1.FunctionList{}, &fv1.PackageList{}, &fv1.EnvironmentList{}}
}

var _ = Describe("Healing", func() {
	It("puts back each kind of Fission object that is deleted, also while suspended", func() {
		app := deployApp("hello").edit(suspended(true)).awaitReady()
		for _, kind := range fissionKinds() {
			awaitQuiet()
			before := app.children(kind)[0].GetUID()
			app.deleteChildren(kind)
			Eventually(app.children).WithArguments(kind).Should(And(Not(BeEmpty()), Not(ContainElement(HaveField("GetUID()", before)))))
			Eventually(app.calls).WithArguments(2).Should(Equal(answers{"v1": 2}))
		}
		app.awaitReady()
	})

	It("leaves nothing that would cut pods off from their Service when Fission's executor restarts", func() {
		app := deployApp("hello")
		app.keepCalling()
		first := app.Status.Stable.FunctionName
		function := &fv1.Function{ObjectMeta: metav1.ObjectMeta{Namespace: ns, Name: first}}
		Expect(kit.Client.Get(ctx, client.ObjectKeyFromObject(function), function)).To(Succeed())
		patch(function, func() { function.Labels["team"] = "a" })
		Eventually(app.children).WithArguments(&fv1.FunctionList{}).Should(ConsistOf(HaveField("GetLabels()", Not(HaveKey("team")))))

		app.deleteChildren(&fv1.EnvironmentList{})
		Eventually(asTimePasses(app.functions)).Should(ConsistOf(Not(Equal(first))))
	})

	It("undoes edits", func() {
		app := deployApp("hello")
		undone := func(object client.Object, spec func() any, sabotage func()) {
			GinkgoHelper()
			key := client.ObjectKeyFromObject(object)
			Expect(kit.Client.Get(ctx, key, object)).To(Succeed())
			before := spec()
			patch(object, sabotage)
			Eventually(func() (any, error) {
				err := kit.Client.Get(ctx, key, object)
				return spec(), err
			}).Should(Equal(before))
		}
		name := metav1.ObjectMeta{Namespace: ns, Name: app.Status.Stable.FunctionName}
		trigger, function, pkg, environment := app.trigger(), &fv1.Function{ObjectMeta: name}, &fv1.Package{ObjectMeta: name}, &fv1.Environment{ObjectMeta: name}
		undone(trigger, func() any { return trigger.Spec.RelativeURL }, func() { trigger.Spec.RelativeURL = "/elsewhere" })
		undone(function, func() any { return function.Spec.FunctionTimeout }, func() { function.Spec.FunctionTimeout = 1 })
		undone(pkg, func() any { return string(pkg.Spec.Deployment.Literal) }, func() { pkg.Spec.Deployment.Literal = []byte("other code") })
		undone(environment, func() any { return environment.Spec.Runtime.Image }, func() { environment.Spec.Runtime.Image = "other" })
		Eventually(app.calls).WithArguments(2).Should(Equal(answers{"v1": 2}))
	})

	It("says that the app is not Serving while it has no ready pod", func() {
		app := deployApp("hello").script("v1", simulator.Behaviour{KeepsLoading: true})
		app.deleteChildren(&corev1.PodList{})
		Eventually(app.holds).WithArguments(v1alpha1.ConditionServing).Should(BeFalse())
		app.script("v1", simulator.Behaviour{}).awaitReady().expectAllFrom("v1")
	})
})

var _ = Describe("Deleting an app", func() {
	DescribeTable("closes the route, lets calls finish, leaves nothing, and spares its neighbour",
		func(policy metav1.DeletionPropagation) {
			createApp("neighbour").awaitReady().keepCalling()
			app := deployApp("hello", func(spec *v1alpha1.FunctionAppSpec) { spec.Timeout = "1h" })
			app.script("v1", simulator.Behaviour{CallsInFlight: 1}).edit(release("v2"), canaryAt(50)).awaitReady()
			busy := app.Status.Stable.FunctionName

			Expect(kit.Client.Delete(ctx, app.FunctionApp, client.PropagationPolicy(policy))).To(Succeed())
			Eventually(app.calls).WithArguments(2).Should(Equal(answers{http.StatusText(http.StatusNotFound): 2}))
			Eventually(asTimePasses(app.functions)).Should(ConsistOf(busy))
			Consistently(asTimePasses(app.functions)).Should(ConsistOf(busy))

			app.script("v1", simulator.Behaviour{})
			Eventually(asTimePasses(gone(app.FunctionApp))).Should(BeTrue())
			Eventually(app.everything).Should(BeEmpty())
		},
		Entry("in the background", metav1.DeletePropagationBackground),
		Entry("in the foreground", metav1.DeletePropagationForeground),
	)

	It("finishes when its Fission objects are deleted with it", func() {
		app := deployApp("hello")
		Expect(kit.Client.Delete(ctx, app.FunctionApp)).To(Succeed())
		app.deleteChildren(fissionKinds()...)
		Eventually(asTimePasses(gone(app.FunctionApp))).Should(BeTrue())
		Eventually(app.everything).Should(BeEmpty())
	})

	It("finishes when Fission never lets go of the Function", func() {
		app := deployApp("hello").script("v1", simulator.Behaviour{TeardownHangs: true})
		Expect(kit.Client.Delete(ctx, app.FunctionApp)).To(Succeed())
		Eventually(asTimePasses(gone(app.FunctionApp))).Should(BeTrue())
		Eventually(app.everything).Should(BeEmpty())
	})

	It("with its namespace, in the middle of a drain, creates nothing there", func() {
		app := deployApp("hello").script("v1", simulator.Behaviour{CallsInFlight: 1}).edit(release("v2")).awaitReady()
		awaitQuiet()
		namespace, writes := &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: app.Namespace}}, writesFromNow()
		Expect(kit.Client.Delete(ctx, namespace)).To(Succeed())
		Eventually(asTimePasses(gone(namespace))).Should(BeTrue())
		Expect(writes()).NotTo(ContainElement(HaveField("Method", http.MethodPost)))
	})
})
