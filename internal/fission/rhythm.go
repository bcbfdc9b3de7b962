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

// Fission counts an @every from when its trigger's spec last changed. To keep the rhythm, an app's
// timer has a cron line in its place: for good if one has all the beats, and else as a bridge to the next beat.

const (
	// countsFromAnnotation holds the moment that an @every counts from.
	countsFromAnnotation = "functionapp.dev/counts-from"
	// resumesAnnotation holds the @every that follows a bridge.
	resumesAnnotation = "functionapp.dev/resumes"

	// A bridge ends within these times after its beat: once that has surely fired, and before the rhythm would shift much.
	earliestResume, latestResume = time.Second, 4 * time.Second
)

// NotedStart returns the moment that a timer is noted to count from, if there is one.
func NotedStart(timer *fv1.TimeTrigger) (time.Time, bool) {
	from, err := time.Parse(time.RFC3339, timer.Annotations[countsFromAnnotation])
	return from, err == nil
}

// LastStart is when Fission began to count for a timer that has no NotedStart. A cached timer lacks the managed fields that tell of changes.
func LastStart(timer *fv1.TimeTrigger) time.Time {
	writes := []time.Time{timer.CreationTimestamp.Time}
	for _, entry := range timer.ManagedFields {
		if timer.Generation > 1 && entry.Time != nil && entry.FieldsV1 != nil && bytes.Contains(entry.FieldsV1.GetRawBytes(), []byte(`"f:spec"`)) {
			writes = append(writes, entry.Time.Time)
		}
	}
	return slices.MaxFunc(writes, time.Time.Compare)
}

// OnSchedule reports whether a timer's cron is a schedule as its author wrote it, or stands for that.
func OnSchedule(timer *fv1.TimeTrigger, schedule string) bool {
	rhythm, noted := notedRhythm(timer, schedule)
	return timer.Spec.Cron == schedule || noted && (timer.Spec.Cron == rhythm.Line() ||
		timer.Spec.Cron == rhythm.Once() && timer.Annotations[resumesAnnotation] == schedule)
}

func notedRhythm(timer *fv1.TimeTrigger, schedule string) (route.Rhythm, bool) {
	from, noted := NotedStart(timer)
	rhythm, isEvery := route.RhythmOf(schedule, from)
	return rhythm, noted && isEvery
}

// SameTimer reports whether a live timer makes the calls of one from Timer. Admission may have changed all but where they go.
func SameTimer(live, wanted *fv1.TimeTrigger) bool {
	spec := live.Spec
	spec.Cron = wanted.Spec.Cron
	return OnSchedule(live, wanted.Spec.Cron) && equality.Semantic.DeepEqual(spec, wanted.Spec) ||
		admittedAs(live, wanted) && Calls(live, wanted.Spec.Name)
}

// KeepRhythm prepares a timer, whose cron is a schedule as it was written, for Fission to start it now.
// For a rhythm that begins here, from is now.
func KeepRhythm(timer *fv1.TimeTrigger, from, now time.Time) {
	schedule := timer.Spec.Cron
	bridged := timer.Annotations[resumesAnnotation] == schedule
	delete(timer.Annotations, countsFromAnnotation)
	delete(timer.Annotations, resumesAnnotation)
	rhythm, isEvery := route.RhythmOf(schedule, from)
	if !isEvery {
		return
	}
	rhythm = rhythm.At(now)
	switch since := now.Sub(rhythm.From); {
	case rhythm.Line() != "":
		timer.Spec.Cron = rhythm.Line()
	case from.Equal(now), bridged && rhythm.From.After(from) && since >= earliestResume && since < latestResume:
		rhythm.From = now
	default:
		timer.Spec.Cron = rhythm.Once()
		metav1.SetMetaDataAnnotation(&timer.ObjectMeta, resumesAnnotation, schedule)
	}
	metav1.SetMetaDataAnnotation(&timer.ObjectMeta, countsFromAnnotation, rhythm.From.UTC().Format(time.RFC3339))
}

// BridgeEnd returns when a timer that beats only once must be written again, and zero for any other.
func BridgeEnd(timer *fv1.TimeTrigger) time.Time {
	if rhythm, noted := notedRhythm(timer, timer.Annotations[resumesAnnotation]); noted && (timer.Spec.Cron == rhythm.Once() || !Edited(timer)) {
		return rhythm.Next().Add(earliestResume)
	}
	return time.Time{}
}

// EndBridge gives a timer that beats only once its @every back, which then counts from now.
func EndBridge(timer *fv1.TimeTrigger, now time.Time) {
	if !BridgeEnd(timer).IsZero() {
		timer.Spec.Cron = timer.Annotations[resumesAnnotation]
		KeepRhythm(timer, now, now)
	}
}
