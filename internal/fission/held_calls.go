package fission

import (
	"slices"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
)

// releasePeriod lets the executor, which looks once a second, see a ready pod, and the routers send it what they held.
const releasePeriod = 5 * time.Second

// takePeriod lets a waiting call take a pool's new pod, whose time of readiness is rounded down to a second.
const takePeriod = 2 * time.Second

// Unavailable reports whether a Deployment counts no ready pod. The executor goes by that count, which lags behind
// the pods while Kubernetes' controllers are busy or reconnect, and has the routers hold calls until it rises.
func Unavailable(deployment *appsv1.Deployment) bool {
	return deployment != nil && deployment.Status.AvailableReplicas == 0
}

// MayHoldCalls reports whether routers may still hold calls for a Function that left the route at a given time.
// They hold each call that comes while no pod counts as ready, and no guard can count those. A pooled one has no Deployment.
func MayHoldCalls(deployment *appsv1.Deployment, pods []corev1.Pod, leftRoute, now time.Time) bool {
	arriving := false
	for i := range pods {
		pod := &pods[i]
		if !PodReady(pod) {
			arriving = arriving || PodObstacle(pod) == nil && RuntimeStatus(pod).RestartCount == 0
			continue
		}
		// The conditions' times are rounded down to a second.
		readyBy := slices.MaxFunc([]time.Time{readySince(pod), availableSince(deployment)}, time.Time.Compare).Add(time.Second)
		if !Unavailable(deployment) && (readyBy.Before(leftRoute) || now.Sub(readyBy) >= releasePeriod) {
			return false
		}
		arriving = true
	}
	return arriving
}

// MayHoldCalls reports whether calls may be waiting in the executor for a pod from this pool.
// A ready pod that nobody takes shows that none is, and a pool that cannot fill will serve none.
func (w PoolWorkloads) MayHoldCalls(now time.Time) bool {
	return w.Exist() && w.Obstacle() == nil && !slices.ContainsFunc(w.Pods, func(pod corev1.Pod) bool {
		return Warm(&pod) && PodReady(&pod) && now.Sub(readySince(&pod)) >= takePeriod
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

func readySince(pod *corev1.Pod) time.Time {
	for _, condition := range pod.Status.Conditions {
		if condition.Type == corev1.PodReady {
			return condition.LastTransitionTime.Time
		}
	}
	return time.Time{}
}
