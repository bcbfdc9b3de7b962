package fission

import (
	"time"

	corev1 "k8s.io/api/core/v1"
)

// releasePeriod lets the executor, which looks once a second, see a ready pod, and the routers send it what they held.
const releasePeriod = 5 * time.Second

// MayHoldCalls reports whether routers may still hold calls for a Function with these pods, which left the route at a
// given time. They hold each call that comes while no pod is ready, and no guard can count those.
func MayHoldCalls(pods []corev1.Pod, leftRoute, now time.Time) bool {
	arriving := false
	for i := range pods {
		pod := &pods[i]
		if !PodReady(pod) {
			arriving = arriving || PodObstacle(pod) == nil && RuntimeStatus(pod).RestartCount == 0
			continue
		}
		// The condition's time is rounded down to a second.
		readyBy := readySince(pod).Add(time.Second)
		if readyBy.Before(leftRoute) || now.Sub(readyBy) >= releasePeriod {
			return false
		}
		arriving = true
	}
	return arriving
}

func readySince(pod *corev1.Pod) time.Time {
	for _, condition := range pod.Status.Conditions {
		if condition.Type == corev1.PodReady {
			return condition.LastTransitionTime.Time
		}
	}
	return time.Time{}
}
