package integration

import (
	"math"
	"net/http"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"functionapp.dev/operator/api/v1alpha1"
)

type step = v1alpha1.CanaryStep

// awaitStep waits until every router has the weight of a step, counted from 0.
func (a testApp) awaitStep(index, weight int32) testApp {
	GinkgoHelper()
	Eventually(a.status).Should(HaveField("Candidate", And(
		Not(BeNil()), HaveField("Step", index), HaveField("Weight", weight), HaveField("StepStartedAt", Not(BeNil())))))
	return a
}

func (a testApp) expectToStayAt(weight int32) {
	GinkgoHelper()
	Consistently(a.status).Should(HaveField("Candidate.Weight", weight))
}

// awaitStable waits until a version has all traffic, whatever Ready then says.
func (a testApp) awaitStable(version string) testApp {
	GinkgoHelper()
	Eventually(a.status).Should(And(
		HaveField("ObservedGeneration", a.Generation), HaveField("Stable.Version", version), HaveField("Candidate", BeNil()),
		HaveField("Conditions", Not(ContainElement(HaveField("Reason", v1alpha1.ReasonShifting))))))
	a.expectAllFrom(version)
	return a
}

var _ = Describe("A canary", func() {
	var app testApp
	BeforeEach(func() { app = deployApp("hello") })

	It("gets the share that its weight says, and at 0 is not even named in the trigger", func() {
		const calls = 5000
		app.keepCalling()
		app.edit(release("v2"))
		for _, weight := range []int32{1, 50, 0} {
			app.edit(canaryAt(weight)).awaitReason(v1alpha1.ReasonCanaryHeld)
			share := float64(weight) / 100
			Expect(app.calls(calls)["v2"]).To(BeNumerically("~", calls*share, 5*math.Sqrt(calls*share*(1-share))))
		}
		Expect(app.trigger().Spec.FunctionReference.FunctionWeights).NotTo(HaveKey(app.Status.Candidate.FunctionName))
		app.edit(canaryAt(100)).awaitStable("v2")

		By("ignoring a lower weight after promotion")
		app.edit(canaryAt(10)).awaitReady().expectAllFrom("v2")
	})

	It("does not hold back a first revision", func() {
		deployApp("first", canaryAt(10)).expectAllFrom("v1")
	})

	It("takes timed steps by itself, and waits at a gate", func() {
		app.keepCalling()
		app.edit(release("v2"), canarySteps(step{Weight: 10, Pause: "10m"}, step{Weight: 30}, step{Weight: 60, Pause: "1h"})).awaitStep(0, 10)
		kit.Clock.Step(9 * time.Minute)
		app.expectToStayAt(10)
		kit.Clock.Step(time.Minute)
		Expect(app.awaitStep(1, 30).awaitReason(v1alpha1.ReasonAwaitingPromotion)).To(ContainSubstring("kubectl fnapp promote hello"))
		kit.Clock.Step(24 * time.Hour)
		app.expectToStayAt(30)

		app.request(v1alpha1.RequestPromote, app.Status.Candidate.Revision).awaitStep(2, 60)
		kit.Clock.Step(time.Hour)
		app.awaitStable("v2")
	})

	It("keeps its step, its timer and its answers through a restart of the operator", func() {
		app.edit(release("v2"), canarySteps(step{Weight: 5}, step{Weight: 10, Pause: "10m"}, step{Weight: 50})).awaitStep(0, 5)
		started := app.request(v1alpha1.RequestPromote, app.Status.Candidate.Revision).awaitStep(1, 10).Status.Candidate.StepStartedAt
		whileOperatorIsDown(func() { kit.Clock.Step(6 * time.Minute) })
		deployApp("witness")
		app.expectToStayAt(10)
		Expect(app.Status.Candidate.StepStartedAt).To(Equal(started))
		kit.Clock.Step(4 * time.Minute)
		app.awaitStep(2, 50)
	})

	It("is replaced by new code, which starts the steps again", func() {
		app.keepCalling()
		first := app.edit(release("v2"), canarySteps(step{Weight: 10}, step{Weight: 50})).awaitStep(0, 10).Status.Candidate.Revision
		app.request(v1alpha1.RequestPromote, first).awaitStep(1, 50)
		app.edit(release("v3")).awaitStep(0, 10)
		Expect(app.calls(500)).To(And(HaveKey("v1"), HaveKey("v3"), HaveLen(2)))

		By("refusing a late request for the one before")
		Expect(app.ask(v1alpha1.RequestPromoteFull, first)).To(HaveField("Accepted", false))
		app.request(v1alpha1.RequestPromoteFull, app.Status.Candidate.Revision).awaitStable("v3").retireOldRevisions()
	})

	It("is promoted by removing the canary, unless it was aborted", func() {
		app.keepCalling()
		noCanary := func(spec *v1alpha1.FunctionAppSpec) { spec.Canary = nil }
		aborted := app.edit(release("v2"), canaryAt(50)).awaitReady().Status.Candidate.Revision
		app.request(v1alpha1.RequestAbort, aborted).awaitReason(v1alpha1.ReasonAborted)
		app.expectAllFrom("v1")
		app.edit(noCanary).awaitReason(v1alpha1.ReasonAborted)

		app.edit(release("v3"), canaryAt(50)).awaitReady().edit(noCanary).awaitStable("v3")
	})

	It("can be reached alone on a preview path, for as long as it is the candidate", func() {
		app.edit(release("v2"), canaryAt(0), func(spec *v1alpha1.FunctionAppSpec) { spec.Canary.Preview = new(true) }).awaitReady()
		preview := app.Status.Candidate.PreviewPath
		Expect([]string{kit.Fission.Get(preview).Version, kit.Fission.Get(preview).Version}).To(HaveEach("v2"))
		app.expectAllFrom("v1")
		app.request(v1alpha1.RequestPromote, app.Status.Candidate.Revision).awaitStable("v2")
		Expect(kit.Fission.Get(preview).Status).To(Equal(http.StatusNotFound))
	})

	It("freezes its weight and its timer while suspended", func() {
		app.edit(release("v2"), canarySteps(step{Weight: 10, Pause: "10m"})).awaitStep(0, 10)
		kit.Clock.Step(6 * time.Minute)
		app.edit(suspended(true)).awaitReason(v1alpha1.ReasonSuspended)
		kit.Clock.Step(time.Hour)
		Expect(app.ask(v1alpha1.RequestPromote, app.Status.Candidate.Revision)).To(HaveField("Accepted", false))

		app.edit(suspended(false)).awaitReason(v1alpha1.ReasonCanaryRunning)
		app.expectToStayAt(10)
		kit.Clock.Step(4 * time.Minute)
		app.awaitStable("v2")
	})
})

var _ = Describe("Going back", func() {
	var app testApp
	var first v1alpha1.Release
	BeforeEach(func() {
		app = deployApp("hello")
		first = *app.Status.Stable
		app.edit(release("v2")).awaitReady().edit(canarySteps(step{Weight: 10})).awaitReady()
		app.keepCalling()
	})

	It("on request reuses the warm instance, leaves the spec alone, and lasts until a retry", func() {
		second, generation := app.Status.Stable.Revision, app.Generation
		Expect(app.request(v1alpha1.RequestRollback, first.Revision).awaitReason(v1alpha1.ReasonRolledBack)).To(ContainSubstring("retry"))
		app.expectAllFrom("v1")
		Expect(app.Status.Stable.FunctionName).To(Equal(first.FunctionName))
		Expect(app.Generation).To(Equal(generation))

		app.request(v1alpha1.RequestRetry, second).awaitStep(0, 10)
	})

	It("on request starts a retired revision, and lasts until new code has the traffic", func() {
		app.retireOldRevisions().request(v1alpha1.RequestRollback, first.Revision).awaitStable("v1")
		app.edit(release("v3")).awaitStep(0, 10)
		Expect(app.Status.Rollback).NotTo(BeNil())
		app.request(v1alpha1.RequestPromoteFull, app.Status.Candidate.Revision).awaitStable("v3")
		Expect(app.Status.Rollback).To(BeNil())
	})

	It("by reverting the manifest skips the steps", func() {
		app.retireOldRevisions().edit(release("v1")).awaitStable("v1")
		Expect(app.Status.Stable.Revision).To(Equal(first.Revision))
	})

	It("by a pin overrides the code, and keeps the revision from being pruned", func() {
		pin := func(revision string) specEdit {
			return func(spec *v1alpha1.FunctionAppSpec) {
				spec.PinnedRevision, spec.RevisionHistoryLimit = revision, new(int32(0))
			}
		}
		app.edit(pin(first.Revision), release("v3")).awaitStable("v1").retireOldRevisions()
		Expect(app.revisions()).To(ContainElement(first.Revision))
		app.edit(pin("hello-missing")).awaitReason(v1alpha1.ReasonRevisionNotFound)
		app.expectAllFrom("v1")
	})

	It("is refused for a revision that does not exist", func() {
		Expect(app.ask(v1alpha1.RequestRollback, "hello-missing")).To(And(HaveField("Accepted", false), HaveField("Message", ContainSubstring("history"))))
		app.awaitReady().expectAllFrom("v2")
	})
})
