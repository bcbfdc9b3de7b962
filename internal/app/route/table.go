package route

import (
	"cmp"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/sets"

	"functionapp.dev/operator/api/v1alpha1"
)

// Trigger is what a Table knows of an HTTPTrigger.
type Trigger struct {
	Entry
	Name string
	// Owner is its controller, or nil.
	Owner *metav1.OwnerReference
	// Managed says that it is one of the app's own triggers.
	Managed bool
	// Marker says that it serves no calls, and only shows how far a router is.
	Marker   bool
	Deleting bool
}

// Table decides which routes an app gets. It holds the part of the cluster's routes that matters to that app.
type Table struct {
	App *v1alpha1.FunctionApp
	// Grant is nil outside tenants.
	Grant *Grant
	// Triggers must hold the app's own, those that TriggerNames names, and all whose paths could overlap Paths.
	Triggers []Trigger
	// Namespaces must hold the Root of each of Paths that is the name of a namespace.
	Namespaces sets.Set[string]
}

// TriggerNames returns the names of all triggers in the app's namespace that its routes could come to use.
func (t Table) TriggerNames() []string {
	names := sets.New[string]()
	for _, routes := range [][]v1alpha1.RouteStatus{Wanted(t.App), t.App.Status.Routes()} {
		for i, route := range routes {
			names.Insert(TriggerNameAt(t.App, i, route))
			route.Adopt = ""
			names.Insert(TriggerNameAt(t.App, i, route))
		}
	}
	return sets.List(names)
}

// Paths returns all paths that the app could come to have, once Triggers holds its own and the named ones.
func (t Table) Paths() []string {
	paths := sets.New[string]()
	for _, route := range append(Wanted(t.App), t.App.Status.Routes()...) {
		paths.Insert(route.Path)
	}
	for _, trigger := range t.Triggers {
		if !trigger.Marker && trigger.Name != PreviewName(t.App) {
			paths.Insert(trigger.Path)
		}
	}
	return sets.List(paths.Delete(""))
}

// HoldsAllRoutes reports whether the app's own triggers have every route of its spec and status. Then only triggers of the same paths matter.
func (t Table) HoldsAllRoutes() bool {
	routes := t.App.Status.Routes()
	for _, declared := range DeclaredBy(t.App) {
		route, _ := t.resolve(declared)
		routes = append(routes, route)
	}
	return !slices.ContainsFunc(routes, func(route v1alpha1.RouteStatus) bool {
		return !slices.ContainsFunc(t.Triggers, func(own Trigger) bool { return own.Managed && SameMatch(route, own.RouteStatus) })
	})
}

// Named returns the trigger of a name in the app's namespace, or nil.
func (t Table) Named(name string) *Trigger {
	if i := slices.IndexFunc(t.Triggers, func(trigger Trigger) bool { return trigger.Namespace == t.App.Namespace && trigger.Name == name }); i >= 0 {
		return &t.Triggers[i]
	}
	return nil
}

// Wanted returns the spec's routes, or why the app cannot have all of them.
func (t Table) Wanted() ([]v1alpha1.RouteStatus, *v1alpha1.Failure) {
	_, failure := Check(t.App)
	if failure != nil {
		return nil, failure
	}
	declared := DeclaredBy(t.App)
	routes := make([]v1alpha1.RouteStatus, len(declared))
	for i := range declared {
		if routes[i], failure = t.resolve(declared[i]); failure != nil {
			return nil, failure
		}
	}
	if _, failure = CheckRoutes(declared, routes); failure != nil {
		return nil, failure
	}
	taken := []string{PreviewName(t.App)}
	for i, route := range routes {
		name := TriggerNameAt(t.App, i, route)
		if slices.Contains(taken, name) {
			return nil, v1alpha1.Failuref(v1alpha1.ReasonInvalidRoute, "%s: the app needs trigger %s for another route; remove adopt", declared[i].Field, name)
		}
		if failure := t.Check(name, route); failure != nil {
			return nil, failure
		}
		taken = append(taken, name)
	}
	return routes, nil
}

// Kept returns what the app may keep of the routes in its status.
func (t Table) Kept() (kept []v1alpha1.RouteStatus) {
	for i, recorded := range t.App.Status.Routes() {
		name, options := TriggerNameAt(t.App, i, recorded), []v1alpha1.RouteStatus{recorded}
		// If another app was quicker to take the recorded route, the trigger keeps the one that it has.
		if trigger := t.Named(name); trigger != nil && trigger.Managed {
			live := trigger.RouteStatus
			live.Adopt = recorded.Adopt
			options = append(options, live)
		}
		// If the grant for a host or a Gateway is lost, the path stays on the router and is no longer published.
		recorded.Ingress, recorded.Gateway = nil, nil
		options = append(options, recorded)
		if first := slices.IndexFunc(options, func(option v1alpha1.RouteStatus) bool { return t.Check(name, option) == nil }); first >= 0 {
			kept = append(kept, options[first])
		}
	}
	return kept
}

// resolve fills in a route's defaults, and refuses an adoption that the trigger's callers would notice.
func (t Table) resolve(declared Declared) (v1alpha1.RouteStatus, *v1alpha1.Failure) {
	var none v1alpha1.RouteStatus
	if declared.Adopt == "" {
		return declared.Resolve(none), nil
	}
	trigger := t.Named(string(declared.Adopt))
	if trigger != nil && (trigger.Owner == nil || trigger.Owner.UID != t.App.UID) {
		route := declared.Resolve(trigger.RouteStatus)
		failure := CheckAdoptable(t.App, "HTTPTrigger "+trigger.Name, trigger.Owner)
		if lost := LostSetting(trigger.RouteStatus, route); lost != "" && failure == nil {
			failure = conflict("HTTPTrigger %s has %s, which its callers would lose; give %s the same, as kubectl fnapp import prints it, and change that after the takeover",
				trigger.Name, lost, declared.Field)
		}
		return route, failure
	}
	for _, recorded := range t.App.Status.Routes() {
		if recorded.Adopt == declared.Adopt {
			return declared.Resolve(recorded), nil
		}
	}
	switch {
	case trigger != nil && !trigger.Marker:
		return declared.Resolve(trigger.RouteStatus), nil
	case declared.Path == "":
		return none, v1alpha1.Failuref(v1alpha1.ReasonReferenceNotFound,
			"namespace %s has no HTTPTrigger %s to adopt; correct the name, or set %s.path", t.App.Namespace, declared.Adopt, declared.Field)
	}
	// The new trigger does not get the name that the spec chose: Fission would delete any Ingress of that name in its own namespace.
	declared.Adopt = ""
	return declared.Resolve(none), nil
}

// Adoptable reports whether an app may take over an object with this controller, which may be nil. An earlier app of its name is no obstacle.
func Adoptable(app *v1alpha1.FunctionApp, owner *metav1.OwnerReference) bool {
	return owner == nil || owner.Kind == "FunctionApp" && owner.Name == app.Name
}

// CheckAdoptable says why an object is not Adoptable, or returns nil.
func CheckAdoptable(app *v1alpha1.FunctionApp, object string, owner *metav1.OwnerReference) *v1alpha1.Failure {
	if Adoptable(app, owner) {
		return nil
	}
	return conflict("%s belongs to %s %s; release it there first, or remove adopt", object, owner.Kind, owner.Name)
}

// Check says why the trigger of a name may not have a route. A route that the app has, or adopts,
// is lost only with its grant, or to an older trigger of another app that has the very same route.
func (t Table) Check(name string, route v1alpha1.RouteStatus) *v1alpha1.Failure {
	if failure := CheckAllowed(route, t.App.Namespace, t.Grant); failure != nil {
		return failure
	}
	claim := Entry{RouteStatus: route, Namespace: t.App.Namespace}
	if live := t.Named(name); live != nil {
		if failure := CheckAdoptable(t.App, "HTTPTrigger "+name, live.Owner); failure != nil {
			return failure
		}
		claim.Since = live.Since
	}
	var own, others []Trigger
	for _, trigger := range t.Triggers {
		switch here := trigger.Namespace == t.App.Namespace; {
		case here && (trigger.Managed || trigger.Name == name):
			if SameMatch(route, trigger.RouteStatus) {
				own = append(own, trigger)
			}
		case !here || !strings.HasPrefix(trigger.Name, TriggerName(t.App)):
			others = append(others, trigger)
		}
	}
	if len(own) > 0 {
		return checkPrecedence(slices.MinFunc(own, byPrecedence), others)
	}
	entries := make([]Entry, len(others))
	for i, other := range others {
		entries[i] = other.Entry
	}
	// The order keeps the message the same from one reconcile to the next.
	slices.SortFunc(entries, func(a, b Entry) int {
		return cmp.Or(cmp.Compare(a.Namespace, b.Namespace), cmp.Compare(a.Holder, b.Holder))
	})
	return CheckConflicts(claim, t.Namespaces.Has(Root(route.Path)), entries)
}

// checkPrecedence says why a trigger must give up its route: another app's has the same route, and gets the calls.
func checkPrecedence(own Trigger, others []Trigger) *v1alpha1.Failure {
	others = slices.DeleteFunc(others, func(other Trigger) bool {
		ofApp := other.Owner != nil && other.Owner.Kind == "FunctionApp"
		return !ofApp || other.Deleting || !SameMatch(own.RouteStatus, other.RouteStatus) || byPrecedence(other, own) > 0
	})
	if len(others) == 0 {
		return nil
	}
	winner := slices.MinFunc(others, byPrecedence)
	return conflict("%s in namespace %s also serves %s%s, and its trigger is older; change either route", winner.Holder, winner.Namespace, winner.Host, winner.Path)
}

// byPrecedence is the order in which Fission's router tries triggers that have the same route.
func byPrecedence(a, b Trigger) int {
	return cmp.Or(a.Since.Compare(b.Since), cmp.Compare(a.Namespace, b.Namespace), cmp.Compare(a.Name, b.Name))
}
