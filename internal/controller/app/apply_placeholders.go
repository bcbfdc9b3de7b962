package app

import (
	"context"
	"errors"
	"slices"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/internal/app/rollout"
	"functionapp.dev/operator/internal/controller/children"
	"functionapp.dev/operator/internal/fission"
)

// keepPlaceholders keeps the pods of an instance that is given up for lack of a node. Those that
// have a node stay too, or the others would take their room and the autoscaler would add none.
func keepPlaceholders(ctx context.Context, set *children.Set, writer *children.Writer, instance v1alpha1.Instance) error {
	objects := set.Instance(instance.Name)
	if instance.Served || instance.Pooled() || !set.Callable(instance.Name) || len(set.Placeholders[instance.Revision]) > 0 ||
		!rollout.AwaitsNode(&set.App.Status, instance.Revision) || !slices.ContainsFunc(objects.Pods, fission.Unschedulable) {
		return nil
	}
	for i := range objects.Pods {
		pod := &objects.Pods[i]
		patch := client.MergeFrom(pod.DeepCopy())
		fission.MakePlaceholder(pod, set.App)
		if err := writer.Patch(ctx, "keeping", pod, patch); client.IgnoreNotFound(err) != nil {
			return err
		}
	}
	objects.Pods = nil
	return nil
}

// removePlaceholders deletes those that all have a node now, which lets their revision try again, and those that nothing waits for.
func removePlaceholders(ctx context.Context, set *children.Set, writer *children.Writer) error {
	var errs []error
	for revision, pods := range set.Placeholders {
		if rollout.AwaitsNode(&set.App.Status, revision) && slices.ContainsFunc(pods, fission.Unschedulable) {
			continue
		}
		for i := range pods {
			errs = append(errs, writer.Delete(ctx, &pods[i], client.GracePeriodSeconds(1)))
		}
	}
	return errors.Join(errs...)
}
