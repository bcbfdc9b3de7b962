package fission

import (
	"maps"

	fv1 "github.com/fission/fission/pkg/apis/core/v1"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"

	"functionapp.dev/operator/api/v1alpha1"
)

// MakePlaceholder takes a pod away from its ReplicaSet and from Fission, and gives it to its app. It then goes on asking
// for a node, so that a node autoscaler adds one, after the Function that held one of the executor's workers is gone.
func MakePlaceholder(pod *corev1.Pod, app *v1alpha1.FunctionApp) {
	maps.DeleteFunc(pod.Labels, func(key, _ string) bool {
		return key == v1alpha1.InstanceLabel || key == appsv1.DefaultDeploymentUniqueLabelKey || key == fv1.EXECUTOR_TYPE ||
			key == fv1.FUNCTION_NAME || key == fv1.FUNCTION_UID || key == fv1.ENVIRONMENT_UID
	})
	pod.Labels[v1alpha1.PlaceholderLabel] = "true"
	pod.OwnerReferences = ChildMeta(app, pod.Name).OwnerReferences
}

// PlaceholderOf returns the name of the revision for which a pod is a placeholder, or "".
func PlaceholderOf(pod *corev1.Pod) string {
	if pod.Labels[v1alpha1.PlaceholderLabel] == "" {
		return ""
	}
	return pod.Labels[v1alpha1.AppLabel] + "-" + pod.Labels[v1alpha1.RevisionLabel]
}

// Unschedulable reports whether the scheduler has found no node for a pod.
func Unschedulable(pod corev1.Pod) bool {
	blocker := PodBlocker(&pod)
	return blocker != nil && blocker.Reason == v1alpha1.ReasonUnschedulable
}
