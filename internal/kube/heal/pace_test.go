package heal_test

import (
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"functionapp.dev/operator/internal/kube/heal"
)

func TestEachObjectHasTenHealsAtOnceAndThenOneInTenSeconds(t *testing.T) {
	g, now := NewWithT(t), time.Unix(1000, 0)
	var pace heal.Pace
	for range 10 {
		g.Expect(pace.Wait("fought over", now)).To(BeZero())
		pace.Count("fought over", now)
	}
	for range 3 {
		g.Expect(pace.Wait("other", now)).To(BeZero())
		pace.Count("other", now)
		wait := pace.Wait("fought over", now)
		g.Expect(wait).To(BeNumerically("~", 10*time.Second, 2*time.Millisecond))
		now = now.Add(wait)
		g.Expect(pace.Wait("fought over", now)).To(BeZero())
		pace.Count("fought over", now)
	}
}
