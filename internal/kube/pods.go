package kube

import corev1 "k8s.io/api/core/v1"

// PodEnded reports whether a pod's containers have stopped for good. It then holds no quota, and answers nothing.
func PodEnded(pod *corev1.Pod) bool {
	return pod.Status.Phase == corev1.PodSucceeded || pod.Status.Phase == corev1.PodFailed
}
