package app

import (
	"context"
	"errors"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/sets"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/internal/app/quota"
	"functionapp.dev/operator/internal/app/rollout"
	"functionapp.dev/operator/internal/controller/children"
)

// observeQuota adds to an observation what the namespace's quota has room for, now and once old pods are gone.
func observeQuota(ctx context.Context, c children.Clients, obs *rollout.Observation, memory *observedMemory) error {
	var (
		quotas         corev1.ResourceQuotaList
		ranges         corev1.LimitRangeList
		pods, builders corev1.PodList
		apps           v1alpha1.FunctionAppList
	)
	namespace := client.InNamespace(obs.App.Namespace)
	err := errors.Join(c.Cache.List(ctx, &quotas, namespace), c.Cache.List(ctx, &ranges, namespace))
	if err == nil && len(quotas.Items) > 0 {
		here := []client.ListOption{namespace, client.UnsafeDisableDeepCopy}
		err = errors.Join(c.Cache.List(ctx, &pods, here...), c.Fission.Reader().List(ctx, &builders, here...), c.Cache.List(ctx, &apps, here...))
	}
	if err != nil {
		return err
	}
	obs.Budget = quota.NewBudget(quotas.Items, ranges.Items, slices.Concat(pods.Items, builders.Items))

	leaving := leavingInstances(apps.Items, pods.Items)
	if !leaving.IsSuperset(memory.leaving) {
		memory.quotaFreedAt = obs.Now
	}
	memory.leaving, obs.LeavingInstances, obs.QuotaFreedAt = leaving, sets.List(leaving), memory.quotaFreedAt

	// A warm instance gives its quota up for any app that waits.
	if hasWarmInstance(obs.App) {
		waiting, err := listApps(ctx, c.Cache, obs.App.Namespace, needIndex, needsQuota)
		obs.QuotaPressure = len(waiting) > 0
		return err
	}
	return nil
}

// leavingInstances names the instances of any app that are about to give their quota back.
func leavingInstances(apps []v1alpha1.FunctionApp, pods []corev1.Pod) sets.Set[string] {
	live, leaving := sets.New[string](), sets.New[string]()
	for i := range apps {
		for _, instance := range apps[i].Status.Instances {
			if rollout.Live(instance) {
				live.Insert(instance.Name)
			} else if instance.Served {
				leaving.Insert(instance.Name)
			}
		}
	}
	for i := range pods {
		if name := pods[i].Labels[v1alpha1.InstanceLabel]; pods[i].DeletionTimestamp != nil && name != "" && !live.Has(name) {
			leaving.Insert(name) // Its app's status no longer lists it.
		}
	}
	return leaving
}
