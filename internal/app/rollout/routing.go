package rollout

import (
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/api/equality"

	"functionapp.dev/operator/api/v1alpha1"
)

// Triggers are the routes and schedules by which an app is called.
type Triggers struct {
	Routes    []v1alpha1.RouteStatus
	Schedules []v1alpha1.Schedule
}

// TriggersOf returns those that a status holds.
func TriggersOf(status *v1alpha1.FunctionAppStatus) Triggers {
	triggers := Triggers{Routes: status.Routes()}
	for _, schedule := range status.Schedules {
		triggers.Schedules = append(triggers.Schedules, schedule.Schedule)
	}
	return triggers
}

// Routing says which Function gets which calls. With the zero value, the app cannot be called at all.
type Routing struct {
	Triggers
	// Stable is the Function that schedules and other event triggers call.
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
	routing := Routing{Triggers: TriggersOf(status), Stable: status.Stable.FunctionName}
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

func chooseTriggers(s state) {
	if s.suspended() || s.Route.Failure != nil {
		setTriggers(s.status, s.Route.Kept)
	} else {
		setTriggers(s.status, s.Route.Wanted)
	}
}

func setTriggers(status *v1alpha1.FunctionAppStatus, to Triggers) {
	before := status.Schedules
	status.Route, status.AdditionalRoutes, status.Schedules = nil, nil, nil
	for _, schedule := range to.Schedules {
		kept := v1alpha1.ScheduleStatus{Schedule: schedule}
		if at := slices.IndexFunc(before, func(old v1alpha1.ScheduleStatus) bool { return old.Schedule == schedule }); at >= 0 {
			kept = before[at]
		}
		status.Schedules = append(status.Schedules, kept)
	}
	if len(to.Routes) > 0 {
		status.Route, status.AdditionalRoutes = &to.Routes[0], to.Routes[1:]
	}
}

func routingChanged(s state) bool {
	return !equality.Semantic.DeepEqual(RoutingOf(&s.App.Status), RoutingOf(s.status))
}

// shifting reports whether some router may not have the routing yet.
func (s state) shifting() bool {
	return routingChanged(s) || s.Routers.Confirmed == "" && s.status.Stable != nil
}

func describeShift(s state) condition {
	stable, c := s.status.Stable, s.status.Candidate
	if stable == nil {
		return condition{v1alpha1.ReasonShifting, "Closing the route"}
	}
	shares := fmt.Sprintf("%d%% to %s", stable.Weight, stable.Revision)
	if s.status.Route == nil {
		shares = "all internal calls to " + stable.Revision + "; the app has no public route"
	} else if c != nil && c.Weight > 0 {
		shares += fmt.Sprintf(" and %d%% to %s", c.Weight, c.Revision)
	}
	if s.Routers.Lagging != "" && !routingChanged(s) {
		shares += "; " + s.Routers.Lagging
	}
	return condition{v1alpha1.ReasonShifting, "Sending " + shares}
}
