package route

import (
	"testing"
	"time"

	. "github.com/onsi/gomega"
)

func TestLocksHoldUpOnlyPathsThatCouldOverlap(t *testing.T) {
	g, locks := NewWithT(t), &Locks{}
	locked := func(path string) chan struct{} {
		done := make(chan struct{})
		go func() {
			locks.Lock(path)()
			close(done)
		}()
		return done
	}
	for _, rivals := range [][2]string{{"/a/one", "/a/two"}, {"/a/one", "/{any}/one"}, {"/", "/a/one"}} {
		unlock := locks.Lock(rivals[0])
		second := locked(rivals[1])
		g.Consistently(second, 30*time.Millisecond).ShouldNot(BeClosed(), "%s", rivals)
		unlock()
		g.Eventually(second, time.Minute).Should(BeClosed())
	}
	defer locks.Lock("/a/one")()
	g.Eventually(locked("/b/one"), time.Minute).Should(BeClosed())
}
