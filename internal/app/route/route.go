// Package route validates an app's routes and schedules, and decides who may use which host and
// path. The operator has to check this, because Fission keeps one route table for the whole
// cluster, lets routes shadow each other, and silently drops invalid ones.
package route

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"k8s.io/utils/ptr"

	"functionapp.dev/operator/api/v1alpha1"
)

// AllMethods is sorted, as every route's methods are.
var AllMethods = []v1alpha1.Method{"DELETE", "GET", "HEAD", "OPTIONS", "PATCH", "POST", "PUT"}

// Declared is an enabled route of a spec.
type Declared struct {
	v1alpha1.Route
	// Field is its path in the spec, such as spec.additionalRoutes[1].
	Field string
}

// DeclaredBy returns an app's enabled routes, the main one first.
func DeclaredBy(app *v1alpha1.FunctionApp) []Declared {
	main := ptr.Deref(app.Spec.Route, v1alpha1.Route{})
	if !ptr.Deref(main.Enabled, true) {
		return nil
	}
	if main.Path == "" && main.Adopt == "" {
		main.Path = "/" + app.Namespace + "/" + app.Name
	}
	routes := []Declared{{main, "spec.route"}}
	for i, more := range app.Spec.AdditionalRoutes {
		if ptr.Deref(more.Enabled, true) {
			routes = append(routes, Declared{more, fmt.Sprintf("spec.additionalRoutes[%d]", i)})
		}
	}
	return routes
}

// Wanted returns an app's routes with their defaults filled in. A route that takes its path from an adopted trigger has none yet.
func Wanted(app *v1alpha1.FunctionApp) (routes []v1alpha1.RouteStatus) {
	for _, declared := range DeclaredBy(app) {
		routes = append(routes, declared.Resolve(v1alpha1.RouteStatus{}))
	}
	return routes
}

// Resolve fills in the defaults. A route without a path takes them from the trigger that it adopts.
func (d Declared) Resolve(adopted v1alpha1.RouteStatus) v1alpha1.RouteStatus {
	if d.Path != "" {
		adopted = v1alpha1.RouteStatus{}
	}
	route := v1alpha1.RouteStatus{
		Path: cmp.Or(d.Path, adopted.Path), Host: cmp.Or(strings.ToLower(d.Host), adopted.Host), Methods: AllMethods,
		Prefix: ptr.Deref(d.Prefix, adopted.Prefix), StripPrefix: ptr.Deref(d.StripPrefix, adopted.StripPrefix),
		Adopt: d.Adopt, Exposure: *d.Exposure.DeepCopy(),
	}
	if d.Path == "/" {
		route.Prefix, route.StripPrefix = ptr.Deref(d.Prefix, true), false
	}
	if len(d.Methods) > 0 {
		route.Methods = slices.Sorted(slices.Values(d.Methods))
	} else if len(adopted.Methods) > 0 {
		route.Methods = adopted.Methods
	}
	if cors := route.CORS; cors != nil {
		cors.AllowOrigins = distinct(cors.AllowOrigins, normalizeOrigin)
		cors.MaxAge = InSeconds(cors.MaxAge.Or(0))
	}
	if ingress := route.Ingress; ingress != nil {
		ingress.Host = cmp.Or(lower(ingress.Host), v1alpha1.HostPattern(route.Host))
		ingress.Path = cmp.Or(ingress.Path, FixedPrefix(route.Path))
	}
	if gateway := route.Gateway; gateway != nil {
		if gateway.Hostnames = distinct(gateway.Hostnames, lower); len(gateway.Hostnames) == 0 && route.Host != "" {
			gateway.Hostnames = []v1alpha1.HostPattern{v1alpha1.HostPattern(route.Host)}
		}
		// Fission's own default is /, which would publish every function of the cluster.
		gateway.Path = cmp.Or(gateway.Path, FixedPrefix(route.Path))
	}
	return route
}

// InSeconds formats a duration as whole seconds, which Fission can parse. It returns "" for less than a second.
func InSeconds(d time.Duration) v1alpha1.Duration {
	if d < time.Second {
		return ""
	}
	return v1alpha1.Duration(fmt.Sprintf("%ds", d/time.Second))
}

// normalizeOrigin spells an origin as browsers send it, since Fission compares it with the Origin header byte for byte.
func normalizeOrigin(origin string) string {
	origin = strings.ToLower(origin)
	for scheme, port := range map[string]string{"http://": ":80", "https://": ":443"} {
		if strings.HasPrefix(origin, scheme) {
			return strings.TrimSuffix(origin, port)
		}
	}
	return origin
}

func lower(host v1alpha1.HostPattern) v1alpha1.HostPattern {
	return v1alpha1.HostPattern(strings.ToLower(string(host)))
}

// distinct normalizes the items and drops duplicates.
func distinct[T comparable](items []T, normalize func(T) T) (kept []T) {
	for _, item := range items {
		if item = normalize(item); !slices.Contains(kept, item) {
			kept = append(kept, item)
		}
	}
	return kept
}

// SameMatch reports whether two routes take the very same requests.
func SameMatch(a, b v1alpha1.RouteStatus) bool {
	return a.Path == b.Path && a.Host == b.Host && a.Prefix == b.Prefix && slices.Equal(a.Methods, b.Methods)
}

// LostSetting names a setting of a trigger that its callers would lose if wanted replaced it, or returns "".
func LostSetting(trigger, wanted v1alpha1.RouteStatus) string {
	dropped := slices.DeleteFunc(slices.Clone(trigger.Methods), func(m v1alpha1.Method) bool { return slices.Contains(wanted.Methods, m) })
	switch {
	case trigger.Path != wanted.Path:
		return "the path " + trigger.Path
	case wanted.Host != "" && trigger.Host != wanted.Host:
		return cmp.Or(trigger.Host, "any") + " as its host"
	case trigger.Prefix && !wanted.Prefix:
		return "prefix: true"
	case trigger.Prefix && trigger.StripPrefix != wanted.StripPrefix:
		return fmt.Sprintf("stripPrefix: %t", trigger.StripPrefix)
	case len(dropped) > 0:
		return fmt.Sprintf("the method %s", dropped[0])
	case trigger.CORS != nil && wanted.CORS == nil:
		return "CORS settings"
	case trigger.Ingress != nil && wanted.Ingress == nil:
		return "an Ingress"
	case trigger.Ingress != nil && trigger.Ingress.TLSSecret != "" && wanted.Ingress.TLSSecret == "":
		return "an Ingress with TLS"
	case trigger.Gateway != nil && wanted.Gateway == nil:
		return "a Gateway"
	}
	return ""
}

// IssuesCertificate reports whether an Ingress asks cert-manager for its TLS Secret. That Secret is then created after the Ingress.
func IssuesCertificate(ingress *v1alpha1.Ingress) bool {
	return slices.ContainsFunc([]string{"cert-manager.io/cluster-issuer", "cert-manager.io/issuer", "kubernetes.io/tls-acme"},
		func(key string) bool { return ingress.Annotations[key] != "" })
}
