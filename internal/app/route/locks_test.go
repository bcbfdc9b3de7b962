package route

import (
	"testing"
	"time"

	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/types"

	"functionapp.dev/operator/api/v1alpha1"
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

func TestAClaimIsPendingUntilItsOwnRouteIsForgotten(t *testing.T) {
	g, locks := NewWithT(t), &Locks{}
	claim := func(path string) Claim {
		return Claim{Trigger: types.NamespacedName{Namespace: "a", Name: "shop"}, Route: v1alpha1.RouteStatus{Path: path}}
	}
	one, two, all := claim("/a/one"), claim("/a/two"), v1alpha1.RouteStatus{Path: "/a", Prefix: true}
	for _, each := range []Claim{one, two, one} {
		locks.Remember(each)
	}
	g.Expect(locks.Pending(all)).To(ConsistOf(one, two), "the write of the second may have been refused")
	g.Expect(locks.Pending(one.Route)).To(ConsistOf(one))

	locks.Forget(two)
	g.Expect(locks.Pending(all)).To(ConsistOf(one))
}
