package build

import (
	"cmp"
	"slices"
	"strings"

	"github.com/go-logr/logr"
	corev1 "k8s.io/api/core/v1"
	helpers "k8s.io/component-helpers/scheduling/corev1"
	"k8s.io/component-helpers/scheduling/corev1/nodeaffinity"
)

// Architecture chooses the processor architecture on which a pod's code is built, and then has to run. The first of
// preferred that suits the pod wins. If no node suits it yet, as when its node pool is empty, the pod's own selectors decide.
func Architecture(pod *corev1.Pod, nodes []corev1.Node, preferred ...string) string {
	var found []string
	required := nodeaffinity.GetRequiredNodeAffinity(pod)
	for i := range nodes {
		node := &nodes[i]
		if architecture := node.Labels[corev1.LabelArchStable]; architecture != "" && !slices.Contains(found, architecture) {
			if matches, _ := required.Match(node); matches && tolerates(pod, node) {
				found = append(found, architecture)
			}
		}
	}
	if len(found) == 0 {
		found = selectedArchitectures(pod.Spec)
	}
	for _, architecture := range preferred {
		if slices.Contains(found, architecture) {
			return architecture
		}
	}
	slices.Sort(found)
	return cmp.Or(append(found, preferred...)...)
}

// tolerates ignores the taints of a node that is only cordoned or unwell, so that a drain starts no build.
func tolerates(pod *corev1.Pod, node *corev1.Node) bool {
	_, repelled := helpers.FindMatchingUntoleratedTaint(logr.Discard(), node.Spec.Taints, pod.Spec.Tolerations, func(taint *corev1.Taint) bool {
		return taint.Effect != corev1.TaintEffectPreferNoSchedule && !strings.HasPrefix(taint.Key, "node.kubernetes.io/")
	}, false)
	return !repelled
}

func selectedArchitectures(pod corev1.PodSpec) (selected []string) {
	if architecture := pod.NodeSelector[corev1.LabelArchStable]; architecture != "" {
		return []string{architecture}
	}
	if pod.Affinity == nil || pod.Affinity.NodeAffinity == nil || pod.Affinity.NodeAffinity.RequiredDuringSchedulingIgnoredDuringExecution == nil {
		return nil
	}
	for _, term := range pod.Affinity.NodeAffinity.RequiredDuringSchedulingIgnoredDuringExecution.NodeSelectorTerms {
		for _, requirement := range term.MatchExpressions {
			if requirement.Key == corev1.LabelArchStable && requirement.Operator == corev1.NodeSelectorOpIn {
				selected = append(selected, requirement.Values...)
			}
		}
	}
	return selected
}
