package cli

import (
	"fmt"
	"strings"
	"time"
	"unicode"

	"k8s.io/apimachinery/pkg/util/duration"
)

// oneLine removes line breaks and control characters, so that text from an app cannot break a table or send escape codes to the terminal.
func oneLine(text string) string {
	return strings.Join(strings.FieldsFunc(text, func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) }), " ")
}

func plural(count int, noun string) string {
	if count == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", count, noun)
}

func relative(at, now time.Time) string {
	switch {
	case at.Sub(now).Abs() <= time.Second:
		return "now"
	case at.After(now):
		return "in " + duration.HumanDuration(at.Sub(now))
	}
	return duration.HumanDuration(now.Sub(at)) + " ago"
}

func seconds(d time.Duration) time.Duration { return max(d, 0).Truncate(time.Second) }
