package timeline

import (
	"cmp"
	"fmt"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"functionapp.dev/operator/api/v1alpha1"
)

type status = v1alpha1.FunctionAppStatus

// at is a status with a reason on Ready, a stable revision and a candidate, either of which may be empty.
func at(reason, stable, candidate string, changes ...func(*status)) status {
	s := status{Conditions: []metav1.Condition{{Type: v1alpha1.ConditionReady, Reason: reason}}}
	if stable != "" {
		s.Stable = &v1alpha1.Release{Revision: stable, Weight: 100}
	}
	if candidate != "" {
		s.Candidate = &v1alpha1.Candidate{Release: v1alpha1.Release{Revision: candidate}}
	}
	for _, change := range changes {
		change(&s)
	}
	return s
}

func weighing(weight int32) func(*status) { return func(s *status) { s.Candidate.Weight = weight } }

func rejecting(revision, reason string) func(*status) {
	return func(s *status) {
		s.Rejection = &v1alpha1.Rejection{Revision: revision, Failure: v1alpha1.Failure{Reason: reason}}
	}
}

func draining(s *status) {
	s.Instances = []v1alpha1.Instance{{Revision: "a", State: v1alpha1.InstanceDraining}}
}

func watching(s *status) { s.Previous = &v1alpha1.Previous{Revision: "a", Standby: "a-1"} }

// play takes an app that serves revision a through the statuses, a second apart, and each a second time.
func play(t *testing.T, statuses ...status) (told []string, traces map[string]bool) {
	app, traces := &v1alpha1.FunctionApp{Status: at("Deployed", "a", "")}, map[string]bool{}
	for second, next := range statuses {
		for _, span := range Advance(app, &next, time.Unix(int64(second), 0)) {
			line := fmt.Sprintf("%s %s %d-%d", span.Revision, cmp.Or(span.Stage, string(span.Outcome)), span.Start.Unix(), span.End.Unix())
			if span.Weight > 0 {
				line += fmt.Sprintf(" at %d%%", span.Weight)
			}
			if span.Failure != nil {
				line += " " + span.Failure.Reason
			}
			told, traces[span.TraceID] = append(told, line), true
		}
		app.Status = next
		NewWithT(t).Expect(Advance(app, &next, time.Unix(1000, 0))).To(BeEmpty())
		NewWithT(t).Expect(next).To(Equal(app.Status), "a pass that changes nothing else must write nothing")
	}
	return told, traces
}

func TestSpans(t *testing.T) {
	for name, test := range map[string]struct {
		statuses []status
		spans    []string
		traces   int
	}{
		"an app at rest has none": {statuses: []status{at("Deployed", "a", ""), at("Shifting", "a", ""), at("SyntaxError", "a", "")}},
		"a canary, to the end of its drain": {
			[]status{
				at("QuotaExceeded", "a", "b"), at("Verifying", "a", "b"), at("Shifting", "a", "b", weighing(10)), at("AwaitingPromotion", "a", "b", weighing(10)),
				at("Shifting", "b", "", draining, watching), at("Deployed", "b", "", draining, watching), at("Deployed", "b", "", draining), at("Deployed", "b", ""),
			},
			[]string{
				"b QuotaExceeded 0-1", "b Verifying 1-2", "b Shifting 2-3 at 10%", "b AwaitingPromotion 3-4 at 10%",
				"b Shifting 4-5 at 100%", "b Watching 5-6 at 100%", "b Draining 6-7 at 100%", "b Promoted 0-7",
			}, 1,
		},
		"a rejection, and a retry in a trace of its own": {
			[]status{at("Verifying", "a", "b"), at("LoadFailed", "a", "", rejecting("b", "LoadFailed")), at("Verifying", "a", "b"), at("Aborted", "a", "", rejecting("b", "Aborted"))},
			[]string{"b Verifying 0-1 LoadFailed", "b Rejected 0-1 LoadFailed", "b Verifying 2-3", "b Aborted 2-3"}, 2,
		},
		"a rejection within one decision": {
			[]status{at("BuildFailed", "a", "", rejecting("b", "BuildFailed"))}, []string{"b Rejected 0-0 BuildFailed"}, 1,
		},
		"newer code, and then deletion": {
			[]status{at("Verifying", "a", "b"), at("Verifying", "a", "c"), at("Deleting", "", "")},
			[]string{"b Verifying 0-1", "b Superseded 0-1", "c Verifying 1-2", "c Superseded 1-2"}, 2,
		},
		"going back to a warm revision, which is never a candidate": {
			[]status{at("Shifting", "b", "", draining), at("Shifting", "a", ""), at("RolledBack", "a", "")},
			[]string{"b Shifting 0-1 at 100%", "b Promoted 0-1", "a Shifting 1-2 at 100%", "a Promoted 1-2"}, 2,
		},
		"a promotion that analysis undoes is no rollout of the old revision": {
			[]status{at("Deployed", "b", "", draining, watching), at("Shifting", "a", "", rejecting("b", "CanaryRejected"))},
			[]string{"b Watching 0-1 at 100% CanaryRejected", "b Rejected 0-1 CanaryRejected"}, 1,
		},
	} {
		t.Run(name, func(t *testing.T) {
			spans, traces := play(t, test.statuses...)
			NewWithT(t).Expect(spans).To(Equal(test.spans))
			NewWithT(t).Expect(traces).To(HaveLen(test.traces))
		})
	}
}
