package expiry

import (
	"time"

	"functionapp.dev/operator/api/v1alpha1"
)

// Reading is one look at a namespace. The zero value, which is unknown, counts as activity.
type Reading struct {
	// Digest identifies the calls, apps and pods seen so far. It is empty if a pod runs or something could not be read.
	Digest string
	// Note says why there is no digest.
	Note string
}

// Activity is what is remembered between readings. Routers count calls from their own
// start, so an equal digest shows that none came, even while the operator was down.
type Activity struct {
	LastActiveAt time.Time
	Digest       string
}

// After returns the activity with a new reading taken into account.
func (a Activity) After(reading Reading, now time.Time) Activity {
	if reading.Digest != "" && reading.Digest == a.Digest && !a.LastActiveAt.IsZero() {
		return a
	}
	return Activity{LastActiveAt: later(roundUp(now), a.LastActiveAt), Digest: reading.Digest}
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
