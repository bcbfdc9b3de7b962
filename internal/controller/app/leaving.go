package functionapp

import (
	"context"
	"errors"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/sets"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/internal/app/rollout"
)

// observeLeaving finds the instances of any app in the namespace that are about to give their quota back.
func (p *pass) observeLeaving(ctx context.Context, obs *rollout.Observation) error {
	var (
		quotas corev1.ResourceQuotaList
		apps   v1alpha1.FunctionAppList
		pods   corev1.PodList
	)
	here := []client.ListOption{client.InNamespace(p.app.Namespace), client.UnsafeDisableDeepCopy}
	if err := p.cache.List(ctx, &quotas, here...); err != nil || len(quotas.Items) == 0 {
		return err
	}
	if err := errors.Join(p.cache.List(ctx, &apps, here...), p.cache.List(ctx, &pods, here...)); err != nil {
		return err
	}
	live, leaving := sets.New[string](), sets.New[string]()
	for i := range apps.Items {
		for _, instance := range apps.Items[i].Status.Instances {
			if rollout.Live(instance) {
				live.Insert(instance.Name)
			} else if instance.Served {
				leaving.Insert(instance.Name)
			}
		}
	}
	for i := range pods.Items {
		if name := pods.Items[i].Labels[v1alpha1.InstanceLabel]; pods.Items[i].DeletionTimestamp != nil && name != "" && !live.Has(name) {
			leaving.Insert(name) // Its app has forgotten it already.
		}
	}
	if !leaving.IsSuperset(p.memory.leaving) {
		p.memory.roomFreedAt = obs.Now
	}
	p.memory.leaving = leaving
	obs.Leaving, obs.RoomFreedAt = sets.List(leaving), p.memory.roomFreedAt
	return nil
}
