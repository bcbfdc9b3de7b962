package route

import (
	"slices"
	"strings"
	"time"

	"functionapp.dev/operator/api/v1alpha1"
)

// Entry is a route in the cluster's table, or one that is to enter it.
type Entry struct {
	v1alpha1.RouteStatus
	Namespace string
	// Since is when its trigger was created, or zero if there is none yet. The older of two exact routes wins.
	Since time.Time
	// Holder names the owner in messages, such as "FunctionApp shop".
	Holder string
	// Adoptable names the trigger, if an app could take it over.
	Adoptable string
}

// MarkerRoot is the path prefix of markers, the triggers that show which changes a router has applied.
const MarkerRoot = "/_functionapp"

// routerPaths are reserved by Fission's router or by the operator.
var routerPaths = []v1alpha1.RouteStatus{
	{Path: "/router-healthz"}, {Path: "/readyz"}, {Path: "/_version"}, {Path: "/auth/login"}, {Path: "/fission-function", Prefix: true},
	{Path: MarkerRoot, Prefix: true},
}

// runtimePaths are served by the runtimes themselves, in pods that still have an earlier guard. A prefix route passes the path on unchanged, and so could expose them.
var runtimePaths = []v1alpha1.RouteStatus{
	{Path: "/specialize", Prefix: true}, {Path: "/v2/specialize", Prefix: true}, {Path: "/healthz", Prefix: true},
}

// CheckAllowed returns a failure if a namespace may never have a route, whatever other routes exist. grant is nil outside tenants.
func CheckAllowed(route v1alpha1.RouteStatus, namespace string, grant *Grant) *v1alpha1.Failure {
	if failure := checkReserved(route); failure != nil || grant == nil {
		return failure
	}
	return grant.check(route, namespace)
}

func checkReserved(route v1alpha1.RouteStatus) *v1alpha1.Failure {
	if IsHostRoot(route) {
		return nil // The router's own paths are used on other hosts, and the pod gets the path only in a header.
	}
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
	return nil
}

// CheckConflicts returns a failure if a route conflicts with one in table, or is under another
// namespace's name. rootIsNamespace is true if the path's Root names a namespace.
func CheckConflicts(claim Entry, rootIsNamespace bool, table []Entry) *v1alpha1.Failure {
	if root := Root(claim.Path); rootIsNamespace && root != claim.Namespace {
		return notAllowed("paths under /%s/ belong to namespace %s; choose another route.path", root, root)
	}
	for _, entry := range table {
		switch {
		case IsHostRoot(claim.RouteStatus) || IsHostRoot(entry.RouteStatus):
			// Fission prefers a route with a host to one without, but no other route of that host to its root.
			if hostName(claim.Host) == hostName(entry.Host) {
				return conflict("%s%s overlaps %s%s, which %s holds in namespace %s; a route with the path / must be the only one of its host",
					claim.Host, claim.Path, entry.Host, entry.Path, entry.Holder, entry.Namespace)
			}
		case entry.Namespace != claim.Namespace:
			if overlap(claim.RouteStatus, entry.RouteStatus) {
				return conflict("%s%s overlaps %s%s, which %s holds in namespace %s; change either route",
					claim.Host, claim.Path, entry.Host, entry.Path, entry.Holder, entry.Namespace)
			}
		case identical(claim.RouteStatus, entry.RouteStatus) && entry.Adoptable != "":
			return conflict("%s already serves %s%s; change either route, or take it over with adopt: %s", entry.Holder, entry.Host, entry.Path, entry.Adoptable)
		case identical(claim.RouteStatus, entry.RouteStatus):
			return conflict("%s already serves %s%s; change either route", entry.Holder, entry.Host, entry.Path)
		case shadows(entry, claim):
			return conflict("%s would get no call, since %s of %s matches it and is older; narrow that parameter", claim.Path, entry.Path, entry.Holder)
		case shadows(claim, entry):
			return conflict("%s would take the calls to %s of %s; narrow the parameter", claim.Path, entry.Path, entry.Holder)
		}
	}
	return nil
}

// identical reports whether two routes match the same requests with the same precedence. Other routes of one namespace may overlap.
func identical(a, b v1alpha1.RouteStatus) bool {
	return samePrecedence(a, b) && slices.EqualFunc(pattern(a), pattern(b), func(x, y segment) bool { return x.covers(y) && y.covers(x) })
}

// shadows reports whether a's parameters take all of b's calls. Fission does not prefer a fixed path to a parameter.
func shadows(a, b Entry) bool {
	mayBeOlder := !a.Since.IsZero() && (b.Since.IsZero() || !a.Since.After(b.Since))
	return mayBeOlder && !a.Prefix && samePrecedence(a.RouteStatus, b.RouteStatus) && pathCovers(a.RouteStatus, b.RouteStatus)
}

// samePrecedence reports whether two routes share a method, and only their paths could make Fission prefer one.
func samePrecedence(a, b v1alpha1.RouteStatus) bool {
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
