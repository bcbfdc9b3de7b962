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

// Check finds, without a cluster, the first of an app's routes and schedules that Fission
// would refuse, or accept and then never serve. It also returns the field at fault.
func Check(app *v1alpha1.FunctionApp) (field string, failure *v1alpha1.Failure) {
	if field, failure = CheckRoutes(DeclaredBy(app), Wanted(app)); failure != nil {
		return field, failure
	}
	return checkSchedules(Schedules(app))
}

// CheckRoutes is Check for routes, each declared one with what it resolves to.
func CheckRoutes(declared []Declared, routes []v1alpha1.RouteStatus) (field string, failure *v1alpha1.Failure) {
	for i, route := range routes {
		part, fault := routeFault(route)
		for j, earlier := range routes[:i] {
			if route.Adopt != "" && route.Adopt == earlier.Adopt {
				part, fault = "adopt", fmt.Sprintf("%s adopts %s already; a trigger has one route", declared[j].Field, route.Adopt)
			} else if route.Path != "" && identical(route, earlier) {
				part, fault = "path", fmt.Sprintf("%s takes the same requests; remove one, or give them different methods", declared[j].Field)
			}
		}
		if fault != "" {
			field = declared[i].Field + "." + part
			return field, v1alpha1.Failuref(v1alpha1.ReasonInvalidRoute, "%s: %s", field, fault)
		}
	}
	return "", nil
}

func routeFault(route v1alpha1.RouteStatus) (part, fault string) {
	for _, check := range []struct{ part, fault string }{
		{"path", pathFault(route.Path)},
		{"host", hostFault(route.Host)},
		{"methods", methodsFault(route.Methods)},
		{"stripPrefix", stripFault(route)},
		{"cors", corsFault(route.CORS)},
		{"ingress", ingressFault(route)},
		{"gateway", gatewayFault(route)},
	} {
		if check.fault != "" {
			return check.part, check.fault
		}
	}
	return "", ""
}

func pathFault(path string) string {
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

func hostFault(host string) string {
	if host == "" || len(validation.IsDNS1123Subdomain(host)) == 0 {
		return ""
	}
	return fmt.Sprintf("%q is not a host name such as shop.example.com", host)
}

func methodsFault(methods []v1alpha1.Method) string {
	for _, method := range methods {
		if !slices.Contains(AllMethods, method) {
			return fmt.Sprintf("apps do not serve %s; take it off the trigger", method)
		}
	}
	return ""
}

func stripFault(route v1alpha1.RouteStatus) string {
	switch {
	case !route.StripPrefix || route.Path == "":
	case !route.Prefix:
		return "needs prefix: true; on an exact route the handler always sees the path /"
	case Stem(route.Path) != route.Path:
		return "Fission cannot strip a prefix that has a parameter; remove either"
	}
	return ""
}

func corsFault(cors *v1alpha1.CORS) string {
	if cors == nil {
		return ""
	}
	if cors.AllowCredentials && slices.Contains(cors.AllowOrigins, "*") {
		return `browsers refuse credentials from the origin "*"; list the origins, or remove allowCredentials`
	}
	for _, origin := range cors.AllowOrigins {
		if fault := originFault(origin); fault != "" {
			return fmt.Sprintf("the origin %q %s", origin, fault)
		}
	}
	for _, header := range slices.Concat(cors.AllowHeaders, cors.ExposeHeaders) {
		if !httpguts.ValidHeaderFieldName(header) {
			return fmt.Sprintf("%q is not the name of a header; list each by itself, such as Content-Type", header)
		}
	}
	return ""
}

func originFault(origin string) string {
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

func ingressFault(route v1alpha1.RouteStatus) string {
	ingress := route.Ingress
	switch {
	case ingress == nil:
		return ""
	case ingress.Host != "":
		if fault := frontFault(route, []v1alpha1.HostPattern{ingress.Host}); fault != "" {
			return fault
		}
	case ingress.TLSSecret != "" && route.Path != "":
		return "tlsSecret needs a host; set host here or on the route"
	}
	return annotationsFault(ingress.Annotations)
}

func gatewayFault(route v1alpha1.RouteStatus) string {
	gateway := route.Gateway
	if gateway == nil {
		return ""
	}
	if fault := frontFault(route, gateway.Hostnames); fault != "" {
		return fault
	}
	if route.Path != "" && !pathsOverlap(route, v1alpha1.RouteStatus{Path: gateway.Path, Prefix: true}) {
		return fmt.Sprintf("no request under %s matches the route's path %s; leave path out here", gateway.Path, route.Path)
	}
	return annotationsFault(gateway.Annotations)
}

// frontFault checks the hosts of an Ingress or HTTPRoute, which passes the Host header on to the router.
func frontFault(route v1alpha1.RouteStatus, hosts []v1alpha1.HostPattern) string {
	for _, host := range hosts {
		name := strings.TrimPrefix(string(host), "*.")
		switch {
		case hostFault(name) != "" || net.ParseIP(name) != nil:
			return fmt.Sprintf("%q is not a host name such as shop.example.com or *.example.com", host)
		case route.Host != "" && !hostMatches(string(host), route.Host):
			return fmt.Sprintf("calls to %s would get 404, since the route is for %s alone; make them the same, or leave either out", host, route.Host)
		}
	}
	return ""
}

func annotationsFault(annotations map[string]v1alpha1.AnnotationValue) string {
	for _, key := range slices.Sorted(maps.Keys(annotations)) {
		if len(validation.IsQualifiedName(strings.ToLower(key))) > 0 {
			return fmt.Sprintf("%.100q is not the key of an annotation, such as example.com/name", key)
		}
	}
	return ""
}
