package autoscale

import (
	"time"

	autoscalingv2 "k8s.io/api/autoscaling/v2"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"
)

const (
	// scaleDownLimit is the reason of a HorizontalPodAutoscaler that wants fewer pods than its behavior lets it have.
	scaleDownLimit = "ScaleDownLimit"
	// metricsGap is how long CPU figures may be missing before pods go without them. One slow kubelet is enough for a gap.
	metricsGap = 5 * time.Minute
)

// FollowsCPU reports whether the HorizontalPodAutoscaler has CPU figures, or had them a short while ago.
func FollowsCPU(hpa *autoscalingv2.HorizontalPodAutoscaler, now time.Time) bool {
	active := conditionOf(hpa, autoscalingv2.ScalingActive)
	// It has the condition ScalingLimited from its first figures on.
	hadFigures := conditionOf(hpa, autoscalingv2.ScalingLimited).Status != ""
	return active.Status == corev1.ConditionTrue || hadFigures && now.Sub(active.LastTransitionTime.Time) < metricsGap
}

// HPAFloor returns the fewest pods that a Deployment can go down to without its HorizontalPodAutoscaler adding some again.
//
// One that may not remove pods says that it would, but not how many. So they go one at a time, each after it has seen the last go.
func HPAFloor(hpa *autoscalingv2.HorizontalPodAutoscaler, replicas int32, now time.Time) int32 {
	least := ptr.Deref(hpa.Spec.MinReplicas, 1)
	switch {
	case !FollowsCPU(hpa, now):
		return least
	case hpa.Status.CurrentReplicas == replicas && wantsFewerPods(hpa):
		return max(replicas-1, least)
	default:
		return replicas
	}
}

func wantsFewerPods(hpa *autoscalingv2.HorizontalPodAutoscaler) bool {
	return conditionOf(hpa, autoscalingv2.ScalingActive).Status == corev1.ConditionTrue &&
		conditionOf(hpa, autoscalingv2.ScalingLimited).Reason == scaleDownLimit
}

// conditionOf returns an empty condition for one that is missing.
func conditionOf(
	hpa *autoscalingv2.HorizontalPodAutoscaler, kind autoscalingv2.HorizontalPodAutoscalerConditionType,
) autoscalingv2.HorizontalPodAutoscalerCondition {
	for _, condition := range hpa.Status.Conditions {
		if condition.Type == kind {
			return condition
		}
	}
	return autoscalingv2.HorizontalPodAutoscalerCondition{}
}
