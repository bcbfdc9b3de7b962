package fission

import (
	"bytes"
	"slices"
	"time"

	fv1 "github.com/fission/fission/pkg/apis/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"functionapp.dev/operator/internal/app/route"
)

// Fission restarts the interval of an @every whenever its trigger's spec changes, as it does in each rollout. To keep the
// runs on time, the operator replaces the @every with a cron expression. If one expression matches all runs, it stays.
// Otherwise a one-shot expression covers the next run, and the @every is restored just after it.

const (
	// countsFromAnnotation holds the moment that an @every counts from.
	countsFromAnnotation = "functionapp.dev/counts-from"
	// resumesAnnotation holds the @every to restore after a one-shot expression has fired.
	resumesAnnotation = "functionapp.dev/resumes"

	// The @every is restored within this window after the one-shot run: late enough
	// that it has fired, and before later runs would shift much.
	earliestResume, latestResume = time.Second, 4 * time.Second
)

// RecordedStart returns the time that a timer's annotation says it counts from, if it has one.
func RecordedStart(timer *fv1.TimeTrigger) (time.Time, bool) {
	from, err := time.Parse(time.RFC3339, timer.Annotations[countsFromAnnotation])
	return from, err == nil
}

// LastStart returns when Fission last restarted a timer, for one that has no
// RecordedStart. It needs the managed fields, which a cached timer lacks.
func LastStart(timer *fv1.TimeTrigger) time.Time {
	writes := []time.Time{timer.CreationTimestamp.Time}
	for _, entry := range timer.ManagedFields {
		if timer.Generation > 1 && entry.Time != nil && entry.FieldsV1 != nil && bytes.Contains(entry.FieldsV1.GetRawBytes(), []byte(`"f:spec"`)) {
			writes = append(writes, entry.Time.Time)
		}
	}
	return slices.MaxFunc(writes, time.Time.Compare)
}

// RunsSchedule reports whether a timer's cron is the user's schedule, or the operator's replacement for it.
func RunsSchedule(timer *fv1.TimeTrigger, schedule string) bool {
	every, recorded := recordedEvery(timer, schedule)
	return timer.Spec.Cron == schedule || recorded && (timer.Spec.Cron == every.Cron() ||
		timer.Spec.Cron == every.OneShotCron() && timer.Annotations[resumesAnnotation] == schedule)
}

func recordedEvery(timer *fv1.TimeTrigger, schedule string) (route.Every, bool) {
	from, recorded := RecordedStart(timer)
	every, isEvery := route.ParseEvery(schedule, from)
	return every, recorded && isEvery
}

// SameTimer reports whether a live timer matches one from Timer. It ignores changes by admission, unless they change the Function.
func SameTimer(live, wanted *fv1.TimeTrigger) bool {
	spec := live.Spec
	spec.Cron = wanted.Spec.Cron
	return RunsSchedule(live, wanted.Spec.Cron) && equality.Semantic.DeepEqual(spec, wanted.Spec) ||
		admittedAs(live, wanted) && CallsFunction(live, wanted.Spec.Name)
}

// AlignTimer rewrites a timer's @every so that its runs keep counting from a given time, although Fission restarts
// the timer now. The timer's cron must be the user's schedule. For a new schedule, from is now.
func AlignTimer(timer *fv1.TimeTrigger, from, now time.Time) {
	schedule := timer.Spec.Cron
	wasOneShot := timer.Annotations[resumesAnnotation] == schedule
	delete(timer.Annotations, countsFromAnnotation)
	delete(timer.Annotations, resumesAnnotation)
	every, isEvery := route.ParseEvery(schedule, from)
	if !isEvery {
		return
	}
	every = every.AdvancedTo(now)
	switch since := now.Sub(every.From); {
	case every.Cron() != "":
		timer.Spec.Cron = every.Cron()
	case from.Equal(now), wasOneShot && every.From.After(from) && since >= earliestResume && since < latestResume:
		every.From = now
	default:
		timer.Spec.Cron = every.OneShotCron()
		metav1.SetMetaDataAnnotation(&timer.ObjectMeta, resumesAnnotation, schedule)
	}
	metav1.SetMetaDataAnnotation(&timer.ObjectMeta, countsFromAnnotation, every.From.UTC().Format(time.RFC3339))
}

// OneShotEnd returns when a one-shot timer must get its @every back. It returns zero for any other timer.
func OneShotEnd(timer *fv1.TimeTrigger) time.Time {
	if every, recorded := recordedEvery(timer, timer.Annotations[resumesAnnotation]); recorded && (timer.Spec.Cron == every.OneShotCron() || !Edited(timer)) {
		return every.Next().Add(earliestResume)
	}
	return time.Time{}
}

// EndOneShot gives a one-shot timer its @every back, which then counts from now.
func EndOneShot(timer *fv1.TimeTrigger, now time.Time) {
	if !OneShotEnd(timer).IsZero() {
		timer.Spec.Cron = timer.Annotations[resumesAnnotation]
		AlignTimer(timer, now, now)
	}
}
