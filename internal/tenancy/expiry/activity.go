package expiry

import (
	"strconv"
	"strings"
	"time"

	"functionapp.dev/operator/api/v1alpha1"
)

const (
	// longestCall outlasts the longest timeout of an app, with the time that a router adds to it.
	longestCall = 70 * time.Minute
	// doubtMark comes between a recorded digest and the time of the first doubt about it.
	doubtMark = "@"
)

// Reading is one look at a namespace. The zero value, which is unknown, counts as activity.
type Reading struct {
	// Digest identifies the calls, apps and pods seen so far. It is empty if a call or a pod runs, or something could not be read.
	Digest string
	// InDoubt says that a call may be in flight, as when a pod does not answer.
	InDoubt bool
	// Note says why there is no digest, or a doubt.
	Note string
}

// Activity is what is remembered between readings. Routers count calls from their own
// start, so an equal digest shows that none came, even while the operator was down.
type Activity struct {
	LastActiveAt time.Time
	// Digest is the last reading's, and says since when it has been in doubt, if it has.
	Digest string
}

// After returns the activity with a new reading taken into account. A doubt counts as activity for as long
// as a call can last. The end of one would have changed the digest, so after that the pod is broken, not busy.
func (a Activity) After(reading Reading, now time.Time) Activity {
	active := Activity{LastActiveAt: later(roundUp(now), a.LastActiveAt), Digest: reading.Digest}
	digest, doubted := a.parts()
	unchanged := reading.Digest != "" && reading.Digest == digest && !a.LastActiveAt.IsZero()
	if !unchanged || doubted.IsZero() {
		doubted = now
	}
	switch {
	case reading.InDoubt && now.Sub(doubted) < longestCall:
		active.Digest += doubtMark + strconv.FormatInt(doubted.Unix(), 10)
	case unchanged:
		return a
	}
	return active
}

func (a Activity) parts() (digest string, doubted time.Time) {
	digest, since, _ := strings.Cut(a.Digest, doubtMark)
	if seconds, err := strconv.ParseInt(since, 10, 64); err == nil {
		doubted = time.Unix(seconds, 0)
	}
	return digest, doubted
}

// lastActive is now for as long as the namespace has not been seen at rest.
func (a Activity) lastActive(now time.Time) time.Time {
	if a.LastActiveAt.IsZero() || (a.Digest == "" && now.After(a.LastActiveAt)) {
		return now
	}
	return a.LastActiveAt
}

// ReadingInterval is how often activity is worth reading for an idleFor.
func ReadingInterval(idleFor v1alpha1.Duration) time.Duration {
	return min(max(idleFor.Or(forever)/4, time.Second), time.Minute)
}

// RecordedActivity is what a namespace's annotations remember.
func RecordedActivity(annotations map[string]string) Activity {
	at, err := Parse(annotations[v1alpha1.LastActiveAtAnnotation])
	if err != nil {
		return Activity{}
	}
	return Activity{LastActiveAt: at, Digest: annotations[v1alpha1.ActivityDigestAnnotation]}
}
