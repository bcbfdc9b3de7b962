package integration

import (
	"encoding/base64"
	"strings"
	"time"

	fv1 "github.com/fission/fission/pkg/apis/core/v1"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/internal/fission"
	"functionapp.dev/operator/test/testkit"
	"functionapp.dev/operator/test/testkit/simulator"
)

// builtRelease is a release with a dependency.
func builtRelease(version string) specEdit {
	return func(spec *v1alpha1.FunctionAppSpec) {
		spec.Version, spec.Code = version, v1alpha1.Code{Files: map[string]v1alpha1.FileText{
			"main.py": v1alpha1.FileText(codeAnswering(version)), "requirements.txt": "# What we need\ngreeting==1.0.0\n",
		}}
	}
}

func versioned(version string) specEdit {
	return func(spec *v1alpha1.FunctionAppSpec) { spec.Version = version }
}

func (a testApp) scriptBuild(version string, does simulator.Build) testApp {
	kit.Fission.ScriptBuild(simulator.Match{Namespace: a.Namespace, App: a.Name, Version: version}, does)
	return a
}

func (a testApp) builds() int {
	return kit.Fission.Builds(simulator.Match{Namespace: a.Namespace, App: a.Name})
}

func (a testApp) awaitBuildStage(stage v1alpha1.BuildStage) v1alpha1.BuildStatus {
	GinkgoHelper()
	Eventually(func() *v1alpha1.BuildStatus {
		if candidate := a.status().Candidate; candidate != nil {
			return candidate.Build
		}
		return nil
	}).Should(And(Not(BeNil()), HaveField("Stage", stage)))
	return *a.Status.Candidate.Build
}

func builderPods() []corev1.Pod {
	var pods corev1.PodList
	Expect(kit.Client.List(ctx, &pods, client.InNamespace(ns), client.MatchingLabels{fission.BuilderOwnerLabel: fission.BuilderOwner})).To(Succeed())
	return pods.Items
}

func builtOutputs() []fv1.Package {
	var packages fv1.PackageList
	Expect(kit.Client.List(ctx, &packages, client.InNamespace(ns), client.HasLabels{v1alpha1.BuildLabel})).To(Succeed())
	return packages.Items
}

var _ = Describe("A build", func() {
	It("runs only for code that needs one, shows its stage and time, and moves no traffic until it succeeds", func() {
		app := deployApp("hello").scriptBuild("", simulator.Build{KeepsRunning: true})
		Expect(app.builds()).To(BeZero())
		app.keepCalling()
		stable := app.children(&fv1.PackageList{})[0]

		started := app.edit(builtRelease("v2")).awaitBuildStage(v1alpha1.BuildRunning)
		kit.Clock.Step(time.Minute)
		Eventually(func() time.Duration { return app.status().Candidate.Build.Elapsed.Or(0) }).Should(BeNumerically(">=", time.Minute))
		Expect(app.awaitReason(v1alpha1.ReasonBuilding)).To(MatchRegexp(`being built: running, 1m\d+s so far`))
		Expect(app.Status.Phase).To(Equal(v1alpha1.PhaseBuilding))
		Expect(app.children(&fv1.PackageList{})).To(ContainElement(HaveField("GetResourceVersion()", stable.GetResourceVersion())))
		app.expectAllFrom("v1")

		By("carrying on through a restart of the operator and a change of settings")
		restartOperator()
		app.edit(versioned("v3")).awaitReason(v1alpha1.ReasonBuilding)
		app.scriptBuild("", simulator.Build{}).awaitReady().expectAllFrom("v3")
		Expect(app.Status.Stable.Build).To(And(HaveField("Name", started.Name), HaveField("Stage", v1alpha1.BuildSucceeded)))
		Expect(app.builds()).To(Equal(1))
		Eventually(builderPods).Should(BeEmpty())
	})

	It("is not made again for settings, a rotation, a new guard or a way back, and its output goes with its last revision", func() {
		restartOperator(func(o *testkit.OperatorOptions) { o.SweepPeriod = briskSweeps })
		secret := &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: ns, Name: "api"}, StringData: map[string]string{"TOKEN": "first"}}
		Expect(kit.Client.Create(ctx, secret)).To(Succeed())
		app := deployApp("hello", builtRelease("v1"))
		first := app.Status.Stable.Revision
		replacedBy := func(change func()) {
			before := app.status().Stable.FunctionName
			change()
			Eventually(app.status).ShouldNot(HaveField("Stable.FunctionName", before))
			app.awaitReady()
		}
		replacedBy(func() {
			app.edit(func(spec *v1alpha1.FunctionAppSpec) {
				spec.Timeout, spec.EnvFrom = "5s", []v1alpha1.EnvFromSource{{SecretRef: &v1alpha1.Reference{Name: "api"}}}
			})
		})
		replacedBy(func() { patch(secret, func() { secret.Data["TOKEN"] = []byte("second") }) })
		replacedBy(func() {
			restartOperator(func(o *testkit.OperatorOptions) { o.SweepPeriod, o.ReplyHold = briskSweeps, time.Second })
		})
		Expect(app.builds()).To(Equal(1))

		app.edit(builtRelease("v2")).awaitReady().retireOldRevisions()
		app.edit(func(spec *v1alpha1.FunctionAppSpec) { spec.PinnedRevision = first }).awaitReady().expectAllFrom("v1")
		Expect(app.builds()).To(Equal(2))
		Expect(kit.Fission.Storage.Count(ns)).To(Equal(2))

		app.edit(func(spec *v1alpha1.FunctionAppSpec) {
			spec.PinnedRevision, spec.RevisionHistoryLimit = "", new(int32(0))
		})
		app.awaitReady().retireOldRevisions()
		Eventually(builtOutputs).Should(HaveLen(1))
		Eventually(kit.Fission.Storage.Count).WithArguments(ns).Should(Equal(1))
		Expect(kit.Client.Delete(ctx, app.FunctionApp)).To(Succeed())
		Eventually(asTimePasses(app.everything)).Should(BeEmpty())
		Eventually(kit.Fission.Storage.Count).WithArguments(ns).Should(BeZero())
	})

	It("waits for its Secret, fails in the installer's words without the Secret's, and runs again on request", func() {
		const token = "s3cret-t0ken"
		app := deployApp("hello").scriptBuild("v2", simulator.Build{Error: "+ pip3 install\nLooking in indexes\n" +
			"ERROR: Could not find a version that satisfies the requirement greeting==1.0.0\nsent " + base64.StdEncoding.EncodeToString([]byte(token))})
		app.keepCalling()
		app.edit(builtRelease("v2"), func(spec *v1alpha1.FunctionAppSpec) {
			ref := &v1alpha1.KeyReference{Reference: v1alpha1.Reference{Name: "index"}, Key: "token"}
			spec.Build = &v1alpha1.Build{Env: []v1alpha1.EnvVar{{Name: "TOKEN", ValueFrom: &v1alpha1.EnvVarSource{SecretKeyRef: ref}}}}
		})
		Expect(app.awaitReason(v1alpha1.ReasonReferenceNotFound)).To(ContainSubstring("Secret index"))
		secret := &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: ns, Name: "index"}, StringData: map[string]string{"token": token}}
		Expect(kit.Client.Create(ctx, secret)).To(Succeed())

		app.awaitReason(v1alpha1.ReasonBuildFailed)
		Expect(app.Status.Failure).To(Equal(&v1alpha1.Failure{
			Reason: v1alpha1.ReasonBuildFailed, File: "requirements.txt", Line: 2,
			Message: "ERROR: Could not find a version that satisfies the requirement greeting==1.0.0\nsent [redacted]",
		}))
		Eventually(builderPods).Should(BeEmpty())
		Eventually(builtOutputs).Should(BeEmpty())
		Expect(app.builds()).To(Equal(1))

		app.scriptBuild("v2", simulator.Build{}).request(v1alpha1.RequestRetry, app.Status.Rejection.Revision).awaitReady()
		By("no longer needing that Secret")
		Expect(kit.Client.Delete(ctx, secret)).To(Succeed())
		app.edit(versioned("v3")).awaitReady().expectAllFrom("v3")
	})

	It("that never ends is named at the deadline, and holds up neither stable nor the next change", func() {
		app := deployApp("hello").scriptBuild("v2", simulator.Build{KeepsRunning: true})
		app.keepCalling()
		stalled := app.edit(builtRelease("v2")).awaitBuildStage(v1alpha1.BuildRunning)
		kit.Clock.Step(9 * time.Minute)
		Consistently(app.holds).WithArguments(v1alpha1.ConditionReconciling).Should(BeTrue())
		kit.Clock.Step(2 * time.Minute)
		Expect(app.awaitReason(v1alpha1.ReasonDeadlineExceeded)).To(ContainSubstring("Package " + stalled.Name))
		Eventually(builderPods).Should(BeEmpty())
		app.edit(builtRelease("v3")).awaitReady().expectAllFrom("v3")
	})

	It("says that its language has no builder, and starts once there is one", func() {
		restartOperator(func(o *testkit.OperatorOptions) { o.Images.Builder = map[string]string{"python": ""} })
		app := createApp("hello", builtRelease("v1"))
		Expect(app.awaitReason(v1alpha1.ReasonNoBuilder)).To(And(ContainSubstring("requirements.txt"), ContainSubstring("--builder-image=python=")))
		Expect(app.holds(v1alpha1.ConditionReconciling)).To(BeTrue())
		restartOperator()
		app.awaitReady().expectAllFrom("v1")
	})

	It("waits for an image, starts again when its Environment is written, and gives up when Fission keeps failing", func() {
		app := draftApp("hello", builtRelease("v1")).scriptBuild("", simulator.Build{ImagePullFails: true}).create()
		Expect(app.awaitReason(v1alpha1.ReasonImagePullFailed)).To(ContainSubstring("--builder-image"))
		app.scriptBuild("", simulator.Build{KeepsRunning: true})
		first := app.awaitBuildStage(v1alpha1.BuildRunning)

		environment := &fv1.Environment{ObjectMeta: metav1.ObjectMeta{Namespace: ns, Name: first.Name}}
		patch(environment, func() { environment.Labels = map[string]string{"team": "a"} })
		Eventually(app.events).Should(ContainElement(HavePrefix(v1alpha1.ReasonBuildInterrupted)))
		app.scriptBuild("", simulator.Build{Interrupted: true})
		Eventually(asTimePasses(app.status)).Should(HaveField("Failure", And(Not(BeNil()), HaveField("Reason", v1alpha1.ReasonBuildFailed))))
		Expect(app.Status.Failure.Message).To(And(ContainSubstring("3 attempts"), ContainSubstring("EOF")))
	})

	It("is priced against the quota, and leaves its room to the app", func() {
		quota := &corev1.ResourceQuota{
			ObjectMeta: metav1.ObjectMeta{Namespace: ns, Name: "small"},
			Spec:       corev1.ResourceQuotaSpec{Hard: corev1.ResourceList{corev1.ResourceRequestsCPU: resource.MustParse("100m")}},
		}
		Expect(kit.Client.Create(ctx, quota)).To(Succeed())
		awaitQuiet()
		app := createApp("hello", builtRelease("v1"))
		Expect(app.awaitReason(v1alpha1.ReasonQuotaExceeded)).To(And(ContainSubstring("no room for a builder"), ContainSubstring("needs 110m")))
		Expect(builderPods()).To(BeEmpty())

		patch(quota, func() { quota.Spec.Hard[corev1.ResourceRequestsCPU] = resource.MustParse("110m") })
		app.awaitReady().expectAllFrom("v1")
		Expect(strings.Join(app.events(), "\n")).NotTo(ContainSubstring("1 more pod"))
	})

	It("is made again when both its output and the Package that serves are gone", func() {
		app := deployApp("hello", builtRelease("v1"))
		app.keepCalling()
		Expect(kit.Client.DeleteAllOf(ctx, &fv1.Package{}, client.InNamespace(ns), client.HasLabels{v1alpha1.BuildLabel})).To(Succeed())
		Consistently(app.builds).Should(Equal(1))
		Expect(kit.Client.DeleteAllOf(ctx, &fv1.Package{}, client.InNamespace(ns))).To(Succeed())
		Eventually(func() []string { return app.names(&fv1.PackageList{}) }).Should(ContainElement(app.Status.Stable.FunctionName))
		Expect(app.builds()).To(Equal(2))
	})
})
