package autoscale

import (
	"slices"

	autoscalingv2 "k8s.io/api/autoscaling/v2"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"
)

// scaleDownLimit is the reason of a HorizontalPodAutoscaler that wants fewer pods than its behavior lets it have.
const scaleDownLimit = "ScaleDownLimit"

// HasCPUFigures reports whether the HorizontalPodAutoscaler works, which takes a metrics server.
func HasCPUFigures(hpa *autoscalingv2.HorizontalPodAutoscaler) bool {
	return slices.ContainsFunc(hpa.Status.Conditions, func(c autoscalingv2.HorizontalPodAutoscalerCondition) bool {
		return c.Type == autoscalingv2.ScalingActive && c.Status == corev1.ConditionTrue
	})
}

// HPAFloor returns the fewest pods that a Deployment can go down to without its HorizontalPodAutoscaler adding some again.
//
// One that may not remove pods says that it would, but not how many. So they go one at a time, each after it has seen the last go.
func HPAFloor(hpa *autoscalingv2.HorizontalPodAutoscaler, replicas int32) int32 {
	least := ptr.Deref(hpa.Spec.MinReplicas, 1)
	switch {
	case !HasCPUFigures(hpa):
		return least
	case hpa.Status.CurrentReplicas == replicas && wantsFewerPods(hpa):
		return max(replicas-1, least)
	default:
		return replicas
	}
}

func wantsFewerPods(hpa *autoscalingv2.HorizontalPodAutoscaler) bool {
	return slices.ContainsFunc(hpa.Status.Conditions, func(c autoscalingv2.HorizontalPodAutoscalerCondition) bool {
		return c.Type == autoscalingv2.ScalingLimited && c.Status == corev1.ConditionTrue && c.Reason == scaleDownLimit
	})
}
