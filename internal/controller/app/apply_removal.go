package app

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	fv1 "github.com/fission/fission/pkg/apis/core/v1"
	appsv1 "k8s.io/api/apps/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/internal/controller/children"
	"functionapp.dev/operator/internal/fission"
	"functionapp.dev/operator/internal/kube/statuserr"
)

// removeInstances deletes the objects of the instances that status marks for removal.
func removeInstances(ctx context.Context, set *children.Set, writer *children.Writer, forced []string) error {
	var errs []error
	for _, instance := range set.App.Status.Instances {
		if instance.State == v1alpha1.InstanceRemoving {
			if err := keepPlaceholders(ctx, set, writer, instance); err != nil {
				return err
			}
			errs = append(errs, removeInstance(ctx, set, writer, instance.Name, slices.Contains(forced, instance.Name)),
				removeUnusedPool(ctx, writer, set.App, set.Pools[fission.PoolName(instance.Makeup)].Environment))
		}
	}
	return errors.Join(errs...)
}

// removeInstance deletes the Function first, and the other objects once that is gone.
func removeInstance(ctx context.Context, set *children.Set, writer *children.Writer, name string, force bool) error {
	objects := set.Instance(name)
	if objects.Function != nil {
		if err := removeFunction(ctx, set, writer, objects.Function, force); err != nil {
			return err
		}
		return removeWorkload(ctx, writer, objects)
	}
	var errs []error
	if objects.Package != nil {
		errs = append(errs, writer.Delete(ctx, objects.Package))
	}
	if objects.Environment != nil {
		errs = append(errs, writer.Delete(ctx, objects.Environment))
	}
	for _, secret := range objects.Secrets {
		errs = append(errs, writer.Delete(ctx, secret))
	}
	return errors.Join(errs...)
}

func removeFunction(ctx context.Context, set *children.Set, writer *children.Writer, function *fv1.Function, force bool) error {
	if function.DeletionTimestamp != nil {
		if !force || len(function.Finalizers) == 0 {
			return nil
		}
		// The garbage collector deletes what Fission's finalizer would have.
		function.Finalizers = nil
		return client.IgnoreNotFound(writer.Update(ctx, function))
	}
	// This is a last safeguard, since one missing Function takes a whole route down.
	for _, trigger := range set.Triggers {
		if slices.Contains(fission.FunctionsOf(trigger), function.Name) && trigger.DeletionTimestamp == nil {
			return statuserr.ErrStale
		}
	}
	return writer.Delete(ctx, function)
}

// removeWorkload deletes from the top down, or else the ReplicaSet would replace each deleted pod.
func removeWorkload(ctx context.Context, writer *children.Writer, objects *children.Instance) error {
	background := client.PropagationPolicy(metav1.DeletePropagationBackground)
	if deployment := objects.Deployment; deployment != nil {
		// While Fission waits for a Deployment to become available, it does not notice the Function's deletion.
		if err := writer.Delete(ctx, deployment, background); err != nil {
			return err
		}
		err := writer.Client.DeleteAllOf(ctx, &appsv1.ReplicaSet{}, client.InNamespace(deployment.Namespace),
			client.MatchingLabels{v1alpha1.InstanceLabel: objects.Function.Name}, background)
		if err != nil {
			return fmt.Errorf("deleting the ReplicaSets of %s: %w", deployment.Name, err)
		}
	}
	// This comes before the garbage collector, since a pod holds quota through its grace period, which cannot be shortened once it has begun.
	for i := range objects.Pods {
		if err := writer.Delete(ctx, &objects.Pods[i], client.GracePeriodSeconds(1)); err != nil {
			return err
		}
	}
	return nil
}

func deleteRevisions(ctx context.Context, set *children.Set, writer *children.Writer, names []string) error {
	var errs []error
	for _, name := range names {
		errs = append(errs, writer.Delete(ctx, set.Revisions[name]))
	}
	return errors.Join(errs...)
}

// leaveOrphans lets go of an app that is deleted with --cascade=orphan. A timer that is set to a single run first gets its schedule back.
func leaveOrphans(ctx context.Context, writer *children.Writer, app *v1alpha1.FunctionApp, now time.Time) error {
	set, err := writer.Read(ctx, app)
	if err != nil {
		return err
	}
	for _, trigger := range set.EventTriggers {
		if timer, isTimer := trigger.(*fv1.TimeTrigger); isTimer && !fission.OneShotEnd(timer).IsZero() {
			fission.EndOneShot(timer, now)
			if err := writer.Update(ctx, timer); client.IgnoreNotFound(err) != nil {
				return err
			}
		}
	}
	return editFinalizer(ctx, writer, app, controllerutil.RemoveFinalizer)
}
