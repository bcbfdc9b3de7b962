package rollout

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/api/equality"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/internal/app/route"
	"functionapp.dev/operator/internal/digest"
)

const (
	// refusalPoll is how often a refused route is tried again, since not all that it may lack is watched.
	refusalPoll = 5 * time.Second
	// callerPatience bounds the wait for Fission to acknowledge a repointed trigger. Of those that KEDA runs, it never does.
	callerPatience = time.Minute
)

// Entrances are the ways into an app that its spec declares.
type Entrances struct {
	Routes    []v1alpha1.RouteStatus
	Schedules []v1alpha1.Schedule
}

// EntrancesOf returns those that a status holds.
func EntrancesOf(status *v1alpha1.FunctionAppStatus) Entrances {
	return Entrances{Routes: status.Routes(), Schedules: status.Schedules}
}

// Routing is who gets which requests. Its zero value is no way in at all.
type Routing struct {
	Entrances
	// Stable is the Function that schedules and labelled triggers call.
	Stable string
	// Weights maps the Functions that routes lead to, to percentages above zero.
	Weights map[string]int32
	// PreviewPath, if set, reaches PreviewFunction alone.
	PreviewPath, PreviewFunction string
}

// RoutingOf returns the routing that a status calls for.
func RoutingOf(status *v1alpha1.FunctionAppStatus) Routing {
	if status.Stable == nil {
		return Routing{}
	}
	routing := Routing{Entrances: EntrancesOf(status), Stable: status.Stable.FunctionName}
	if len(routing.Routes) == 0 {
		return routing
	}
	routing.Weights = map[string]int32{routing.Stable: status.Stable.Weight}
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
		r.setEntrances(r.Route.Held)
	} else {
		r.setEntrances(r.Route.Wanted)
	}
	if failure := r.Route.Failure; failure != nil && failure.Blocked() {
		r.pollSince(r.Now, refusalPoll)
	}
}

func (r *rollout) setEntrances(to Entrances) {
	r.Status.Route, r.Status.AdditionalRoutes, r.Status.Schedules = nil, nil, to.Schedules
	if len(to.Routes) > 0 {
		r.Status.Route, r.Status.AdditionalRoutes = &to.Routes[0], to.Routes[1:]
	}
}

func (r *rollout) hasWantedEntrances() bool {
	return equality.Semantic.DeepEqual(EntrancesOf(&r.Status), r.Route.Wanted)
}

// awaitsCallers reports whether a timer, queue or watch may not know yet that it is to call another Function.
func (r *rollout) awaitsCallers(draining v1alpha1.Instance) bool {
	return r.Routers.CallersLag && !r.deleting() && !r.reached(draining.Since.Add(callerPatience))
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
	return !equality.Semantic.DeepEqual(RoutingOf(&r.App.Status), RoutingOf(&r.Status))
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
	if r.Status.Stable == nil {
		return "Closing the route"
	}
	shares := fmt.Sprintf("%d%% to %s", r.Status.Stable.Weight, r.Status.Stable.Revision)
	if r.Status.Route == nil {
		shares = "no public calls, and any others to " + r.Status.Stable.Revision
	} else if c := r.Status.Candidate; c != nil && c.Weight > 0 {
		shares += fmt.Sprintf(" and %d%% to %s", c.Weight, c.Revision)
	}
	if r.Routers.Lagging != "" && !r.rerouted() {
		shares += "; " + r.Routers.Lagging
	}
	return "Sending " + shares
}

func (r *rollout) publishAddress() {
	r.Status.Path, r.Status.URL = "", ""
	if held := r.Status.Route; held != nil {
		r.Status.Path = held.Path
		if r.RouterURL != "" {
			r.Status.URL = strings.TrimSuffix(r.RouterURL, "/") + held.Path
		}
	}
}

// previewPath cannot be guessed, since only readers of the app know its UID.
func (r *rollout) previewPath(revision string) string {
	root := "/" + r.App.Namespace + "/" + r.App.Name
	// An older trigger whose parameter matched the preview's path would take its calls.
	if slices.ContainsFunc(r.Status.Routes(), func(held v1alpha1.RouteStatus) bool { return route.Stem(held.Path) != held.Path }) {
		root = route.MarkerRoot
	}
	return root + "/preview-" + digest.Of(32, "preview", r.App.Identity(), revision)
}
