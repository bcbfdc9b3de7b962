package fission

import (
	"cmp"
	"slices"
	"time"

	fv1 "github.com/fission/fission/pkg/apis/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/internal/app/route"
	"functionapp.dev/operator/internal/kube"
)

// EventTriggerLists returns an empty list for each kind of event trigger: timers, message
// queues and watches. These call a Function by name, not through a route.
func EventTriggerLists() []client.ObjectList {
	return []client.ObjectList{&fv1.TimeTriggerList{}, &fv1.MessageQueueTriggerList{}, &fv1.KubernetesWatchTriggerList{}}
}

func referenceAndConditions(trigger client.Object) (*fv1.FunctionReference, []metav1.Condition) {
	switch caller := trigger.(type) {
	case *fv1.TimeTrigger:
		return &caller.Spec.FunctionReference, caller.Status.Conditions
	case *fv1.MessageQueueTrigger:
		return &caller.Spec.FunctionReference, caller.Status.Conditions
	case *fv1.KubernetesWatchTrigger:
		return &caller.Spec.FunctionReference, caller.Status.Conditions
	}
	return &fv1.FunctionReference{}, nil
}

// CallsFunction reports whether an event trigger calls a Function.
func CallsFunction(trigger client.Object, function string) bool {
	target, _ := referenceAndConditions(trigger)
	return target.Type == fv1.FunctionReferenceTypeFunctionName && target.Name == function
}

// WithFunction returns a copy of an event trigger that calls another Function.
func WithFunction(trigger client.Object, function string) client.Object {
	trigger = trigger.DeepCopyObject().(client.Object)
	target, _ := referenceAndConditions(trigger)
	*target = toFunction(function)
	return trigger
}

// GenerationObserved reports whether the Fission component that runs an event trigger has seen its current spec.
func GenerationObserved(trigger client.Object) bool {
	_, conditions := referenceAndConditions(trigger)
	return slices.ContainsFunc(conditions, func(c metav1.Condition) bool { return c.ObservedGeneration == trigger.GetGeneration() })
}

// TimerName names the trigger of an app's schedule.
func TimerName(app *v1alpha1.FunctionApp, of v1alpha1.Schedule) string {
	return cmp.Or(string(of.Adopt), route.TriggerName(app)+"-"+kube.Digest(10, of.Cron, of.Method, of.Path))
}

// Timer returns the TimeTrigger that calls a Function on a schedule.
func Timer(app *v1alpha1.FunctionApp, schedule v1alpha1.Schedule, function string) *fv1.TimeTrigger {
	return withDigest(&fv1.TimeTrigger{ObjectMeta: ChildMeta(app, TimerName(app, schedule)), Spec: fv1.TimeTriggerSpec{
		Cron: schedule.Cron, Method: string(schedule.Method), Subpath: schedule.Path, FunctionReference: toFunction(function),
	}})
}

// TimerError returns why Fission does not run a timer, such as a time zone that its image lacks, or "".
func TimerError(timer *fv1.TimeTrigger) string {
	if c := meta.FindStatusCondition(timer.Status.Conditions, fv1.TimeTriggerConditionScheduled); c != nil &&
		c.Status == metav1.ConditionFalse && c.ObservedGeneration == timer.Generation {
		return c.Message
	}
	return ""
}

// SafeToUpdateTimer reports whether a timer can be updated now without skipping a run. Fission restarts a changed timer, and
// loses a run that is due at that moment. Runs are due on whole seconds, so the time just after one is safe.
func SafeToUpdateTimer(now time.Time) bool {
	into := time.Duration(now.Nanosecond())
	return into >= 100*time.Millisecond && into < 500*time.Millisecond
}
