package fission

import (
	"testing"
	"time"

	fv1 "github.com/fission/fission/pkg/apis/core/v1"
	. "github.com/onsi/gomega"
	"github.com/robfig/cron/v3"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

var timerEpoch = time.Date(2027, time.December, 31, 23, 50, 17, 0, time.UTC)

// runsOf plays Fission's timer and the operator, second by second, and returns the seconds that had a run.
func runsOf(g Gomega, schedule string, seconds int, released func(second int) bool) (runs []int) {
	parser := cron.NewParser(cron.SecondOptional | cron.Minute | cron.Hour | cron.Dom | cron.Month | cron.Dow | cron.Descriptor)
	timer, next := &fv1.TimeTrigger{}, time.Time{}
	for second := range seconds {
		now := timerEpoch.Add(time.Duration(second)*time.Second + 200*time.Millisecond)
		restart := !next.IsZero() && !next.After(now)
		if restart {
			runs = append(runs, second)
		}
		if end := OneShotEnd(timer); second == 0 || released(second) || !end.IsZero() && !now.Before(end) {
			from, noted := RecordedStart(timer)
			if !noted {
				from = now
			}
			timer.Spec.Cron, restart = schedule, true
			AlignTimer(timer, from, now)
			g.Expect(RunsSchedule(timer, schedule)).To(BeTrue())
		}
		if restart {
			parsed, err := parser.Parse(timer.Spec.Cron)
			g.Expect(err).NotTo(HaveOccurred())
			next = parsed.Next(now)
		}
	}
	return runs
}

func TestNoReleaseLosesOrDoublesARun(t *testing.T) {
	g := NewWithT(t)
	for _, interval := range []int{1, 7, 20, 45, 90, 120} {
		for _, between := range []int{1, 2, 3, 5, 13, 91, 400} {
			const seconds = 1000
			schedule := "@every " + (time.Duration(interval) * time.Second).String()
			last := 0
			for _, run := range runsOf(g, schedule, seconds, func(second int) bool { return second%between == 0 }) {
				g.Expect(run-last).To(BeElementOf(interval, interval+1, interval+2, interval+3), "%s, released every %d s", schedule, between)
				last = run
			}
			g.Expect(last).To(BeNumerically(">=", seconds-interval-3), "%s, released every %d s", schedule, between)
		}
	}
}

func TestAOneShotStandsOnlyForItsOwnSchedule(t *testing.T) {
	g, timer := NewWithT(t), &fv1.TimeTrigger{Spec: fv1.TimeTriggerSpec{Cron: "@every 7h"}}
	AlignTimer(timer, timerEpoch, timerEpoch.Add(time.Hour))
	g.Expect(OneShotEnd(timer)).To(Equal(timerEpoch.Add(7*time.Hour + time.Second)))
	g.Expect(RunsSchedule(timer, "@every 7m")).To(BeFalse())

	timer.Spec.Cron = "@daily"
	AlignTimer(timer, timerEpoch, timerEpoch.Add(time.Hour))
	g.Expect(timer).To(And(HaveField("Spec.Cron", "@daily"), HaveField("Annotations", BeEmpty())))
}

func TestATimerWithoutANoteCountsFromItsLastChange(t *testing.T) {
	write := func(fields string, after time.Duration) metav1.ManagedFieldsEntry {
		return metav1.ManagedFieldsEntry{FieldsV1: metav1.NewFieldsV1(fields), Time: &metav1.Time{Time: timerEpoch.Add(after)}}
	}
	g, timer := NewWithT(t), &fv1.TimeTrigger{ObjectMeta: metav1.ObjectMeta{Generation: 2, CreationTimestamp: metav1.NewTime(timerEpoch)}}
	g.Expect(LastStart(timer)).To(Equal(timerEpoch))
	timer.ManagedFields = []metav1.ManagedFieldsEntry{write(`{"f:spec":{}}`, time.Hour), write(`{"f:status":{}}`, 2*time.Hour)}
	g.Expect(LastStart(timer)).To(Equal(timerEpoch.Add(time.Hour)))
}
