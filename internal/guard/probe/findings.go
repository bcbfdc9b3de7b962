package probe

import (
	"math"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/internal/guard"
	"functionapp.dev/operator/internal/kube"
)

// Findings is what the pods of an app have reported that no watch shows.
type Findings struct {
	// Instances holds the serving ones, by name.
	Instances map[string]InstanceFindings
	Errors    []Error
	// Timers holds the last call of each timer, by the name of its trigger.
	Timers map[string]TimerCall
	// Waiting is the number of calls that were in the pods' queues.
	Waiting int
	// Shed counts the calls that got Overloaded, and Raised counts the errors of each type. Both start with the operator.
	Shed   int64
	Raised map[string]int64
}

// InstanceFindings is the part of Findings that is about one instance.
type InstanceFindings struct {
	// Restart is the latest.
	Restart Restart
	// ShedAt is when a call last got Overloaded.
	ShedAt time.Time
}

// Restart is a worker's restart, with the name of the pod that reported it.
type Restart struct {
	guard.Restart
	Pod string
}

// Error is one kind of error of one revision, with the last of that kind.
type Error struct {
	Revision string
	v1alpha1.ErrorSample
	Count int64
}

// TimerCall is how and when a timer's call was answered.
type TimerCall struct {
	Status int32
	At     time.Time
}

// Sample returns the last error of a group that was reported just now. It fits the schema whatever the pod has sent.
func Sample(group guard.ErrorGroup, now time.Time) v1alpha1.ErrorSample {
	return v1alpha1.ErrorSample{
		CallError: v1alpha1.CallError{
			Type: kube.Truncate(group.Type, guard.MaxErrorType), Message: kube.Truncate(group.Message, guard.MaxErrorMessage),
			File: kube.Truncate(group.File, guard.MaxErrorFile), Line: Bounded(group.Line),
		},
		Traceback: kube.Truncate(group.Traceback, guard.MaxTraceback), RequestID: kube.Truncate(group.RequestID, guard.MaxErrorType),
		Time: metav1.NewTime(Ago(group.SinceMillis, now).Truncate(time.Second)),
	}
}

// Ago turns a guard's age of something into a time. Guards report ages, since their clocks may differ from the operator's.
func Ago(millis int64, now time.Time) time.Time {
	return now.Add(-time.Duration(min(max(millis, 0), math.MaxInt32)) * time.Millisecond)
}

// Bounded makes a number from a pod fit for status.
func Bounded(number int) int32 {
	return int32(min(max(number, 0), math.MaxInt32)) //nolint:gosec // It is clamped.
}
