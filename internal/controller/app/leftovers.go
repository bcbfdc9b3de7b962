package functionapp

import (
	"context"
	"errors"
	"fmt"

	fv1 "github.com/fission/fission/pkg/apis/core/v1"
	appsv1 "k8s.io/api/apps/v1"
	autoscalingv2 "k8s.io/api/autoscaling/v2"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/internal/app/rollout"
	"functionapp.dev/operator/internal/fission"
)

// +kubebuilder:rbac:groups="",resources=pods;services,verbs=deletecollection
// +kubebuilder:rbac:groups=apps,resources=deployments,verbs=deletecollection
// +kubebuilder:rbac:groups=autoscaling,resources=horizontalpodautoscalers,verbs=deletecollection

// A backup of a whole namespace also brings the Deployments, Services and pods that Fission had made.
// Fission knows them by UIDs that no object has any more, so it neither uses nor removes them, and they hold quota.

// noteLeftover is told of a workload that was made for none of the app's Functions.
func (p *pass) noteLeftover(workload client.Object) {
	if p.saved != nil && workload.GetLabels()[v1alpha1.InstanceLabel] != "" && len(workload.GetOwnerReferences()) == 0 && workload.GetDeletionTimestamp() == nil {
		p.leftovers = append(p.leftovers, workload)
	}
}

// removeLeftovers acts when it sees some, and once more when the restore is over, for the kinds that are not watched.
func (p *pass) removeLeftovers(ctx context.Context, obs rollout.Observation) error {
	if !p.memory.restored || p.app.DeletionTimestamp != nil {
		return nil
	}
	end := obs.LastRestoredAt.Add(rollout.RestorePatience)
	over := !obs.Now.Before(end)
	if !over {
		p.wakeBy(end)
	}
	if !over && len(p.leftovers) == 0 {
		return nil
	}
	// From the API server, since a Function that the cache lacks would lose its pods.
	var functions fv1.FunctionList
	var environments, pools fv1.EnvironmentList
	here, own := client.InNamespace(p.app.Namespace), client.MatchingLabels{v1alpha1.AppLabel: p.app.Name}
	if err := errors.Join(p.live.List(ctx, &functions, here, own), p.live.List(ctx, &environments, here, own),
		p.live.List(ctx, &pools, here, client.HasLabels{v1alpha1.PoolLabel})); err != nil {
		return err
	}
	err := errors.Join(p.deleteWorkloads(ctx, fission.LeftByFunctions(p.app.Name, functions.Items)),
		p.deleteWorkloads(ctx, fission.LeftByEnvironments(p.app.Name, environments.Items)))
	if err != nil || !over {
		return err
	}
	err = p.deleteWorkloads(ctx, fission.LeftByPools(pools.Items))
	for i := range pools.Items {
		err = errors.Join(err, p.removeUnusedPool(ctx, &pools.Items[i]))
	}
	p.memory.restored = err != nil
	return err
}

// deleteWorkloads goes from the top down, so that nothing is replaced.
func (p *pass) deleteWorkloads(ctx context.Context, selector labels.Selector) error {
	kinds := []client.Object{&autoscalingv2.HorizontalPodAutoscaler{}, &appsv1.Deployment{}, &appsv1.ReplicaSet{}, &corev1.Pod{}, &corev1.Service{}}
	for _, kind := range kinds {
		err := p.client.DeleteAllOf(ctx, kind, client.InNamespace(p.app.Namespace), client.MatchingLabelsSelector{Selector: selector},
			client.PropagationPolicy(metav1.DeletePropagationBackground), client.GracePeriodSeconds(1))
		if err != nil {
			return fmt.Errorf("deleting what a backup brought back: %w", err)
		}
	}
	return nil
}
