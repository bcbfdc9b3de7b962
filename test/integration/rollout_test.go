package integration

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"time"

	fv1 "github.com/fission/fission/pkg/apis/core/v1"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/test/testkit/simulator"
)

func codeFrom(configMap string) specEdit {
	return func(spec *v1alpha1.FunctionAppSpec) {
		spec.Code = v1alpha1.Code{ConfigMapRef: &v1alpha1.ConfigMapCode{Name: v1alpha1.ObjectName(configMap)}}
	}
}

func createCodeConfigMap(name, answer string) *corev1.ConfigMap {
	GinkgoHelper()
	configMap := &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Namespace: ns, Name: name}, Data: map[string]string{"main.py": codeAnswering(answer)}}
	Expect(kit.Client.Create(ctx, configMap)).To(Succeed())
	return configMap
}

var _ = Describe("A rollout", func() {
	It("serves a new app at its default path, on every router, once it is Ready", func() {
		app := deployApp("hello")
		app.expectAllFrom("v1")
		Expect(app.call()).To(Equal(simulator.Reply{Status: 200, Revision: app.Status.Stable.Revision, Version: "v1", Body: codeAnswering("v1")}))
		Expect(app.Status).To(And(HaveField("Phase", v1alpha1.PhaseReady), HaveField("Path", app.defaultPath())))
		Expect(kit.Fission.Get(app.defaultPath() + "/v2/specialize").Status).To(Equal(http.StatusNotFound))
		Eventually(app.events).Should(ContainElement(HavePrefix("Promoted")))
	})

	It("serves an app with the longest name beside one that starts the same", func() {
		stem := "a-name-that-is-as-long-as-a-dns-label-can-be-and-ends-in-digit"
		first, second := createApp(stem+"1"), createApp(stem+"2", release("v2"))
		first.awaitReady().expectAllFrom("v1")
		second.awaitReady().expectAllFrom("v2")
	})

	It("rolls out a change of code alone, and loses no call", func() {
		app := deployApp("hello")
		app.keepCalling()
		for _, answer := range []string{"B", "C", "D"} {
			app.edit(func(spec *v1alpha1.FunctionAppSpec) { spec.Code.Inline = codeAnswering(answer) }).awaitReady()
			Expect([]string{app.call().Body, app.call().Body}).To(HaveEach(codeAnswering(answer)))
		}
		app.retireOldRevisions()
	})

	It("rolls out an edit of the code's ConfigMap", func() {
		source := createCodeConfigMap("source", "A")
		app := deployApp("hello", codeFrom("source"))
		before := app.Status.SourceDigest
		patch(source, func() { source.Data["main.py"] = codeAnswering("B") })
		Eventually(app.status).ShouldNot(HaveField("SourceDigest", before))
		Expect(app.awaitReady().call().Body).To(Equal(codeAnswering("B")))
		Expect(app.Generation).To(BeEquivalentTo(1))
	})

	It("writes nothing when the same manifest is applied again, or when the operator restarts", func() {
		app := draftApp("hello")
		apply := func() {
			manifest := &unstructured.Unstructured{Object: map[string]any{
				"apiVersion": v1alpha1.GroupVersion.String(), "kind": "FunctionApp",
				"metadata": map[string]any{"namespace": ns, "name": "hello"},
				"spec":     map[string]any{"language": "python", "code": map[string]any{"inline": codeAnswering("A")}},
			}}
			Expect(kit.Client.Apply(ctx, client.ApplyConfigurationFromUnstructured(manifest), client.FieldOwner("kubectl"))).To(Succeed())
		}
		apply()
		app.awaitReady()
		awaitQuiet()

		writes := writesFromNow()
		apply()
		patch(app.FunctionApp, func() { metav1.SetMetaDataAnnotation(&app.ObjectMeta, corev1.LastAppliedConfigAnnotation, "{}") })
		restartOperator()
		witness := draftApp("witness")
		witness.Namespace = newNamespace()
		witness.create().awaitReady()
		kit.Clock.Step(time.Hour)
		Consistently(writes).Should(BeEmpty())
		Expect(app.holds(v1alpha1.ConditionReady)).To(BeTrue())
	})

	It("changes the route and the scaling without a new instance", func() {
		app := deployApp("hello")
		function, moved := app.Status.Stable.FunctionName, "/"+ns+"/moved"
		app.edit(func(spec *v1alpha1.FunctionAppSpec) {
			spec.Route = &v1alpha1.Route{Path: moved, Host: "shop.example.com", Methods: []v1alpha1.Method{"GET"}, Prefix: new(true)}
			spec.Scaling = &v1alpha1.Scaling{MinReplicas: new(int32(2))}
		}).awaitReady()

		Expect(kit.Fission.Get("http://shop.example.com" + moved + "/below").Status).To(Equal(http.StatusOK))
		Expect(kit.Fission.Do(httptest.NewRequest(http.MethodPost, "http://shop.example.com"+moved, nil)).Status).To(Equal(http.StatusMethodNotAllowed))
		Expect(kit.Fission.Get(moved).Status).To(Equal(http.StatusNotFound))
		Expect(app.call().Status).To(Equal(http.StatusNotFound))
		Expect(app.children(&fv1.HTTPTriggerList{})).To(ContainElement(HaveField("Spec.KeepPrefix", true)))
		Eventually(app.children).WithArguments(&corev1.PodList{}).Should(HaveLen(2))
		Expect(app.functions()).To(ConsistOf(function))

		app.edit(func(spec *v1alpha1.FunctionAppSpec) { spec.Route.Enabled = new(false) }).awaitReady()
		Expect(kit.Fission.Get("http://shop.example.com" + moved).Status).To(Equal(http.StatusNotFound))
	})

	It("gives a new revision as many pods as the old one has before any traffic", func() {
		app := draftApp("hello", func(spec *v1alpha1.FunctionAppSpec) { spec.Scaling = &v1alpha1.Scaling{MaxReplicas: new(int32(5))} })
		app.script("v1", simulator.Behaviour{Replicas: 3}).create().awaitReady()
		Eventually(app.children).WithArguments(&corev1.PodList{}).Should(HaveLen(3))
		stallRouter()
		app.edit(release("v2")).awaitReason(v1alpha1.ReasonShifting)
		Expect(app.children(&corev1.PodList{})).To(HaveLen(6))
	})

	It("keeps the old revision, and is not Ready, while a router lags", func() {
		app := deployApp("hello").edit(release("v2"), canaryAt(50)).awaitReady()
		old := app.Status.Stable.FunctionName
		app.keepCalling()
		resume := stallRouter()
		app.edit(canaryAt(100)).awaitReason(v1alpha1.ReasonShifting)
		kit.Clock.Step(time.Hour)
		Eventually(app.awaitReason).WithArguments(v1alpha1.ReasonShifting).Should(ContainSubstring("router-1"))
		Consistently(app.functions).Should(ContainElement(old))
		Expect(app.calls(100)).To(HaveKey("v1"))

		resume()
		Eventually(asTimePasses(app.status)).Should(HaveField("Phase", v1alpha1.PhaseReady))
		app.expectAllFrom("v2")
		Expect(app.functions()).To(ContainElement(old))
		app.retireOldRevisions()
	})

	DescribeTable("leaves the route alone until every router has heard of the new Function", func(canary ...specEdit) {
		app := deployApp("hello")
		app.keepCalling()
		kit.Fission.HideNewFunctions(1, true)
		DeferCleanup(kit.Fission.HideNewFunctions, 1, false)
		app.edit(append(canary, release("v2"))...).awaitReason(v1alpha1.ReasonShifting)
		Eventually(asTimePasses(app.status)).Should(HaveField("Conditions", ContainElement(HaveField("Message", ContainSubstring("router-1")))))
		app.expectAllFrom("v1")

		kit.Fission.HideNewFunctions(1, false)
		Eventually(asTimePasses(func() bool { return app.holds(v1alpha1.ConditionReady) })).Should(BeTrue())
		Expect(app.calls(100)).To(HaveKey("v2"))
	}, Entry("in an update"), Entry("in a canary", canaryAt(50)))

	Describe("drains the old revision", func() {
		var app testApp
		var old string
		BeforeEach(func() {
			app = deployApp("hello", func(spec *v1alpha1.FunctionAppSpec) { spec.Timeout = "1h" })
			old = app.Status.Stable.FunctionName
		})

		It("until its last call ends", func() {
			app.script("v1", simulator.Behaviour{CallsInFlight: 1}).edit(release("v2")).awaitReady()
			kit.Clock.Step(50 * time.Minute)
			Consistently(asTimePasses(app.functions)).Should(ContainElement(old))
			app.script("v1", simulator.Behaviour{})
			kit.Clock.Step(10 * time.Second)
			Eventually(app.functions).ShouldNot(ContainElement(old))
		})

		It("for as long as a call can wait and run, and no longer, if it answers no probe", func() {
			app.script("v1", simulator.Behaviour{IgnoresProbes: true}).edit(release("v2")).awaitReady()
			kit.Clock.Step(119 * time.Minute)
			Consistently(asTimePasses(app.functions)).Should(ContainElement(old))
			kit.Clock.Step(2 * time.Minute)
			Eventually(app.functions).ShouldNot(ContainElement(old))
		})
	})

	It("keeps its history bounded through twenty changes", func() {
		app := deployApp("hello", func(spec *v1alpha1.FunctionAppSpec) { spec.RevisionHistoryLimit = new(int32(3)) })
		app.keepCalling()
		for change := range 20 {
			if app.edit(release(fmt.Sprint("change-", change))); change%4 == 3 {
				app.awaitReady()
			}
		}
		app.retireOldRevisions().expectAllFrom("change-19")
		Eventually(app.revisions).Should(HaveLen(4))
		Expect(app.names(&fv1.PackageList{})).To(HaveLen(1))
		Expect(app.names(&fv1.EnvironmentList{})).To(HaveLen(1))
	})
})
