package functionapp

import (
	"context"
	"maps"
	"slices"
	"time"

	fv1 "github.com/fission/fission/pkg/apis/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/internal/digest"
	"functionapp.dev/operator/internal/fission"
	"functionapp.dev/operator/internal/rollout"
	"functionapp.dev/operator/internal/route"
)

// slowRouters is how long routers may take before status names them. They need some tens of milliseconds.
const slowRouters = 2 * time.Second

// wantedTriggers returns the triggers that the recorded status calls for, by name.
func (p *pass) wantedTriggers() map[string]*fv1.HTTPTrigger {
	wanted := map[string]*fv1.HTTPTrigger{}
	routing := rollout.RoutingOf(&p.app.Status)
	for i, held := range routing.Routes {
		name := fission.RouteTriggerName(p.app, i, held)
		wanted[name] = fission.Trigger(p.app, name, held, routing.Weights)
	}
	if routing.PreviewPath != "" {
		trigger := fission.Preview(p.app, routing.Routes[0], routing.PreviewPath, routing.PreviewFunction)
		wanted[trigger.Name] = trigger
	}
	return wanted
}

// triggerState identifies the live triggers if they are the wanted ones, and is empty otherwise.
func (p *pass) triggerState() string {
	wanted := p.wantedTriggers()
	var versions []any
	for _, name := range slices.Sorted(maps.Keys(p.triggers)) {
		live := p.triggers[name]
		if fission.IsMarker(live) {
			continue
		}
		if wanted[name] == nil || !fission.SameTrigger(live, wanted[name]) {
			return ""
		}
		versions = append(versions, []any{live.UID, live.Generation})
	}
	if len(versions) != len(wanted) || !p.callersInPlace() {
		return ""
	}
	return digest.Of(16, versions)
}

// marker returns the trigger that would prove a state to have reached a router,
// or nil if no Function that has had calls is left, so that there is nothing to prove.
func (p *pass) marker(state string) *fv1.HTTPTrigger {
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

// observeRouters finds whether every router has the routing that was recorded.
func (p *pass) observeRouters(ctx context.Context) (rollout.Routers, error) {
	state := p.triggerState()
	if state == "" || state == p.app.Status.ConfirmedRouting {
		return rollout.Routers{Confirmed: state, CallersLag: p.callersLag()}, nil
	}
	wanted := p.marker(state)
	if p.terminating || wanted == nil && len(p.wantedTriggers()) == 0 {
		return rollout.Routers{Confirmed: state}, nil
	}
	if wanted == nil || p.triggers[wanted.Name] == nil {
		return rollout.Routers{}, nil
	}
	marker := p.triggers[wanted.Name]
	routers, err := p.Fission.Routers(ctx)
	if err != nil {
		return rollout.Routers{}, err
	}
	lagging := p.Fission.Lagging(ctx, p.Pods, routers, marker)
	if lagging == "" {
		return rollout.Routers{Confirmed: state, CallersLag: p.callersLag()}, nil
	}
	if p.memory.awaited != string(marker.UID) {
		p.memory.awaited, p.memory.awaitedSince = string(marker.UID), time.Now()
	}
	waited := time.Since(p.memory.awaitedSince)
	if waited < slowRouters {
		lagging = ""
	}
	return rollout.Routers{Waited: waited, Lagging: lagging}, nil
}

// applyRouting writes the recorded routing, and then the marker that will confirm it.
func (p *pass) applyRouting(ctx context.Context) error {
	if !p.Fission.Installed() || p.app.Status.Stable == nil && p.app.DeletionTimestamp == nil {
		return nil // A route that status does not know, as after a restore, serves until something can replace it.
	}
	wanted := p.wantedTriggers()
	// New triggers come first and old ones go last, so that a path that moves between two is always on one.
	for _, existing := range []bool{false, true} {
		for _, name := range slices.Sorted(maps.Keys(wanted)) {
			if (p.triggers[name] != nil) != existing {
				continue
			}
			if err := p.writeTrigger(ctx, wanted[name]); err != nil {
				return err
			}
		}
	}
	if err := p.deleteTriggers(ctx, func(t *fv1.HTTPTrigger) bool { return wanted[t.Name] == nil && !fission.IsMarker(t) }); err != nil {
		return err
	}
	if err := p.applyCallers(ctx); err != nil {
		return err
	}

	var marker *fv1.HTTPTrigger
	if state := p.triggerState(); state != "" && state != p.app.Status.ConfirmedRouting && !p.terminating {
		marker = p.marker(state)
	}
	if marker != nil && p.triggers[marker.Name] == nil {
		if err := p.create(ctx, marker); err != nil {
			return err
		}
	}
	return p.deleteTriggers(ctx, func(t *fv1.HTTPTrigger) bool { return fission.IsMarker(t) && (marker == nil || t.Name != marker.Name) })
}

func (p *pass) writeTrigger(ctx context.Context, wanted *fv1.HTTPTrigger) error {
	live := p.triggers[wanted.Name]
	if live != nil && fission.SameTrigger(live, wanted) && metav1.IsControlledBy(live, p.app) {
		return nil
	}
	if slices.ContainsFunc(fission.FunctionsOf(wanted), func(name string) bool { return !p.callable(name) }) {
		return nil // It is being put back.
	}
	if claimed := fission.RouteOf(wanted); wanted.Name != fission.PreviewName(p.app) && (live == nil || !route.SameMatch(claimed, fission.RouteOf(live))) {
		unlock := p.routeTable.Lock(claimed.Path)
		defer unlock()
		defer p.awaitCache(ctx)
		var err error
		if live, err = p.triggerToClaim(ctx, wanted.Name, claimed); err != nil {
			return err
		}
	}
	if live == nil {
		if err := p.create(ctx, wanted); err != nil {
			return err
		}
		p.triggers[wanted.Name] = wanted
		return nil
	}
	updated := live.DeepCopy()
	claim(updated, wanted)
	updated.Spec = wanted.Spec
	if err := p.update(ctx, updated); err != nil {
		return err
	}
	p.tellIfAdopted(live, fission.FunctionsOf(live))
	p.triggers[wanted.Name] = updated
	return nil
}

func (p *pass) deleteTriggers(ctx context.Context, match func(*fv1.HTTPTrigger) bool) error {
	for name, trigger := range p.triggers {
		if match(trigger) {
			if err := p.delete(ctx, trigger); err != nil {
				return err
			}
			delete(p.triggers, name)
		}
	}
	return nil
}
