package rollout_test

import (
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"functionapp.dev/operator/api/v1alpha1"
)

// rolledBack returns a world whose spec names app-b, and in which app-a serves on request.
func rolledBack(t *testing.T) (*world, Gomega) {
	w, g := failingOn(t)
	w.push("app-b").request(v1alpha1.RequestRollback, "app-a")
	return w.rest().wait(time.Minute), g
}

func TestARollbackOutlastsAFixThatNeverKeepsTheTraffic(t *testing.T) {
	for reason, spoil := range map[string]func(*world){
		v1alpha1.ReasonLoadFailed:     func(w *world) { w.trouble["app-c"] = v1alpha1.Failuref(v1alpha1.ReasonLoadFailed, "no module") },
		v1alpha1.ReasonReleaseFailing: func(w *world) { w.failing["app-c"] = true },
		v1alpha1.ReasonSyntaxError:    func(w *world) { w.sourceFailure = v1alpha1.Failuref(v1alpha1.ReasonSyntaxError, "unclosed") },
		v1alpha1.ReasonCanaryHeld:     func(w *world) { w.app.Spec.Canary = &v1alpha1.Canary{Weight: new(int32(10))} },
	} {
		w, g := rolledBack(t)
		spoil(w)
		g.Expect(w.push("app-c").wait(time.Hour).reason()).To(Equal(reason))

		w.sourceFailure = nil
		g.Expect(w.push("app-b").shares()).To(Equal(shares{"app-a": 100}), reason)
		g.Expect(w.reason()).To(Equal(v1alpha1.ReasonRolledBack))
	}
}

func TestARollbackEndsWhenOtherCodeHasTheTraffic(t *testing.T) {
	w, g := rolledBack(t)
	g.Expect(w.push("app-c").app.Status.Rollback).To(BeNil())
	g.Expect(w.push("app-b").shares()).To(Equal(shares{"app-b": 100}))
}

func TestARollbackAlsoAvoidsTheRevisionThatServed(t *testing.T) {
	w, g := serving(t)
	w.trouble["app-c"] = v1alpha1.Failuref(v1alpha1.ReasonLoadFailed, "no module")
	w.push("app-b").push("app-c").request(v1alpha1.RequestRollback, "app-a")
	g.Expect(w.rest().push("app-b").shares()).To(Equal(shares{"app-a": 100}))

	w.request(v1alpha1.RequestRetry, w.app.Status.Rollback.InsteadOf)
	g.Expect(w.rest().shares()).To(Equal(shares{"app-b": 100}))
}

func TestAPinnedAppNamesAFaultInItsSpec(t *testing.T) {
	w, g := serving(t)
	w.app.Spec.PinnedRevision, w.sourceFailure = "app-a", &v1alpha1.Failure{Reason: v1alpha1.ReasonSyntaxError, File: "main.py", Line: 1, Message: "unclosed"}
	g.Expect(w.rest().condition(v1alpha1.ConditionReady)).To(And(
		HaveField("Reason", v1alpha1.ReasonDeployed), HaveField("Message", ContainSubstring("main.py:1: unclosed"))))
}
