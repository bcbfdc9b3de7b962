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
	// failed holds the routers' last count of each Function's failed calls.
	failed map[client.ObjectKey]int64
	// suspects holds the number of rounds that each app has left.
	suspects map[client.ObjectKey]int

	unswept    []client.ObjectKey
	sweepBegan time.Time
	hasApps    bool
}

// newlyFailing takes a reading of the routers, and returns the Functions whose count of failed calls has changed since the last.
func (s *schedule) newlyFailing(routers []traffic.Counters) (functions []client.ObjectKey) {
	failed := map[client.ObjectKey]int64{}
	for _, router := range routers {
		for function, calls := range router.Failed {
			failed[function] += calls
		}
	}
	for function, calls := range failed {
		if calls != s.failed[function] { // It falls when a router restarts, which may hide a rise.
			functions = append(functions, function)
		}
	}
	s.failed = failed
	return functions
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
