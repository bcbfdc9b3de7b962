package route

import (
	"slices"
	"strings"
	"time"

	"functionapp.dev/operator/api/v1alpha1"
)

// Held is a route in the cluster's table, or one that is to enter it.
type Held struct {
	v1alpha1.RouteStatus
	Namespace string
	// Since is when its trigger was made, and zero if that is yet to be. The older of two exact routes wins.
	Since time.Time
	// Holder is for people, such as "FunctionApp shop".
	Holder string
	// Adoptable names the trigger, if an app could take it over.
	Adoptable string
}

// MarkerRoot starts the paths by which the operator asks a router what it has applied.
const MarkerRoot = "/_functionapp"

// routerPaths are spoken for.
var routerPaths = []v1alpha1.RouteStatus{
	{Path: "/router-healthz"}, {Path: "/readyz"}, {Path: "/_version"}, {Path: "/auth/login"}, {Path: "/fission-function", Prefix: true},
	{Path: MarkerRoot, Prefix: true},
}

// The runtimes answer these themselves, and a prefix route would hand them the path as it is.
var runtimePaths = []v1alpha1.RouteStatus{
	{Path: "/specialize", Prefix: true}, {Path: "/v2/specialize", Prefix: true}, {Path: "/healthz", Prefix: true},
}

// Permitted says why a namespace may never have a route, whoever else holds
// what. grant is nil outside tenants.
func Permitted(route v1alpha1.RouteStatus, namespace string, grant *Grant) *v1alpha1.Failure {
	for _, reserved := range routerPaths {
		if pathsOverlap(route, reserved) {
			return notAllowed("%s is reserved on Fission's router; choose another route.path", reserved.Path)
		}
	}
	folded := route
	folded.Path = strings.ToLower(route.Path) // Node's runtime ignores case.
	for _, reserved := range runtimePaths {
		if route.Prefix && !route.StripPrefix && pathsOverlap(folded, reserved) {
			return notAllowed("the prefix %s would let callers reach the runtime's own %s; choose another route.path", route.Path, reserved.Path)
		}
	}
	if grant == nil {
		return nil
	}
	return grant.permits(route, namespace)
}

// Available says why a route cannot be taken now. rootIsNamespace says whether
// the path's Root names a namespace, and table holds the routes of others.
func Available(claim Held, rootIsNamespace bool, table []Held) *v1alpha1.Failure {
	if root := Root(claim.Path); rootIsNamespace && root != claim.Namespace {
		return notAllowed("paths under /%s/ belong to namespace %s; choose another route.path", root, root)
	}
	for _, held := range table {
		switch {
		case held.Namespace != claim.Namespace:
			if overlap(claim.RouteStatus, held.RouteStatus) {
				return conflict("%s%s overlaps %s%s, which %s holds in namespace %s; change either route",
					claim.Host, claim.Path, held.Host, held.Path, held.Holder, held.Namespace)
			}
		case identical(claim.RouteStatus, held.RouteStatus) && held.Adoptable != "":
			return conflict("%s already serves %s%s; change either route, or take it over with adopt: %s", held.Holder, held.Host, held.Path, held.Adoptable)
		case identical(claim.RouteStatus, held.RouteStatus):
			return conflict("%s already serves %s%s; change either route", held.Holder, held.Host, held.Path)
		case shadows(held, claim):
			return conflict("%s would get no call, since %s of %s matches it and is older; narrow that parameter", claim.Path, held.Path, held.Holder)
		case shadows(claim, held):
			return conflict("%s would take the calls to %s of %s; narrow the parameter", claim.Path, held.Path, held.Holder)
		}
	}
	return nil
}

// identical routes cannot be told apart by Fission's precedence, on which one namespace may otherwise rely.
func identical(a, b v1alpha1.RouteStatus) bool {
	return rivals(a, b) && slices.EqualFunc(pattern(a), pattern(b), func(x, y segment) bool { return x.covers(y) && y.covers(x) })
}

// shadows reports whether a's parameters take all of b's calls. Fission does not prefer a fixed path to a parameter.
func shadows(a, b Held) bool {
	mayBeOlder := !a.Since.IsZero() && (b.Since.IsZero() || !a.Since.After(b.Since))
	return mayBeOlder && !a.Prefix && rivals(a.RouteStatus, b.RouteStatus) && pathCovers(a.RouteStatus, b.RouteStatus)
}

// rivals differ in nothing but their paths that would put one before the other.
func rivals(a, b v1alpha1.RouteStatus) bool {
	return a.Host == b.Host && a.Prefix == b.Prefix &&
		slices.ContainsFunc(a.Methods, func(method v1alpha1.Method) bool { return slices.Contains(b.Methods, method) })
}

func overlap(a, b v1alpha1.RouteStatus) bool {
	return (a.Host == "" || b.Host == "" || hostName(a.Host) == hostName(b.Host)) && pathsOverlap(a, b)
}

func notAllowed(format string, args ...any) *v1alpha1.Failure {
	return v1alpha1.Failuref(v1alpha1.ReasonRouteNotAllowed, format, args...)
}

func conflict(format string, args ...any) *v1alpha1.Failure {
	return v1alpha1.Failuref(v1alpha1.ReasonRouteConflict, format, args...)
}
