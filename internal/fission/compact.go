package fission

import (
	fv1 "github.com/fission/fission/pkg/apis/core/v1"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/internal/app/build"
)

// Compact is a cache transform that drops the fields that the operator never reads.
// An app's pods and Deployments lose most of their specs, so patch them and never update them.
func Compact(cached any) (any, error) {
	object, ok := cached.(metav1.Object)
	if !ok {
		return cached, nil
	}
	if object.GetManagedFields() != nil {
		object.SetManagedFields(nil)
	}
	if node, isNode := object.(*corev1.Node); isNode {
		node.Annotations, node.Status = nil, corev1.NodeStatus{}
	}
	if _, ofApp := object.GetLabels()[v1alpha1.AppLabel]; !ofApp {
		return cached, nil
	}
	switch object := object.(type) {
	case *appsv1.Deployment:
		object.Spec = appsv1.DeploymentSpec{Replicas: object.Spec.Replicas, Selector: object.Spec.Selector}
	case *corev1.Pod:
		compactPod(object)
	}
	return cached, nil
}

// compactPackage is Compact for Packages. It replaces their code with its checksum, which is all
// that Edited needs, and drops the log of a successful build.
func compactPackage(cached any) (any, error) {
	if pkg, ok := cached.(*fv1.Package); ok {
		pkg.Spec.Source, pkg.Spec.Deployment = withoutCode(pkg.Spec.Source), withoutCode(pkg.Spec.Deployment)
		if build.Succeeded(pkg.Status.BuildLog) {
			pkg.Status.BuildLog = build.SuccessLine
		}
	}
	return Compact(cached)
}

func compactPod(pod *corev1.Pod) {
	containers := make([]corev1.Container, len(pod.Spec.Containers))
	for i, container := range pod.Spec.Containers {
		containers[i] = corev1.Container{Name: container.Name, Resources: container.Resources}
	}
	pod.Spec = corev1.PodSpec{NodeName: pod.Spec.NodeName, Containers: containers}
	for _, statuses := range [][]corev1.ContainerStatus{pod.Status.InitContainerStatuses, pod.Status.ContainerStatuses} {
		for i := range statuses {
			status := &statuses[i]
			status.Resources, status.AllocatedResources, status.VolumeMounts, status.User = nil, nil, nil, nil
		}
	}
}
