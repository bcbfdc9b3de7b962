package app

import (
	"context"
	"errors"
	"maps"
	"slices"

	fv1 "github.com/fission/fission/pkg/apis/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"functionapp.dev/operator/internal/app/rollout"
	"functionapp.dev/operator/internal/app/route"
	"functionapp.dev/operator/internal/controller/children"
	"functionapp.dev/operator/internal/fission"
	"functionapp.dev/operator/internal/kube/statuserr"
)

// routeApplier writes the routing of an app's status. It keeps the set's triggers up to date with its writes.
type routeApplier struct {
	set    *children.Set
	writer *children.Writer
	healer healer
	// claims is locked from seeing that a route is free until it is written, and remembers the route until the cache shows it.
	claims    *route.Locks
	namespace namespaceSettings
	announced sets.Set[types.UID]
}

// apply carries out the step that the handshake with the routers is at.
func (a routeApplier) apply(ctx context.Context) error {
	for _, cached := range a.set.Triggers {
		a.claims.Forget(claimOf(cached))
	}
	if app := a.set.App; !a.writer.Fission.Installed() || app.Status.Stable == nil && app.DeletionTimestamp == nil {
		return nil // A route that status does not know, as after a restore, serves until something can replace it.
	}
	step, marker := nextMarker(a.set, newHandshake(a.set, a.announced, a.namespace.terminating))
	if step != rollout.AnnounceFunction {
		if err := a.writeTriggers(ctx); err != nil {
			return err
		}
		if err := applyEventTriggers(ctx, a.set, a.writer, a.healer); err != nil {
			return err
		}
	}
	if step == rollout.WriteTriggers { // That may be done now, and then the next marker need not wait.
		if step, marker = nextMarker(a.set, newHandshake(a.set, a.announced, a.namespace.terminating)); step != rollout.ConfirmTriggers {
			marker = nil
		}
	}
	if marker != nil && a.set.Triggers[marker.Name] == nil {
		if err := a.writer.Create(ctx, marker); err != nil {
			return err
		}
	}
	return a.deleteTriggers(ctx, func(t *fv1.HTTPTrigger) bool { return fission.IsMarker(t) && (marker == nil || t.Name != marker.Name) })
}

// writeTriggers creates, then updates, and then deletes, so that a path that moves between two triggers is always on one.
func (a routeApplier) writeTriggers(ctx context.Context) error {
	desired := desiredTriggers(a.set.App)
	var created, existing []*fv1.HTTPTrigger
	for _, name := range slices.Sorted(maps.Keys(desired)) {
		if a.set.Triggers[name] == nil {
			created = append(created, desired[name])
		} else {
			existing = append(existing, desired[name])
		}
	}
	for _, trigger := range append(created, existing...) {
		if err := a.writeTrigger(ctx, trigger); err != nil {
			return err
		}
	}
	return a.deleteTriggers(ctx, func(t *fv1.HTTPTrigger) bool { return desired[t.Name] == nil && !fission.IsMarker(t) })
}

func (a routeApplier) writeTrigger(ctx context.Context, desired *fv1.HTTPTrigger) (err error) {
	live := a.set.Triggers[desired.Name]
	switch {
	case live != nil && fission.SameTrigger(live, desired) && metav1.IsControlledBy(live, a.set.App):
		return nil
	case slices.ContainsFunc(fission.FunctionsOf(desired), func(name string) bool { return !a.set.Callable(name) }):
		return nil // The Function is being put back.
	case a.healer.postpone(desired):
		return nil
	}
	if claim := claimOf(desired); desired.Name != route.PreviewName(a.set.App) && (live == nil || !route.SameMatch(claim.Route, fission.RouteOf(live))) {
		defer a.claims.Lock(claim.Route.Path)()
		if live, err = a.checkClaim(ctx, claim); err != nil {
			return err
		}
		a.claims.Remember(claim) // This comes before the write, which may take effect and still return an error.
	}
	written := desired
	if live == nil {
		err = a.writer.Create(ctx, desired)
	} else {
		written = live.DeepCopy()
		if !children.Claim(written, desired) && fission.SameTrigger(live, desired) {
			return statuserr.ErrStale // It reached the cache during this reconcile.
		}
		fission.ResetSpec(written, desired)
		if err = a.healer.update(ctx, written); err == nil {
			a.healer.recordAdoption(live, fission.FunctionsOf(live))
		}
	}
	if err == nil {
		a.healer.count(desired)
		a.set.Triggers[desired.Name] = written
	}
	return err
}

func claimOf(trigger *fv1.HTTPTrigger) route.Claim {
	return route.Claim{Trigger: client.ObjectKeyFromObject(trigger), Route: fission.RouteOf(trigger)}
}

// checkClaim makes sure that no other app has taken a route since it was observed, and returns the route's trigger if that exists.
func (a routeApplier) checkClaim(ctx context.Context, claim route.Claim) (*fv1.HTTPTrigger, error) {
	var uncached []route.Trigger
	for _, pending := range a.claims.Pending(claim.Route) {
		trigger := &fv1.HTTPTrigger{}
		switch err := a.writer.Live.Get(ctx, pending.Trigger, trigger); {
		case client.IgnoreNotFound(err) != nil:
			return nil, err
		case err != nil || !route.SameMatch(pending.Route, fission.RouteOf(trigger)):
			a.claims.Forget(pending)
		case pending.Trigger.Namespace != a.set.App.Namespace || pending.Trigger != claim.Trigger && a.set.Triggers[trigger.Name] == nil:
			uncached = append(uncached, fission.TableEntry(trigger, false))
		}
	}
	// The cache is read second, so that it has every claim that is no longer pending.
	table, err := readRouteTable(ctx, a.writer.Clients, a.set, a.namespace.grant)
	if table.Triggers = append(table.Triggers, uncached...); err != nil || table.Check(claim.Trigger.Name, claim.Route) != nil {
		return nil, errors.Join(statuserr.ErrStale, err)
	}
	if live := a.set.Triggers[claim.Trigger.Name]; live != nil || table.Named(claim.Trigger.Name) == nil {
		return live, nil
	}
	// The write takes the trigger over, so it must be the very one that was checked.
	live, err := children.GetFission[fv1.HTTPTrigger](ctx, a.writer.Clients, claim.Trigger)
	if live != nil && !route.Adoptable(a.set.App, metav1.GetControllerOf(live)) {
		return nil, statuserr.ErrStale
	}
	return live, err
}

func (a routeApplier) deleteTriggers(ctx context.Context, match func(*fv1.HTTPTrigger) bool) error {
	for name, trigger := range a.set.Triggers {
		if match(trigger) {
			if err := a.writer.Delete(ctx, trigger); err != nil {
				return err
			}
			delete(a.set.Triggers, name)
		}
	}
	return nil
}
