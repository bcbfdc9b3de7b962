package functionapp

import (
	"context"
	"maps"
	"slices"
	"time"

	fv1 "github.com/fission/fission/pkg/apis/core/v1"
	"k8s.io/apimachinery/pkg/types"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/internal/app/rollout"
	"functionapp.dev/operator/internal/fission"
)

// slowRouters is how long routers may take before status names them. They need some tens of milliseconds.
const slowRouters = 2 * time.Second

// observeRouters finds whether every router has the routing that was recorded.
func (p *pass) observeRouters(ctx context.Context) (rollout.Routers, error) {
	p.noteRoutedFunctions()
	if stranger := p.stranger(); stranger != nil {
		routers, known, err := p.askRouters(ctx, fission.Introduction(p.app, stranger))
		if known {
			p.memory.introduced[stranger.UID] = true
		}
		return routers, err
	}
	state := p.triggerState()
	confirmed := rollout.Routers{Confirmed: state, CallersLag: p.callersLag()}
	if state == "" || state == p.app.Status.ConfirmedRouting {
		return confirmed, nil
	}
	marker := p.confirmation(state)
	switch {
	case p.terminating || marker == nil && len(p.wantedTriggers()) == 0:
		return rollout.Routers{Confirmed: state}, nil
	case marker == nil:
		return rollout.Routers{}, nil
	}
	routers, switched, err := p.askRouters(ctx, marker)
	if switched {
		return confirmed, nil
	}
	return routers, err
}

// askRouters reports whether every router has a marker, and otherwise how the wait stands.
func (p *pass) askRouters(ctx context.Context, wanted *fv1.HTTPTrigger) (_ rollout.Routers, all bool, _ error) {
	marker := p.triggers[wanted.Name]
	if marker == nil {
		return rollout.Routers{}, false, nil
	}
	routers, err := p.Fission.Routers(ctx)
	if err != nil {
		return rollout.Routers{}, false, err
	}
	lagging := p.Fission.Lagging(ctx, p.Pods, routers, marker)
	if lagging == "" {
		return rollout.Routers{}, true, nil
	}
	if p.memory.awaited != marker.UID {
		p.memory.awaited, p.memory.awaitedSince = marker.UID, time.Now()
	}
	waited := time.Since(p.memory.awaitedSince)
	if waited < slowRouters {
		lagging = ""
	}
	return rollout.Routers{Waited: waited, Lagging: lagging}, false, nil
}

// noteRoutedFunctions counts a Function that already gets calls as introduced, and forgets those that have gone.
func (p *pass) noteRoutedFunctions() {
	var routed []string
	for _, trigger := range p.triggers {
		if !fission.IsMarker(trigger) {
			routed = append(routed, fission.FunctionsOf(trigger)...)
		}
	}
	introduced := map[types.UID]bool{}
	for name, objects := range p.instances {
		if function := objects.function; function != nil && (p.memory.introduced[function.UID] || slices.Contains(routed, name)) {
			introduced[function.UID] = true
		}
	}
	p.memory.introduced = introduced
}

// stranger returns a Function that calls are about to move to, and that some router may not have heard of.
// Such a router would drop the whole route: it watches Functions and triggers apart, and either watch can fall behind.
func (p *pass) stranger() *fv1.Function {
	routing := rollout.RoutingOf(&p.app.Status)
	names := append(slices.Sorted(maps.Keys(routing.Weights)), routing.Stable, routing.PreviewFunction)
	at := slices.IndexFunc(names, func(name string) bool {
		return p.callable(name) && !p.memory.introduced[p.objectsOf(name).function.UID]
	})
	if at < 0 || p.terminating || !p.hasCallsToLose(routing) || p.triggerState() != "" {
		return nil
	}
	return p.objectsOf(names[at]).function
}

// hasCallsToLose is false for a first deploy that takes nothing over.
func (p *pass) hasCallsToLose(routing rollout.Routing) bool {
	return len(p.triggers) > 0 || len(p.callers) > 0 ||
		slices.ContainsFunc(routing.Routes, func(held v1alpha1.RouteStatus) bool { return held.Adopt != "" }) ||
		slices.ContainsFunc(routing.Schedules, func(held v1alpha1.Schedule) bool { return held.Adopt != "" })
}

// confirmation returns the marker that would prove a state to have reached a router,
// or nil if no Function that has had calls is left, so that there is nothing to prove.
func (p *pass) confirmation(state string) *fv1.HTTPTrigger {
	for _, serving := range []bool{true, false} {
		for _, instance := range p.app.Status.Instances {
			if instance.Served && instance.State != v1alpha1.InstanceRemoving && p.callable(instance.Name) &&
				(instance.State == v1alpha1.InstanceServing) == serving {
				return fission.Marker(p.app, state, instance.Name)
			}
		}
	}
	return nil
}

// keepMarker leaves the app with this one marker, or with none for nil.
func (p *pass) keepMarker(ctx context.Context, marker *fv1.HTTPTrigger) error {
	if marker != nil && p.triggers[marker.Name] == nil {
		if err := p.create(ctx, marker); err != nil {
			return err
		}
	}
	return p.deleteTriggers(ctx, func(t *fv1.HTTPTrigger) bool { return fission.IsMarker(t) && (marker == nil || t.Name != marker.Name) })
}
