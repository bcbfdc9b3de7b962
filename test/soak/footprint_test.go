package soak

import (
	"testing"

	. "github.com/onsi/gomega"
)

func TestFlatnessTellsALeakFromNoise(t *testing.T) {
	for name, c := range map[string]struct {
		metric    string
		added     func(reading float64) float64
		complaint string
	}{
		"warm-up":        {"go_gc_heap_live_bytes", func(i float64) float64 { return min(i, 10) * mebibyte }, ""},
		"one spike":      {"go_goroutines", func(i float64) float64 { return max(i-58, 0) * 500 }, ""},
		"goroutine leak": {"go_goroutines", func(i float64) float64 { return i }, "goroutines"},
		"heap leak":      {"go_gc_heap_live_bytes", func(i float64) float64 { return i * mebibyte / 4 }, "live heap"},
		"resident leak":  {"process_resident_memory_bytes", func(i float64) float64 { return i * mebibyte }, "resident"},
		"restart":        {startMetric, func(i float64) float64 { return max(i-58, 0) * 600 }, "restarted"},
	} {
		t.Run(name, func(t *testing.T) {
			var readings footprints
			for i := range 60 {
				reading := footprint{"go_goroutines": 400, "go_gc_heap_live_bytes": 15 * mebibyte, "process_resident_memory_bytes": 70 * mebibyte}
				reading[c.metric] += c.added(float64(i))
				readings = append(readings, reading)
			}
			verdict := Succeed()
			if c.complaint != "" {
				verdict = MatchError(ContainSubstring(c.complaint))
			}
			NewWithT(t).Expect(readings.flat()).To(verdict)
		})
	}
}
