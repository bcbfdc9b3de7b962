package integration

import (
	"net/http"
	"time"

	fv1 "github.com/fission/fission/pkg/apis/core/v1"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/internal/controller/app"
	"functionapp.dev/operator/internal/fission"
	"functionapp.dev/operator/test/testkit"
	"functionapp.dev/operator/test/testkit/simulator"
)

func (a testApp) stableKey() client.ObjectKey {
	return client.ObjectKey{Namespace: a.Namespace, Name: a.Status.Stable.FunctionName}
}

// awaitReplacement waits until another instance has taken the traffic from the one that the app had when it was last read.
func (a testApp) awaitReplacement() testApp {
	GinkgoHelper()
	old := a.Status.Stable.FunctionName
	Eventually(asTimePasses(a.status)).Should(HaveField("Stable.FunctionName", Not(Equal(old))))
	return a.awaitReady()
}

// failGuardPulls makes the pods that match say that they cannot pull the guard, as those on a new node would.
func failGuardPulls(match client.ListOption) {
	GinkgoHelper()
	var pods corev1.PodList
	Expect(kit.Client.List(ctx, &pods, client.InNamespace(ns), match)).To(Succeed())
	for _, pod := range pods.Items {
		before := pod.DeepCopy()
		pod.Status.InitContainerStatuses[0].State = corev1.ContainerState{Waiting: &corev1.ContainerStateWaiting{Reason: "ErrImagePull"}}
		Expect(kit.Client.Status().Patch(ctx, &pod, client.MergeFrom(before))).To(Succeed())
	}
}

var _ = Describe("The guard", func() {
	It("gets a new concurrency in new pods of the same revision, and its restarted worker is reported", func() {
		app := deployApp("hello")
		app.edit(func(spec *v1alpha1.FunctionAppSpec) { spec.Scaling = &v1alpha1.Scaling{Concurrency: new(int32(8))} }).awaitReplacement()
		Expect(app.revisions()).To(HaveLen(1))
		Expect(app.Status.Instances).To(ContainElement(And(HaveField("Name", app.stableKey().Name), HaveField("Concurrency", int32(8)))))

		Expect(kit.Fission.RestartWorker(app.stableKey(), simulator.WorkerRestart{At: time.Now(), Reason: "Exit", ExitCode: 3})).To(Succeed())
		Expect(app.script("", simulator.Behaviour{ErrorRate: 1}).call().Status).To(Equal(http.StatusInternalServerError))
		Eventually(app.events).Should(ContainElement(MatchRegexp("^RuntimeExit: Pod .* a worker, which exited with code 3")))
		Expect(app.holds(v1alpha1.ConditionReady)).To(BeTrue())
	})

	It("restarts no app when only its image is new, until pods cannot pull the old one", func() {
		old, next := "old:"+ns, "next:"+ns
		restartOperator(func(o *testkit.OperatorOptions) { o.GuardImage = old })
		own, shared := createApp("own"), deployApp("shared", pooled)
		own.awaitReady()
		awaitQuiet()
		writes := writesFromNow()
		Expect(kit.RestartOperator(func(o *testkit.OperatorOptions) { o.GuardImage, o.UpgradePolicy = next, app.UpgradePaused })).To(Succeed())
		// An answer shows that the new operator has reconciled the app.
		for _, app := range []testApp{own, shared} {
			app.ask(v1alpha1.RequestAbort, app.Status.Stable.Revision)
			Expect(app.upToDateReason()).To(Equal(v1alpha1.ReasonUpToDate))
		}
		Expect(writes()).NotTo(ContainElement(HaveField("Resource", "environments")))

		kit.Fission.RemoveGuardImage(old)
		Expect(kit.Client.Delete(ctx, own.pods()[0])).To(Succeed())
		failGuardPulls(client.MatchingLabels{"managed": "true"})
		Eventually(pools).Should(ConsistOf(WithTransform(func(pool fv1.Environment) string { return fission.GuardImageOf(&pool) }, Equal(next))))
		own.awaitReplacement().expectAllFrom("v1")
	})

	It("is named when its image cannot be pulled, while old pods keep serving", func() {
		running, absent := []testApp{createApp("own"), createApp("shared", pooled)}, "absent:"+ns
		for _, app := range running {
			app.awaitReady()
		}
		kit.Fission.RemoveGuardImage(absent)
		restartOperator(func(o *testkit.OperatorOptions) { o.GuardImage, o.GuardPullSecret = absent, "registry" })
		fresh, cause := []testApp{createApp("new-own"), createApp("new-shared", pooled)}, MatchRegexp(absent+" .*--guard-image and --guard-pull-secret")
		for _, app := range running {
			Eventually(app.upToDateReason).Should(Equal(v1alpha1.ReasonImagePullFailed))
			Expect(meta.FindStatusCondition(app.Status.Conditions, v1alpha1.ConditionUpToDate).Message).To(cause)
			Expect(app.holds(v1alpha1.ConditionReady)).To(BeTrue())
			app.expectAllFrom("v1")
		}
		for _, app := range fresh {
			Expect(app.awaitReason(v1alpha1.ReasonImagePullFailed)).To(cause)
		}
	})

	It("is never mixed with an earlier one: such an instance is scaled, but replaced in place of being healed", func() {
		kinds := map[string]client.Object{"environment": &fv1.Environment{}, "package": &fv1.Package{}, "function": &fv1.Function{}}
		apps := map[string]testApp{"pool": createApp("pool", pooled), "scaled": createApp("scaled")}
		for name := range kinds {
			apps[name] = createApp(name)
		}
		for _, app := range apps {
			app.awaitReady()
		}
		// The load timeout is among what the guard's digest covers. The pull secret gives the new guard another pool.
		restartOperator(func(o *testkit.OperatorOptions) {
			o.LoadTimeout, o.GuardPullSecret, o.UpgradePolicy = time.Hour, "registry", app.UpgradePaused
		})
		scaled, before, after := apps["scaled"], &fv1.Function{}, &fv1.Function{}
		Expect(kit.Client.Get(ctx, scaled.stableKey(), before)).To(Succeed())
		scaled.edit(func(spec *v1alpha1.FunctionAppSpec) { spec.Scaling = &v1alpha1.Scaling{MaxReplicas: new(int32(3))} })
		before.Spec.InvokeStrategy.ExecutionStrategy.MaxScale = 3
		Eventually(func() (*fv1.Function, error) { return after, kit.Client.Get(ctx, scaled.stableKey(), after) }).Should(HaveField("Spec", before.Spec))

		deleted := []client.Object{&pools()[0]}
		for name, object := range kinds {
			Expect(kit.Client.Get(ctx, apps[name].stableKey(), object)).To(Succeed())
			deleted = append(deleted, object)
		}
		for _, object := range deleted {
			Expect(kit.Client.Delete(ctx, object)).To(Succeed())
		}
		for _, name := range []string{"pool", "environment", "package", "function"} {
			apps[name].awaitReplacement().expectAllFrom("v1")
		}
		for _, object := range deleted {
			Eventually(gone(object)).Should(BeTrue(), "%T", object)
		}
		Expect(scaled.upToDateReason()).To(Equal(v1alpha1.ReasonUpgradePaused))
	})
})
