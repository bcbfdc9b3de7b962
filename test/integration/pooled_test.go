package integration

import (
	"maps"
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
	"functionapp.dev/operator/test/testkit"
	"functionapp.dev/operator/test/testkit/simulator"
)

func pooled(spec *v1alpha1.FunctionAppSpec) {
	spec.Scaling = &v1alpha1.Scaling{Mode: v1alpha1.ScalingPooled, IdleTimeout: "10s"}
}

func pools() []fv1.Environment {
	GinkgoHelper()
	var list fv1.EnvironmentList
	Expect(kit.Client.List(ctx, &list, client.InNamespace(ns), client.HasLabels{v1alpha1.PoolLabel})).To(Succeed())
	return list.Items
}

func (a testApp) pods() []client.Object { return a.children(&corev1.PodList{}) }

var _ = Describe("Pooled apps", func() {
	It("share a pool unless their pods differ, and the last one takes it along", func() {
		first, second := deployApp("first", pooled), deployApp("second", pooled)
		Expect(pools()).To(HaveLen(1))
		deployApp("placed", pooled, func(spec *v1alpha1.FunctionAppSpec) {
			spec.Pod = &v1alpha1.PodSettings{NodeSelector: map[string]v1alpha1.LabelValue{"disk": "ssd"}}
		})
		Expect(pools()).To(HaveLen(2))

		for left, app := range []testApp{first, second} {
			Expect(kit.Client.Delete(ctx, app.FunctionApp)).To(Succeed())
			Eventually(asTimePasses(gone(app.FunctionApp))).Should(BeTrue())
			Expect(pools()).To(HaveLen(2 - left))
		}
	})

	It("get their pool back when it is deleted", func() {
		deployApp("hello", pooled)
		deleted := pools()[0]
		Expect(kit.Client.Delete(ctx, &deleted)).To(Succeed())
		Eventually(pools).Should(ConsistOf(And(HaveField("Name", deleted.Name), HaveField("UID", Not(Equal(deleted.UID))))))
	})

	It("give up an idle pod that Fission has lost track of, and stay Ready", func() {
		app := deployApp("hello", pooled)
		Eventually(app.pods).Should(HaveLen(1))

		Eventually(func() []client.Object {
			kit.Clock.Step(warmPeriod)
			return app.pods()
		}).Should(BeEmpty())

		app.awaitReady().expectAllFrom("v1")
		Eventually(app.pods).Should(HaveLen(1))
	})

	It("do not wait for a pod that Fission took and then left without code, and give it up", func() {
		app := deployApp("hello", pooled)
		app.edit(release("v2"), pooled, func(spec *v1alpha1.FunctionAppSpec) { spec.Canary = &v1alpha1.Canary{Weight: new(int32(50))} })
		app.awaitReason(v1alpha1.ReasonCanaryHeld)
		candidatePods := func() []corev1.Pod {
			var list corev1.PodList
			Expect(kit.Client.List(ctx, &list, client.InNamespace(ns), client.MatchingLabels{fv1.FUNCTION_NAME: app.status().Candidate.FunctionName})).To(Succeed())
			return slices.DeleteFunc(list.Items, func(pod corev1.Pod) bool { return pod.DeletionTimestamp != nil })
		}
		served := candidatePods()[0]
		abandoned := &corev1.Pod{ObjectMeta: metav1.ObjectMeta{Namespace: ns, Name: "abandoned", Labels: maps.Clone(served.Labels)}, Spec: served.Spec}
		delete(abandoned.Labels, fv1.SERVED_LABEL)
		whileOperatorIsDown(func() {
			Expect(kit.Client.Create(ctx, abandoned)).To(Succeed())
			Expect(kit.Client.Delete(ctx, &served)).To(Succeed())
		})

		Eventually(candidatePods).Should(ConsistOf(HaveField("Name", "abandoned"), HaveField("Name", HavePrefix("poolmgr-"))))
		Eventually(func() []corev1.Pod {
			kit.Clock.Step(10 * time.Second)
			return candidatePods()
		}).ShouldNot(ContainElement(HaveField("Name", "abandoned")))
	})

	It("do not wait for a pod that got its code, but that Fission never marked as loaded", func() {
		app := deployApp("hello", pooled).script("v2", simulator.Behaviour{KeepsLoading: true}).edit(release("v2"), pooled)
		newPods := func() []client.Object {
			return slices.DeleteFunc(app.pods(), func(pod client.Object) bool {
				return pod.GetLabels()[fv1.FUNCTION_NAME] == app.status().Stable.FunctionName
			})
		}
		Eventually(newPods).Should(HaveLen(1))
		whileOperatorIsDown(func() {
			unmark := client.RawPatch(client.Merge.Type(), []byte(`{"metadata": {"annotations": null}}`))
			Expect(kit.Client.Patch(ctx, newPods()[0], unmark)).To(Succeed())
			app.script("v2", simulator.Behaviour{})
		})
		Expect(app.awaitReady().Status.Stable.Version).To(Equal("v2"))
	})

	It("keep a pod that is being called", func() {
		app := deployApp("hello", pooled)
		Eventually(app.pods).Should(HaveLen(1))
		pod := app.pods()[0]

		Consistently(func() []client.Object {
			Expect(app.call().Version).To(Equal("v1"))
			kit.Clock.Step(5 * time.Second)
			return app.pods()
		}, 2*time.Second, 20*time.Millisecond).Should(ConsistOf(HaveField("UID", pod.GetUID())))
	})

	It("take a new instance for a new cap, since Fission would delete the pods of an edited one", func() {
		app := deployApp("hello", pooled)
		before := *app.Status.Stable
		app.keepCalling()

		app.edit(func(spec *v1alpha1.FunctionAppSpec) { spec.Scaling.MaxReplicas = new(int32(3)) })

		Eventually(app.status).Should(HaveField("Stable", And(HaveField("Revision", before.Revision), HaveField("FunctionName", Not(Equal(before.FunctionName))))))
		Expect(app.children(&fv1.FunctionList{})).To(ContainElement(HaveField("Spec.Concurrency", 3)))
	})

	It("cannot ask for a least number of pods", func() {
		app := draftApp("hello", pooled, func(spec *v1alpha1.FunctionAppSpec) { spec.Scaling.MinReplicas = new(int32(1)) })
		Expect(kit.Client.Create(ctx, app.FunctionApp)).To(MatchError(ContainSubstring("remove minReplicas")))
	})
})

var _ = Describe("An app with minReplicas 0", func() {
	It("is Ready with no pod, and gets as many as stable has before traffic moves", func() {
		app := deployApp("hello", func(spec *v1alpha1.FunctionAppSpec) {
			spec.Scaling = &v1alpha1.Scaling{MinReplicas: new(int32(0)), MaxReplicas: new(int32(5))}
		})
		awaitQuiet()
		deployment := app.children(&appsv1.DeploymentList{})[0].(*appsv1.Deployment)
		for _, replicas := range []int32{0, 3} {
			patch(deployment, func() { deployment.Spec.Replicas = &replicas })
			Eventually(app.pods).Should(HaveLen(int(replicas)))
			awaitQuiet()
			Expect(app.holds(v1alpha1.ConditionReady)).To(BeTrue())
		}

		app.edit(release("v2")).awaitReady()

		Expect(app.pods()).To(HaveLen(6))
		Expect(app.children(&fv1.FunctionList{})).To(HaveEach(HaveField("Spec.InvokeStrategy.ExecutionStrategy.MinScale", 0)))
	})
})

var _ = Describe("The administrator's catalogue", func() {
	It("decides which variants and images an app may name, and the app resumes when it changes", func() {
		var variant, own testApp
		whileOperatorIsDown(func() {
			variant = createApp("variant", func(spec *v1alpha1.FunctionAppSpec) { spec.Language = "Python-ML" })
			own = createApp("own", func(spec *v1alpha1.FunctionAppSpec) {
				spec.Runtime = &v1alpha1.Runtime{Image: "example.com/team/python:1"}
			})
		})
		Expect(variant.awaitReason(v1alpha1.ReasonUnknownLanguage)).To(ContainSubstring("Python-ML"))
		Expect(own.awaitReason(v1alpha1.ReasonImageNotAllowed)).To(ContainSubstring("--allow-image"))

		restartOperator(func(o *testkit.OperatorOptions) {
			o.Images.Runtime, o.Images.Allowed = map[string]string{"python-ml": "example.com/ml:1"}, []string{"example.com/team"}
		})

		Expect(variant.awaitReady().Status.Instances).To(ConsistOf(HaveField("Image", "example.com/ml:1")))
		Expect(own.awaitReady().Status.Instances).To(ConsistOf(HaveField("Image", "example.com/team/python:1")))
	})
})
