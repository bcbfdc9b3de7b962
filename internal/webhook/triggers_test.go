package webhook

import (
	"testing"

	. "github.com/onsi/gomega"

	"functionapp.dev/operator/api/v1alpha1"
)

func TestAFaultyScheduleIsRefusedUnlessItWasStoredSo(t *testing.T) {
	g, v := NewWithT(t), validatorWith()
	badCron := func(app *v1alpha1.FunctionApp) { app.Spec.Schedules = []v1alpha1.Schedule{{Cron: "often"}} }
	refused := MatchError(HavePrefix(`InvalidSchedule: spec.schedules[0].cron: "often" is not a cron expression`))

	_, err := v.ValidateCreate(t.Context(), hello(badCron))
	g.Expect(err).To(refused)
	_, err = v.ValidateUpdate(t.Context(), hello(), hello(badCron))
	g.Expect(err).To(refused)
	g.Expect(v.ValidateUpdate(t.Context(), hello(badCron), hello(badCron, newVersion))).To(BeEmpty())
}
