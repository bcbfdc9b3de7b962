package cli

import (
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/internal/guard"
)

func TestATracebackKeepsItsShapeAndSendsNoEscapeCodes(t *testing.T) {
	now, raised := time.Now(), v1alpha1.CallError{Type: "KeyError", Message: "'a\nb'", File: "main.py", Line: 3}
	app := &v1alpha1.FunctionApp{Status: v1alpha1.FunctionAppStatus{
		Errors: []v1alpha1.ErrorStatus{{Revision: "shop-1", CallError: raised, Count: 41, LastSeen: metav1.NewTime(now.Add(-5 * time.Second))}},
	}}
	revision := &v1alpha1.FunctionRevision{ObjectMeta: metav1.ObjectMeta{Name: "shop-1"}, Status: v1alpha1.FunctionRevisionStatus{
		Phase:  v1alpha1.RevisionRejected,
		Errors: []v1alpha1.ErrorSample{{CallError: raised, RequestID: "abc", Traceback: "Traceback:\n  in main\x1b[2J\n"}},
	}}
	var out strings.Builder
	printErrors(&out, app, revision, now)
	NewWithT(t).Expect(out.String()).To(Equal(`main.py:3: KeyError: 'a b'
  Revision shop-1 (Rejected), seen 41 times, last 5s ago
  Request abc
    Traceback:
      in main [2J

`))
}

func TestTheCallsOfAllPodsAreAddedUp(t *testing.T) {
	g := NewWithT(t)
	fast, slow := guard.Traffic{PeriodMillis: 300_000, Calls: 150}, guard.Traffic{PeriodMillis: 9000, Calls: 50, Failed: 3}
	fast.Latency[6], slow.Latency[16] = 150, 50

	g.Expect(describeTraffic([]guard.Traffic{fast, slow})).To(Equal("200 in 5m0s, 1.5% failed; half took under 2ms, and 99% under 64ms"))
	g.Expect(describeTraffic([]guard.Traffic{{PeriodMillis: 9000}})).To(Equal("none in 9s"))
}

func TestAScheduleIsNamedByItsNumberOrItsCron(t *testing.T) {
	g, app := NewWithT(t), &v1alpha1.FunctionApp{}
	for _, schedule := range []v1alpha1.Schedule{{Cron: "0 3 * * *", Path: "/a"}, {Cron: "@hourly", Path: "/b"}, {Cron: "@hourly", Path: "/c"}} {
		app.Status.Schedules = append(app.Status.Schedules, v1alpha1.ScheduleStatus{Schedule: schedule})
	}
	g.Expect(invocation{schedule: "3"}.chosenSchedule(app)).To(HaveField("Path", "/c"))
	g.Expect(invocation{schedule: "0  3 * * *"}.chosenSchedule(app)).To(HaveField("Path", "/a"))
	g.Expect(invocation{schedule: "@hourly"}.chosenSchedule(app)).Error().To(MatchError(ContainSubstring("2 (@hourly, /b), 3 (@hourly, /c)")))
}
