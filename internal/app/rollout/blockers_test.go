package rollout_test

import (
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/internal/app/rollout"
)

func TestAnUpgradeThatCannotBeWrittenGivesUpItsTurnAndStaysReady(t *testing.T) {
	w, g := serving(t)
	w.makeup.Image, w.refusedKind = "next", "Function"
	for _, keepsTurn := range []bool{true, false} {
		for range 10 {
			w.reconcile()
			g.Expect(w.reason()).To(Equal(v1alpha1.ReasonDeployed))
		}
		g.Expect(w.plan.Upgrading).To(Equal(keepsTurn))
		g.Expect(w.condition(v1alpha1.ConditionUpToDate).Reason).To(Equal(v1alpha1.ReasonWriteFailed))
		w.now = w.now.Add(10 * time.Second)
	}

	w.refusedKind = ""
	g.Expect(w.wait(time.Minute).condition(v1alpha1.ConditionUpToDate).Reason).To(Equal(v1alpha1.ReasonUpToDate))
}

func TestAnUpdateThatWaitsForAWarmPodsQuotaSaysSo(t *testing.T) {
	w, g := serving(t)
	old := w.app.Status.Stable.FunctionName
	w.podQuota = 2
	g.Expect(w.push("app-b").push("app-c").condition(v1alpha1.ConditionReady)).To(And(
		HaveField("Reason", v1alpha1.ReasonAwaitingQuota), HaveField("Message", ContainSubstring(old))))
	g.Expect(w.wait(warmPeriod).shares()).To(Equal(shares{"app-c": 100}))

	w.podQuota = 1
	g.Expect(w.push("app-d").reason()).To(Equal(v1alpha1.ReasonQuotaExceeded), "no wait would help")
}

func TestAQuotaGetsAMomentToNoticeThatPodsHaveGone(t *testing.T) {
	w, g := serving(t)
	w.podQuota = 2
	w.push("app-b").push("app-c")
	obs := w.observe()
	obs.LeavingInstances, obs.QuotaFreedAt = nil, w.now
	g.Expect(rollout.Decide(obs).Status.Conditions).To(ContainElement(HaveField("Reason", v1alpha1.ReasonAwaitingQuota)))
	obs.Now = w.now.Add(5 * time.Second)
	g.Expect(rollout.Decide(obs).Status.Conditions).To(ContainElement(HaveField("Reason", v1alpha1.ReasonQuotaExceeded)))
}
