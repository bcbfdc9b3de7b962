package route

import (
	"testing"
	"time"

	fv1 "github.com/fission/fission/pkg/apis/core/v1"
	. "github.com/onsi/gomega"
)

func TestTheCronOfAnEveryFiresAtItsTimes(t *testing.T) {
	g := NewWithT(t)
	for every, hasLine := range map[string]bool{
		"1s": true, "1.5s": true, "20s": true, "60s": true, "5m": true, "1h": true, "8h": true, "24h": true, "168h": true,
		"7s": false, "40s": false, "90s": false, "45m": false, "90m": false, "7h": false, "48h": false, "84h": false, "8760h": false,
	} {
		for _, from := range []time.Time{
			time.Date(2027, time.March, 27, 23, 59, 59, 9e8, time.FixedZone("India", 19800)), time.Date(2028, time.February, 27, 0, 0, 0, 0, time.UTC),
		} {
			parsed, isEvery := ParseEvery("CRON_TZ=Europe/Berlin @every "+every, from)
			g.Expect(isEvery).To(BeTrue())
			gotLine := parsed.Cron() != ""
			g.Expect(gotLine).To(Equal(hasLine), every)
			after := func(line string, now time.Time) time.Time {
				g.Expect(fv1.IsValidCronSpec(line)).To(Succeed())
				schedule, _ := cronParser.Parse(line)
				return schedule.Next(now)
			}
			for last := from; last.Before(from.Add(70 * parsed.Interval)); {
				run, now := after("@every "+every, last), last.Add(50*time.Millisecond)
				g.Expect(after(parsed.AdvancedTo(now).OneShotCron(), now)).To(BeTemporally("==", run), every)
				if hasLine {
					g.Expect(after(parsed.Cron(), now)).To(BeTemporally("==", run), every)
				}
				last = run
			}
		}
	}
}

func TestAnEveryThatStartsAheadFiresWithinAnInterval(t *testing.T) {
	parsed, _ := ParseEvery("@every 7h", leapYear.Add(15*time.Hour))
	NewWithT(t).Expect(parsed.AdvancedTo(leapYear).Next()).To(Equal(leapYear.Add(time.Hour)))
}

func TestOtherSchedulesAreNoEvery(t *testing.T) {
	for _, schedule := range []string{"@daily", "*/5 * * * *", "@every 8761h", ""} {
		_, isEvery := ParseEvery(schedule, leapYear)
		NewWithT(t).Expect(isEvery).To(BeFalse(), schedule)
	}
}
