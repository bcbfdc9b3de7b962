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

// functionLabels are those that all pods of apps have. No policy can have foreseen the values of the others.
var functionLabels = labels.Set{"executorType": "newdeploy", v1alpha1.AppLabel: "", v1alpha1.InstanceLabel: ""}

// party is one end of a connection.
type party struct {
	name, namespace string
	labels          labels.Set
	ports           []corev1.ContainerPort
}

// link is a connection that must be possible.
type link struct {
	from, to party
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
	var faults, cures []string
	for _, l := range i.links(slices.Sorted(maps.Keys(policies))) {
		if blockers := i.blockers(l, policies[l.to.namespace]); len(blockers) > 0 {
			faults = append(faults, fmt.Sprintf("%s keeps %s from port %d of %s", strings.Join(blockers, " with "), l.from.name, l.port, l.to.name))
			cures = append(cures, fmt.Sprintf("in namespace %s, pods labelled %s of namespace %s to port %d",
				l.to.namespace, l.from.labels, l.from.namespace, l.port))
		}
	}
	if len(faults) == 0 {
		return ok("No ingress policy blocks the operator or the routers")
	}
	return Finding{Result: Failed, Message: "NetworkPolicy " + some(faults), Cure: "Add a NetworkPolicy that admits, " + some(cures)}
}

func some(items []string) string {
	const most = 6
	if len(items) > most {
		items = append(items[:most:most], fmt.Sprintf("and %d more", len(items)-most))
	}
	return strings.Join(items, "; ")
}

func (i Installation) links(namespaces []string) (links []link) {
	operator := party{name: "the operator", namespace: i.Operator, labels: fission.OperatorLabels}
	routers, hasRouters := i.party(router, "the routers")
	if hasRouters {
		links = append(links, link{operator, routers, 8888}, link{operator, routers, 8080})
	}
	if executors, found := i.party(executor, "the executor"); found {
		links = append(links, link{operator, executors, 8888})
	}
	if store, found := i.party(storage, "storagesvc"); found {
		links = append(links, link{operator, store, 8000})
	}
	for _, namespace := range slices.DeleteFunc(namespaces, func(name string) bool { return name == i.Fission }) {
		functions := party{name: "function pods", namespace: namespace, labels: functionLabels}
		links = append(links, link{operator, functions, guard.Port})
		if hasRouters {
			links = append(links, link{routers, functions, guard.Port})
		}
	}
	return links
}

func (i Installation) party(program, name string) (party, bool) {
	pods := i.podsOf(program)
	if len(pods) == 0 {
		return party{}, false
	}
	lasting := labels.Set(maps.Clone(pods[0].Labels))
	maps.DeleteFunc(lasting, func(key, _ string) bool {
		return strings.HasPrefix(key, "pod-template-") || key == "controller-revision-hash"
	})
	return party{name: name, namespace: i.Fission, labels: lasting, ports: programIn(&pods[0], program).Ports}, true
}

// blockers names the policies that isolate a link's far end, unless one of them admits it.
func (i Installation) blockers(l link, policies []networkingv1.NetworkPolicy) (names []string) {
	for _, policy := range policies {
		onIngress := len(policy.Spec.PolicyTypes) == 0 || slices.Contains(policy.Spec.PolicyTypes, networkingv1.PolicyTypeIngress)
		if !onIngress || !selects(&policy.Spec.PodSelector, l.to.labels) {
			continue
		}
		if slices.ContainsFunc(policy.Spec.Ingress, func(rule networkingv1.NetworkPolicyIngressRule) bool { return i.admits(rule, l) }) {
			return nil
		}
		names = append(names, policy.Namespace+"/"+policy.Name)
	}
	slices.Sort(names)
	return names
}

func (i Installation) admits(rule networkingv1.NetworkPolicyIngressRule, l link) bool {
	isCaller := func(peer networkingv1.NetworkPolicyPeer) bool {
		switch {
		case peer.IPBlock != nil:
			return true // Pods have no lasting address to judge it by.
		case peer.NamespaceSelector == nil:
			return l.from.namespace == l.to.namespace && selects(peer.PodSelector, l.from.labels)
		}
		return selects(peer.NamespaceSelector, i.NamespaceLabels[l.from.namespace]) && selects(peer.PodSelector, l.from.labels)
	}
	return (len(rule.From) == 0 || slices.ContainsFunc(rule.From, isCaller)) && (len(rule.Ports) == 0 || slices.ContainsFunc(rule.Ports, l.uses))
}

func (l link) uses(port networkingv1.NetworkPolicyPort) bool {
	switch {
	case port.Protocol != nil && *port.Protocol != corev1.ProtocolTCP:
		return false
	case port.Port == nil:
		return true
	case port.Port.Type == intstr.String:
		// The ports of function pods are not known, so any name may be theirs.
		return l.to.ports == nil || slices.ContainsFunc(l.to.ports, func(p corev1.ContainerPort) bool {
			return p.Name == port.Port.StrVal && p.ContainerPort == l.port
		})
	}
	return port.Port.IntVal <= l.port && l.port <= *cmp.Or(port.EndPort, &port.Port.IntVal)
}

func selects(selector *metav1.LabelSelector, set labels.Set) bool {
	parsed, err := metav1.LabelSelectorAsSelector(cmp.Or(selector, &metav1.LabelSelector{}))
	return err == nil && parsed.Matches(set)
}
