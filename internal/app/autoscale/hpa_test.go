package autoscale

import (
	"testing"

	. "github.com/onsi/gomega"
	autoscalingv2 "k8s.io/api/autoscaling/v2"
	corev1 "k8s.io/api/core/v1"
)

func TestHPAFloor(t *testing.T) {
	const replicas = 4
	for name, c := range map[string]struct {
		active            corev1.ConditionStatus
		limitedBy         string
		seen, least, want int32
	}{
		"without CPU figures, only the minimum counts": {corev1.ConditionFalse, "", replicas, 2, 2},
		"the CPU needs more pods":                      {corev1.ConditionTrue, "TooManyReplicas", replicas, 1, replicas},
		"the CPU needs fewer pods":                     {corev1.ConditionTrue, scaleDownLimit, replicas, 1, replicas - 1},
		"it has not seen the last pod go":              {corev1.ConditionTrue, scaleDownLimit, replicas + 1, 1, replicas},
		"its minimum has risen since":                  {corev1.ConditionTrue, scaleDownLimit, replicas, replicas, replicas},
	} {
		t.Run(name, func(t *testing.T) {
			hpa := &autoscalingv2.HorizontalPodAutoscaler{
				Spec: autoscalingv2.HorizontalPodAutoscalerSpec{MinReplicas: &c.least},
				Status: autoscalingv2.HorizontalPodAutoscalerStatus{CurrentReplicas: c.seen, Conditions: []autoscalingv2.HorizontalPodAutoscalerCondition{
					{Type: autoscalingv2.ScalingActive, Status: c.active},
					{Type: autoscalingv2.ScalingLimited, Status: corev1.ConditionTrue, Reason: c.limitedBy},
				}},
			}
			NewWithT(t).Expect(HPAFloor(hpa, replicas)).To(Equal(c.want))
		})
	}
}
