package route

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"functionapp.dev/operator/api/v1alpha1"
)

// Grant is a tenant's spec, which lists what its routes may use in addition to the paths under /<namespace>/.
type Grant v1alpha1.FunctionTenantSpec

func (g *Grant) check(route v1alpha1.RouteStatus, tenant string) *v1alpha1.Failure {
	if route.Host != "" && !g.hasHost(route.Host) {
		return notGranted(tenant, "host "+route.Host, "hosts")
	}
	// Every path of a granted host is the tenant's.
	if route.Host == "" && Root(route.Path) != tenant && !g.hasPath(route.Path) {
		return notAllowed("tenant %s was not granted the path %s; use one under /%s/, or ask for it in the FunctionTenant's spec.pathPrefixes",
			tenant, route.Path, tenant)
	}
	if ingress := route.Ingress; ingress != nil {
		if ingress.TLSSecret != "" && !slices.Contains(g.TLSSecrets, ingress.TLSSecret) {
			return notGranted(tenant, "TLS Secret "+string(ingress.TLSSecret), "tlsSecrets")
		}
		return g.checkExposure(route, tenant, []v1alpha1.HostPattern{ingress.Host}, ingress.Path, ingress.Annotations)
	}
	if gateway := route.Gateway; gateway != nil {
		for _, parent := range gateway.ParentRefs {
			if name := cmp.Or(parent.Namespace, "<namespace>") + "/" + string(parent.Name); !slices.Contains(g.Gateways, name) {
				return notGranted(tenant, "Gateway "+name+", which parentRefs must name in full", "gateways")
			}
		}
		return g.checkExposure(route, tenant, gateway.Hostnames, gateway.Path, gateway.Annotations)
	}
	return nil
}

// checkExposure checks an Ingress or HTTPRoute. Fission creates it in its own namespace, where it could expose any tenant's functions.
func (g *Grant) checkExposure(route v1alpha1.RouteStatus, tenant string, hosts []v1alpha1.HostPattern, path string,
	annotations map[string]v1alpha1.AnnotationValue,
) *v1alpha1.Failure {
	if len(hosts) == 0 || hosts[0] == "" {
		return notAllowed("in tenant %s, an ingress or gateway needs a host; set one of the FunctionTenant's spec.hosts", tenant)
	}
	for _, host := range hosts {
		if !g.hasHost(string(host)) {
			return notGranted(tenant, "host "+string(host), "hosts")
		}
	}
	if stem := FixedPrefix(route.Path); path != stem {
		return notAllowed("in tenant %s, an ingress or gateway must have the route's own path %s, since %s could publish others' functions; leave it out",
			tenant, stem, path)
	}
	for _, key := range slices.Sorted(maps.Keys(annotations)) {
		if !slices.Contains(g.RouteAnnotations, key) {
			return notGranted(tenant, "annotation "+key, "routeAnnotations")
		}
	}
	return nil
}

func (g *Grant) hasHost(host string) bool {
	return slices.ContainsFunc(g.Hosts, func(granted string) bool { return hostMatches(granted, host) })
}

func (g *Grant) hasPath(path string) bool {
	return slices.ContainsFunc(g.PathPrefixes, func(prefix string) bool {
		return strings.HasPrefix(path+"/", strings.TrimSuffix(prefix, "/")+"/")
	})
}

// hostMatches reports whether a host is the given one, or is under a pattern such as *.example.com.
func hostMatches(pattern, host string) bool {
	if domain, wildcard := strings.CutPrefix(hostName(pattern), "*"); wildcard {
		return strings.HasSuffix(hostName(host), domain)
	}
	return hostName(pattern) == hostName(host)
}

// hostName drops the port, so that two tenants cannot share a host by using different ports.
func hostName(host string) string {
	name, _, _ := strings.Cut(strings.ToLower(host), ":")
	return name
}

func notGranted(tenant, what, field string) *v1alpha1.Failure {
	return notAllowed("tenant %s was not granted the %s; ask for it in the FunctionTenant's spec.%s", tenant, what, field)
}
