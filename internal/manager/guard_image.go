package manager

import (
	"context"
	"errors"
	"fmt"
	"os"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// +kubebuilder:rbac:groups="",resources=pods,verbs=get

// managerContainer is the operator's container in its own pod.
const managerContainer = "manager"

// ownImage returns the image that the operator runs, which also holds its guard. The pod is the one place
// that has the right name, however the operator was installed and whatever has rewritten its image.
func ownImage(ctx context.Context, live client.Reader) (string, error) {
	key := client.ObjectKey{Namespace: os.Getenv("POD_NAMESPACE"), Name: os.Getenv("POD_NAME")}
	if key.Namespace == "" || key.Name == "" {
		return "", errors.New("POD_NAME and POD_NAMESPACE do not name the operator's pod")
	}
	var pod corev1.Pod
	if err := live.Get(ctx, key, &pod); err != nil {
		return "", fmt.Errorf("the operator's pod cannot be read: %w", err)
	}
	for _, container := range pod.Spec.Containers {
		if container.Name == managerContainer {
			return container.Image, nil
		}
	}
	return "", fmt.Errorf("pod %s has no container named %s", key, managerContainer)
}
