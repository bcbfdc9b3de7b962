package functionapp

import (
	"context"
	"maps"
	"slices"

	fv1 "github.com/fission/fission/pkg/apis/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"functionapp.dev/operator/internal/app/rollout"
	"functionapp.dev/operator/internal/app/route"
	"functionapp.dev/operator/internal/digest"
	"functionapp.dev/operator/internal/fission"
)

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

// applyRouting writes the recorded routing once the routers know its Functions, and then the marker that will confirm it.
func (p *pass) applyRouting(ctx context.Context) error {
	for _, cached := range p.triggers {
		p.routeTable.Forget(claimOf(cached))
	}
	if !p.Fission.Installed() || p.app.Status.Stable == nil && p.app.DeletionTimestamp == nil {
		return nil // A route that status does not know, as after a restore, serves until something can replace it.
	}
	if stranger := p.stranger(); stranger != nil {
		return p.keepMarker(ctx, fission.Introduction(p.app, stranger))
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
	if state := p.triggerState(); state != "" && state != p.app.Status.ConfirmedRouting && !p.terminating {
		return p.keepMarker(ctx, p.confirmation(state))
	}
	return p.keepMarker(ctx, nil)
}

func (p *pass) writeTrigger(ctx context.Context, wanted *fv1.HTTPTrigger) error {
	live := p.triggers[wanted.Name]
	if live != nil && fission.SameTrigger(live, wanted) && metav1.IsControlledBy(live, p.app) {
		return nil
	}
	if slices.ContainsFunc(fission.FunctionsOf(wanted), func(name string) bool { return !p.callable(name) }) {
		return nil // It is being put back.
	}
	if !p.mayHeal(wanted) {
		return nil
	}
	if claimed := fission.RouteOf(wanted); wanted.Name != fission.PreviewName(p.app) && (live == nil || !route.SameMatch(claimed, fission.RouteOf(live))) {
		unlock := p.routeTable.Lock(claimed.Path)
		defer unlock()
		var err error
		if live, err = p.triggerToClaim(ctx, wanted.Name, claimed); err != nil {
			return err
		}
		p.routeTable.Remember(claimOf(wanted)) // Before the write, which may take effect and still return an error.
	}
	if live == nil {
		if err := p.create(ctx, wanted); err != nil {
			return err
		}
		p.countHeal(wanted)
		p.triggers[wanted.Name] = wanted
		return nil
	}
	updated := live.DeepCopy()
	if !claim(updated, wanted) && fission.SameTrigger(live, wanted) {
		return errStale // It reached the cache during this pass.
	}
	fission.Reset(updated, wanted)
	if err := p.rewrite(ctx, updated); err != nil {
		return err
	}
	p.countHeal(wanted)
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

// concernedByTrigger also finds the apps that have the same route, since one of them must yield.
func (r *Reconciler) concernedByTrigger(ctx context.Context, trigger client.Object) []reconcile.Request {
	held := fission.RouteOf(trigger.(*fv1.HTTPTrigger))
	requests := slices.Concat(itsApp(ctx, trigger), r.find(ctx, "", needIndex, needsRoute+route.Root(held.Path)))
	twins, err := r.appTriggersFor(ctx, held)
	if err != nil && ctx.Err() == nil {
		ctrl.LoggerFrom(ctx).Error(err, "Could not list the triggers that an event concerns")
	}
	for _, twin := range twins {
		requests = append(requests, itsApp(ctx, twin)...)
	}
	return requests
}
