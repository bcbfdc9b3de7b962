// Package bench measures the operator on a real cluster. Run it with make bench, on an idle machine.
//
// A benchmark is a spec that takes samples and calls record. It fails only if
// the operator misbehaves; the closing table says which targets were met.
package bench

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	. "github.com/onsi/ginkgo/v2"

	"functionapp.dev/operator/test/harness"
)

func TestBenchmarks(t *testing.T) { harness.RunSuite(t, "Benchmarks") }

// samples are repeated timings of one thing.
type samples []time.Duration

func (s samples) median() time.Duration {
	sorted := slices.Sorted(slices.Values(s))
	return (sorted[(len(s)-1)/2] + sorted[len(s)/2]) / 2
}

func (s samples) String() string {
	return fmt.Sprintf("%.3g s (%.3g to %.3g, n=%d)", s.median().Seconds(), slices.Min(s).Seconds(), slices.Max(s).Seconds(), len(s))
}

// dephase waits for a random part of a second. The kubelet looks at pods once a
// second, so one sample's end would otherwise fix where in that second the next begins.
func dephase() { time.Sleep(rand.N(time.Second)) }

// timed takes one sample.
func timed(work func()) time.Duration {
	dephase()
	start := time.Now()
	work()
	return time.Since(start)
}

var table []string

// record adds a row to the closing table.
func record(what string, result any, target string, met bool) {
	verdict := "met"
	if !met {
		verdict = "**missed**"
	}
	table = append(table, fmt.Sprintf("| %s | %v | %s | %s |", what, result, target, verdict))
}

// recordUnder records timings whose median should be under a limit.
func recordUnder(what string, timings samples, limit time.Duration) {
	record(what, timings, fmt.Sprintf("under %g s", limit.Seconds()), timings.median() < limit)
}

// recordRatio records timings whose median should be at most a multiple of a baseline's, taken in the same run.
func recordRatio(what string, timings samples, most float64, baselineName string, baseline samples) {
	ratio := float64(timings.median()) / float64(baseline.median())
	record(what, fmt.Sprintf("%v: %.2f×", timings, ratio), fmt.Sprintf("at most %g× %s, %v", most, baselineName, baseline), ratio <= most)
}

var _ = ReportAfterSuite("the table", func(Report) {
	fmt.Print("\n\n| Benchmark | Median (range) | Target | |\n|---|---|---|---|\n")
	for _, row := range table {
		fmt.Println(row)
	}
})
