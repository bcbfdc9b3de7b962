package soak

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	. "functionapp.dev/operator/test/harness"
)

const (
	mebibyte = 1 << 20
	// fewestFootprints gives each quarter three readings.
	fewestFootprints = 12
)

// footprint is one reading of the operator's metrics, by name.
type footprint map[string]float64

func (f footprint) String() string {
	var parts []string
	for _, gauge := range gauges {
		parts = append(parts, fmt.Sprintf("%s: %.4g", gauge.name, f[gauge.metric]/gauge.unit))
	}
	return strings.Join(parts, ", ")
}

// gauges must stay flat. Their slack covers open connections and the timing of the collector.
var gauges = []struct {
	name, metric string
	unit         float64
	ceiling      func(early float64) float64
}{
	// Some 70 changes lie between the two quarters of a 20-minute soak, so a goroutine lost in every second one shows.
	{"goroutines", "go_goroutines", 1, func(early float64) float64 { return early + 25 }},
	{"live heap (MiB)", "go_gc_heap_live_bytes", mebibyte, func(early float64) float64 { return early * 1.2 }},
	{"resident memory (MiB)", "process_resident_memory_bytes", mebibyte, func(early float64) float64 { return early * 1.2 }},
}

const startMetric = "process_start_time_seconds"

func footprintMeter(namespace string) func() footprint {
	read := OperatorGauges(namespace)
	return func() footprint {
		var reading footprint
		Eventually(func() (err error) {
			reading, err = read()
			return err
		}).Should(Succeed())
		Expect(reading).To(HaveKey(startMetric))
		for _, gauge := range gauges {
			Expect(reading).To(HaveKeyWithValue(gauge.metric, BeNumerically(">", 0)))
		}
		GinkgoWriter.Println("The operator has", reading)
		return reading
	}
}

// footprints are at least fewestFootprints readings, in the order of time, under the same kind of work.
type footprints []footprint

// flat says why the readings do not show one process of a steady size.
func (f footprints) flat() error {
	// The start time is derived from the time of boot, which moves with the clock.
	if f[len(f)-1][startMetric] > f[0][startMetric]+5 {
		return errors.New("the operator restarted while nothing disrupted it; see kubectl logs --previous")
	}
	var errs []error
	for _, g := range f.growths() {
		if !g.flat() {
			errs = append(errs, fmt.Errorf("the operator grew in %s: %s", g.name, g))
		}
	}
	return errors.Join(errs...)
}

// growth holds a gauge's lowest values in the second and the last quarter of the readings: work in progress
// makes peaks, but a leak raises the floor. The first quarter is the process's warm-up.
type growth struct {
	name                 string
	early, late, ceiling float64
}

func (g growth) flat() bool { return g.late <= g.ceiling }

func (g growth) String() string { return fmt.Sprintf("%.4g, then %.4g", g.early, g.late) }

func (f footprints) growths() (growths []growth) {
	quarter := len(f) / 4
	for _, gauge := range gauges {
		early, late := f[quarter:2*quarter].floor(gauge.metric)/gauge.unit, f[len(f)-quarter:].floor(gauge.metric)/gauge.unit
		growths = append(growths, growth{gauge.name, early, late, gauge.ceiling(early)})
	}
	return growths
}

func (f footprints) floor(metric string) float64 {
	var values []float64
	for _, reading := range f {
		values = append(values, reading[metric])
	}
	return slices.Min(values)
}
