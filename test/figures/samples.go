package figures

import (
	"fmt"
	"slices"
	"time"
)

// Samples are repeated timings of one thing.
type Samples []time.Duration

// Median is the middle sample, or the mean of the middle two.
func (s Samples) Median() time.Duration {
	sorted := slices.Sorted(slices.Values(s))
	return (sorted[(len(s)-1)/2] + sorted[len(s)/2]) / 2
}

func (s Samples) String() string {
	return fmt.Sprintf("%.3g s (%.3g to %.3g, n=%d)", s.Median().Seconds(), slices.Min(s).Seconds(), slices.Max(s).Seconds(), len(s))
}
