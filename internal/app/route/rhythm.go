package route

import (
	"fmt"
	"strings"
	"time"

	"github.com/robfig/cron/v3"
)

const (
	day  = 24 * time.Hour
	week = 7 * day
	year = 365 * day
)

// Rhythm is when an @every schedule beats: each time that another Interval has passed since From.
type Rhythm struct {
	Interval time.Duration
	From     time.Time
}

// RhythmOf reports whether a schedule is an @every, and returns its rhythm if it counts from a moment.
// An interval of over a year has none, since no cron line could name its next beat.
func RhythmOf(schedule string, from time.Time) (Rhythm, bool) {
	_, every, _ := strings.Cut(schedule, "@every ")
	interval, err := time.ParseDuration(every)
	return Rhythm{Interval: cron.Every(interval).Delay, From: from.UTC().Truncate(time.Second)}, err == nil && interval <= year
}

// At returns the same rhythm, counting from its last beat up to a moment.
func (r Rhythm) At(now time.Time) Rhythm {
	if r.From = r.From.Add(now.Sub(r.From).Truncate(r.Interval)); r.From.After(now) {
		r.From = r.From.Add(-r.Interval)
	}
	return r
}

// Next is the first beat after From.
func (r Rhythm) Next() time.Time { return r.From.Add(r.Interval) }

// Line returns the cron line that has all the beats, or nothing if there is none. A line
// repeats each field by itself, so 90 minutes have none, although they divide a day.
func (r Rhythm) Line() string {
	fields := []any{r.From.Second(), r.From.Minute(), r.From.Hour(), "*"}
	for i, field := range []struct{ unit, span time.Duration }{{time.Second, time.Minute}, {time.Minute, time.Hour}, {time.Hour, day}} {
		if r.Interval < field.unit {
			fields[i] = "*"
		} else if r.Interval < field.span {
			if r.Interval%field.unit != 0 || field.span%r.Interval != 0 {
				return ""
			}
			step := int(r.Interval / field.unit)
			fields[i] = fmt.Sprintf("%d/%d", fields[i].(int)%step, step)
		}
	}
	if r.Interval == week {
		fields[3] = int(r.From.Weekday())
	} else if r.Interval > day {
		return ""
	}
	return fmt.Sprintf("CRON_TZ=UTC %v %v %v * * %v", fields...)
}

// Once returns a cron line that beats at Next, and then not for a year.
func (r Rhythm) Once() string { return "CRON_TZ=UTC " + r.Next().Format("5 4 15 2 1") + " *" }
