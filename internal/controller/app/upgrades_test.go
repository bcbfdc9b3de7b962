package app

import (
	"testing"

	. "github.com/onsi/gomega"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"functionapp.dev/operator/internal/app/rollout"
)

func TestTheUpgradeQueueWakesAFewAppsAtATimeInOrder(t *testing.T) {
	g := NewWithT(t)
	var woken []string
	p := &upgradeQueue{policy: UpgradeAutomatic, concurrency: 2, wake: func(app client.ObjectKey) { woken = append(woken, app.Name) }}
	for _, name := range []string{"a", "b", "c", "a", "d", "e"} {
		p.set(client.ObjectKey{Name: name}, true)
	}
	g.Expect(woken).To(Equal([]string{"a", "b"}))
	g.Expect(p.turn(client.ObjectKey{Name: "c"})).To(Equal(rollout.UpgradeQueued))

	p.leave(client.ObjectKey{Name: "d"})
	p.set(client.ObjectKey{Name: "b"}, false)
	p.leave(client.ObjectKey{Name: "a"})
	g.Expect(woken).To(Equal([]string{"a", "b", "c", "e"}))
	g.Expect(p.turn(client.ObjectKey{Name: "e"})).To(Equal(rollout.UpgradeGranted))
}
