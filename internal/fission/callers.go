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
	"functionapp.dev/operator/internal/digest"
)

// CallerLists returns an empty list of each kind of trigger that calls a Function by name, past the public routes.
func CallerLists() []client.ObjectList {
	return []client.ObjectList{&fv1.TimeTriggerList{}, &fv1.MessageQueueTriggerList{}, &fv1.KubernetesWatchTriggerList{}}
}

func partsOf(caller client.Object) (*fv1.FunctionReference, []metav1.Condition) {
	switch caller := caller.(type) {
	case *fv1.TimeTrigger:
		return &caller.Spec.FunctionReference, caller.Status.Conditions
	case *fv1.MessageQueueTrigger:
		return &caller.Spec.FunctionReference, caller.Status.Conditions
	case *fv1.KubernetesWatchTrigger:
		return &caller.Spec.FunctionReference, caller.Status.Conditions
	}
	return &fv1.FunctionReference{}, nil
}

// Calls reports whether one of CallerLists' triggers calls a Function.
func Calls(caller client.Object, function string) bool {
	target, _ := partsOf(caller)
	return target.Type == fv1.FunctionReferenceTypeFunctionName && target.Name == function
}

// Repointed returns a copy of such a trigger that calls another Function.
func Repointed(caller client.Object, function string) client.Object {
	caller = caller.DeepCopyObject().(client.Object)
	target, _ := partsOf(caller)
	*target = toFunction(function)
	return caller
}

// Acknowledged reports whether the program that runs such a trigger has seen its present spec.
func Acknowledged(caller client.Object) bool {
	_, conditions := partsOf(caller)
	return slices.ContainsFunc(conditions, func(c metav1.Condition) bool { return c.ObservedGeneration == caller.GetGeneration() })
}

// TimerName names the trigger of an app's schedule.
func TimerName(app *v1alpha1.FunctionApp, of v1alpha1.Schedule) string {
	return cmp.Or(string(of.Adopt), TriggerName(app)+"-"+digest.Of(10, of.Cron, of.Method, of.Path))
}

// Timer calls a Function on a schedule.
func Timer(app *v1alpha1.FunctionApp, schedule v1alpha1.Schedule, function string) *fv1.TimeTrigger {
	return sealed(&fv1.TimeTrigger{ObjectMeta: ChildMeta(app, TimerName(app, schedule)), Spec: fv1.TimeTriggerSpec{
		Cron: schedule.Cron, Method: string(schedule.Method), Subpath: schedule.Path, FunctionReference: toFunction(function),
	}})
}

// TimerFault returns why Fission does not run a timer, such as for a time zone that its image lacks, or nothing.
func TimerFault(timer *fv1.TimeTrigger) string {
	if c := meta.FindStatusCondition(timer.Status.Conditions, fv1.TimeTriggerConditionScheduled); c != nil &&
		c.Status == metav1.ConditionFalse && c.ObservedGeneration == timer.Generation {
		return c.Message
	}
	return ""
}

// BetweenBeats reports whether now is a good time to change a timer. Fission stops a changed
// one and starts it afresh, which loses a beat that is due at that moment. Beats fall on whole seconds.
func BetweenBeats(now time.Time) bool {
	into := time.Duration(now.Nanosecond())
	return into >= 100*time.Millisecond && into < 500*time.Millisecond
}
