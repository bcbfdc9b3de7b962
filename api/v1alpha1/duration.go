package v1alpha1

import (
	"math"
	"regexp"
	"strconv"
	"time"
)

// Duration is a length of time such as 90s, 1h30m or 7d.
// +kubebuilder:validation:MaxLength=32
// +kubebuilder:validation:XValidation:rule="self.matches('^([0-9]+([.][0-9]+)?(ms|s|m|h|d))+$')",message="must be a number with a unit (ms, s, m, h or d), such as 90s, 1h30m or 7d"
type Duration string

var (
	durationPart  = regexp.MustCompile(`([0-9]+(?:\.[0-9]+)?)(ms|s|m|h|d)`)
	durationUnits = map[string]time.Duration{
		"ms": time.Millisecond, "s": time.Second, "m": time.Minute, "h": time.Hour, "d": 24 * time.Hour,
	}
)

// longestDuration is small enough that adding durations to each other or to a time cannot overflow.
const longestDuration = time.Duration(1 << 61)

// Or returns the duration, or fallback if it is empty or malformed. Duration is parsed here, and not when it is
// decoded as metav1.Duration is, so that a bad stored value cannot stop an informer.
func (d Duration) Or(fallback time.Duration) time.Duration {
	if d == "" || durationPart.ReplaceAllString(string(d), "") != "" {
		return fallback
	}
	var total float64
	for _, part := range durationPart.FindAllStringSubmatch(string(d), -1) {
		count, _ := strconv.ParseFloat(part[1], 64) // The pattern admits only numbers.
		total += count * float64(durationUnits[part[2]])
	}
	return time.Duration(math.Round(min(total, float64(longestDuration))))
}
