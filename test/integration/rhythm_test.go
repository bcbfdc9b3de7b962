package integration

import (
	"time"

	fv1 "github.com/fission/fission/pkg/apis/core/v1"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/robfig/cron/v3"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"functionapp.dev/operator/api/v1alpha1"
)

func scheduled(line string) specEdit { return entrances(`schedules: [{cron: "` + line + `"}]`) }

func (a testApp) onlyTimer() *fv1.TimeTrigger {
	GinkgoHelper()
	timers := a.children(&fv1.TimeTriggerList{})
	Expect(timers).To(HaveLen(1))
	return timers[0].(*fv1.TimeTrigger)
}

// nextBeat is when Fission's timer would first call, if it got the trigger now.
func (a testApp) nextBeat() time.Time {
	GinkgoHelper()
	timer := a.onlyTimer()
	Expect(timer.Spec.Validate()).To(Succeed())
	Expect(timer.Spec.Name).To(Equal(a.Status.Stable.FunctionName))
	schedule, err := cron.NewParser(cron.SecondOptional | cron.Minute | cron.Hour | cron.Dom | cron.Month | cron.Dow | cron.Descriptor).Parse(timer.Spec.Cron)
	Expect(err).NotTo(HaveOccurred())
	return schedule.Next(kit.Clock.Now())
}

var _ = Describe("An @every schedule", func() {
	// The API server's clock and the operator's are read a moment apart.
	const moment = 10 * time.Second
	stepTo := func(at time.Time) { kit.Clock.Step(-kit.Clock.Since(at)) }

	It("runs daily on an app that is deployed more often", func() {
		app := deployApp("hello", scheduled("@every 24h"))
		beat := app.nextBeat()
		Expect(beat).To(BeTemporally("~", app.onlyTimer().CreationTimestamp.Add(24*time.Hour), moment))

		kit.Clock.Step(20 * time.Hour)
		Expect(app.edit(release("v2")).awaitReady().nextBeat()).To(BeTemporally("==", beat))
		kit.Clock.Step(20 * time.Hour)
		Expect(app.edit(release("v3")).awaitReady().nextBeat()).To(BeTemporally("==", beat.Add(24*time.Hour)))
		Expect(app.Status.Schedules).To(ConsistOf(HaveField("Cron", "@every 24h")))

		By("telling when Fission does not run the line that stands for it")
		timer := app.onlyTimer()
		meta.SetStatusCondition(&timer.Status.Conditions, metav1.Condition{
			Type: fv1.TimeTriggerConditionScheduled, Status: metav1.ConditionFalse, Reason: "InvalidCron", Message: "refused", ObservedGeneration: timer.Generation,
		})
		Expect(kit.Client.Status().Update(ctx, timer)).To(Succeed())
		Expect(app.awaitReason(v1alpha1.ReasonInvalidSchedule)).To(ContainSubstring("refused"))
	})

	It("keeps a rhythm that no cron line has, and is handed back as it was written", func() {
		const every = 7 * time.Hour
		app := deployApp("hello", scheduled("@every 7h"))
		created := app.onlyTimer().CreationTimestamp

		kit.Clock.Step(5 * time.Hour)
		beat := app.edit(release("v2")).awaitReady().nextBeat()
		Expect(beat).To(BeTemporally("~", created.Add(every), moment))
		Expect(app.retireOldRevisions().awaitReady().nextBeat()).To(BeTemporally("==", beat))

		By("waiting for the following beat if the operator was away after this one")
		whileOperatorIsDown(func() { stepTo(beat.Add(time.Hour)) })
		beat = beat.Add(every)
		Eventually(app.nextBeat).Should(BeTemporally("==", beat))

		By("going back to @every after the beat, with no change of status")
		awaitQuiet()
		writes := writesFromNow()
		stepTo(beat.Add(time.Second))
		Eventually(func() string {
			if kit.Clock.Since(beat) > 2*time.Second {
				stepTo(beat.Add(time.Second)) // A slow machine must not make the operator late.
			}
			return app.onlyTimer().Spec.Cron
		}).Should(Equal("@every 7h"))
		awaitQuiet()
		Expect(writes()).To(ConsistOf(HaveField("Resource", "timetriggers")))

		kit.Clock.Step(time.Hour)
		Expect(app.edit(release("v3")).awaitReady().nextBeat()).To(BeTemporally("~", beat.Add(every), moment))
		fnapp("release hello", 0)
		Expect(app.onlyTimer().Spec.Cron).To(Equal("@every 7h"))
	})

	It("is left as it was written when its app is deleted as an orphan", func() {
		app := deployApp("hello", scheduled("@every 7h"))
		kit.Clock.Step(time.Hour)
		Expect(app.edit(release("v2")).awaitReady().onlyTimer().Spec.Cron).NotTo(HavePrefix("@every"))
		Expect(kit.Client.Delete(ctx, app.FunctionApp, client.PropagationPolicy(metav1.DeletePropagationOrphan))).To(Succeed())
		Eventually(gone(app.FunctionApp)).Should(BeTrue())
		Expect(app.onlyTimer().Spec.Cron).To(Equal("@every 7h"))
	})

	It("of an earlier operator runs on untouched, and keeps its rhythm at the next release", func() {
		app := deployApp("hello", scheduled("@every 24h"))
		timer := app.onlyTimer()
		whileOperatorIsDown(func() {
			patch(timer, func() { timer.Annotations, timer.Spec.Cron = nil, "@every 24h" })
		})
		app.edit(canaryAt(100)).awaitReady()
		awaitQuiet()
		Expect(app.onlyTimer().ResourceVersion).To(Equal(timer.ResourceVersion))

		kit.Clock.Step(20 * time.Hour)
		Expect(app.edit(release("v2")).awaitReady().nextBeat()).To(BeTemporally("~", time.Now().Add(24*time.Hour), time.Minute))
	})

	It("is left as it is on a timer that only has the app's label", func() {
		theirs := &fv1.TimeTrigger{ObjectMeta: inSpecNamespace("theirs"), Spec: fv1.TimeTriggerSpec{Cron: "@every 24h", FunctionReference: oldFunction}}
		theirs.Labels = map[string]string{v1alpha1.AppLabel: "hello"}
		Expect(kit.Client.Create(ctx, theirs)).To(Succeed())
		app := deployApp("hello")
		Expect(reread(theirs)).To(And(
			HaveField("Spec.Name", app.Status.Stable.FunctionName), HaveField("Spec.Cron", "@every 24h"), HaveField("Annotations", BeEmpty())))
	})
})
