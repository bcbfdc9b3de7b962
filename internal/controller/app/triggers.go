package app

import (
	"maps"
	"slices"

	fv1 "github.com/fission/fission/pkg/apis/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/internal/app/rollout"
	"functionapp.dev/operator/internal/app/route"
	"functionapp.dev/operator/internal/controller/children"
	"functionapp.dev/operator/internal/fission"
	"functionapp.dev/operator/internal/kube"
)

// The functions here compare an app's triggers with its status. Both observe and apply use them.

// desiredTriggers returns the HTTPTriggers that an app's status calls for, by name.
func desiredTriggers(app *v1alpha1.FunctionApp) map[string]*fv1.HTTPTrigger {
	desired, routing := map[string]*fv1.HTTPTrigger{}, rollout.RoutingOf(&app.Status)
	for i, r := range routing.Routes {
		name := route.TriggerNameAt(app, i, r)
		desired[name] = fission.Trigger(app, name, r, routing.Weights)
	}
	if routing.PreviewPath != "" {
		desired[route.PreviewName(app)] = fission.Preview(app, routing.Routes[0], routing.PreviewPath, routing.PreviewFunction)
	}
	return desired
}

// triggerState identifies the live triggers if they are the desired ones, and is empty otherwise.
func triggerState(set *children.Set) string {
	desired := desiredTriggers(set.App)
	var versions []any
	for _, name := range slices.Sorted(maps.Keys(set.Triggers)) {
		live := set.Triggers[name]
		if fission.IsMarker(live) {
			continue
		}
		if desired[name] == nil || !fission.SameTrigger(live, desired[name]) {
			return ""
		}
		versions = append(versions, []any{live.UID, live.Generation})
	}
	if diff := diffEventTriggers(set); len(versions) != len(desired) || len(diff.write)+len(diff.repoint)+len(diff.remove) > 0 {
		return ""
	}
	return kube.Digest(16, versions)
}

// eventTriggerDiff is how an app's timer, queue and watch triggers differ from its status.
// Such a trigger names one Function and knows no weights, so it follows stable.
type eventTriggerDiff struct {
	// write holds the timers of the app's schedules that are missing or different.
	write []*fv1.TimeTrigger
	// inPlace maps each of its other timers to the desired one.
	inPlace map[*fv1.TimeTrigger]*fv1.TimeTrigger
	// repoint holds users' triggers that do not name stable's Function, and remove holds the app's own that it no longer wants.
	repoint, remove []client.Object
}

func diffEventTriggers(set *children.Set) eventTriggerDiff {
	diff := eventTriggerDiff{inPlace: map[*fv1.TimeTrigger]*fv1.TimeTrigger{}}
	routing, desired := rollout.RoutingOf(&set.App.Status), map[string]*fv1.TimeTrigger{}
	// Of two schedules with one name, the first counts.
	for _, schedule := range slices.Backward(routing.Schedules) {
		timer := fission.Timer(set.App, schedule, routing.Stable)
		desired[timer.Name] = timer
	}
	for _, trigger := range set.EventTriggers {
		owned := metav1.IsControlledBy(trigger, set.App)
		switch timer, isTimer := trigger.(*fv1.TimeTrigger); {
		case isTimer && desired[timer.Name] != nil:
			if owned && fission.SameTimer(timer, desired[timer.Name]) {
				diff.inPlace[timer] = desired[timer.Name]
				delete(desired, timer.Name)
			}
		case owned:
			diff.remove = append(diff.remove, trigger)
		case routing.Stable != "" && !fission.CallsFunction(trigger, routing.Stable):
			diff.repoint = append(diff.repoint, trigger)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(desired)) {
		diff.write = append(diff.write, desired[name])
	}
	return diff
}

func newHandshake(set *children.Set, announced sets.Set[types.UID], terminating bool) rollout.Handshake {
	handshake := rollout.Handshake{
		Status: &set.App.Status, Callable: sets.New[string](), Announced: sets.New[string](),
		HasTriggers: len(set.Triggers)+len(set.EventTriggers) > 0, TriggerState: triggerState(set), Terminating: terminating,
	}
	for name, objects := range set.Instances {
		if set.Callable(name) {
			handshake.Callable.Insert(name)
			if announced.Has(objects.Function.UID) {
				handshake.Announced.Insert(name)
			}
		}
	}
	return handshake
}

// nextMarker returns the step that a handshake is at, and the marker that the step needs, or nil.
func nextMarker(set *children.Set, handshake rollout.Handshake) (rollout.HandshakeStep, *fv1.HTTPTrigger) {
	switch step, function := handshake.Next(); step {
	case rollout.AnnounceFunction:
		return step, fission.FunctionMarker(set.App, set.Instance(function).Function)
	case rollout.ConfirmTriggers:
		return step, fission.Marker(set.App, handshake.TriggerState, function)
	default:
		return step, nil
	}
}
