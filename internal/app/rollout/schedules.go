package rollout

import (
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"functionapp.dev/operator/api/v1alpha1"
)

// Run is the last run of a schedule that a guard has seen.
type Run struct {
	Status int32
	At     time.Time
}

// reportSchedules records each change in the outcome of a schedule's runs.
func reportSchedules(s state) (events []Event) {
	for i := range s.status.Schedules {
		schedule := &s.status.Schedules[i]
		run, changed := changedRun(s, *schedule)
		if !changed || !s.reached(runDue(*schedule, run)) {
			continue
		}
		wasFailing := schedule.Failing()
		schedule.LastStatus, schedule.Since = run.Status, &metav1.Time{Time: run.At.Truncate(time.Second)}
		switch {
		case schedule.Failing() && !wasFailing:
			events = append(events, warning("ScheduleFailing", "The schedule %q got status %d for %s %s; see kubectl fnapp errors %s",
				schedule.Cron, run.Status, schedule.Method, schedule.Path, s.App.Name)...)
		case wasFailing && !schedule.Failing():
			events = append(events, normal("ScheduleRecovered", "The schedule %q got status %d again", schedule.Cron, run.Status)...)
		}
	}
	return events
}

func changedRun(s state, schedule v1alpha1.ScheduleStatus) (_ Run, changed bool) {
	run, seen := s.Runs[schedule.Schedule]
	return run, seen && run.Status != schedule.LastStatus && (schedule.Since == nil || run.At.After(schedule.Since.Time))
}

// runDue is when a changed outcome may be written. Only the start of a failure cannot wait, so a schedule that flaps costs few writes.
func runDue(schedule v1alpha1.ScheduleStatus, run Run) time.Time {
	if schedule.Since == nil || !schedule.Failing() && (v1alpha1.ScheduleStatus{LastStatus: run.Status}).Failing() {
		return time.Time{}
	}
	return schedule.Since.Add(countPause)
}

func scheduleTimers(s state) (all []time.Time) {
	for _, schedule := range s.status.Schedules {
		if run, changed := changedRun(s, schedule); changed {
			all = append(all, runDue(schedule, run))
		}
	}
	return all
}
