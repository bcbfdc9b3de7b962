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

// ReadinessChangedAt returns since when a pod has been ready, or has not.
func ReadinessChangedAt(pod *corev1.Pod) time.Time {
	for _, condition := range pod.Status.Conditions {
		if condition.Type == corev1.PodReady {
			return condition.LastTransitionTime.Time
		}
	}
	return pod.CreationTimestamp.Time
}

// RuntimeStatus returns the status of the container that runs the code, empty if there is none yet.
func RuntimeStatus(pod *corev1.Pod) corev1.ContainerStatus {
	return containerStatus(pod, pod.Labels[fv1.ENVIRONMENT_NAME])
}

func containerStatus(pod *corev1.Pod, name string) corev1.ContainerStatus {
	for _, statuses := range [][]corev1.ContainerStatus{pod.Status.ContainerStatuses, pod.Status.InitContainerStatuses} {
		for _, status := range statuses {
			if status.Name == name {
				return status
			}
		}
	}
	return corev1.ContainerStatus{}
}

// OOMKill describes a container that was killed for lack of memory.
type OOMKill struct {
	At time.Time
	// Recovered says that the container is ready again.
	Recovered bool
	// Message names the container and the cure.
	Message string
}

// SidecarOOMKill returns the latest OOM kill of any container of a function pod but the runtime, or nil.
func SidecarOOMKill(pod *corev1.Pod) (kill *OOMKill) {
	for _, status := range slices.Concat(pod.Status.InitContainerStatuses, pod.Status.ContainerStatuses) {
		end := lastTermination(status)
		if status.Name == pod.Labels[fv1.ENVIRONMENT_NAME] || end == nil || end.Reason != "OOMKilled" || kill != nil && kill.At.After(end.FinishedAt.Time) {
			continue
		}
		cure := "raise its memory limit where it is added to the pod, or the default limit in the namespace's LimitRange"
		switch status.Name {
		case fetcherName:
			cure = "ask the administrator to raise fetcher.resource.mem.limits in Fission's chart, or the default limit in the namespace's LimitRange"
		case GuardName:
			cure = "raise resources.limits.memory"
		}
		kill = &OOMKill{
			At: end.FinishedAt.Time, Recovered: status.Ready && !Specializing(pod),
			Message: fmt.Sprintf("container %s ran out of memory; %s", status.Name, cure),
		}
	}
	return kill
}

// PodBlocker returns a failure if a pod cannot be scheduled, an image cannot be pulled, or the guard cannot be installed.
func PodBlocker(pod *corev1.Pod) *v1alpha1.Failure {
	for _, c := range pod.Status.Conditions {
		if c.Type == corev1.PodScheduled && c.Status == corev1.ConditionFalse && c.Reason == corev1.PodReasonUnschedulable {
			return v1alpha1.Failuref(v1alpha1.ReasonUnschedulable, "no node can take the pod; add one, lower spec.resources.requests, or loosen spec.pod: %s", c.Message)
		}
	}
	if blocker := guardBlocker(containerStatus(pod, GuardName)); blocker != nil {
		return blocker
	}
	for _, status := range pod.Status.ContainerStatuses {
		if pullFailed(status) {
			return v1alpha1.Failuref(v1alpha1.ReasonImagePullFailed,
				"image %s cannot be pulled; check the registry, or the operator's --runtime-image: %s", status.Image, status.State.Waiting.Message)
		}
	}
	return nil
}

// LacksGuard reports whether a pod cannot get the guard from the image that it names.
func LacksGuard(pod corev1.Pod) bool { return guardBlocker(containerStatus(&pod, GuardName)) != nil }

func guardBlocker(installer corev1.ContainerStatus) *v1alpha1.Failure {
	var cause string
	switch end, waiting := lastTermination(installer), installer.State.Waiting; {
	case pullFailed(installer):
		return v1alpha1.Failuref(v1alpha1.ReasonImagePullFailed,
			"the guard's image %s cannot be pulled; ask the administrator to check the operator's --guard-image and --guard-pull-secret: %s",
			installer.Image, waiting.Message)
	case waiting != nil && slices.Contains([]string{"CreateContainerConfigError", "CreateContainerError"}, waiting.Reason):
		cause = waiting.Message
	case end == nil || end.ExitCode == 0 || end.Reason == "OOMKilled": // SidecarOOMKill names the last.
		return nil
	default:
		cause = cmp.Or(strings.TrimSpace(end.Message), fmt.Sprintf("it exited with code %d", end.ExitCode))
	}
	return v1alpha1.Failuref(v1alpha1.ReasonPodRefused,
		"init container %s cannot install the guard from image %s; ask the administrator to check that the operator's --guard-image is one of its own images: %s",
		GuardName, installer.Image, cause)
}

func pullFailed(status corev1.ContainerStatus) bool {
	waiting := status.State.Waiting
	return waiting != nil && slices.Contains([]string{"ErrImagePull", "ImagePullBackOff", "InvalidImageName", "ErrImageNeverPull"}, waiting.Reason)
}

// DeploymentBlocker says why the API server refuses a Deployment's pods.
func DeploymentBlocker(deployment *appsv1.Deployment) *v1alpha1.Failure {
	for _, c := range deployment.Status.Conditions {
		if c.Type != appsv1.DeploymentReplicaFailure || c.Status != corev1.ConditionTrue {
			continue
		}
		// The start of the message names a pod, and so changes with each attempt.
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
