package functionapp

import (
	"slices"
	"sync"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"functionapp.dev/operator/internal/app/rollout"
)

// UpgradePolicy says when running apps get a new guard or runtime image.
type UpgradePolicy string

// The policies. Under all of them, a new revision gets today's guard and image.
const (
	// UpgradeAutomatic upgrades apps a few at a time.
	UpgradeAutomatic UpgradePolicy = "Automatic"
	// UpgradePaused keeps apps in the queue, and lets none start.
	UpgradePaused UpgradePolicy = "Paused"
	// UpgradeOnChange leaves each app as it is until its next change.
	UpgradeOnChange UpgradePolicy = "OnChange"
)

// pacer lets the first few apps of a queue upgrade.
type pacer struct {
	policy UpgradePolicy
	width  int
	wake   func(client.ObjectKey)

	mutex  sync.Mutex
	queue  []client.ObjectKey
	queued map[client.ObjectKey]bool
}

func newPacer(policy UpgradePolicy, width int, wake func(client.ObjectKey)) *pacer {
	return &pacer{policy: policy, width: width, wake: wake, queued: map[client.ObjectKey]bool{}}
}

func (p *pacer) turn(app client.ObjectKey) rollout.UpgradeTurn {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	switch {
	case p.policy == UpgradePaused:
		return rollout.UpgradePaused
	case p.policy == UpgradeOnChange:
		return rollout.UpgradeDeferred
	case slices.Contains(p.queue[:min(p.width, len(p.queue))], app):
		return rollout.UpgradeGranted
	}
	return rollout.UpgradeQueued
}

// want joins or leaves the queue. An app is woken when its turn comes.
func (p *pacer) want(app client.ObjectKey, upgrading bool) {
	if !upgrading {
		p.release(app)
		return
	}
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if !p.queued[app] {
		p.queued[app], p.queue = true, append(p.queue, app)
		if len(p.queue) <= p.width {
			p.wake(app)
		}
	}
}

func (p *pacer) release(app client.ObjectKey) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if !p.queued[app] {
		return
	}
	place := slices.Index(p.queue, app)
	p.queue = slices.Delete(p.queue, place, place+1)
	delete(p.queued, app)
	if place < p.width && len(p.queue) >= p.width {
		p.wake(p.queue[p.width-1])
	}
}
