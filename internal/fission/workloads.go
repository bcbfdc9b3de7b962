package fission

import (
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"

	"functionapp.dev/operator/api/v1alpha1"
)

// ShedWorkload keeps an app's pods and Deployments small in the cache, and leaves other objects alone.
// Of a pod's spec only the containers' resources stay, so neither kind may be written back whole.
func ShedWorkload(object any) {
	switch object := object.(type) {
	case *appsv1.Deployment:
		if _, ofApp := object.Labels[v1alpha1.AppLabel]; ofApp {
			object.Spec = appsv1.DeploymentSpec{Replicas: object.Spec.Replicas, Selector: object.Spec.Selector}
		}
	case *corev1.Pod:
		if _, ofApp := object.Labels[v1alpha1.AppLabel]; ofApp {
			containers := make([]corev1.Container, len(object.Spec.Containers))
			for i, container := range object.Spec.Containers {
				containers[i] = corev1.Container{Name: container.Name, Resources: container.Resources}
			}
			object.Spec = corev1.PodSpec{Containers: containers}
			for i := range object.Status.ContainerStatuses {
				status := &object.Status.ContainerStatuses[i]
				status.Resources, status.AllocatedResources, status.VolumeMounts, status.User = nil, nil, nil, nil
			}
		}
	}
}
