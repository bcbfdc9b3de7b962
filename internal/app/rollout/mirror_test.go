package rollout_test

import (
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/internal/guard"
)

// mirroring returns a world whose candidate app-b is verified, and waits for copies.
func mirroring(t *testing.T, policy v1alpha1.TooLittleDataPolicy) *world {
	w := newWorld(t).rest()
	w.app.Spec.Canary = &v1alpha1.Canary{Weight: new(int32(20)), Mirror: &v1alpha1.Mirror{}, Analysis: &v1alpha1.Analysis{OnTooLittleData: policy}}
	NewWithT(t).Expect(w.push("app-b").reason()).To(Equal(v1alpha1.ReasonMirroring))
	NewWithT(t).Expect(w.shares()).To(Equal(map[string]int32{"app-a": 100}))
	return w
}

func TestAMirrorJudgesWhatOnlyTheCandidateFails(t *testing.T) {
	for name, c := range map[string]struct {
		copies guard.MirrorResult
		reason string
	}{
		"too few calls so far":             {guard.MirrorResult{Calls: 99, Failed: 1}, v1alpha1.ReasonMirroring},
		"a last copy that may hang":        {guard.MirrorResult{Calls: 100, InFlight: 1}, v1alpha1.ReasonMirroring},
		"no failure":                       {guard.MirrorResult{Calls: 100, Different: 100}, v1alpha1.ReasonCanaryHeld},
		"one failure, and none of stable":  {guard.MirrorResult{Calls: 100, Failed: 1}, v1alpha1.ReasonMirrorRejected},
		"five failures early on":           {guard.MirrorResult{Calls: 20, Failed: 5}, v1alpha1.ReasonMirrorRejected},
		"a fault that both meet":           {guard.MirrorResult{Calls: 100, Failed: 12, StableFailed: 7}, v1alpha1.ReasonCanaryHeld},
		"far more failures than of stable": {guard.MirrorResult{Calls: 100, Failed: 20, StableFailed: 3}, v1alpha1.ReasonMirrorRejected},
	} {
		w := mirroring(t, "")
		w.copies = c.copies
		NewWithT(t).Expect(w.rest().reason()).To(Equal(c.reason), name)
	}
}

func TestAFewFailuresWithAnErrorThatStableHasTooRejectNothing(t *testing.T) {
	w := mirroring(t, "").raise("app-a", "ConnectionError", 7, 1).raise("app-b", "ConnectionError", 7, 2)
	w.copies = guard.MirrorResult{Calls: 100, Failed: 2}
	NewWithT(t).Expect(w.rest().shares()).To(HaveKeyWithValue("app-b", int32(20)))
}

func TestAMirrorWithTooFewCallsFollowsThePolicy(t *testing.T) {
	g, proceeding := NewWithT(t), mirroring(t, v1alpha1.ProceedWithoutData)
	g.Expect(proceeding.wait(119 * time.Second).reason()).To(Equal(v1alpha1.ReasonMirroring))
	g.Expect(proceeding.wait(time.Second).shares()).To(HaveKey("app-b"))
	g.Expect(proceeding.eventsOf("MirrorIncomplete")).To(HaveLen(1))

	holding := mirroring(t, v1alpha1.HoldWithoutData)
	g.Expect(holding.wait(20 * time.Minute).condition(v1alpha1.ConditionReady).Message).To(ContainSubstring("kubectl fnapp promote"))
	holding.request(v1alpha1.RequestPromote, "app-b")
	g.Expect(holding.rest().shares()).To(HaveKeyWithValue("app-b", int32(20)))
}
