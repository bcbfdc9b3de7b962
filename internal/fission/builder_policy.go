package fission

import (
	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"functionapp.dev/operator/api/v1alpha1"
)

// BuilderIsolation lets only Fission's build manager reach a namespace's builders. The stock
// builder images run whatever command they are sent, beside the build's Secrets.
func BuilderIsolation(fissionNamespace string) networkingv1.NetworkPolicySpec {
	return networkingv1.NetworkPolicySpec{
		PodSelector: metav1.LabelSelector{MatchLabels: map[string]string{BuilderOwnerLabel: BuilderOwner}},
		PolicyTypes: []networkingv1.PolicyType{networkingv1.PolicyTypeIngress},
		Ingress: []networkingv1.NetworkPolicyIngressRule{{From: []networkingv1.NetworkPolicyPeer{{
			NamespaceSelector: &metav1.LabelSelector{MatchLabels: map[string]string{corev1.LabelMetadataName: fissionNamespace}},
			PodSelector:       &metav1.LabelSelector{MatchLabels: map[string]string{"svc": BuilderOwner}},
		}}}},
	}
}

// AllButBuilders selects the pods that another policy may open, since policies add up.
func AllButBuilders() metav1.LabelSelector {
	return metav1.LabelSelector{MatchExpressions: []metav1.LabelSelectorRequirement{
		{Key: BuilderOwnerLabel, Operator: metav1.LabelSelectorOpNotIn, Values: []string{BuilderOwner}},
	}}
}

// BuilderPolicy returns the BuilderIsolation that an app has from its first build on.
func BuilderPolicy(app *v1alpha1.FunctionApp, fissionNamespace string) *networkingv1.NetworkPolicy {
	return &networkingv1.NetworkPolicy{ObjectMeta: ChildMeta(app, "functionapp-builder-"+app.Name), Spec: BuilderIsolation(fissionNamespace)}
}
