package rollout

import (
	"fmt"
	"reflect"
	"strings"
	"time"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/internal/digest"
)

// Routing is who gets which requests. Its zero value is no route at all.
type Routing struct {
	Route *v1alpha1.RouteStatus
	// Weights maps Function names to percentages above zero.
	Weights map[string]int32
	// PreviewPath, if set, reaches PreviewFunction alone.
	PreviewPath, PreviewFunction string
}

// RoutingOf returns the routing that a status calls for.
func RoutingOf(status *v1alpha1.FunctionAppStatus) Routing {
	if status.Route == nil || status.Stable == nil {
		return Routing{}
	}
	routing := Routing{Route: status.Route, Weights: map[string]int32{status.Stable.FunctionName: status.Stable.Weight}}
	if c := status.Candidate; c != nil {
		if c.Weight > 0 {
			routing.Weights[c.FunctionName] = c.Weight
		}
		if c.PreviewPath != "" {
			routing.PreviewPath, routing.PreviewFunction = c.PreviewPath, c.FunctionName
		}
	}
	return routing
}

func (r *rollout) takeRoute() {
	if r.suspended() || r.Route.Failure != nil {
		r.Status.Route = r.Route.Held
	} else {
		r.Status.Route = r.Route.Wanted
	}
}

// noteConfirmation starts the drains that waited for the routers.
func (r *rollout) noteConfirmation() {
	if r.Routers.Confirmed == "" {
		return
	}
	r.Status.ConfirmedRouting = r.Routers.Confirmed
	for _, instance := range r.inState(v1alpha1.InstanceLeaving) {
		r.move(instance, v1alpha1.InstanceDraining)
	}
}

// rerouted reports whether this very decision changes the routing.
func (r *rollout) rerouted() bool {
	return !reflect.DeepEqual(RoutingOf(&r.App.Status), RoutingOf(&r.Status))
}

// shifting reports whether some router may not have the routing yet.
func (r *rollout) shifting() bool {
	return r.rerouted() || r.Routers.Confirmed == "" && r.Status.Stable != nil
}

// awaitRouters keeps asking the routers for as long as they lag.
func (r *rollout) awaitRouters() {
	if r.rerouted() {
		r.Status.ConfirmedRouting = ""
	}
	if r.Platform == nil && (r.shifting() || r.deleting() && r.Routers.Confirmed == "") {
		r.pollSince(r.Now.Add(-r.Routers.Waited), 20*time.Millisecond)
	}
}

func (r *rollout) describeShift() string {
	if r.Status.Route == nil {
		return "Closing the route"
	}
	shares := fmt.Sprintf("%d%% to %s", r.Status.Stable.Weight, r.Status.Stable.Revision)
	if c := r.Status.Candidate; c != nil && c.Weight > 0 {
		shares += fmt.Sprintf(" and %d%% to %s", c.Weight, c.Revision)
	}
	if r.Routers.Lagging != "" && !r.rerouted() {
		shares += "; " + r.Routers.Lagging
	}
	return "Sending " + shares
}

func (r *rollout) publishAddress() {
	r.Status.Path, r.Status.URL = "", ""
	if route := r.Status.Route; route != nil {
		r.Status.Path = route.Path
		if r.RouterURL != "" {
			r.Status.URL = strings.TrimSuffix(r.RouterURL, "/") + route.Path
		}
	}
}

// previewPath cannot be guessed, since only readers of the app know its UID.
func (r *rollout) previewPath(revision string) string {
	return fmt.Sprintf("/%s/%s/preview-%s", r.App.Namespace, r.App.Name, digest.Of(32, "preview", r.App.UID, revision))
}
