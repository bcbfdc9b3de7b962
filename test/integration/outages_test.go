package integration

import (
	"net/http"
	"slices"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/internal/app/rollout"
	"functionapp.dev/operator/test/archives"
	"functionapp.dev/operator/test/testkit"
	"functionapp.dev/operator/test/testkit/simulator"
)

// storedCode is code that is too large for a literal, so that pods get it from the storage service.
func storedCode() specEdit {
	GinkgoHelper()
	Expect(kit.Client.Create(ctx, &corev1.ConfigMap{
		ObjectMeta: metav1.ObjectMeta{Namespace: ns, Name: "stored"},
		Data:       map[string]string{"main.py": codeAnswering("stored")},
		BinaryData: map[string][]byte{"model.bin": []byte(archives.Noise(300_000))},
	})).To(Succeed())
	return func(spec *v1alpha1.FunctionAppSpec) {
		spec.Code = v1alpha1.Code{ConfigMapRef: &v1alpha1.ConfigMapCode{Name: "stored"}}
	}
}

func stopStorage() (resume func()) {
	kit.Fission.Storage.SetDown(true)
	resume = func() { kit.Fission.Storage.SetDown(false) }
	DeferCleanup(resume)
	return resume
}

// passTimeUntil is awaitReason for what takes some seconds of the operator's time.
func (a testApp) passTimeUntil(reason string) string {
	GinkgoHelper()
	var ready metav1.Condition
	Eventually(asTimePasses(a.status)).WithPolling(100 * time.Millisecond).Should(HaveField("Conditions",
		ContainElement(And(HaveField("Type", v1alpha1.ConditionReady), HaveField("Reason", reason)), &ready)))
	return ready.Message
}

func (a testApp) deletePods() {
	GinkgoHelper()
	for _, pod := range a.pods() {
		Expect(kit.Client.Delete(ctx, pod)).To(Succeed())
		Eventually(a.pods).ShouldNot(ContainElement(HaveField("GetUID()", pod.GetUID())))
	}
}

// runningPodOf waits for an instance to have one.
func (a testApp) runningPodOf(instance string) (pod client.Object) {
	GinkgoHelper()
	Eventually(a.pods).Should(ContainElement(And(
		HaveField("Labels", HaveKeyWithValue(v1alpha1.InstanceLabel, instance)), HaveField("Status.Phase", corev1.PodRunning)), &pod))
	return pod
}

// exitRuntime ends it as one does that has waited in vain for its code.
func (a testApp) exitRuntime(instance string, times int32) {
	GinkgoHelper()
	a.runningPodOf(instance)
	for range times {
		Expect(kit.Fission.RestartRuntime(client.ObjectKey{Namespace: ns, Name: instance}, "Error", 1)).To(Succeed())
	}
	Eventually(a.pods).Should(ContainElement(HaveField("Status.ContainerStatuses", ContainElement(HaveField("RestartCount", times)))))
}

func (a testApp) newestInstance() string {
	instances := a.status().Instances
	return instances[len(instances)-1].Name
}

var _ = Describe("An outage of Fission's storage", Label("outages"), func() {
	It("is named when it strands a serving app's new pod, which is replaced once storage is back", func() {
		app := deployApp("shop", storedCode())
		instance := app.Status.Stable.FunctionName
		resume := stopStorage()
		app.deletePods()
		stuck := app.runningPodOf(instance)
		Expect(app.passTimeUntil(v1alpha1.ReasonStorageUnavailable)).To(ContainSubstring("storage service (connection refused)"))
		app.exitRuntime(instance, 1)
		Consistently(asTimePasses(app.pods)).Should(ConsistOf(HaveField("GetUID()", stuck.GetUID())))

		resume()
		app.passTimeUntil(v1alpha1.ReasonDeployed)
		app.expectCode("stored")
		Expect(app.functions()).To(ConsistOf(instance))
		Expect(app.events()).NotTo(ContainElement(ContainSubstring("exited with code")))
	})

	It("that loses the archives is noticed before the next sweep", func() {
		app := deployApp("shop", storedCode())
		kit.Fission.Storage.Lose(ns)
		app.deletePods()
		Eventually(asTimePasses(app.call)).WithTimeout(15 * time.Second).WithPolling(100 * time.Millisecond).Should(HaveField("Status", http.StatusOK))
	})

	It("does not reject an update whose runtime gave up on its code while the operator was away", func() {
		app := deployApp("shop").script("v2", simulator.Behaviour{Unschedulable: true})
		app.edit(release("v2"), storedCode()).awaitReason(v1alpha1.ReasonUnschedulable)
		resume := stopStorage()
		whileOperatorIsDown(func() { app.script("v2", simulator.Behaviour{}).exitRuntime(app.newestInstance(), 2) })
		app.awaitReason(v1alpha1.ReasonStorageUnavailable)
		app.expectAllFrom("v1")

		resume()
		app.passTimeUntil(v1alpha1.ReasonDeployed)
		app.expectCode("stored")
	})

	It("that only pods meet is tried ever more slowly", func() {
		app := deployApp("shop", storedCode())
		kit.Fission.Storage.SetCutOff(true)
		DeferCleanup(kit.Fission.Storage.SetCutOff, false)
		writes, began := writesFromNow(), kit.Clock.Now()
		app.deletePods()
		replaced := func() []testkit.Write {
			return slices.DeleteFunc(writes(), func(w testkit.Write) bool { return w.Resource != "pods" || w.Method != http.MethodDelete })
		}
		Eventually(asTimePasses(replaced)).Should(HaveLen(3))
		Expect(kit.Clock.Since(began)).To(BeNumerically(">=", (10+20)*time.Second))

		app.edit(versioned("v2"))
		attempts := func() int32 {
			candidate := ptr.Deref(app.status().Candidate, v1alpha1.Candidate{})
			return ptr.Deref(candidate.Setback, v1alpha1.Setback{}).Attempts
		}
		Eventually(attempts).ShouldNot(BeZero())
		Eventually(asTimePasses(attempts)).WithPolling(100 * time.Millisecond).Should(BeNumerically(">=", 3))
	})

	It("does not reject a build that it holds up past the deadline", func() {
		app := draftApp("shop", builtRelease("v1")).scriptBuild("", simulator.Build{KeepsRunning: true}).create()
		first := app.awaitBuildStage(v1alpha1.BuildRunning)
		resume := stopStorage()
		app.passTimeUntil(v1alpha1.ReasonStorageUnavailable)
		kit.Clock.Step(rollout.DefaultProgressDeadline + time.Minute)
		Eventually(app.everything).ShouldNot(ContainElement(first.Name))

		resume()
		app.scriptBuild("", simulator.Build{}).passTimeUntil(v1alpha1.ReasonDeployed)
		app.expectAllFrom("v1")
	})

	It("is named when a call cannot wake a pooled app, until storage is back", func() {
		app := deployApp("shop", storedCode(), pooled)
		Eventually(app.pods).Should(HaveLen(1))
		resume := stopStorage()
		app.deletePods()
		Eventually(app.call).Should(HaveField("Status", http.StatusInternalServerError))
		app.awaitReason(v1alpha1.ReasonStorageUnavailable)
		Expect(app.holds(v1alpha1.ConditionServing)).To(BeFalse())

		resume()
		app.passTimeUntil(v1alpha1.ReasonDeployed)
		app.expectCode("stored")
	})

	It("holds up a pooled update, which then resumes", func() {
		app := deployApp("shop", pooled)
		// Without a warm pod, the update waits with its Package written.
		var warm corev1.PodList
		Expect(kit.Client.List(ctx, &warm, client.InNamespace(ns), client.MatchingLabels{"managed": "true"})).To(Succeed())
		setReady := func(ready corev1.ConditionStatus) {
			for i := range warm.Items {
				warm.Items[i].Status.Conditions = []corev1.PodCondition{{Type: corev1.PodReady, Status: ready}}
				Expect(kit.Client.Status().Update(ctx, &warm.Items[i])).To(Succeed())
			}
		}
		setReady(corev1.ConditionFalse)
		app.edit(release("v2"), storedCode())
		Eventually(app.functions).Should(HaveLen(2))
		resume := stopStorage()
		setReady(corev1.ConditionTrue)
		Expect(app.awaitReason(v1alpha1.ReasonStorageUnavailable)).To(ContainSubstring("could not download its code"))

		resume()
		app.passTimeUntil(v1alpha1.ReasonDeployed)
		app.expectCode("stored")
	})
})

var _ = Describe("An outage of Fission's executor", Label("outages"), func() {
	executor := &appsv1.Deployment{ObjectMeta: metav1.ObjectMeta{Namespace: simulator.Namespace, Name: "executor"}}
	scale := func(replicas int32) {
		patch(executor, func() { executor.Spec.Replicas = &replicas })
	}
	report := func(ready int32) {
		Expect(kit.Client.Get(ctx, client.ObjectKeyFromObject(executor), executor)).To(Succeed())
		executor.Status = appsv1.DeploymentStatus{ObservedGeneration: executor.Generation, Replicas: 1, ReadyReplicas: ready}
		Expect(kit.Client.Status().Update(ctx, executor)).To(Succeed())
	}
	BeforeEach(func() {
		report(1)
		DeferCleanup(report, int32(1))
		DeferCleanup(scale, int32(1))
	})

	It("is named at once if it is scaled to 0, and starts no instance until a pod is ready again", func() {
		app := deployApp("shop")
		scale(0)
		report(0)
		Expect(app.awaitReason(v1alpha1.ReasonExecutorUnavailable)).To(ContainSubstring("executor"))
		Expect(meta.FindStatusCondition(app.Status.Conditions, v1alpha1.ConditionServing)).To(HaveField("Status", metav1.ConditionFalse))

		scale(1)
		restartOperator()
		app.edit(release("v2")).awaitReason(v1alpha1.ReasonExecutorUnavailable)
		Expect(app.Status.Instances).To(HaveLen(1))
		report(1)
		app.awaitReady().expectAllFrom("v2")
	})

	It("is named once no pod has been ready for a while", func() {
		app := deployApp("shop")
		report(0)
		Consistently(app.holds).WithArguments(v1alpha1.ConditionReady).Should(BeTrue())
		app.passTimeUntil(v1alpha1.ReasonExecutorUnavailable)
		report(1)
		app.awaitReady()
	})
})

var _ = Describe("A fetcher that is killed for memory", Label("outages"), func() {
	kill := func(app testApp, instance string) {
		app.runningPodOf(instance)
		Expect(kit.Fission.RestartFetcher(client.ObjectKey{Namespace: ns, Name: instance}, "OOMKilled", 137)).To(Succeed())
	}
	named := And(ContainSubstring("fetcher ran out of memory"), ContainSubstring("fetcher.resource.mem.limits"))

	It("is named with the cure, in a serving pod and in a starting one", func() {
		app := deployApp("shop").script("v2", simulator.Behaviour{KeepsLoading: true})
		kill(app, app.Status.Stable.FunctionName)
		Eventually(app.events).Should(ContainElement(named))

		app.edit(release("v2")).awaitReason(v1alpha1.ReasonVerifying)
		kill(app, app.newestInstance())
		Expect(app.awaitReason(v1alpha1.ReasonLoadFailed)).To(named)
	})
})
