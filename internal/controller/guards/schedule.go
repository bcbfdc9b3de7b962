package guards

import (
	"slices"
	"time"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"functionapp.dev/operator/internal/fission/traffic"
)

const (
	// suspectRounds is for how many rounds an app is probed after a failed call. A worker that hangs is replaced some seconds after its 504.
	suspectRounds = 3
	// suspectsPerRound bounds the work while many apps fail at once.
	suspectsPerRound = 50

	// A sweep finds the workers that ended with no call. It takes longer in a larger cluster, and so costs the same in all.
	shortestSweep = 30 * time.Second
	sweptPerRound = 5
)

// schedule chooses the apps to probe in each round.
type schedule struct {
	// counts holds the routers' last count of each Function's calls.
	counts map[client.ObjectKey]callCounts
	// suspects holds the number of rounds that each app has left.
	suspects map[client.ObjectKey]int

	unswept    []client.ObjectKey
	sweepBegan time.Time
	hasApps    bool
}

type callCounts struct{ all, failed int64 }

// newlyCalled takes a reading of the routers. It returns the Functions that have had calls since the last, and whether any of those failed.
func (s *schedule) newlyCalled(routers []traffic.Counters) map[client.ObjectKey]bool {
	counts, called := map[client.ObjectKey]callCounts{}, map[client.ObjectKey]bool{}
	for _, router := range routers {
		for function, calls := range router.Calls {
			counts[function] = callCounts{counts[function].all + calls, counts[function].failed + router.Failed[function]}
		}
	}
	for function, now := range counts {
		if before := s.counts[function]; now != before { // They fall when a router restarts, which may hide a rise.
			called[function] = now.failed != before.failed
		}
	}
	s.counts = counts
	return called
}

func (s *schedule) suspect(app client.ObjectKey) {
	if s.suspects == nil {
		s.suspects = map[client.ObjectKey]int{}
	}
	s.suspects[app] = suspectRounds
}

func (s *schedule) sweepDue(now time.Time) bool {
	return !s.hasApps || len(s.unswept) == 0 && now.Sub(s.sweepBegan) >= shortestSweep
}

func (s *schedule) beginSweep(apps []client.ObjectKey, now time.Time) {
	s.unswept, s.sweepBegan, s.hasApps = apps, now, len(apps) > 0
}

// next returns the apps of a new round.
func (s *schedule) next() (apps []client.ObjectKey) {
	for app := range s.suspects { // The order is random, so none is left out for long.
		if len(apps) == suspectsPerRound {
			break
		}
		apps = append(apps, app)
		if s.suspects[app]--; s.suspects[app] == 0 {
			delete(s.suspects, app)
		}
	}
	swept := min(sweptPerRound, len(s.unswept))
	for _, app := range s.unswept[:swept] {
		if !slices.Contains(apps, app) {
			apps = append(apps, app)
		}
	}
	s.unswept = s.unswept[swept:]
	return apps
}
