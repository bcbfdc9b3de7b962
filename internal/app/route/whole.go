package route

import (
	"slices"

	"functionapp.dev/operator/api/v1alpha1"
)

// OnlyRootAdvice is for a whole app whose routes ReachOnlyRoot.
const OnlyRootAdvice = "This is a whole app, but its route reaches only the app's own /. For its other paths, set route.prefix and route.stripPrefix to true"

// IsHostRoot reports whether a route takes every path of its host.
func IsHostRoot(route v1alpha1.RouteStatus) bool {
	return route.Path == "/" && route.Host != "" && route.Prefix
}

// ReachOnlyRoot reports whether there are routes, and the app sees the path / on all of them. That of an adopted trigger may be unknown.
func ReachOnlyRoot(routes []v1alpha1.RouteStatus) bool {
	return len(routes) > 0 && !slices.ContainsFunc(routes, func(route v1alpha1.RouteStatus) bool { return route.Prefix || route.Path == "" })
}
