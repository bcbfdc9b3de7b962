package app

import (
	"slices"
	"sync"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"functionapp.dev/operator/internal/app/rollout"
)

// UpgradePolicy says when running apps get a new guard or runtime image.
type UpgradePolicy string

// The policies. Under all of them, a new revision gets the current guard and image.
const (
	// UpgradeAutomatic upgrades apps a few at a time.
	UpgradeAutomatic UpgradePolicy = "Automatic"
	// UpgradePaused keeps apps in the queue, and lets none start.
	UpgradePaused UpgradePolicy = "Paused"
	// UpgradeOnChange leaves each app as it is until its next change.
	UpgradeOnChange UpgradePolicy = "OnChange"
)

// upgradeQueue lets the first few apps in it upgrade.
type upgradeQueue struct {
	policy      UpgradePolicy
	concurrency int
	wake        func(client.ObjectKey)

	mutex sync.Mutex
	apps  []client.ObjectKey
}

func (q *upgradeQueue) turn(app client.ObjectKey) rollout.UpgradeTurn {
	q.mutex.Lock()
	defer q.mutex.Unlock()
	switch {
	case q.policy == UpgradePaused:
		return rollout.UpgradePaused
	case q.policy == UpgradeOnChange:
		return rollout.UpgradeDeferred
	case slices.Contains(q.apps[:min(q.concurrency, len(q.apps))], app):
		return rollout.UpgradeGranted
	}
	return rollout.UpgradeQueued
}

// set makes an app join or leave the queue. It is woken when its turn comes.
func (q *upgradeQueue) set(app client.ObjectKey, upgrading bool) {
	if !upgrading {
		q.leave(app)
		return
	}
	q.mutex.Lock()
	defer q.mutex.Unlock()
	if !slices.Contains(q.apps, app) {
		if q.apps = append(q.apps, app); len(q.apps) <= q.concurrency {
			q.wake(app)
		}
	}
}

func (q *upgradeQueue) leave(app client.ObjectKey) {
	q.mutex.Lock()
	defer q.mutex.Unlock()
	place := slices.Index(q.apps, app)
	if place < 0 {
		return
	}
	q.apps = slices.Delete(q.apps, place, place+1)
	if place < q.concurrency && len(q.apps) >= q.concurrency {
		q.wake(q.apps[q.concurrency-1])
	}
}
