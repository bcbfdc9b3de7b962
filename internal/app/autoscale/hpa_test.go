package autoscale

import (
	"testing"
	"time"

	. "github.com/onsi/gomega"
	autoscalingv2 "k8s.io/api/autoscaling/v2"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

func TestHPAFloor(t *testing.T) {
	const replicas = 4
	now := time.Now()
	for name, c := range map[string]struct {
		noFiguresFor      time.Duration
		limitedBy         string
		seen, least, want int32
	}{
		"it has never had CPU figures":    {time.Second, "", replicas, 2, 2},
		"its figures have just stopped":   {time.Minute, scaleDownLimit, replicas, 1, replicas},
		"its figures stopped long ago":    {time.Hour, "TooManyReplicas", replicas, 1, 1},
		"the CPU needs more pods":         {0, "TooManyReplicas", replicas, 1, replicas},
		"the CPU needs fewer pods":        {0, scaleDownLimit, replicas, 1, replicas - 1},
		"it has not seen the last pod go": {0, scaleDownLimit, replicas + 1, 1, replicas},
		"its minimum has risen since":     {0, scaleDownLimit, replicas, replicas, replicas},
	} {
		t.Run(name, func(t *testing.T) {
			conditions := []autoscalingv2.HorizontalPodAutoscalerCondition{{Type: autoscalingv2.ScalingActive, Status: corev1.ConditionTrue}}
			if c.noFiguresFor > 0 {
				conditions[0].Status, conditions[0].LastTransitionTime = corev1.ConditionFalse, metav1.NewTime(now.Add(-c.noFiguresFor))
			}
			if c.limitedBy != "" {
				conditions = append(conditions,
					autoscalingv2.HorizontalPodAutoscalerCondition{Type: autoscalingv2.ScalingLimited, Status: corev1.ConditionTrue, Reason: c.limitedBy})
			}
			hpa := &autoscalingv2.HorizontalPodAutoscaler{
				Spec:   autoscalingv2.HorizontalPodAutoscalerSpec{MinReplicas: &c.least},
				Status: autoscalingv2.HorizontalPodAutoscalerStatus{CurrentReplicas: c.seen, Conditions: conditions},
			}
			NewWithT(t).Expect(HPAFloor(hpa, replicas, now)).To(Equal(c.want))
		})
	}
}
