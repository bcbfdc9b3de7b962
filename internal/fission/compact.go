package fission

import (
	fv1 "github.com/fission/fission/pkg/apis/core/v1"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/internal/intern"
)

// Compact is a cache's transform that makes the objects of apps small. Their
// pods and Deployments lose most of their specs, so neither may be written back whole.
func Compact(cached any) (any, error) {
	object, ok := cached.(metav1.Object)
	if !ok {
		return cached, nil
	}
	if object.GetManagedFields() != nil {
		object.SetManagedFields(nil)
	}
	if _, ofApp := object.GetLabels()[v1alpha1.AppLabel]; !ofApp {
		return cached, nil
	}
	intern.Metadata(object)
	switch object := object.(type) {
	case *fv1.Environment:
		object.Spec.Resources = intern.Resources(object.Spec.Resources)
	case *appsv1.Deployment:
		object.Spec = appsv1.DeploymentSpec{Replicas: object.Spec.Replicas, Selector: object.Spec.Selector}
		if selector := object.Spec.Selector; selector != nil {
			selector.MatchLabels = intern.Labels(selector.MatchLabels)
		}
	case *corev1.Pod:
		compactPod(object)
	}
	return cached, nil
}

func compactPod(pod *corev1.Pod) {
	containers := make([]corev1.Container, len(pod.Spec.Containers))
	for i, container := range pod.Spec.Containers {
		containers[i] = corev1.Container{Name: container.Name, Resources: intern.Resources(container.Resources)}
	}
	pod.Spec = corev1.PodSpec{Containers: containers}
	for i := range pod.Status.ContainerStatuses {
		status := &pod.Status.ContainerStatuses[i]
		status.Resources, status.AllocatedResources, status.VolumeMounts, status.User = nil, nil, nil, nil
	}
}
