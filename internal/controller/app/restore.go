package app

import (
	"context"
	"errors"
	"fmt"
	"slices"

	fv1 "github.com/fission/fission/pkg/apis/core/v1"
	appsv1 "k8s.io/api/apps/v1"
	autoscalingv2 "k8s.io/api/autoscaling/v2"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/internal/app/rollout"
	"functionapp.dev/operator/internal/controller/children"
	"functionapp.dev/operator/internal/fission"
)

// +kubebuilder:rbac:groups="",resources=pods;services,verbs=deletecollection
// +kubebuilder:rbac:groups=apps,resources=deployments,verbs=deletecollection
// +kubebuilder:rbac:groups=autoscaling,resources=horizontalpodautoscalers,verbs=deletecollection

// restoreState follows the arrival of an app's objects from a backup.
type restoreState struct {
	// arrived holds the restored objects that the last reconcile had yet to adopt or delete.
	arrived sets.Set[types.UID]
	// needsCleanup says that objects have arrived since the leftovers were last removed.
	needsCleanup bool
}

// update takes in the app's objects, and reports whether any has just arrived.
// Each object counts once, or else one that cannot be written would keep every other restore waiting.
func (s *restoreState) update(set *children.Set) bool {
	arrived := sets.New[types.UID]()
	for _, object := range slices.Concat(set.Unowned, set.Leftovers) {
		arrived.Insert(object.GetUID())
	}
	justArrived := set.Checkpoint != nil && set.App.Status.OriginalUID == "" || !s.arrived.IsSuperset(arrived)
	s.arrived, s.needsCleanup = arrived, s.needsCleanup || justArrived
	return justArrived
}

// removeLeftovers deletes the Deployments, Services and pods that a backup of a whole namespace brings back. Fission knows
// them by UIDs that no object has any more, so it neither uses nor removes them, and they hold quota.
// It acts when it sees some, and once more when the restore is over, for the kinds that are not watched.
func removeLeftovers(ctx context.Context, seen observation, writer *children.Writer, state *restoreState, timers appTimers) error {
	app := seen.App
	if !state.needsCleanup || app.DeletionTimestamp != nil {
		return nil
	}
	end := seen.LastRestoredAt.Add(rollout.RestoreTimeout)
	over := !seen.Now.Before(end)
	if !over {
		if timers.wakeAt(end); len(seen.set.Leftovers) == 0 {
			return nil
		}
	}
	// These come from the API server, since a Function that the cache lacks would lose its pods.
	var functions fv1.FunctionList
	var environments, pools fv1.EnvironmentList
	here, own := client.InNamespace(app.Namespace), client.MatchingLabels{v1alpha1.AppLabel: app.Name}
	if err := errors.Join(writer.Live.List(ctx, &functions, here, own), writer.Live.List(ctx, &environments, here, own),
		writer.Live.List(ctx, &pools, here, client.HasLabels{v1alpha1.PoolLabel})); err != nil {
		return err
	}
	err := errors.Join(deleteWorkloads(ctx, writer.Client, here, fission.OrphansOfFunctions(app.Name, functions.Items)),
		deleteWorkloads(ctx, writer.Client, here, fission.OrphansOfEnvironments(app.Name, environments.Items)))
	if err != nil || !over {
		return err
	}
	err = deleteWorkloads(ctx, writer.Client, here, fission.OrphansOfPools(pools.Items))
	for i := range pools.Items {
		err = errors.Join(err, removeUnusedPool(ctx, writer, app, &pools.Items[i]))
	}
	state.needsCleanup = err != nil
	return err
}

// deleteWorkloads deletes from the top down, so that nothing is replaced.
func deleteWorkloads(ctx context.Context, c client.Client, namespace client.InNamespace, selector labels.Selector) error {
	for _, kind := range []client.Object{&autoscalingv2.HorizontalPodAutoscaler{}, &appsv1.Deployment{}, &appsv1.ReplicaSet{}, &corev1.Pod{}, &corev1.Service{}} {
		err := c.DeleteAllOf(ctx, kind, namespace, client.MatchingLabelsSelector{Selector: selector},
			client.PropagationPolicy(metav1.DeletePropagationBackground), client.GracePeriodSeconds(1))
		if err != nil {
			return fmt.Errorf("deleting what a backup brought back: %w", err)
		}
	}
	return nil
}
