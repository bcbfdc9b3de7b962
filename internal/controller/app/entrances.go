package functionapp

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"strings"

	fv1 "github.com/fission/fission/pkg/apis/core/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/internal/app/rollout"
	"functionapp.dev/operator/internal/app/route"
	"functionapp.dev/operator/internal/fission"
)

// chooseRoute finds whether the app can have all the routes and schedules of its spec, and what it keeps if not.
func (p *pass) chooseRoute(ctx context.Context) (choice rollout.RouteChoice, err error) {
	if choice.Held, err = p.heldEntrances(ctx); err != nil {
		return choice, err
	}
	if _, choice.Failure = route.Check(p.app); choice.Failure != nil {
		return choice, nil
	}
	if choice.Wanted.Routes, choice.Failure, err = p.wantedRoutes(ctx); choice.Failure != nil || err != nil {
		return choice, err
	}
	choice.Wanted.Schedules, choice.Failure, err = p.wantedSchedules(ctx)
	return choice, err
}

func (p *pass) heldEntrances(ctx context.Context) (rollout.Entrances, error) {
	held := rollout.Entrances{Schedules: p.app.Status.Schedules}
	for i, recorded := range p.app.Status.Routes() {
		name, options := fission.RouteTriggerName(p.app, i, recorded), []v1alpha1.RouteStatus{recorded}
		// The live route stands in for a recorded one that another app was quicker to take.
		if trigger := p.triggers[name]; trigger != nil {
			live := fission.RouteOf(trigger)
			live.Adopt = recorded.Adopt
			options = append(options, live)
		}
		// A lost grant for a host or a Gateway closes the way from outside, and leaves the path on the router.
		recorded.Ingress, recorded.Gateway = nil, nil
		for _, option := range append(options, recorded) {
			_, failure, err := p.police(ctx, name, option)
			if err != nil {
				return held, err
			} else if failure == nil {
				held.Routes = append(held.Routes, option)
				break
			}
		}
	}
	return held, nil
}

func (p *pass) wantedRoutes(ctx context.Context) (routes []v1alpha1.RouteStatus, failure *v1alpha1.Failure, err error) {
	declared := route.DeclaredBy(p.app)
	routes = make([]v1alpha1.RouteStatus, len(declared))
	for i := range declared {
		if routes[i], failure, err = p.resolve(ctx, declared[i]); failure != nil || err != nil {
			return nil, failure, err
		}
	}
	if _, failure = route.CheckRoutes(declared, routes); failure != nil {
		return nil, failure, nil
	}
	taken := []string{fission.PreviewName(p.app)}
	for i, wanted := range routes {
		name := fission.RouteTriggerName(p.app, i, wanted)
		if slices.Contains(taken, name) {
			return nil, v1alpha1.Failuref(v1alpha1.ReasonInvalidRoute, "%s: the app needs trigger %s for another route; remove adopt", declared[i].Field, name), nil
		}
		taken = append(taken, name)
		live, failure, err := p.police(ctx, name, wanted)
		if failure == nil && err == nil {
			failure, err = p.lacksForExposure(ctx, wanted, live)
		}
		if failure != nil || err != nil {
			return nil, failure, err
		}
	}
	return routes, nil, nil
}

// resolve fills in a route, and refuses a takeover that the trigger's callers would notice.
func (p *pass) resolve(ctx context.Context, declared route.Declared) (wanted v1alpha1.RouteStatus, _ *v1alpha1.Failure, _ error) {
	if declared.Adopt == "" {
		return declared.Resolve(v1alpha1.RouteStatus{}), nil, nil
	}
	trigger, err := p.triggerNamed(ctx, string(declared.Adopt))
	if err != nil {
		return wanted, nil, err
	}
	if trigger != nil && !metav1.IsControlledBy(trigger, p.app) {
		live := fission.RouteOf(trigger)
		wanted = declared.Resolve(live)
		if loss := route.Loss(live, wanted); loss != "" && p.ownedByOther(trigger) == nil {
			return wanted, v1alpha1.Failuref(v1alpha1.ReasonRouteConflict,
				"HTTPTrigger %s has %s, which its callers would lose; give %s the same, as kubectl fnapp import prints it, and change that after the takeover",
				trigger.Name, loss, declared.Field), nil
		}
		return wanted, p.ownedByOther(trigger), nil
	}
	for _, recorded := range p.app.Status.Routes() {
		if recorded.Adopt == declared.Adopt {
			return declared.Resolve(recorded), nil, nil
		}
	}
	switch {
	case trigger != nil && !fission.IsMarker(trigger):
		return declared.Resolve(fission.RouteOf(trigger)), nil, nil
	case declared.Path == "":
		return wanted, v1alpha1.Failuref(v1alpha1.ReasonReferenceNotFound,
			"namespace %s has no HTTPTrigger %s to adopt; correct the name, or set %s.path", p.app.Namespace, declared.Adopt, declared.Field), nil
	}
	// Not under the name that the spec chose: Fission would delete any Ingress of that name in its own namespace.
	declared.Adopt = ""
	return declared.Resolve(v1alpha1.RouteStatus{}), nil, nil
}

func (p *pass) triggerNamed(ctx context.Context, name string) (*fv1.HTTPTrigger, error) {
	if trigger := p.triggers[name]; trigger != nil {
		return trigger, nil
	}
	trigger := &fv1.HTTPTrigger{}
	if err := p.Fission.Reader().Get(ctx, client.ObjectKey{Namespace: p.app.Namespace, Name: name}, trigger); err != nil {
		return nil, client.IgnoreNotFound(err)
	}
	return trigger, nil
}

// ownedByOther says why a trigger cannot be taken over. One of an earlier app of this name can.
func (p *pass) ownedByOther(trigger client.Object) *v1alpha1.Failure {
	owner := metav1.GetControllerOf(trigger)
	if owner == nil || owner.Kind == "FunctionApp" && owner.Name == p.app.Name {
		return nil
	}
	return v1alpha1.Failuref(v1alpha1.ReasonRouteConflict, "%s belongs to %s %s; release it there first, or remove adopt", describe(trigger), owner.Kind, owner.Name)
}

// police says why the trigger of a name, which it returns if it exists, may not have a route.
// A route that the app has or adopts is lost only with its grant or to an older twin, never to a newcomer.
// unseen are routes of others that the cache may not show yet.
func (p *pass) police(ctx context.Context, name string, wanted v1alpha1.RouteStatus, unseen ...route.Held) (*fv1.HTTPTrigger, *v1alpha1.Failure, error) {
	live, err := p.triggerNamed(ctx, name)
	if failure := route.Permitted(wanted, p.app.Namespace, p.grant); failure != nil || err != nil {
		return live, failure, err
	}
	claim, own := route.Held{RouteStatus: wanted, Namespace: p.app.Namespace}, slices.Collect(maps.Values(p.triggers))
	if live != nil {
		if failure := p.ownedByOther(live); failure != nil {
			return live, failure, nil
		}
		claim.Since, own = live.CreationTimestamp.Time, append(own, live)
	}
	if own = slices.DeleteFunc(own, func(t *fv1.HTTPTrigger) bool { return !route.SameMatch(wanted, fission.RouteOf(t)) }); len(own) > 0 {
		failure, err := p.yieldsToTwin(ctx, slices.MinFunc(own, byPrecedence))
		return live, failure, err
	}
	absent := p.cache.Get(ctx, client.ObjectKey{Name: route.Root(wanted.Path)}, &corev1.Namespace{})
	table, err := p.routesOfOthers(ctx, wanted.Path, name)
	if err := errors.Join(client.IgnoreNotFound(absent), err); err != nil {
		return live, nil, err
	}
	return live, route.Available(claim, absent == nil, append(table, unseen...)), nil
}

// routesOfOthers returns those that could overlap a path, but for the app's own and the named trigger.
func (p *pass) routesOfOthers(ctx context.Context, path, except string) (table []route.Held, _ error) {
	for _, key := range route.RivalKeys(path) {
		var triggers fv1.HTTPTriggerList
		if err := p.Fission.Reader().List(ctx, &triggers, client.MatchingFields{fission.PathIndex: key}, client.UnsafeDisableDeepCopy); err != nil {
			return nil, err
		}
		for i := range triggers.Items {
			if t := &triggers.Items[i]; !p.isOwnTrigger(t, except) {
				table = append(table, fission.HeldBy(t))
			}
		}
	}
	slices.SortFunc(table, func(a, b route.Held) int {
		return cmp.Or(strings.Compare(a.Namespace, b.Namespace), strings.Compare(a.Holder, b.Holder))
	})
	return table, nil
}

// isOwnTrigger also holds for the trigger of a name, which the app is about to take.
func (p *pass) isOwnTrigger(t *fv1.HTTPTrigger, name string) bool {
	return fission.NamedFor(t, p.app) || t.Namespace == p.app.Namespace && (t.Name == name || p.triggers[t.Name] != nil)
}

// lacksForExposure says what a new gateway or certificate needs. Fission would go without it, and tell only its log.
func (p *pass) lacksForExposure(ctx context.Context, wanted v1alpha1.RouteStatus, live *fv1.HTTPTrigger) (*v1alpha1.Failure, error) {
	var had v1alpha1.Exposure
	if live != nil {
		had = fission.RouteOf(live).Exposure
	}
	if wanted.Gateway != nil && had.Gateway == nil {
		return p.Fission.LacksGatewayAPI(ctx)
	}
	ingress := wanted.Ingress
	if ingress == nil || ingress.TLSSecret == "" || had.Ingress != nil && had.Ingress.TLSSecret == ingress.TLSSecret || route.IssuesCertificate(ingress) {
		return nil, nil
	}
	err := p.cache.Get(ctx, client.ObjectKey{Namespace: p.Fission.Namespace(), Name: string(ingress.TLSSecret)}, metadataOf("Secret"))
	if apierrors.IsNotFound(err) {
		return v1alpha1.Failuref(v1alpha1.ReasonReferenceNotFound,
			"namespace %s, where Fission puts Ingresses, has no Secret %s for ingress.tlsSecret; create it there", p.Fission.Namespace(), ingress.TLSSecret), nil
	}
	return nil, err
}

// tellIfAdopted follows the write that made a trigger the app's, given the trigger as it was.
func (p *pass) tellIfAdopted(trigger client.Object, called []string) {
	if metav1.GetControllerOf(trigger) == nil {
		p.events.Eventf(p.app, trigger, corev1.EventTypeNormal, "Adopted", "Reconcile",
			"%s now leads to this app, in place of Function %s", describe(trigger), strings.Join(called, " and "))
	}
}
