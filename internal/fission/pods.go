package fission

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	fv1 "github.com/fission/fission/pkg/apis/core/v1"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"functionapp.dev/operator/api/v1alpha1"
)

// MadeFor reports whether Fission made a pod or Deployment for this very Function, and not for an earlier one of its name.
func MadeFor(object client.Object, function *fv1.Function) bool {
	return function != nil && object.GetLabels()[fv1.FUNCTION_UID] == string(function.UID)
}

// PodReady reports whether a pod is in its Service.
func PodReady(pod *corev1.Pod) bool {
	return !Specializing(pod) && slices.ContainsFunc(pod.Status.Conditions, func(c corev1.PodCondition) bool {
		return c.Type == corev1.PodReady && c.Status == corev1.ConditionTrue
	})
}

// RuntimeStatus returns the status of the container that runs the code, empty if there is none yet.
func RuntimeStatus(pod *corev1.Pod) corev1.ContainerStatus {
	return containerStatus(pod, pod.Labels[fv1.ENVIRONMENT_NAME])
}

func containerStatus(pod *corev1.Pod, name string) corev1.ContainerStatus {
	for _, status := range pod.Status.ContainerStatuses {
		if status.Name == name {
			return status
		}
	}
	return corev1.ContainerStatus{}
}

// MemoryKill is the end of a container for want of memory.
type MemoryKill struct {
	At time.Time
	// Recovered says that the container is ready again.
	Recovered bool
	// Message names the container and the cure.
	Message string
}

// SidecarKill returns the latest among a function pod's containers other than the runtime, or nil.
func SidecarKill(pod *corev1.Pod) (kill *MemoryKill) {
	for _, status := range slices.Concat(pod.Status.InitContainerStatuses, pod.Status.ContainerStatuses) {
		end := cmp.Or(status.State.Terminated, status.LastTerminationState.Terminated)
		if status.Name == pod.Labels[fv1.ENVIRONMENT_NAME] || end == nil || end.Reason != "OOMKilled" || kill != nil && kill.At.After(end.FinishedAt.Time) {
			continue
		}
		cure := "raise its memory limit where it is added to the pod"
		if status.Name == fetcherName {
			cure = "ask the administrator to raise fetcher.resource.mem.limits in Fission's chart"
		}
		kill = &MemoryKill{
			At: end.FinishedAt.Time, Recovered: status.Ready && !Specializing(pod),
			Message: fmt.Sprintf("container %s ran out of memory; %s, or the default limit in the namespace's LimitRange", status.Name, cure),
		}
	}
	return kill
}

// PodObstacle says what outside a pod keeps it from starting.
func PodObstacle(pod *corev1.Pod) *v1alpha1.Failure {
	for _, c := range pod.Status.Conditions {
		if c.Type == corev1.PodScheduled && c.Status == corev1.ConditionFalse && c.Reason == corev1.PodReasonUnschedulable {
			return v1alpha1.Failuref(v1alpha1.ReasonUnschedulable, "no node can take the pod; add one, or lower spec.resources.requests: %s", c.Message)
		}
	}
	for _, status := range pod.Status.ContainerStatuses {
		if status.State.Waiting == nil {
			continue
		}
		switch status.State.Waiting.Reason {
		case "ErrImagePull", "ImagePullBackOff", "InvalidImageName", "ErrImageNeverPull":
			return v1alpha1.Failuref(v1alpha1.ReasonImagePullFailed,
				"image %s cannot be pulled; see to the registry, or to the operator's --runtime-image: %s", status.Image, status.State.Waiting.Message)
		}
	}
	return nil
}

// DeploymentObstacle says why the API server refuses a Deployment's pods.
func DeploymentObstacle(deployment *appsv1.Deployment) *v1alpha1.Failure {
	for _, c := range deployment.Status.Conditions {
		if c.Type != appsv1.DeploymentReplicaFailure || c.Status != corev1.ConditionTrue {
			continue
		}
		// What comes before names a pod, which is another one each time.
		cause := c.Message
		if _, after, found := strings.Cut(cause, " is forbidden: "); found {
			cause = after
		}
		if strings.Contains(cause, "exceeded quota") {
			return v1alpha1.Failuref(v1alpha1.ReasonQuotaExceeded, "%s; raise the quota, or lower spec.resources", cause)
		}
		return v1alpha1.Failuref(v1alpha1.ReasonPodRefused, "the API server refuses the pod: %s", cause)
	}
	return nil
}
