package expiry

import (
	"strconv"
	"strings"
	"time"

	"functionapp.dev/operator/api/v1alpha1"
)

const (
	// longestCall outlasts a call with the longest timeout of an app that waits as long in the queue, and the time that a router adds.
	longestCall = 130 * time.Minute
	// doubtSeparator separates a recorded digest from the time when a reading of it was first InDoubt.
	doubtSeparator = "@"
)

// Reading is a namespace's activity at one moment. The zero value means unknown, which counts as activity.
type Reading struct {
	// Digest identifies the calls, apps and pods seen so far. It is empty if a call or a pod runs, or something could not be read.
	Digest string
	// InDoubt says that a call may be in flight, as when a pod does not answer.
	InDoubt bool
	// Note says why Digest is empty, or why InDoubt is set.
	Note string
}

// Activity is what is remembered between readings. Routers count calls from their own
// start, so an equal digest shows that none came, even while the operator was down.
type Activity struct {
	LastActiveAt time.Time
	// Digest is that of the last reading. If that was InDoubt, it ends with the time when the doubt began.
	Digest string
}

// After returns the activity with a new reading taken into account. A reading that is InDoubt counts as activity for as long as
// a call can last. A finished call would have changed the digest, so after that time the pod is broken, not busy.
func (a Activity) After(reading Reading, now time.Time) Activity {
	active := Activity{LastActiveAt: later(roundUp(now), a.LastActiveAt), Digest: reading.Digest}
	digest, doubted := a.parts()
	unchanged := reading.Digest != "" && reading.Digest == digest && !a.LastActiveAt.IsZero()
	if !unchanged || doubted.IsZero() {
		doubted = now
	}
	switch {
	case reading.InDoubt && now.Sub(doubted) < longestCall:
		active.Digest += doubtSeparator + strconv.FormatInt(doubted.Unix(), 10)
	case unchanged:
		return a
	}
	return active
}

func (a Activity) parts() (digest string, doubted time.Time) {
	digest, since, _ := strings.Cut(a.Digest, doubtSeparator)
	if seconds, err := strconv.ParseInt(since, 10, 64); err == nil {
		doubted = time.Unix(seconds, 0)
	}
	return digest, doubted
}

// lastActive returns when the namespace was last active. That is now, until it has been seen idle.
func (a Activity) lastActive(now time.Time) time.Time {
	if a.LastActiveAt.IsZero() || (a.Digest == "" && now.After(a.LastActiveAt)) {
		return now
	}
	return a.LastActiveAt
}

// ReadingInterval returns how often to read the activity of a namespace with this idleFor.
func ReadingInterval(idleFor v1alpha1.Duration) time.Duration {
	return min(max(idleFor.Or(forever)/4, time.Second), time.Minute)
}

// RecordedActivity reads the activity from a namespace's annotations.
func RecordedActivity(annotations map[string]string) Activity {
	at, err := Parse(annotations[v1alpha1.LastActiveAtAnnotation])
	if err != nil {
		return Activity{}
	}
	return Activity{LastActiveAt: at, Digest: annotations[v1alpha1.ActivityDigestAnnotation]}
}
