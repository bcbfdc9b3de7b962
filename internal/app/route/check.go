package route

import (
	"fmt"
	"maps"
	"net"
	"net/url"
	"slices"
	"strings"

	"golang.org/x/net/http/httpguts"
	"k8s.io/apimachinery/pkg/util/validation"

	"functionapp.dev/operator/api/v1alpha1"
)

const maxPathLength = 512

// Check validates an app's routes and schedules without a cluster. It returns the first one that
// Fission would refuse, or accept and never serve, and the field at fault.
func Check(app *v1alpha1.FunctionApp) (field string, failure *v1alpha1.Failure) {
	if field, failure = CheckRoutes(DeclaredBy(app), Wanted(app)); failure != nil {
		return field, failure
	}
	return checkSchedules(Schedules(app))
}

// CheckRoutes is Check for routes alone. routes[i] is what declared[i] resolves to.
func CheckRoutes(declared []Declared, routes []v1alpha1.RouteStatus) (field string, failure *v1alpha1.Failure) {
	for i, route := range routes {
		part, problem := routeProblem(route)
		for j, earlier := range routes[:i] {
			if route.Adopt != "" && route.Adopt == earlier.Adopt {
				part, problem = "adopt", fmt.Sprintf("%s adopts %s already; a trigger has one route", declared[j].Field, route.Adopt)
			} else if route.Path != "" && identical(route, earlier) {
				part, problem = "path", fmt.Sprintf("%s takes the same requests; remove one, or give them different methods", declared[j].Field)
			}
		}
		if problem != "" {
			field = declared[i].Field + "." + part
			return field, v1alpha1.Failuref(v1alpha1.ReasonInvalidRoute, "%s: %s", field, problem)
		}
	}
	return "", nil
}

func routeProblem(route v1alpha1.RouteStatus) (part, problem string) {
	for _, check := range []struct{ part, problem string }{
		{"path", pathProblem(route)},
		{"host", hostProblem(route.Host)},
		{"methods", methodsProblem(route.Methods)},
		{"stripPrefix", stripPrefixProblem(route)},
		{"cors", corsProblem(route.CORS)},
		{"ingress", ingressProblem(route)},
		{"gateway", gatewayProblem(route)},
	} {
		if check.problem != "" {
			return check.part, check.problem
		}
	}
	return "", ""
}

func pathProblem(route v1alpha1.RouteStatus) string {
	path := route.Path
	if IsHostRoot(route) {
		return ""
	} else if path == "/" {
		return "/ takes every path of one host, since all namespaces share one route table; set host, and leave prefix out"
	}
	if len(path) > maxPathLength {
		return fmt.Sprintf("is longer than %d characters; shorten it", maxPathLength)
	}
	if path != "" && Root(path) == AnyRoot {
		return "the first segment must be fixed, since all namespaces share one route table; write it like /shop/{id}"
	}
	var seen []string
	for _, part := range segments(path) {
		_, names, err := part.expression()
		if err != nil {
			return err.Error()
		}
		for _, name := range names {
			// Each becomes a header, and headers have no case.
			if name = strings.ToLower(name); slices.Contains(seen, name) {
				return fmt.Sprintf("two parameters are named %s; rename one", name)
			}
			seen = append(seen, name)
		}
	}
	return ""
}

func hostProblem(host string) string {
	if host == "" || len(validation.IsDNS1123Subdomain(host)) == 0 {
		return ""
	}
	return fmt.Sprintf("%q is not a host name such as shop.example.com", host)
}

func methodsProblem(methods []v1alpha1.Method) string {
	for _, method := range methods {
		if !slices.Contains(AllMethods, method) {
			return fmt.Sprintf("apps do not serve %s; take it off the trigger", method)
		}
	}
	return ""
}

func stripPrefixProblem(route v1alpha1.RouteStatus) string {
	switch {
	case !route.StripPrefix || route.Path == "":
	case !route.Prefix:
		return "needs prefix: true; on an exact route the handler always sees the path /"
	case FixedPrefix(route.Path) != route.Path:
		return "Fission cannot strip a prefix that has a parameter; remove either"
	}
	return ""
}

func corsProblem(cors *v1alpha1.CORS) string {
	if cors == nil {
		return ""
	}
	if cors.AllowCredentials && slices.Contains(cors.AllowOrigins, "*") {
		return `browsers refuse credentials from the origin "*"; list the origins, or remove allowCredentials`
	}
	for _, origin := range cors.AllowOrigins {
		if problem := originProblem(origin); problem != "" {
			return fmt.Sprintf("the origin %q %s", origin, problem)
		}
	}
	for _, header := range slices.Concat(cors.AllowHeaders, cors.ExposeHeaders) {
		if !httpguts.ValidHeaderFieldName(header) {
			return fmt.Sprintf("%q is not the name of a header; list each by itself, such as Content-Type", header)
		}
	}
	return ""
}

func originProblem(origin string) string {
	parsed, err := url.Parse(origin)
	switch {
	case origin == "*":
	case strings.Contains(origin, "*"):
		return `has a wildcard, which Fission would never match; list each origin, or use "*" alone`
	case err != nil || parsed.Scheme == "" || parsed.Hostname() == "":
		return "needs a scheme and a host, such as https://shop.example.com"
	case origin != parsed.Scheme+"://"+parsed.Host:
		return fmt.Sprintf("has more than a scheme, a host and a port; write %s://%s", parsed.Scheme, parsed.Host)
	case !httpguts.ValidHostHeader(parsed.Host) || strings.Contains(parsed.Host, ","):
		return "has a host that no browser sends; list each origin by itself, in ASCII (xn--)"
	}
	return ""
}

func ingressProblem(route v1alpha1.RouteStatus) string {
	ingress := route.Ingress
	switch {
	case ingress == nil:
		return ""
	case ingress.Host != "":
		if problem := exposedHostsProblem(route, []v1alpha1.HostPattern{ingress.Host}); problem != "" {
			return problem
		}
	case ingress.TLSSecret != "" && route.Path != "":
		return "tlsSecret needs a host; set host here or on the route"
	}
	return annotationsProblem(ingress.Annotations)
}

func gatewayProblem(route v1alpha1.RouteStatus) string {
	gateway := route.Gateway
	if gateway == nil {
		return ""
	}
	if problem := exposedHostsProblem(route, gateway.Hostnames); problem != "" {
		return problem
	}
	if route.Path != "" && !pathsOverlap(route, v1alpha1.RouteStatus{Path: gateway.Path, Prefix: true}) {
		return fmt.Sprintf("no request under %s matches the route's path %s; leave path out here", gateway.Path, route.Path)
	}
	return annotationsProblem(gateway.Annotations)
}

// exposedHostsProblem checks the hosts of an Ingress or HTTPRoute. Both pass the
// Host header on to the router, so it must match the route.
func exposedHostsProblem(route v1alpha1.RouteStatus, hosts []v1alpha1.HostPattern) string {
	for _, host := range hosts {
		name := strings.TrimPrefix(string(host), "*.")
		switch {
		case hostProblem(name) != "" || net.ParseIP(name) != nil:
			return fmt.Sprintf("%q is not a host name such as shop.example.com or *.example.com", host)
		case route.Host != "" && !hostMatches(string(host), route.Host):
			return fmt.Sprintf("calls to %s would get 404, since the route is for %s alone; make them the same, or leave either out", host, route.Host)
		}
	}
	return ""
}

func annotationsProblem(annotations map[string]v1alpha1.AnnotationValue) string {
	for _, key := range slices.Sorted(maps.Keys(annotations)) {
		if len(validation.IsQualifiedName(strings.ToLower(key))) > 0 {
			return fmt.Sprintf("%.100q is not the key of an annotation, such as example.com/name", key)
		}
	}
	return ""
}
