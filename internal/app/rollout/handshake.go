package rollout

import (
	"maps"
	"slices"

	"k8s.io/apimachinery/pkg/util/sets"

	"functionapp.dev/operator/api/v1alpha1"
)

// Handshake is the state of a change of routing, which the operator agrees with Fission's routers through markers.
//
// A router drops a whole route whose Function it does not know yet, so a new Function is first
// announced with a marker. Then the triggers are written, and a second marker confirms them.
type Handshake struct {
	Status *v1alpha1.FunctionAppStatus
	// Callable names the instances whose Function exists, and Announced those of them that every router knows.
	Callable, Announced sets.Set[string]
	// HasTriggers says that the app has some trigger already.
	HasTriggers bool
	// TriggerState identifies the app's triggers if they match the status, and is empty otherwise.
	TriggerState string
	// Terminating says that the namespace is being deleted, so that no marker can be created.
	Terminating bool
}

// HandshakeStep is what a Handshake waits for.
type HandshakeStep int

// The steps, in their order.
const (
	// AnnounceFunction waits until every router serves a marker that names a new Function.
	AnnounceFunction HandshakeStep = iota
	// WriteTriggers waits for the triggers, or for a Function that a marker could name.
	WriteTriggers
	// ConfirmTriggers waits until every router serves a marker that was written after the triggers.
	ConfirmTriggers
	// Agreed means that every router has the routing.
	Agreed
)

// Next returns the step that the handshake is at, and the Function that its marker must name, if it has a marker.
func (h Handshake) Next() (_ HandshakeStep, function string) {
	routing := RoutingOf(h.Status)
	if h.TriggerState == "" {
		for _, name := range append(slices.Sorted(maps.Keys(routing.Weights)), routing.Stable, routing.PreviewFunction) {
			if h.Callable.Has(name) && !h.Announced.Has(name) && !h.Terminating && (h.HasTriggers || adoptsAny(routing.Triggers)) {
				return AnnounceFunction, name
			}
		}
		return WriteTriggers, ""
	}
	switch function := h.markerFunction(); {
	case h.TriggerState == h.Status.ConfirmedRouting || h.Terminating:
	case function != "":
		return ConfirmTriggers, function
	case len(routing.Routes) > 0:
		return WriteTriggers, ""
	}
	return Agreed, ""
}

// adoptsAny reports whether a first deploy takes over calls, which it could lose.
func adoptsAny(triggers Triggers) bool {
	return slices.ContainsFunc(triggers.Routes, func(r v1alpha1.RouteStatus) bool { return r.Adopt != "" }) ||
		slices.ContainsFunc(triggers.Schedules, func(s v1alpha1.Schedule) bool { return s.Adopt != "" })
}

// markerFunction names a Function that has had calls, and a serving one if there is one, since that stays.
func (h Handshake) markerFunction() string {
	usable := instances(h.Status.Instances).where(func(i *v1alpha1.Instance) bool {
		return i.Served && i.State != v1alpha1.InstanceRemoving && h.Callable.Has(i.Name)
	})
	if len(usable) == 0 {
		return ""
	}
	return usable[max(slices.IndexFunc(usable, func(i *v1alpha1.Instance) bool { return i.State == v1alpha1.InstanceServing }), 0)].Name
}
