package route

import (
	"slices"
	"strings"

	"functionapp.dev/operator/api/v1alpha1"
)

// Grant is what a tenant may use beside /<namespace>/.
type Grant struct {
	// Hosts are names, or patterns such as *.a.example.com.
	Hosts        []string
	PathPrefixes []string
}

// Held is a route in the cluster's table.
type Held struct {
	v1alpha1.RouteStatus
	Namespace string
	// Holder is for people, such as "FunctionApp shop".
	Holder string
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
		if route.Prefix && pathsOverlap(folded, reserved) {
			return notAllowed("the prefix %s would let callers reach the runtime's own %s; choose another route.path", route.Path, reserved.Path)
		}
	}
	if grant == nil {
		return nil
	}
	if route.Host != "" && !grant.hasHost(route.Host) {
		return notAllowed("tenant %s was not granted the host %s; ask for it in the FunctionTenant's spec.hosts", namespace, route.Host)
	}
	// Every path of a granted host is the tenant's.
	if route.Host == "" && Root(route.Path) != namespace && !grant.hasPath(route.Path) {
		return notAllowed("tenant %s was not granted the path %s; use one under /%s/, or ask for it in the FunctionTenant's spec.pathPrefixes",
			namespace, route.Path, namespace)
	}
	return nil
}

func (g *Grant) hasHost(host string) bool {
	return slices.ContainsFunc(g.Hosts, func(granted string) bool {
		if domain, wildcard := strings.CutPrefix(hostName(granted), "*"); wildcard {
			return strings.HasSuffix(hostName(host), domain)
		}
		return hostName(granted) == hostName(host)
	})
}

func (g *Grant) hasPath(path string) bool {
	return slices.ContainsFunc(g.PathPrefixes, func(prefix string) bool {
		return strings.HasPrefix(path+"/", strings.TrimSuffix(prefix, "/")+"/")
	})
}

// Available says why a namespace cannot take a route now. rootIsNamespace says
// whether the path's Root names a namespace, and table holds the routes of others.
func Available(route v1alpha1.RouteStatus, namespace string, rootIsNamespace bool, table []Held) *v1alpha1.Failure {
	if root := Root(route.Path); rootIsNamespace && root != namespace {
		return notAllowed("paths under /%s/ belong to namespace %s; choose another route.path", root, root)
	}
	for _, held := range table {
		if held.Namespace == namespace && identical(route, held.RouteStatus) {
			return v1alpha1.Failuref(v1alpha1.ReasonRouteConflict,
				"%s already serves %s%s; change either route", held.Holder, held.Host, held.Path)
		}
		if held.Namespace != namespace && overlap(route, held.RouteStatus) {
			return v1alpha1.Failuref(v1alpha1.ReasonRouteConflict,
				"%s%s overlaps %s%s, which %s holds in namespace %s; change either route",
				route.Host, route.Path, held.Host, held.Path, held.Holder, held.Namespace)
		}
	}
	return nil
}

// identical routes cannot be told apart by Fission's precedence, on which one namespace may otherwise rely.
func identical(a, b v1alpha1.RouteStatus) bool {
	return a.Host == b.Host && a.Prefix == b.Prefix && slices.Equal(pattern(a), pattern(b)) &&
		slices.ContainsFunc(a.Methods, func(method v1alpha1.Method) bool { return slices.Contains(b.Methods, method) })
}

func overlap(a, b v1alpha1.RouteStatus) bool {
	return (a.Host == "" || b.Host == "" || hostName(a.Host) == hostName(b.Host)) && pathsOverlap(a, b)
}

func notAllowed(format string, args ...any) *v1alpha1.Failure {
	return v1alpha1.Failuref(v1alpha1.ReasonRouteNotAllowed, format, args...)
}
