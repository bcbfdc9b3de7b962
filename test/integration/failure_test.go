package integration

import (
	"fmt"
	"net/http"
	"sync/atomic"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/test/testkit"
	"functionapp.dev/operator/test/testkit/simulator"
)

func failsToLoad(reason string) simulator.Behaviour {
	return simulator.Behaviour{LoadError: &simulator.LoadError{Reason: reason, File: "main.py", Line: 3, Message: "the cause"}}
}

func checkedFor(text string) specEdit {
	return func(spec *v1alpha1.FunctionAppSpec) {
		spec.Checks = []v1alpha1.Check{{Expect: &v1alpha1.Expectation{BodyContains: text}}}
	}
}

// awaitRecovery waits for a blocked app, whose retries are timed, to be Ready.
func (a testApp) awaitRecovery() testApp {
	GinkgoHelper()
	kit.Clock.Step(30 * time.Second)
	return a.awaitReady()
}

var _ = Describe("Broken code", func() {
	It("is named with its file and line, gets no call, and is removed at once", func() {
		app := deployApp("hello")
		app.keepCalling()
		for _, reason := range []string{v1alpha1.ReasonSyntaxError, v1alpha1.ReasonEntrypointNotFound, v1alpha1.ReasonLoadFailed} {
			app.script(reason, failsToLoad(reason)).edit(release(reason))
			Expect(app.awaitReason(reason)).To(HavePrefix("main.py:3: the cause"))
			Expect(app.Status.Failure).To(Equal(&v1alpha1.Failure{Reason: reason, File: "main.py", Line: 3, Message: "the cause"}))
			Expect(app.holds(v1alpha1.ConditionServing)).To(BeTrue())
			Eventually(app.functions).Should(ConsistOf(app.Status.Stable.FunctionName))
			Eventually(app.events).Should(ContainElement(HavePrefix(reason)))
		}
		app.edit(release("v2")).awaitReady().expectAllFrom("v2")
		Expect(app.Status.Rejection).To(BeNil())
	})

	It("leaves a first revision without a route, and holds up no other app", func() {
		kit.Fission.Script(simulator.Match{Namespace: ns, Version: "broken"}, failsToLoad(v1alpha1.ReasonLoadFailed))
		var broken []testApp
		for index := range 12 {
			broken = append(broken, createApp(fmt.Sprint("broken-", index), release("broken")))
		}
		deployApp("good").expectAllFrom("v1")
		for _, app := range broken {
			app.awaitReason(v1alpha1.ReasonLoadFailed)
			Expect(app.call().Status).To(Equal(http.StatusNotFound))
			Expect(app.holds(v1alpha1.ConditionServing)).To(BeFalse())
		}
	})

	It("is given up at the progress deadline if it never finishes loading", func() {
		app := deployApp("hello").script("v2", simulator.Behaviour{KeepsLoading: true})
		app.edit(release("v2")).awaitReason(v1alpha1.ReasonVerifying)
		// A jump before the pod is seen would look like a Fission that makes none.
		Eventually(kit.Fission.Probed).WithArguments(client.ObjectKey{Namespace: ns, Name: app.Status.Instances[1].Name}).Should(BeTrue())
		kit.Clock.Step(9 * time.Minute)
		Consistently(app.holds).WithArguments(v1alpha1.ConditionReconciling).Should(BeTrue())
		kit.Clock.Step(time.Minute)
		app.awaitReason(v1alpha1.ReasonDeadlineExceeded)
		app.expectAllFrom("v1")
	})

	It("is rejected by a check, until the checks change", func() {
		app := deployApp("hello", checkedFor("v1"))
		Expect(app.edit(release("v2")).awaitReason(v1alpha1.ReasonCheckFailed)).To(ContainSubstring("v1"))
		app.expectAllFrom("v1")
		app.edit(checkedFor("v2")).awaitReady().expectAllFrom("v2")
	})

	It("is rejected if its pod hangs up on the checks three times", func() {
		var tries atomic.Int32
		app := draftApp("hello", checkedFor("v1")).script("", simulator.Behaviour{Handler: http.HandlerFunc(func(http.ResponseWriter, *http.Request) {
			tries.Add(1)
			panic(http.ErrAbortHandler)
		})})
		Expect(app.create().awaitReason(v1alpha1.ReasonCheckFailed)).To(ContainSubstring("no answer to the checks in 3 tries"))
		Expect(tries.Load()).To(BeEquivalentTo(3))
	})

	It("is reported when it runs out of memory while serving", func() {
		app := deployApp("hello")
		Expect(kit.Fission.RestartRuntime(client.ObjectKey{Namespace: ns, Name: app.Status.Stable.FunctionName}, "OOMKilled", 137)).To(Succeed())
		Eventually(app.events).Should(ContainElement(HavePrefix("RuntimeOutOfMemory")))
		app.awaitReady().expectAllFrom("v1")
	})
})

var _ = Describe("An obstacle gets its reason, and clears by itself:", func() {
	It("an unknown language", func() {
		app := createApp("hello", func(spec *v1alpha1.FunctionAppSpec) { spec.Language = "cobol" })
		Expect(app.awaitReason(v1alpha1.ReasonUnknownLanguage)).To(And(ContainSubstring("cobol"), ContainSubstring("python")))
		app.edit(func(spec *v1alpha1.FunctionAppSpec) { spec.Language = "Python" }).awaitReady()
	})

	It("a missing ConfigMap, which counts as stalled only after the deadline", func() {
		app := deployApp("hello")
		app.keepCalling()
		Expect(app.edit(codeFrom("late")).awaitReason(v1alpha1.ReasonReferenceNotFound)).To(ContainSubstring("late"))
		Expect(app.holds(v1alpha1.ConditionReconciling)).To(BeTrue())
		kit.Clock.Step(10 * time.Minute)
		Eventually(app.holds).WithArguments(v1alpha1.ConditionStalled).Should(BeTrue())
		createCodeConfigMap("late", "B")
		Expect(app.awaitReady().call().Body).To(Equal(codeAnswering("B")))
	})

	DescribeTable("a pod that cannot start",
		func(behaviour simulator.Behaviour, reason, cause string) {
			app := deployApp("hello").script("v2", behaviour)
			app.keepCalling()
			Expect(app.edit(release("v2")).awaitReason(reason)).To(ContainSubstring(cause))
			Expect(app.holds(v1alpha1.ConditionReconciling)).To(BeTrue())
			app.script("v2", simulator.Behaviour{}).awaitRecovery().expectAllFrom("v2")
		},
		Entry("for its image", simulator.Behaviour{ImagePullFails: true}, v1alpha1.ReasonImagePullFailed, "image"),
		Entry("for want of a node", simulator.Behaviour{Unschedulable: true}, v1alpha1.ReasonUnschedulable, "Insufficient cpu"),
	)

	It("a full quota", func() {
		app := deployApp("hello")
		quota := &corev1.ResourceQuota{
			ObjectMeta: metav1.ObjectMeta{Namespace: ns, Name: "small"},
			Spec:       corev1.ResourceQuotaSpec{Hard: corev1.ResourceList{corev1.ResourcePods: resource.MustParse("1")}},
		}
		Expect(kit.Client.Create(ctx, quota)).To(Succeed())
		Eventually(func() (corev1.ResourceList, error) {
			err := kit.Client.Get(ctx, client.ObjectKeyFromObject(quota), quota)
			return quota.Status.Used, err
		}).ShouldNot(BeEmpty())
		Expect(app.edit(release("v2")).awaitReason(v1alpha1.ReasonQuotaExceeded)).To(ContainSubstring("small"))
		app.expectAllFrom("v1")
		patch(quota, func() { quota.Spec.Hard[corev1.ResourcePods] = resource.MustParse("2") })
		app.awaitRecovery().expectAllFrom("v2")
	})

	It("a route that another namespace holds", func() {
		path := "/shared-by-" + ns
		holder, rival := deployApp("holder", routedAt(path)), draftApp("rival", release("v2"), routedAt(path))
		rival.Namespace = newNamespace()
		rival.create().awaitReason(v1alpha1.ReasonRouteConflict)
		Expect(kit.Fission.Get(path).Version).To(Equal("v1"))

		holder.edit(routedAt(holder.defaultPath()))
		rival.awaitReady()
		Expect(kit.Fission.Get(path).Version).To(Equal("v2"))
	})

	It("a route under another namespace's name", func() {
		app := createApp("hello", routedAt("/"+newNamespace()+"/hello"))
		app.awaitReason(v1alpha1.ReasonRouteNotAllowed)
		app.edit(routedAt(app.defaultPath())).awaitReady().expectAllFrom("v1")
	})

	Describe("a namespace that Fission does not serve", func() {
		label := func(name, value string) {
			namespace := &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: name}}
			patch(namespace, func() { namespace.Labels = map[string]string{"fission.io/enabled": value} })
		}
		BeforeEach(func() {
			DeferCleanup(func() error { return kit.Fission.SetTenancy(ctx, simulator.TenancyCluster) })
		})

		It("in static mode", func() {
			Expect(kit.Fission.SetTenancy(ctx, simulator.TenancyStatic)).To(Succeed())
			ns = newNamespace()
			app := createApp("hello")
			Expect(app.awaitReason(v1alpha1.ReasonNamespaceNotServed)).To(ContainSubstring("additionalFissionNamespaces"))
			Expect(app.functions()).To(BeEmpty())
			Expect(kit.Fission.SetTenancy(ctx, simulator.TenancyStatic, ns)).To(Succeed())
			app.awaitReady()
		})

		It("in dynamic mode", func() {
			Expect(kit.Fission.SetTenancy(ctx, simulator.TenancyDynamic)).To(Succeed())
			ns = newNamespace()
			app := createApp("hello")
			Expect(app.awaitReason(v1alpha1.ReasonNamespaceNotServed)).To(ContainSubstring("fission.io/enabled"))
			label(ns, "true")
			app.awaitReady()
		})
	})

	It("no Fission at all", func() {
		bare, err := testkit.Start(testkit.Options{WithoutFission: true})
		Expect(err).NotTo(HaveOccurred())
		DeferCleanup(bare.Stop)
		app, doomed := draftApp("hello"), draftApp("doomed")
		for _, a := range []testApp{app, doomed} {
			a.Namespace = metav1.NamespaceDefault
			Expect(bare.Client.Create(ctx, a.FunctionApp)).To(Succeed())
			Expect(bare.WaitForReason(ctx, a.FunctionApp, v1alpha1.ReasonFissionNotInstalled)).To(Succeed())
		}
		Expect(bare.Client.Delete(ctx, doomed.FunctionApp)).To(Succeed())
		Eventually(bare.Client.Get).WithArguments(ctx, client.ObjectKeyFromObject(doomed), doomed.FunctionApp).
			Should(MatchError(apierrors.IsNotFound, "IsNotFound"))

		Expect(bare.InstallFission(ctx)).To(Succeed())
		Expect(bare.WaitForReady(ctx, app.FunctionApp)).To(Succeed())
		Expect(bare.Fission.Get(app.Status.Path).Status).To(Equal(http.StatusOK))
		Expect(bare.Violations()).To(BeEmpty())
	})
})
