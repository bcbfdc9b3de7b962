// Package expiry decides which namespaces expire, and when. It has no client and no clock.
//
// Deleting a namespace cannot be undone, so every doubt is settled in favour of
// keeping it, and the times that are recorded are rounded up.
package expiry

import (
	"fmt"
	"math"
	"strings"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"functionapp.dev/operator/api/v1alpha1"
)

const (
	// DecisionLifetime is how long a decision to delete is valid. Activity is not read meanwhile, since the
	// teardown itself changes apps. An older decision, left by an outage, is made again.
	DecisionLifetime = 10 * time.Minute

	// forever stands in for a duration that cannot be read.
	forever = time.Duration(math.MaxInt64 / 4)
)

// deadline is the moment from which all of an expiry's conditions hold.
type deadline struct {
	at time.Time
	// since is what the last condition to be met counts from.
	since time.Time
	// conditions describes every condition, for messages.
	conditions string
}

// deadlineOf computes an expiry's deadline. It uses lastActive only if the expiry has idleFor.
func deadlineOf(expiry v1alpha1.Expiry, start origin, lastActive time.Time) deadline {
	due := deadline{at: start.created, since: start.created}
	var conditions []string
	require := func(at, since time.Time, format string, args ...any) {
		conditions = append(conditions, fmt.Sprintf(format, args...))
		if at.After(due.at) {
			due.at, due.since = roundUp(at), since
		}
	}
	if expiry.After != "" {
		require(start.at.Add(expiry.After.Or(forever)), start.at, "%s after %s", expiry.After, start.event)
	}
	if expiry.At != nil {
		require(expiry.At.Time, start.created, "at %s", Format(expiry.At.Time))
	}
	if expiry.IdleFor != "" {
		since := later(lastActive, start.at)
		require(since.Add(expiry.IdleFor.Or(forever)), since, "after %s idle", expiry.IdleFor)
	}
	if len(conditions) == 0 {
		require(start.created.Add(forever), start.created, "never")
	}
	due.conditions = strings.Join(conditions, " and ")
	return due
}

// origin is the time that expiry.after counts from: the creation, or the last renewal.
type origin struct {
	created, at time.Time
	event       string
}

// originOf returns the latest of the first object's creation and any object's renewal. An unreadable renewal keeps the namespace.
func originOf(objects ...metav1.Object) (origin, *Keep) {
	created := objects[0].GetCreationTimestamp().Time
	start := origin{created: created, at: created, event: "creation"}
	for _, object := range objects {
		text, renewed := object.GetAnnotations()[v1alpha1.RenewedAtAnnotation]
		if !renewed {
			continue
		}
		at, err := Parse(text)
		if err != nil {
			return start, keepf(ReasonUnreadableRenewal, "%s is %.64q, which is not a time such as 2030-01-31T18:00:00Z",
				v1alpha1.RenewedAtAnnotation, text)
		}
		if at.After(start.at) {
			start.at, start.event = at, "renewal"
		}
	}
	return start, nil
}

// Format writes a time as annotations and messages show it.
func Format(at time.Time) string { return at.UTC().Format(time.RFC3339) }

// Parse reads an annotation's time, in any letter case and with any space around it.
func Parse(text string) (time.Time, error) {
	return time.Parse(time.RFC3339, strings.ToUpper(strings.TrimSpace(text)))
}

// roundUp goes to a whole second, which is all that the API server stores.
func roundUp(at time.Time) time.Time {
	return at.Add(time.Second - time.Nanosecond).Truncate(time.Second)
}

func later(a, b time.Time) time.Time {
	if a.After(b) {
		return a
	}
	return b
}
