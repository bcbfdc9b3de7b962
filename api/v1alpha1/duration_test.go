package v1alpha1

import (
	"testing"
	"time"
)

func TestDuration(t *testing.T) {
	const fallback = 42 * time.Second
	for text, want := range map[Duration]time.Duration{
		"250ms": 250 * time.Millisecond, "1h30m": 90 * time.Minute, "1.5d": 36 * time.Hour, "0s": 0,
		"": fallback, "10": fallback, "-1s": fallback, "1w": fallback,
		"99999999999999999999d": longestDuration,
	} {
		if got := text.Or(fallback); got != want {
			t.Errorf("%q: got %s, want %s", text, got, want)
		}
	}
}
