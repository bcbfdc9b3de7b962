package fission

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"time"

	fv1 "github.com/fission/fission/pkg/apis/core/v1"
	appsv1 "k8s.io/api/apps/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/internal/app/route"
)

// CheckGatewayAPI returns a failure if Fission's router is not set up to create HTTPRoutes.
func (c *Cluster) CheckGatewayAPI(ctx context.Context) (*v1alpha1.Failure, error) {
	var router appsv1.Deployment
	if err := c.manager.GetCache().Get(ctx, client.ObjectKey{Namespace: c.namespace, Name: "router"}, &router); client.IgnoreNotFound(err) != nil {
		return nil, err
	}
	if enabled, _ := strconv.ParseBool(EnvValue(&router, "GATEWAY_API_ENABLED")); enabled {
		return nil, nil
	}
	return v1alpha1.Failuref(v1alpha1.ReasonReferenceNotFound,
		"Fission's router would make no HTTPRoute for a gateway; set gatewayAPI.enabled in Fission's chart, or use ingress"), nil
}

func corsConfig(cors *v1alpha1.CORS) *fv1.HTTPTriggerCorsConfig {
	if cors == nil {
		return nil
	}
	return &fv1.HTTPTriggerCorsConfig{
		AllowOrigins: slices.Clone(cors.AllowOrigins), AllowMethods: retyped[string](cors.AllowMethods),
		AllowHeaders: slices.Clone(cors.AllowHeaders), ExposeHeaders: slices.Clone(cors.ExposeHeaders),
		AllowCredentials: cors.AllowCredentials, MaxAge: string(cors.MaxAge),
	}
}

func routeConfig(exposure v1alpha1.Exposure) *fv1.RouteConfig {
	if ingress := exposure.Ingress; ingress != nil {
		config := &fv1.RouteConfig{
			Provider: fv1.RouteProviderIngress, Path: ingress.Path, TLS: string(ingress.TLSSecret), Annotations: retypedValues[string](ingress.Annotations),
		}
		if ingress.Host != "" {
			config.Hostnames = []string{string(ingress.Host)}
		}
		return config
	}
	gateway := exposure.Gateway
	if gateway == nil {
		return nil
	}
	config := &fv1.RouteConfig{
		Provider: fv1.RouteProviderGateway, Path: gateway.Path, Hostnames: retyped[string](gateway.Hostnames),
		Annotations: retypedValues[string](gateway.Annotations), Gateway: &fv1.GatewayRouteConfig{},
	}
	for _, parent := range gateway.ParentRefs {
		config.Gateway.ParentRefs = append(config.Gateway.ParentRefs, fv1.GatewayParentRef{
			Name: string(parent.Name), Namespace: parent.Namespace, SectionName: string(parent.SectionName), Port: parent.Port,
		})
	}
	return config
}

// exposureOf reads a trigger as the router does, its deprecated fields included. path is the trigger's.
func exposureOf(spec *fv1.HTTPTriggerSpec, path string) (exposure v1alpha1.Exposure) {
	if cors := spec.CorsConfig; cors != nil && len(cors.AllowOrigins) > 0 {
		maxAge, _ := time.ParseDuration(cors.MaxAge)
		exposure.CORS = &v1alpha1.CORS{
			AllowOrigins: cors.AllowOrigins, AllowMethods: retyped[v1alpha1.Method](cors.AllowMethods),
			AllowHeaders: cors.AllowHeaders, ExposeHeaders: cors.ExposeHeaders,
			AllowCredentials: cors.AllowCredentials, MaxAge: route.InSeconds(maxAge),
		}
	}
	switch config := spec.RouteConfig; {
	case config != nil && config.Provider == fv1.RouteProviderGateway:
		exposure.Gateway = gatewayOf(config)
	case config != nil || spec.CreateIngress:
		exposure.Ingress = ingressOf(spec, path)
	}
	return exposure
}

func ingressOf(spec *fv1.HTTPTriggerSpec, path string) *v1alpha1.Ingress {
	old := spec.IngressConfig
	host, secret, annotations := spec.Host, old.TLS, old.Annotations
	if old.Host != "" && old.Path != "" {
		host, path = old.Host, old.Path
	}
	if config := spec.RouteConfig; config != nil {
		path, secret, annotations = cmp.Or(config.Path, path), config.TLS, config.Annotations
		if len(config.Hostnames) > 0 {
			host = config.Hostnames[0]
		}
	}
	if everyHost(host) {
		host = ""
	}
	return &v1alpha1.Ingress{
		Host: v1alpha1.HostPattern(host), Path: path, TLSSecret: v1alpha1.ObjectName(secret),
		Annotations: retypedValues[v1alpha1.AnnotationValue](annotations),
	}
}

func gatewayOf(config *fv1.RouteConfig) *v1alpha1.Gateway {
	gateway := &v1alpha1.Gateway{
		Hostnames: retyped[v1alpha1.HostPattern](slices.DeleteFunc(slices.Clone(config.Hostnames), everyHost)),
		Path:      cmp.Or(config.Path, "/"), Annotations: retypedValues[v1alpha1.AnnotationValue](config.Annotations),
	}
	if config.Gateway != nil {
		for _, parent := range config.Gateway.ParentRefs {
			gateway.ParentRefs = append(gateway.ParentRefs, v1alpha1.ParentRef{
				Name: v1alpha1.ObjectName(parent.Name), Namespace: parent.Namespace, SectionName: v1alpha1.ObjectName(parent.SectionName), Port: parent.Port,
			})
		}
	}
	return gateway
}

func everyHost(host string) bool { return host == "" || host == "*" }

func retyped[To, From ~string](from []From) (to []To) {
	for _, item := range from {
		to = append(to, To(item))
	}
	return to
}

func retypedValues[To, From ~string](from map[string]From) map[string]To {
	if len(from) == 0 {
		return nil
	}
	to := make(map[string]To, len(from))
	for key, value := range from {
		to[key] = To(value)
	}
	return to
}
