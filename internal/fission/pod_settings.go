package fission

import (
	"slices"

	corev1 "k8s.io/api/core/v1"

	"functionapp.dev/operator/api/v1alpha1"
)

// applyPodSettings applies an app's pod settings, which may be nil, and returns the annotations for its pods.
func applyPodSettings(pod *corev1.PodSpec, settings *v1alpha1.PodSettings) map[string]string {
	if settings == nil {
		return nil
	}
	pod.NodeSelector = retypedValues[string](settings.NodeSelector)
	for _, t := range settings.Tolerations {
		pod.Tolerations = append(pod.Tolerations, corev1.Toleration{
			Key: t.Key, Operator: t.Operator, Value: string(t.Value), Effect: t.Effect, TolerationSeconds: t.TolerationSeconds,
		})
	}
	for _, secret := range settings.ImagePullSecrets {
		if reference := (corev1.LocalObjectReference{Name: string(secret.Name)}); !slices.Contains(pod.ImagePullSecrets, reference) {
			pod.ImagePullSecrets = append(pod.ImagePullSecrets, reference)
		}
	}
	return retypedValues[string](settings.Annotations)
}
