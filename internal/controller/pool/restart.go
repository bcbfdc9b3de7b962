package pool

import "time"

const (
	// newPoolTimeout lets a busy executor make a pool's first Deployment.
	newPoolTimeout = 20 * time.Second
	// closedFor lets the executor see that a pool is closed. If it did not, the next attempt follows.
	closedFor                    = time.Second
	firstBackoff, longestBackoff = 2 * time.Second, 5 * time.Minute
)

type observation struct {
	now, created time.Time
	// exists says that the pool has a Deployment or a warm pod.
	exists, closed bool
}

// outage is the state of a pool's repair. Its zero value is that of a sound pool, and of any after the operator's restart.
type outage struct {
	attempts int
	// due is the time of the next step.
	due time.Time
}

type step int

const (
	wait step = iota
	closePool
	reopenPool
)

func decide(last outage, seen observation) (outage, step) {
	backoff := min(firstBackoff<<min(last.attempts, 10), longestBackoff)
	switch {
	case seen.exists && !seen.closed:
		return outage{}, wait
	case seen.now.Before(last.due):
		return last, wait
	case seen.closed:
		return outage{last.attempts, seen.now.Add(backoff)}, reopenPool
	case last.due.IsZero():
		return outage{due: seen.now.Add(max(backoff, seen.created.Add(newPoolTimeout).Sub(seen.now)))}, wait
	}
	return outage{last.attempts + 1, seen.now.Add(closedFor)}, closePool
}
