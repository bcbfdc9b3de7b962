package source

import (
	"cmp"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/component-helpers/scheduling/corev1/nodeaffinity"
	"k8s.io/utils/ptr"

	"functionapp.dev/operator/api/v1alpha1"
)

func checkAffinity(affinity *corev1.Affinity) *v1alpha1.Failure {
	if affinity == nil {
		return nil
	}
	return cmp.Or(
		checkNodeAffinity(ptr.Deref(affinity.NodeAffinity, corev1.NodeAffinity{})),
		checkPodAffinity("podAffinity", ptr.Deref(affinity.PodAffinity, corev1.PodAffinity{})),
		checkPodAffinity("podAntiAffinity", corev1.PodAffinity(ptr.Deref(affinity.PodAntiAffinity, corev1.PodAntiAffinity{}))),
	)
}

func checkNodeAffinity(affinity corev1.NodeAffinity) (failure *v1alpha1.Failure) {
	_, err := nodeaffinity.NewPreferredSchedulingTerms(affinity.PreferredDuringSchedulingIgnoredDuringExecution)
	if required := affinity.RequiredDuringSchedulingIgnoredDuringExecution; required != nil && err == nil {
		if len(required.NodeSelectorTerms) == 0 {
			return invalidSettings("pod.affinity.nodeAffinity has no nodeSelectorTerms, so no node would do; add one")
		}
		_, err = nodeaffinity.NewNodeSelector(required)
	}
	if err != nil {
		return invalidSettings("pod.affinity.nodeAffinity is not valid: %.300v", err)
	}
	for _, preferred := range affinity.PreferredDuringSchedulingIgnoredDuringExecution {
		failure = cmp.Or(failure, checkWeight("nodeAffinity", preferred.Weight))
	}
	return failure
}

func checkPodAffinity(field string, affinity corev1.PodAffinity) *v1alpha1.Failure {
	terms := slices.Clone(affinity.RequiredDuringSchedulingIgnoredDuringExecution)
	for _, preferred := range affinity.PreferredDuringSchedulingIgnoredDuringExecution {
		if failure := checkWeight(field, preferred.Weight); failure != nil {
			return failure
		}
		terms = append(terms, preferred.PodAffinityTerm)
	}
	for _, term := range terms {
		switch _, err := metav1.LabelSelectorAsSelector(term.LabelSelector); {
		case len(term.Namespaces) > 0 || term.NamespaceSelector != nil:
			return invalidSettings("pod.affinity.%s reaches into other namespaces, where it could follow their pods or keep them off a node; "+
				"remove namespaces and namespaceSelector", field)
		case len(validation.IsQualifiedName(term.TopologyKey)) > 0:
			return invalidSettings("pod.affinity.%s has the topologyKey %.100q; use a node's label, such as %s", field, term.TopologyKey, corev1.LabelHostname)
		case err != nil:
			return invalidSettings("pod.affinity.%s has a labelSelector that is not valid: %.300v", field, err)
		}
	}
	return nil
}

func checkWeight(field string, weight int32) *v1alpha1.Failure {
	if weight < 1 || weight > 100 {
		return invalidSettings("pod.affinity.%s has the weight %d; it must be from 1 to 100", field, weight)
	}
	return nil
}
