package integration

import (
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/test/testkit/simulator"
)

func analysedWith(settings v1alpha1.Analysis) specEdit {
	return func(spec *v1alpha1.FunctionAppSpec) { spec.Canary.Analysis = &settings }
}

func (a testApp) verdict() v1alpha1.Verdict {
	if analysis := a.status().Analysis; analysis != nil {
		return analysis.Verdict
	}
	return ""
}

// callUntil sends traffic until analysis reaches a verdict.
func (a testApp) callUntil(verdict v1alpha1.Verdict) testApp {
	GinkgoHelper()
	Eventually(func() v1alpha1.Verdict {
		a.calls(50)
		return a.verdict()
	}).Should(Equal(verdict))
	return a
}

var _ = Describe("Analysis", func() {
	var app testApp
	BeforeEach(func() { app = deployApp("hello") })

	It("rolls back a held canary that begins to fail, and tries it again only when asked", func() {
		revision := app.edit(release("v2"), canaryAt(10)).awaitReady().callUntil(v1alpha1.VerdictNoWorse).Status.Candidate.Revision
		app.script("v2", simulator.Behaviour{ErrorRate: 0.5}).callUntil(v1alpha1.VerdictWorse)
		Expect(app.awaitReason(v1alpha1.ReasonCanaryRejected)).To(And(
			MatchRegexp(`5xx to \d+ of \d+ calls`), ContainSubstring("kubectl fnapp retry hello")))
		app.retireOldRevisions().expectAllFrom("v1")

		By("keeping the verdict through a restart and further applies")
		started := app.Status.InstancesStarted
		restartOperator()
		app.edit(canaryAt(100)).awaitReason(v1alpha1.ReasonCanaryRejected)
		app.edit(canaryAt(10)).awaitReason(v1alpha1.ReasonCanaryRejected)
		Expect(app.Status.InstancesStarted).To(Equal(started))

		By("starting afresh on a retry")
		app.script("v2", simulator.Behaviour{}).request(v1alpha1.RequestRetry, revision).awaitReady().callUntil(v1alpha1.VerdictNoWorse)
		Expect(app.Status.Candidate).To(And(HaveField("Revision", revision), HaveField("Weight", int32(10))))
	})

	It("forgets its verdict when a retry finds the rejected instance still draining", func() {
		app.script("v2", simulator.Behaviour{ErrorRate: 1, CallsInFlight: 1}).edit(release("v2"), canaryAt(50)).awaitReady()
		app.callUntil(v1alpha1.VerdictWorse).awaitReason(v1alpha1.ReasonCanaryRejected)
		app.script("v2", simulator.Behaviour{}).request(v1alpha1.RequestRetry, app.Status.Rejection.Revision).awaitReady()
		app.callUntil(v1alpha1.VerdictNoWorse)
	})

	It("rolls back a slow canary that waits at a gate", func() {
		app.script("v2", simulator.Behaviour{Latency: 2 * time.Second}).edit(release("v2"), canarySteps(step{Weight: 20})).awaitStep(0, 20)
		Expect(app.callUntil(v1alpha1.VerdictWorse).awaitReason(v1alpha1.ReasonCanaryRejected)).To(ContainSubstring("took over"))
		app.expectAllFrom("v1")
	})

	It("does not blame the canary for failures that stable shares", func() {
		app.script("", simulator.Behaviour{ErrorRate: 1}).edit(release("v2"), canaryAt(50)).awaitReady().callUntil(v1alpha1.VerdictNoWorse)
	})

	It("takes back a failing release that went straight to 100, though stable was never called", func() {
		warm := app.Status.Stable.FunctionName
		app.script("v2", simulator.Behaviour{ErrorRate: 1}).edit(release("v2"), canaryAt(100)).awaitReady()
		app.callUntil(v1alpha1.VerdictWorse).awaitReason(v1alpha1.ReasonCanaryRejected)
		app.expectAllFrom("v1")
		Expect(app.Status.Stable.FunctionName).To(Equal(warm))
	})

	It("is not needed for a release that fails its checks, even at 100", func() {
		app.keepCalling()
		app.script("v2", simulator.Behaviour{ErrorRate: 1}).edit(release("v2"), canaryAt(100), checkedFor("v2"))
		Expect(app.awaitReason(v1alpha1.ReasonCheckFailed)).To(ContainSubstring("500"))
	})

	It("keeps a pass through a restart of the operator", func() {
		app.edit(release("v2"), canaryAt(50)).awaitReady().callUntil(v1alpha1.VerdictNoWorse)
		awaitQuiet()
		writes := writesFromNow()
		restartOperator()
		witness := draftApp("witness")
		witness.Namespace = newNamespace()
		witness.create().awaitReady()
		Consistently(app.verdict).Should(Equal(v1alpha1.VerdictNoWorse))
		Expect(writes()).To(BeEmpty())
	})

	It("can be turned off", func() {
		app.script("v2", simulator.Behaviour{ErrorRate: 1})
		app.edit(release("v2"), canaryAt(50), analysedWith(v1alpha1.Analysis{Enabled: new(false)})).awaitReady()
		Consistently(func() v1alpha1.FunctionAppStatus {
			app.calls(50)
			return app.status()
		}, 1500*time.Millisecond).Should(And(HaveField("Analysis", BeNil()), HaveField("Rejection", BeNil())))
	})

	Describe("at the end of a timed step", func() {
		steps := canarySteps(step{Weight: 50, Pause: "10m"}, step{Weight: 80})

		It("lets an app that nobody calls move on, without calling that a pass", func() {
			app.edit(release("v2"), steps).awaitStep(0, 50)
			kit.Clock.Step(10 * time.Minute)
			Expect(app.awaitStep(1, 80).verdict()).To(Equal(v1alpha1.VerdictTooLittleData))
		})

		It("holds it for more calls, if asked to", func() {
			app.edit(release("v2"), steps, analysedWith(v1alpha1.Analysis{OnTooLittleData: v1alpha1.HoldWithoutData})).awaitStep(0, 50)
			kit.Clock.Step(time.Hour)
			app.expectToStayAt(50)
			app.callUntil(v1alpha1.VerdictNoWorse).awaitStep(1, 80)
		})

		It("waits while the routers' figures cannot be read", func() {
			app.edit(release("v2"), steps).awaitStep(0, 50)
			kit.Fission.SetMetricsDown(true)
			DeferCleanup(kit.Fission.SetMetricsDown, false)
			app.callUntil(v1alpha1.VerdictUnavailable)
			kit.Clock.Step(time.Hour)
			app.expectToStayAt(50)
			kit.Fission.SetMetricsDown(false)
			app.awaitStep(1, 80)
		})
	})
})
