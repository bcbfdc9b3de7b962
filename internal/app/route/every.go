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

// Every is an @every schedule. It fires at From plus each multiple of Interval.
type Every struct {
	Interval time.Duration
	From     time.Time
}

// ParseEvery parses an @every schedule that counts from a given time. It reports false for any other
// schedule, and for an interval of over a year, whose next run no cron expression can name.
func ParseEvery(schedule string, from time.Time) (Every, bool) {
	_, every, _ := strings.Cut(schedule, "@every ")
	interval, err := time.ParseDuration(every)
	return Every{Interval: cron.Every(interval).Delay, From: from.UTC().Truncate(time.Second)}, err == nil && interval <= year
}

// AdvancedTo returns the same schedule, with From moved to its last run at or before now.
func (r Every) AdvancedTo(now time.Time) Every {
	if r.From = r.From.Add(now.Sub(r.From).Truncate(r.Interval)); r.From.After(now) {
		r.From = r.From.Add(-r.Interval)
	}
	return r
}

// Next returns the first run after From.
func (r Every) Next() time.Time { return r.From.Add(r.Interval) }

// Cron returns a cron expression that fires at the same times, or "" if there is none. Each cron field
// repeats on its own, so there is none for 90 minutes, although that divides a day.
func (r Every) Cron() string {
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

// OneShotCron returns a cron expression that fires at Next, and then not for a year.
func (r Every) OneShotCron() string { return "CRON_TZ=UTC " + r.Next().Format("5 4 15 2 1") + " *" }
