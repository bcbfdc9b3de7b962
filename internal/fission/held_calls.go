package fission

import (
	"slices"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
)

// releasePeriod is how long the routers may take to send their held calls to a pod that became ready. The executor polls once a second.
const releasePeriod = 5 * time.Second

// takePeriod is how long a waiting call may need to take a pool's new pod. It allows for the ready time being rounded down to a second.
const takePeriod = 2 * time.Second

// Unavailable reports whether a Deployment's status counts no available pod. The executor makes the routers hold calls until
// that count rises. The count can lag behind the pods while Kubernetes' controllers are busy or reconnect.
func Unavailable(deployment *appsv1.Deployment) bool {
	return deployment != nil && deployment.Status.AvailableReplicas == 0
}

// MayHoldCalls reports whether routers may still hold calls for a Function that left the route
// at a given time. Routers hold each call that arrives while no pod counts as ready, and no
// guard sees those calls. deployment is nil for a pooled Function.
func MayHoldCalls(deployment *appsv1.Deployment, pods []corev1.Pod, leftRoute, now time.Time) bool {
	arriving := false
	for i := range pods {
		pod := &pods[i]
		if !PodReady(pod) {
			arriving = arriving || PodBlocker(pod) == nil && RuntimeStatus(pod).RestartCount == 0
			continue
		}
		// The conditions' times are rounded down to a second.
		readyBy := slices.MaxFunc([]time.Time{ReadinessChangedAt(pod), availableSince(deployment)}, time.Time.Compare).Add(time.Second)
		if !Unavailable(deployment) && (readyBy.Before(leftRoute) || now.Sub(readyBy) >= releasePeriod) {
			return false
		}
		arriving = true
	}
	return arriving
}

// MayHoldCalls reports whether calls may be waiting in the executor for a pod from this pool.
// If a ready pod stays untaken, no call is waiting. If the pool is blocked, none would be served.
func (w PoolWorkloads) MayHoldCalls(now time.Time) bool {
	return w.Exist() && w.Blocker() == nil && !slices.ContainsFunc(w.Pods, func(pod corev1.Pod) bool {
		return Warm(&pod) && PodReady(&pod) && now.Sub(ReadinessChangedAt(&pod)) >= takePeriod
	})
}

func availableSince(deployment *appsv1.Deployment) time.Time {
	if deployment != nil {
		for _, condition := range deployment.Status.Conditions {
			if condition.Type == appsv1.DeploymentAvailable {
				return condition.LastTransitionTime.Time
			}
		}
	}
	return time.Time{}
}
