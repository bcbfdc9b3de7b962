package integration

import (
	"net/http"
	"time"

	fv1 "github.com/fission/fission/pkg/apis/core/v1"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"functionapp.dev/operator/api/v1alpha1"
	appcontroller "functionapp.dev/operator/internal/controller/app"
	"functionapp.dev/operator/test/mutating"
	"functionapp.dev/operator/test/testkit"
)

const mirroredImage = "mirror.example.com/python"

func installPolicy() {
	GinkgoHelper()
	mutating.Install(ctx, kit.Client, ns, []string{"environments", "packages", "functions"}, func(object *unstructured.Unstructured) {
		mutating.Set(object, "Environment", mirroredImage, "spec", "runtime", "image")
		mutating.Set(object, "Environment", []any{map[string]any{"key": "spot", "operator": "Exists"}}, "spec", "runtime", "podspec", "tolerations")
		mutating.Set(object, "Package", "true", "spec", "buildcmd")
		mutating.Set(object, "Function", int64(3), "spec", "retainPods")
		mutating.Set(object, object.GetKind(), "shop", "metadata", "labels", "cost")
	})
}

// polling returns a function for Eventually that reads an object in place.
func polling[T client.Object](object T) func() (T, error) {
	return func() (T, error) { return object, kit.Client.Get(ctx, client.ObjectKeyFromObject(object), object) }
}

func (a testApp) stableObject() metav1.ObjectMeta {
	return metav1.ObjectMeta{Namespace: a.Namespace, Name: a.status().Stable.FunctionName}
}

func (a testApp) expectAtRestAfterRestart() {
	GinkgoHelper()
	awaitQuiet()
	writes := writesFromNow()
	restartOperator()
	Consistently(asTimePasses(writes)).Should(BeEmpty())
}

func atLeast(replicas int32) specEdit {
	return func(spec *v1alpha1.FunctionAppSpec) { spec.Scaling = &v1alpha1.Scaling{MinReplicas: &replicas} }
}

var beHealed = HavePrefix("Healed")

var _ = Describe("What admission makes of an app's objects", func() {
	It("is accepted, also in a pool, and a real edit is still put back", func() {
		installPolicy()
		writes := writesFromNow()
		app, shared := createApp("hello"), createApp("shared", pooled)
		app.awaitReady()
		shared.awaitReady()
		Expect(writes()).NotTo(ContainElement(And(
			HaveField("Method", http.MethodPut), HaveField("Resource", BeElementOf("environments", "packages", "functions")), HaveField("Subresource", ""))))

		environment, pool, function := &fv1.Environment{ObjectMeta: app.stableObject()}, &pools()[0], &fv1.Function{ObjectMeta: app.stableObject()}
		app.edit(atLeast(2)).awaitReady()
		Eventually(polling(function)).Should(HaveField("Spec.InvokeStrategy.ExecutionStrategy.MinScale", 2))
		Expect(append(app.events(), shared.events()...)).NotTo(ContainElement(beHealed))

		for _, edited := range []*fv1.Environment{environment, pool} {
			patch(edited, func() { edited.Spec.TerminationGracePeriod = 99 })
			Eventually(polling(edited)).Should(And(HaveField("Spec.TerminationGracePeriod", int64(5)), HaveField("Spec.Runtime.Image", mirroredImage)))
		}
		patch(function, func() { function.Spec.FunctionTimeout = 1 })
		Eventually(polling(function)).ShouldNot(HaveField("Spec.FunctionTimeout", 1))
		Eventually(app.events).Should(ContainElement(beHealed))
		app.expectAtRestAfterRestart()
	})

	It("is accepted in routes and timers, through an update, and a real edit is still put back", func() {
		mutating.Install(ctx, kit.Client, ns, []string{"httptriggers", "timetriggers"}, func(object *unstructured.Unstructured) {
			mutating.Set(object, "HTTPTrigger", map[string]any{"example.com/audit": "all"}, "spec", "ingressconfig", "annotations")
			mutating.Set(object, "TimeTrigger", "CRON_TZ=UTC 0 3 * * *", "spec", "cron")
		})
		app := deployApp("hello", scheduled("0 3 * * *"))
		app.edit(release("v2")).awaitReady().retireOldRevisions().expectAllFrom("v2")
		trigger, timer := app.trigger(), app.onlyTimer()
		Expect(timer.Spec).To(And(HaveField("Cron", HavePrefix("CRON_TZ")), HaveField("Name", app.Status.Stable.FunctionName)))

		patch(trigger, func() { trigger.Spec.RelativeURL += "/elsewhere" })
		patch(timer, func() { timer.Spec.Subpath = "/elsewhere" })
		Eventually(polling(trigger)).Should(HaveField("Spec.RelativeURL", app.defaultPath()))
		Eventually(polling(timer)).ShouldNot(HaveField("Spec.Subpath", "/elsewhere"))
		app.expectAtRestAfterRestart()
	})

	It("is accepted from a policy that comes after the pods, with its labels", func() {
		app := deployApp("hello")
		installPolicy()
		name := app.stableObject()
		for _, object := range []client.Object{&fv1.Environment{ObjectMeta: name}, &fv1.Package{ObjectMeta: name}, &fv1.Function{ObjectMeta: name}} {
			patch(object, func() { object.SetAnnotations(map[string]string{"note": "a write brings the policy in"}) })
			Expect(object.GetLabels()).To(HaveKey("cost"))
		}
		app.expectAtRestAfterRestart()
		Expect(app.events()).NotTo(ContainElement(beHealed))
	})
})

var _ = DescribeTable("An object that is edited again and again is put back ten times at once, and then every ten seconds",
	func(pick func(testApp) (client.Object, *string)) {
		object, field := pick(deployApp("hello"))
		edit := func() { patch(object, func() { *field = "/other" }) }
		putBack := func() bool {
			Expect(kit.Client.Get(ctx, client.ObjectKeyFromObject(object), object)).To(Succeed())
			return *field != "/other"
		}
		started := kit.Clock.Now()
		for range 10 {
			edit()
			Eventually(putBack).Should(BeTrue())
		}
		for turn := range 2 {
			edit()
			Eventually(asTimePasses(putBack)).Should(BeTrue())
			Expect(kit.Clock.Since(started)).To(BeNumerically(">=", time.Duration(turn+1)*10*time.Second))
		}
	},
	Entry("an Environment", func(app testApp) (client.Object, *string) {
		environment := &fv1.Environment{ObjectMeta: app.stableObject()}
		return environment, &environment.Spec.Runtime.Image
	}),
	Entry("an HTTPTrigger", func(app testApp) (client.Object, *string) {
		trigger := app.trigger()
		return trigger, &trigger.Spec.RelativeURL
	}),
)

var _ = It("Another load timeout leaves running Functions as they are, but for their scale", func() {
	app := deployApp("hello")
	function := &fv1.Function{ObjectMeta: app.stableObject()}
	Expect(polling(function)()).To(HaveField("Generation", int64(1)))
	rescaled := function.Spec.DeepCopy()
	rescaled.InvokeStrategy.ExecutionStrategy.MinScale, rescaled.InvokeStrategy.ExecutionStrategy.MaxScale = 2, 2

	restartOperator(func(o *testkit.OperatorOptions) {
		o.UpgradePolicy, o.LoadTimeout = appcontroller.UpgradePaused, o.LoadTimeout+time.Minute
	})
	Eventually(app.upToDateReason).Should(Equal(v1alpha1.ReasonUpgradePaused))
	app.edit(atLeast(2))
	Eventually(polling(function)).Should(HaveField("Spec.InvokeStrategy.ExecutionStrategy.MinScale", 2))
	Expect(function).To(And(HaveField("Spec", *rescaled), HaveField("Generation", int64(2))))
})
