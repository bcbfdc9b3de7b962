package gcpace

import (
	"runtime"
	"runtime/metrics"
	"testing"
	"time"

	. "github.com/onsi/gomega"
)

func TestThePaceFollowsTheHeap(t *testing.T) {
	g := NewWithT(t)
	g.SetDefaultEventuallyTimeout(time.Minute)
	percentAfterCollecting := func() uint64 {
		runtime.GC()
		gogc := []metrics.Sample{{Name: "/gc/gogc:percent"}}
		metrics.Read(gogc)
		return gogc[0].Value.Uint64()
	}
	Start()

	for size, percent := range map[int]int{0: 200, 12 << 20: 62, 100 << 20: 30} {
		held := make([]byte, size)
		g.Eventually(percentAfterCollecting).Should(BeNumerically("~", percent, 6), "with %d bytes held", size)
		runtime.KeepAlive(held)
	}
}
