package doctor

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/intstr"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/internal/fission"
	"functionapp.dev/operator/internal/guard"
)

// functionLabels are on all pods of apps. The empty values differ from pod to pod, so no policy can select by them.
var functionLabels = labels.Set{"executorType": "newdeploy", v1alpha1.AppLabel: "", v1alpha1.InstanceLabel: ""}

// endpoint is one end of a connection.
type endpoint struct {
	name, namespace string
	labels          labels.Set
	ports           []corev1.ContainerPort
}

// connection is traffic that NetworkPolicies must allow.
type connection struct {
	from, to endpoint
	port     int32
}

func (i Installation) checkNetwork() Finding {
	if i.PoliciesUnread != nil {
		return Finding{
			Result: Unknown, Message: i.PoliciesUnread.Error(),
			Cure: "Run this as someone who may list networkpolicies and functionapps in all namespaces, and get namespaces",
		}
	}
	policies := map[string][]networkingv1.NetworkPolicy{}
	for _, policy := range i.Policies {
		policies[policy.Namespace] = append(policies[policy.Namespace], policy)
	}
	var problems, cures []string
	for _, c := range i.connections(slices.Sorted(maps.Keys(policies))) {
		if blockers := i.blockers(c, policies[c.to.namespace]); len(blockers) > 0 {
			problems = append(problems, fmt.Sprintf("%s keeps %s from port %d of %s", strings.Join(blockers, " with "), c.from.name, c.port, c.to.name))
			cures = append(cures, fmt.Sprintf("in namespace %s, pods labelled %s of namespace %s to port %d",
				c.to.namespace, c.from.labels, c.from.namespace, c.port))
		}
	}
	if len(problems) == 0 {
		return ok("No ingress policy blocks the operator or the routers")
	}
	return Finding{Result: Failed, Message: "NetworkPolicy " + joinSome(problems), Cure: "Add a NetworkPolicy that admits, " + joinSome(cures)}
}

func joinSome(items []string) string {
	const most = 6
	if len(items) > most {
		items = append(items[:most:most], fmt.Sprintf("and %d more", len(items)-most))
	}
	return strings.Join(items, "; ")
}

func (i Installation) connections(namespaces []string) (connections []connection) {
	operator := endpoint{name: "the operator", namespace: i.Operator, labels: fission.OperatorLabels}
	routers, hasRouters := i.endpointOf(router, "the routers")
	if hasRouters {
		connections = append(connections, connection{operator, routers, 8888}, connection{operator, routers, 8080})
	}
	if executors, found := i.endpointOf(executor, "the executor"); found {
		connections = append(connections, connection{operator, executors, 8888})
	}
	if store, found := i.endpointOf(storage, "storagesvc"); found {
		connections = append(connections, connection{operator, store, 8000})
	}
	for _, namespace := range slices.DeleteFunc(namespaces, func(name string) bool { return name == i.Fission }) {
		functions := endpoint{name: "function pods", namespace: namespace, labels: functionLabels}
		connections = append(connections, connection{operator, functions, guard.Port})
		if hasRouters {
			connections = append(connections, connection{routers, functions, guard.Port})
		}
	}
	return connections
}

func (i Installation) endpointOf(component, name string) (endpoint, bool) {
	pods := i.podsOf(component)
	if len(pods) == 0 {
		return endpoint{}, false
	}
	stableLabels := labels.Set(maps.Clone(pods[0].Labels))
	maps.DeleteFunc(stableLabels, func(key, _ string) bool {
		return strings.HasPrefix(key, "pod-template-") || key == "controller-revision-hash"
	})
	return endpoint{name: name, namespace: i.Fission, labels: stableLabels, ports: containerOf(&pods[0], component).Ports}, true
}

// blockers names the policies that isolate a connection's destination. It returns none if any of them admits the connection.
func (i Installation) blockers(c connection, policies []networkingv1.NetworkPolicy) (names []string) {
	for _, policy := range policies {
		onIngress := len(policy.Spec.PolicyTypes) == 0 || slices.Contains(policy.Spec.PolicyTypes, networkingv1.PolicyTypeIngress)
		if !onIngress || !selects(&policy.Spec.PodSelector, c.to.labels) {
			continue
		}
		if slices.ContainsFunc(policy.Spec.Ingress, func(rule networkingv1.NetworkPolicyIngressRule) bool { return i.admits(rule, c) }) {
			return nil
		}
		names = append(names, policy.Namespace+"/"+policy.Name)
	}
	slices.Sort(names)
	return names
}

func (i Installation) admits(rule networkingv1.NetworkPolicyIngressRule, c connection) bool {
	isCaller := func(peer networkingv1.NetworkPolicyPeer) bool {
		switch {
		case peer.IPBlock != nil:
			return true // Pods have no lasting address to judge it by.
		case peer.NamespaceSelector == nil:
			return c.from.namespace == c.to.namespace && selects(peer.PodSelector, c.from.labels)
		}
		return selects(peer.NamespaceSelector, i.NamespaceLabels[c.from.namespace]) && selects(peer.PodSelector, c.from.labels)
	}
	return (len(rule.From) == 0 || slices.ContainsFunc(rule.From, isCaller)) && (len(rule.Ports) == 0 || slices.ContainsFunc(rule.Ports, c.uses))
}

func (c connection) uses(port networkingv1.NetworkPolicyPort) bool {
	switch {
	case port.Protocol != nil && *port.Protocol != corev1.ProtocolTCP:
		return false
	case port.Port == nil:
		return true
	case port.Port.Type == intstr.String:
		// The ports of function pods are not known, so any name may be theirs.
		return c.to.ports == nil || slices.ContainsFunc(c.to.ports, func(p corev1.ContainerPort) bool {
			return p.Name == port.Port.StrVal && p.ContainerPort == c.port
		})
	}
	return port.Port.IntVal <= c.port && c.port <= *cmp.Or(port.EndPort, &port.Port.IntVal)
}

func selects(selector *metav1.LabelSelector, set labels.Set) bool {
	parsed, err := metav1.LabelSelectorAsSelector(cmp.Or(selector, &metav1.LabelSelector{}))
	return err == nil && parsed.Matches(set)
}
