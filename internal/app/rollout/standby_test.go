package rollout_test

import (
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"functionapp.dev/operator/api/v1alpha1"
)

// failingOn returns a world in which app-a serves, and in which these revisions fail their calls.
func failingOn(t *testing.T, revisions ...string) (*world, Gomega) {
	w, g := serving(t)
	w.failing = map[string]bool{}
	for _, revision := range revisions {
		w.failing[revision] = true
	}
	return w, g
}

func TestAFailingUpdateGoesBackToTheWarmInstance(t *testing.T) {
	w, g := failingOn(t, "app-b")
	old := w.app.Status.Stable.FunctionName
	g.Expect(w.push("app-b").trigger().Weights).To(Equal(shares{old: 100}))
	pointToLogs := ContainElement(HaveField("Message", ContainSubstring("kubectl fnapp logs app --revision app-b")))
	g.Expect(w.app.Status.Conditions).To(pointToLogs)

	g.Expect(w.wait(time.Hour).reason()).To(Equal(v1alpha1.ReasonReleaseFailing))
	g.Expect(w.functions).To(HaveLen(1))
	g.Expect(w.app.Status.Conditions).NotTo(pointToLogs)
}

func TestAnUpdateShowsAnAnalysisUntilItIsKnownThatNobodyCalls(t *testing.T) {
	w, g := serving(t)
	w.verdict = ""
	g.Expect(w.push("app-b").reason()).To(Equal(v1alpha1.ReasonDeployed))
	g.Expect(w.app.Status.Analysis).To(HaveField("Verdict", v1alpha1.VerdictTooLittleData))
	w.verdict = v1alpha1.VerdictTooLittleData
	g.Expect(w.rest().app.Status.Analysis).To(BeNil())
}

func TestAnUpdateReturnsForGoodIfTheOldRevisionFailsAlike(t *testing.T) {
	w, g := failingOn(t, "app-a", "app-b")
	g.Expect(w.push("app-b").wait(time.Hour).shares()).To(Equal(shares{"app-b": 100}))
	g.Expect(w.reason()).To(Equal(v1alpha1.ReasonDeployed))
	g.Expect(w.revisions["app-b"]).To(And(HaveField("RolledBack", false), HaveField("Failure", BeNil())))
	g.Expect(w.app.Status.InstancesStarted).To(BeEquivalentTo(2))
}

func TestOnlyNewCodeIsWatched(t *testing.T) {
	for name, change := range map[string]func(*world){
		"a rollback":  func(w *world) { w.request(v1alpha1.RequestRollback, "app-a") },
		"a revert":    func(w *world) { w.code = "app-a" },
		"a pin":       func(w *world) { w.app.Spec.PinnedRevision = "app-a" },
		"a Secret":    func(w *world) { w.makeup.Inputs = "rotated" },
		"a new image": func(w *world) { w.makeup.Image = "next" },
		"an update with analysis off": func(w *world) {
			w.code, w.app.Spec.Canary = "app-c", &v1alpha1.Canary{Weight: new(int32(100)), Analysis: &v1alpha1.Analysis{Enabled: new(false)}}
		},
	} {
		w, g := serving(t)
		before := w.push("app-b").wait(time.Minute).app.Status.Stable.FunctionName
		w.verdict = v1alpha1.VerdictWorse
		change(w)
		g.Expect(w.rest().wait(time.Minute).app.Status).To(And(
			HaveField("Rejection", BeNil()), HaveField("Stable.FunctionName", Not(Equal(before)))), name)
	}
}

func TestTheOldRevisionStaysWarmUntilTheFirstCallsHaveEnded(t *testing.T) {
	for _, pressure := range []bool{false, true} {
		w, g := failingOn(t)
		w.inFlight, w.pressure = 5, pressure
		g.Expect(w.push("app-b").wait(callTimeout).functions).To(HaveLen(2))
		w.failing["app-b"] = true
		g.Expect(w.rest().shares()).To(Equal(shares{"app-a": 100}))
	}
}

func TestCallsInFlightExtendAWatchOnlySoFar(t *testing.T) {
	w, g := failingOn(t)
	w.inFlight = 5
	g.Expect(w.push("app-b").wait(warmPeriod + longestCall + 35*time.Second).functions).To(HaveLen(1))

	w.answered = 1000
	g.Expect(w.push("app-c").wait(warmPeriod).functions).To(HaveLen(1), "so few could not change the verdict")
}

func TestTheWatchStartsOverAfterAnOutage(t *testing.T) {
	w, g := failingOn(t)
	w.push("app-b").outage()
	w.rest().wait(warmPeriod - time.Second).failing["app-b"] = true
	g.Expect(w.rest().shares()).To(Equal(shares{"app-a": 100}))
}
