package functionapp

import (
	"cmp"
	"context"
	"errors"
	"slices"

	fv1 "github.com/fission/fission/pkg/apis/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/internal/app/route"
	"functionapp.dev/operator/internal/fission"
)

func claimOf(trigger *fv1.HTTPTrigger) route.Claim {
	return route.Claim{Trigger: client.ObjectKeyFromObject(trigger), Route: fission.RouteOf(trigger)}
}

// triggerToClaim polices a route once more, just before it is written, and returns its trigger if that exists.
func (p *pass) triggerToClaim(ctx context.Context, name string, claimed v1alpha1.RouteStatus) (*fv1.HTTPTrigger, error) {
	// The cache is read second, so that it has any claim that is no longer pending.
	unseen, err := p.pendingRoutes(ctx, name, claimed)
	if err != nil {
		return nil, err
	}
	live, failure, err := p.police(ctx, name, claimed, unseen...)
	if failure != nil || err != nil {
		return nil, errors.Join(errStale, err)
	}
	return live, nil
}

// pendingRoutes asks the API server which of others' pending claims near a route have taken effect.
func (p *pass) pendingRoutes(ctx context.Context, name string, near v1alpha1.RouteStatus) (table []route.Held, _ error) {
	for _, pending := range p.routeTable.Pending(near) {
		trigger := &fv1.HTTPTrigger{}
		switch err := p.live.Get(ctx, pending.Trigger, trigger); {
		case client.IgnoreNotFound(err) != nil:
			return nil, err
		case err != nil || !route.SameMatch(pending.Route, fission.RouteOf(trigger)):
			p.routeTable.Forget(pending)
		case !p.isOwnTrigger(trigger, name):
			table = append(table, fission.HeldBy(trigger))
		}
	}
	return table, nil
}

// yieldsToTwin says why a trigger must give up its route: another app's has the same, and gets the calls.
func (p *pass) yieldsToTwin(ctx context.Context, own *fv1.HTTPTrigger) (*v1alpha1.Failure, error) {
	twins, err := p.appTriggersFor(ctx, fission.RouteOf(own))
	twins = slices.DeleteFunc(twins, func(twin *fv1.HTTPTrigger) bool { return p.isOwnTrigger(twin, own.Name) || byPrecedence(twin, own) > 0 })
	if len(twins) == 0 {
		return nil, err
	}
	held := fission.HeldBy(slices.MinFunc(twins, byPrecedence))
	return v1alpha1.Failuref(v1alpha1.ReasonRouteConflict,
		"%s in namespace %s also serves %s%s, and its trigger is older; change either route", held.Holder, held.Namespace, held.Host, held.Path), nil
}

// appTriggersFor returns the triggers of any app that take the very same requests as a route. They are the cache's own.
func (r *Reconciler) appTriggersFor(ctx context.Context, match v1alpha1.RouteStatus) (found []*fv1.HTTPTrigger, _ error) {
	var triggers fv1.HTTPTriggerList
	err := r.Fission.Reader().List(ctx, &triggers, client.MatchingFields{fission.PathIndex: route.TwinKey(match.Path)}, client.UnsafeDisableDeepCopy)
	for i := range triggers.Items {
		t := &triggers.Items[i]
		if owner := metav1.GetControllerOfNoCopy(t); owner != nil && owner.Kind == "FunctionApp" && t.DeletionTimestamp == nil &&
			route.SameMatch(match, fission.RouteOf(t)) {
			found = append(found, t)
		}
	}
	return found, err
}

// byPrecedence is the order in which Fission's router tries triggers with the same route.
func byPrecedence(a, b *fv1.HTTPTrigger) int {
	return cmp.Or(a.CreationTimestamp.Compare(b.CreationTimestamp.Time), cmp.Compare(a.Namespace, b.Namespace), cmp.Compare(a.Name, b.Name))
}
