package v1alpha1

import (
	"regexp"
	"testing"
	"time"
)

func FuzzADurationMeansWhatItDoesToGo(f *testing.F) {
	admitted := regexp.MustCompile(`^([0-9]+([.][0-9]+)?(ms|s|m|h|d))+$`) // The schema's rule.
	f.Fuzz(func(t *testing.T, text string) {
		const fallback = -1
		got := Duration(text).Or(fallback)
		if admitted.MatchString(text) != (got != fallback) || got < fallback || got > longestDuration {
			t.Fatalf("%q is read as %s", text, got)
		}
		// Go rounds each part down to a nanosecond, and a float has fewer digits than a long duration.
		tolerance := time.Duration(len(text)) * max(1, got>>50)
		want, err := time.ParseDuration(text)
		if got != fallback && err == nil && (got-min(want, longestDuration)).Abs() > tolerance {
			t.Fatalf("%q is read as %s, and by Go as %s", text, got, want)
		}
	})
}
