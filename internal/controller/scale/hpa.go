package scale

import (
	"context"
	"time"

	autoscalingv2 "k8s.io/api/autoscaling/v2"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"functionapp.dev/operator/internal/app/autoscale"
)

// +kubebuilder:rbac:groups=autoscaling,resources=horizontalpodautoscalers,verbs=get

// hpaPause is how often a HorizontalPodAutoscaler changes its mind, by default.
const hpaPause = 15 * time.Second

// hpaFloor returns the fewest pods that Fission's HorizontalPodAutoscaler would let stand.
func (r *Reconciler) hpaFloor(ctx context.Context, i instance) (int32, error) {
	if time.Since(i.keptForCPUAt) < hpaPause {
		return i.replicas, nil
	}
	var hpa autoscalingv2.HorizontalPodAutoscaler
	if err := r.Live.Get(ctx, client.ObjectKeyFromObject(i.deployment), &hpa); err != nil {
		return 0, client.IgnoreNotFound(err)
	}
	floor := autoscale.HPAFloor(&hpa, i.replicas, r.Clock.Now())
	if floor >= i.replicas && autoscale.FollowsCPU(&hpa, r.Clock.Now()) {
		i.keptForCPUAt = time.Now()
	}
	return floor, nil
}
