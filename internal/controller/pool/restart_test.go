package pool

import (
	"testing"
	"time"

	. "github.com/onsi/gomega"
)

// play follows a pool that never gets a Deployment, and returns the second of each closing and reopening.
func play(age time.Duration, closed bool, seconds int) (steps []int) {
	start := time.Now()
	var state outage
	for second := range seconds {
		var next step
		state, next = decide(state, observation{now: start.Add(time.Duration(second) * time.Second), created: start.Add(-age), closed: closed})
		if next != wait {
			steps, closed = append(steps, second), next == closePool
		}
	}
	return steps
}

func TestALostPoolIsRestartedEverMoreRarely(t *testing.T) {
	NewWithT(t).Expect(play(time.Hour, false, 40)).To(Equal([]int{2, 3, 7, 8, 16, 17, 33, 34}))
}

func TestANewPoolIsLeftToTheExecutor(t *testing.T) {
	NewWithT(t).Expect(play(0, false, 22)).To(Equal([]int{20, 21}))
}

func TestAPoolThatACrashLeftClosedIsReopenedEvenIfItExists(t *testing.T) {
	_, next := decide(outage{}, observation{now: time.Now(), exists: true, closed: true})
	NewWithT(t).Expect(next).To(Equal(reopenPool))
}

func TestAPoolThatComesBackIsLeftAlone(t *testing.T) {
	g := NewWithT(t)
	state, next := decide(outage{attempts: 3, due: time.Now().Add(-time.Second)}, observation{now: time.Now(), exists: true})
	g.Expect(next).To(Equal(wait))
	g.Expect(state).To(BeZero())
}
