package rollout

import (
	"functionapp.dev/operator/api/v1alpha1"
)

// setReplicas sets the least number of pods of each live instance.
func setReplicas(s state) {
	for _, release := range Releases(s.status) {
		if starting := s.instances().starting(release.Revision); starting != nil {
			starting.Replicas = replicasToStart(s, release)
		}
		switch serving := s.instances().named(release.FunctionName); {
		case serving == nil:
		case release != s.status.Stable && mirrorPending(s), release == s.status.Stable && serving.AwakeUntil != nil && !s.reached(serving.AwakeUntil.Time):
			serving.Replicas = max(s.MinReplicas, 1) // These calls do not come through a router, which would start a pod.
		case release != s.status.Stable:
			serving.Replicas = replicasForWeight(s, desiredWeight(s))
		case s.shifting(): // The autoscaler has not seen the new load yet.
			serving.Replicas = clampReplicas(s, serving.Replicas)
		default:
			serving.Replicas, serving.AwakeUntil = s.MinReplicas, nil
		}
	}
}

// replicasToStart is the number of pods that a new instance needs before it takes a release's traffic.
func replicasToStart(s state, release *v1alpha1.Release) int32 {
	if release.FunctionName != "" {
		return max(clampReplicas(s, s.Instances[release.FunctionName].Pods), 1)
	}
	return max(replicasForWeight(s, desiredWeight(s)), 1)
}

// replicasForWeight is the number of pods that can carry a share of stable's load.
func replicasForWeight(s state, weight int32) int32 {
	var running int32
	if stable := s.status.Stable; stable != nil {
		running = s.Instances[stable.FunctionName].Pods
	}
	return clampReplicas(s, (running*weight+99)/100)
}

func clampReplicas(s state, replicas int32) int32 {
	return min(max(replicas, s.MinReplicas), s.MaxReplicas)
}
