package route

import (
	"testing"
	"time"

	fv1 "github.com/fission/fission/pkg/apis/core/v1"
	. "github.com/onsi/gomega"
)

func TestARhythmsCronLinesHaveItsBeats(t *testing.T) {
	g := NewWithT(t)
	for every, hasLine := range map[string]bool{
		"1s": true, "1.5s": true, "20s": true, "60s": true, "5m": true, "1h": true, "8h": true, "24h": true, "168h": true,
		"7s": false, "40s": false, "90s": false, "45m": false, "90m": false, "7h": false, "48h": false, "84h": false, "8760h": false,
	} {
		for _, from := range []time.Time{
			time.Date(2027, time.March, 27, 23, 59, 59, 9e8, time.FixedZone("India", 19800)), time.Date(2028, time.February, 27, 0, 0, 0, 0, time.UTC),
		} {
			rhythm, isEvery := RhythmOf("CRON_TZ=Europe/Berlin @every "+every, from)
			g.Expect(isEvery).To(BeTrue())
			gotLine := rhythm.Line() != ""
			g.Expect(gotLine).To(Equal(hasLine), every)
			after := func(line string, now time.Time) time.Time {
				g.Expect(fv1.IsValidCronSpec(line)).To(Succeed())
				schedule, _ := cronParser.Parse(line)
				return schedule.Next(now)
			}
			for last := from; last.Before(from.Add(70 * rhythm.Interval)); {
				beat, now := after("@every "+every, last), last.Add(50*time.Millisecond)
				g.Expect(after(rhythm.At(now).Once(), now)).To(BeTemporally("==", beat), every)
				if hasLine {
					g.Expect(after(rhythm.Line(), now)).To(BeTemporally("==", beat), every)
				}
				last = beat
			}
		}
	}
}

func TestARhythmFromAheadBeatsWithinAnInterval(t *testing.T) {
	rhythm, _ := RhythmOf("@every 7h", leapYear.Add(15*time.Hour))
	NewWithT(t).Expect(rhythm.At(leapYear).Next()).To(Equal(leapYear.Add(time.Hour)))
}

func TestOtherSchedulesHaveNoRhythm(t *testing.T) {
	for _, schedule := range []string{"@daily", "*/5 * * * *", "@every 8761h", ""} {
		_, isEvery := RhythmOf(schedule, leapYear)
		NewWithT(t).Expect(isEvery).To(BeFalse(), schedule)
	}
}
