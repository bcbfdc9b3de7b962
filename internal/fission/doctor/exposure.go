package doctor

import (
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/labels"
)

// checkExposure only warns, since a cluster's apps may all be meant to be public.
func (i Installation) checkExposure() Finding {
	if i.ServicesUnread != nil {
		return Finding{Result: Unknown, Message: i.ServicesUnread.Error(), Cure: "Run this as someone who may list services in namespace " + i.Fission}
	}
	var ways, cures []string
	for _, service := range i.Services {
		if !i.exposesRouters(service.Spec) {
			continue
		}
		patch := fmt.Sprintf("Run: kubectl patch service %s --namespace %s --patch ", service.Name, i.Fission)
		if kind := service.Spec.Type; kind == corev1.ServiceTypeLoadBalancer || kind == corev1.ServiceTypeNodePort {
			cure := patch + `'{"spec":{"type":"ClusterIP"}}'`
			if service.Name == router {
				cure = chartValues("--set routerServiceType=ClusterIP")
			}
			ways, cures = append(ways, fmt.Sprintf("Service %s is a %s", service.Name, kind)), append(cures, cure)
		}
		if len(service.Spec.ExternalIPs) > 0 {
			ways, cures = append(ways, fmt.Sprintf("Service %s has externalIPs", service.Name)), append(cures, patch+`'{"spec":{"externalIPs":null}}'`)
		}
	}
	if len(ways) == 0 {
		return ok("An app is public only through its ingress or gateway")
	}
	slices.Sort(ways)
	slices.Sort(cures)
	return Finding{
		Result:  Warning,
		Message: strings.Join(ways, " and ") + ", so whoever reaches it from outside the cluster can call every app, with or without an ingress or gateway",
		Cure:    "Give each public app an ingress or a gateway first. " + strings.Join(cures, ". "),
	}
}

// exposesRouters reports whether a Service exposes a port of the routers other than their metrics.
func (i Installation) exposesRouters(service corev1.ServiceSpec) bool {
	routers := labels.Set{"svc": router}
	if running, found := i.endpointOf(router, ""); found {
		routers = running.labels
	}
	return len(service.Selector) > 0 && labels.SelectorFromSet(service.Selector).Matches(routers) &&
		slices.ContainsFunc(service.Ports, func(port corev1.ServicePort) bool {
			return port.TargetPort.IntVal != 8080 && port.TargetPort.StrVal != "metrics"
		})
}
