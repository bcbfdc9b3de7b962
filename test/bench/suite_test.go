// Package bench measures the operator on a real cluster. Run it with make bench, on an idle machine.
//
// A benchmark is a spec that takes samples and records figures. It fails only if
// the operator misbehaves; the tables say which targets were met.
package bench

import (
	"math/rand/v2"
	"testing"
	"time"

	. "github.com/onsi/ginkgo/v2"

	"functionapp.dev/operator/test/figures"
	"functionapp.dev/operator/test/harness"
)

func TestBenchmarks(t *testing.T) { harness.RunSuite(t, "Benchmarks") }

var _ = ReportAfterSuite("the figures", figures.Publish)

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

// inRandomOrder runs each once. In a fixed order, one could always meet the work that another left behind.
func inRandomOrder(sides ...func()) {
	for _, i := range rand.Perm(len(sides)) {
		sides[i]()
	}
}
