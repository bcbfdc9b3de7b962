package rollout_test

import (
	"fmt"
	"slices"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/internal/app/rollout"
	"functionapp.dev/operator/internal/guard"
)

// guardState is what the guards report of calls.
type guardState struct {
	errors    []rollout.Error
	schedules []v1alpha1.Schedule
	runs      map[v1alpha1.Schedule]rollout.Run
	// copies is what a mirror finds.
	copies guard.MirrorResult
}

func (w *world) observeGuards(obs *rollout.Observation) {
	obs.Errors, obs.Runs, obs.Route.Wanted.Schedules = w.errors, w.runs, w.schedules
	if order := rollout.MirrorOrderOf(*obs); order != nil {
		obs.Mirror = &rollout.MirrorResult{MirrorResult: w.copies, Closed: order.Calls == 0}
		obs.Mirror.ID = order.ID
	}
}

// raise has a revision meet an error some more times.
func (w *world) raise(revision, kind string, line int32, times int64) *world {
	seen := rollout.Error{Revision: revision, Count: times, ErrorSample: v1alpha1.ErrorSample{
		CallError: v1alpha1.CallError{Type: kind, Message: "about " + kind, File: "main.py", Line: line},
		Traceback: "the stack of " + kind, Time: metav1.NewTime(w.now.Truncate(time.Second)),
	}}
	if at := slices.IndexFunc(w.errors, func(e rollout.Error) bool { return e.Revision == revision && e.SameKind(seen.CallError) }); at >= 0 {
		seen.Count += w.errors[at].Count
		w.errors = slices.Delete(w.errors, at, at+1)
	}
	w.errors = append(w.errors, seen)
	return w
}

func (w *world) eventsOf(reason string) []rollout.Event {
	return slices.DeleteFunc(slices.Clone(w.events), func(event rollout.Event) bool { return event.Reason != reason })
}

func TestAnAppThatKeepsFailingCostsTwoWritesAMinute(t *testing.T) {
	g, w := NewWithT(t), newWorld(t).rest()
	writes := 0
	for range 300 {
		if w.raise("app-a", "KeyError", 12, 1000).decide() {
			writes++
		}
		w.now = w.now.Add(time.Second)
	}
	g.Expect(writes).To(Equal(10))
	g.Expect(w.eventsOf("NewError")).To(HaveLen(1))
	g.Expect(w.wait(time.Minute).app.Status.Errors).To(ConsistOf(HaveField("Count", int64(300_000))))
	g.Expect(w.wait(time.Hour).app.Status.Errors).To(BeEmpty())
	g.Expect(w.revisions["app-a"].Errors).To(ConsistOf(HaveField("Traceback", "the stack of KeyError")))
}

func TestStatusKeepsTheCommonestErrorsOfEachRevision(t *testing.T) {
	g, w := NewWithT(t), newWorld(t).rest()
	for line := range int32(8) {
		w.raise("app-a", "Rare", line, 1).rest()
	}
	g.Expect(w.app.Status.Errors).To(HaveLen(5))

	w.raise("app-a", "Common", 99, 50).rest().wait(time.Minute)
	g.Expect(w.app.Status.Errors).To(HaveLen(5))
	g.Expect(w.app.Status.Errors[0].Type).To(Equal("Common"))
	g.Expect(w.revisions["app-a"].Errors).To(And(HaveLen(5), ContainElement(HaveField("Type", "Common"))))

	for i := range 4 {
		revision := fmt.Sprint("app-", i)
		for line := range int32(5) {
			w.push(revision).raise(revision, "Next", line, 1).rest()
		}
		g.Expect(w.app.Status.Errors).To(ContainElement(HaveField("Revision", revision)))
	}
	g.Expect(w.app.Status.Errors).To(HaveLen(15))
}

func TestARejectionNamesOnlyAnErrorThatStableHasNot(t *testing.T) {
	for _, canary := range []*v1alpha1.Canary{{Weight: new(int32(20))}, nil} {
		g, w := NewWithT(t), newWorld(t).rest()
		w.app.Spec.Canary = canary
		w.raise("app-a", "ConnectionError", 7, 5).push("app-b")
		w.failing = map[string]bool{"app-b": true}
		w.raise("app-b", "ConnectionError", 9, 40).raise("app-b", "KeyError", 12, 3).rest()

		g.Expect(w.app.Status.Rejection.Describe()).To(Equal("main.py:12: KeyError: about KeyError. by the numbers"))
		w.errors = nil
		g.Expect(w.wait(2 * time.Hour).revisions["app-b"].Errors).To(ContainElement(HaveField("Traceback", "the stack of KeyError")))
	}
}

func TestAScheduleHasOneEventWhenItStartsToFail(t *testing.T) {
	g, w, nightly := NewWithT(t), newWorld(t), v1alpha1.Schedule{Cron: "@daily"}
	w.schedules = []v1alpha1.Schedule{nightly}
	run := func(status int32) v1alpha1.ScheduleStatus {
		w.wait(2 * time.Second).runs = map[v1alpha1.Schedule]rollout.Run{nightly: {Status: status, At: w.now}}
		return w.rest().app.Status.Schedules[0]
	}
	w.rest()

	g.Expect(run(200).LastStatus).To(BeEquivalentTo(200))
	first := run(500)
	g.Expect(first.LastStatus).To(BeEquivalentTo(500))
	g.Expect(run(500)).To(Equal(first))
	g.Expect(run(200)).To(Equal(first), "a recovery waits, in case the schedule flaps")
	g.Expect(w.wait(time.Minute).app.Status.Schedules[0].LastStatus).To(BeEquivalentTo(200))
	g.Expect(w.eventsOf("ScheduleFailing")).To(HaveLen(1))
	g.Expect(w.eventsOf("ScheduleRecovered")).To(HaveLen(1))
}
