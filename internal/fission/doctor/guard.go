package doctor

import (
	"cmp"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"functionapp.dev/operator/internal/fission"
)

// checkGuardImage judges by the pods that have tried, since only a node knows what it can pull.
func (i Installation) checkGuardImage() Finding {
	if i.GuardlessUnread != nil {
		return Finding{Result: Unknown, Message: i.GuardlessUnread.Error(), Cure: "Run this as someone who may list pods in all namespaces"}
	}
	if len(i.Guardless) == 0 {
		return ok("No function pod waits for the guard's image")
	}
	// The same pod is named each time, so that the operator does not log the same trouble again.
	pod := slices.MinFunc(i.Guardless, func(a, b corev1.Pod) int {
		return cmp.Or(a.CreationTimestamp.Compare(b.CreationTimestamp.Time), cmp.Compare(a.Namespace, b.Namespace), cmp.Compare(a.Name, b.Name))
	})
	return Finding{
		Result:  Failed,
		Message: fmt.Sprintf("Function pods such as %s/%s cannot get the guard from image %s, so they do not start", pod.Namespace, pod.Name, guardImageOf(pod)),
		Cure: "Set the operator's --guard-image to a copy of its image that every node can pull, or put a pull secret into each namespace " +
			fmt.Sprintf("that has apps and name it in --guard-pull-secret. See the cause with: kubectl describe pod %s --namespace %s", pod.Name, pod.Namespace),
	}
}

func guardImageOf(pod corev1.Pod) string {
	for _, status := range pod.Status.InitContainerStatuses {
		if status.Name == fission.GuardName {
			return status.Image
		}
	}
	return ""
}
