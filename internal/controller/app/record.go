package app

import (
	"context"

	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/internal/app/rollout"
	"functionapp.dev/operator/internal/controller/children"
	"functionapp.dev/operator/internal/kube/statuserr"
	"functionapp.dev/operator/internal/telemetry/timeline"
)

// record makes a decision durable. The optimistic lock refuses one that was made on a stale app.
func (r *Reconciler) record(ctx context.Context, set *children.Set, plan rollout.Plan, writer *children.Writer, terminating bool) error {
	for name, status := range plan.History {
		revision := set.Revisions[name]
		revision.Status = status
		if err := writer.UpdateStatus(ctx, revision); client.IgnoreNotFound(err) != nil {
			return err
		}
	}
	app := set.App
	ended := timeline.Advance(app, &plan.Status, r.Clock.Now())
	if !equality.Semantic.DeepEqual(app.Status, plan.Status) {
		app.Status = plan.Status
		if err := writer.UpdateStatus(ctx, app); err != nil {
			return err
		}
		for _, event := range plan.Events {
			ctrl.LoggerFrom(ctx).Info(event.Message, append(timeline.LogFields(app, ended), "reason", event.Reason)...)
			if !terminating { // A terminating namespace takes no new event.
				r.events.Eventf(app, nil, event.Type, event.Reason, "Reconcile", "%s", event.Message)
			}
		}
		r.Report(ctx, ended)
	}
	return writeCheckpoint(ctx, writer, app, plan.Checkpoint)
}

// writeCheckpoint comes before traffic moves, so that no backup holds a route that is ahead of its app.
func writeCheckpoint(ctx context.Context, writer *children.Writer, app *v1alpha1.FunctionApp, checkpoint *rollout.Checkpoint) error {
	if checkpoint == nil {
		return nil
	}
	text := checkpoint.String()
	if app.Annotations[v1alpha1.CheckpointAnnotation] == text {
		return nil
	}
	annotated := app.DeepCopy()
	metav1.SetMetaDataAnnotation(&annotated.ObjectMeta, v1alpha1.CheckpointAnnotation, text)
	err := writer.Patch(ctx, "annotating", annotated, client.MergeFromWithOptions(app, client.MergeFromWithOptimisticLock{}))
	switch {
	case err == nil:
		*app = *annotated
	case statuserr.IgnoreStale(err) != nil:
		// A policy that refuses the annotation must not keep a failing release from being rolled back.
		ctrl.LoggerFrom(ctx).Error(err, "Could not write the checkpoint, so a backup of this app would be out of date")
		err = nil
	}
	return err
}
