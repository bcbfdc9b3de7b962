// Package route decides who may hold which host and path. Fission keeps one
// table for the whole cluster and lets routes shadow each other in silence, so
// the operator polices it.
package route

import (
	"cmp"
	"slices"
	"strings"

	"k8s.io/utils/ptr"

	"functionapp.dev/operator/api/v1alpha1"
)

// allMethods is sorted, as every route's methods are.
var allMethods = []v1alpha1.Method{"DELETE", "GET", "HEAD", "OPTIONS", "PATCH", "POST", "PUT"}

// Wanted returns an app's route with its defaults filled in, or nil if it is disabled.
func Wanted(app *v1alpha1.FunctionApp) *v1alpha1.RouteStatus {
	spec := ptr.Deref(app.Spec.Route, v1alpha1.Route{})
	if !ptr.Deref(spec.Enabled, true) {
		return nil
	}
	methods := allMethods
	if len(spec.Methods) > 0 {
		methods = spec.Methods
	}
	return &v1alpha1.RouteStatus{
		Path:    cmp.Or(spec.Path, "/"+app.Namespace+"/"+app.Name),
		Host:    strings.ToLower(spec.Host),
		Methods: slices.Sorted(slices.Values(methods)),
		Prefix:  ptr.Deref(spec.Prefix, false),
	}
}

// AnyRoot is the Root of a path that starts with a variable, or is a prefix of everything.
const AnyRoot = "*"

// Root returns a path's first segment. Only routes of one root, or of AnyRoot, can overlap.
func Root(path string) string {
	root := segments(path)[0]
	if root == "" || isVariable(root) {
		return AnyRoot
	}
	return root
}

func segments(path string) []string { return strings.Split(strings.TrimPrefix(path, "/"), "/") }

// isVariable recognises the {name} segments that hand-made triggers may have.
func isVariable(segment string) bool { return strings.Contains(segment, "{") }

// pathsOverlap reports whether some request path matches both routes.
func pathsOverlap(a, b v1alpha1.RouteStatus) bool {
	short, long := pattern(a), pattern(b)
	shortIsPrefix := a.Prefix
	if len(short) > len(long) {
		short, long, shortIsPrefix = long, short, b.Prefix
	}
	for i, segment := range short {
		if segment != long[i] && !isVariable(segment) && !isVariable(long[i]) {
			return false
		}
	}
	return shortIsPrefix || len(short) == len(long)
}

// pattern returns the segments that a request's path must have, or start with.
func pattern(route v1alpha1.RouteStatus) []string {
	parts := segments(route.Path)
	if route.Prefix && parts[len(parts)-1] == "" {
		return parts[:len(parts)-1]
	}
	return parts
}

// hostName drops the port, which tells no two tenants apart.
func hostName(host string) string {
	name, _, _ := strings.Cut(strings.ToLower(host), ":")
	return name
}
