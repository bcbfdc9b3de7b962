package functionapp

import (
	"context"
	"errors"
	"fmt"
	"slices"

	fv1 "github.com/fission/fission/pkg/apis/core/v1"
	appsv1 "k8s.io/api/apps/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/internal/app/rollout"
	"functionapp.dev/operator/internal/fission"
)

func (p *pass) removeInstances(ctx context.Context, plan rollout.Plan) error {
	var errs []error
	for _, instance := range p.app.Status.Instances {
		if instance.State == v1alpha1.InstanceRemoving {
			errs = append(errs, p.removeInstance(ctx, p.objectsOf(instance.Name), slices.Contains(plan.Abandon, instance.Name)),
				p.removeUnusedPool(ctx, p.pools[fission.PoolName(instance.Makeup)].environment))
		}
	}
	return errors.Join(errs...)
}

func (p *pass) removeInstance(ctx context.Context, objects *instanceObjects, abandon bool) error {
	if objects.function != nil {
		return p.removeFunction(ctx, objects, abandon)
	}
	var errs []error
	if objects.pkg != nil {
		errs = append(errs, p.delete(ctx, objects.pkg))
	}
	if objects.environment != nil {
		errs = append(errs, p.delete(ctx, objects.environment))
	}
	for _, secret := range objects.copies {
		errs = append(errs, p.delete(ctx, secret))
	}
	return errors.Join(errs...)
}

func (p *pass) removeFunction(ctx context.Context, objects *instanceObjects, abandon bool) error {
	function := objects.function
	if function.DeletionTimestamp == nil {
		if err := p.requireUnrouted(function); err != nil {
			return err
		}
		if err := p.delete(ctx, function); err != nil {
			return err
		}
	} else if abandon && len(function.Finalizers) > 0 {
		// Owner references collect what Fission's finalizer would have.
		function.Finalizers = nil
		if err := p.update(ctx, function); client.IgnoreNotFound(err) != nil {
			return err
		}
	}
	return p.removeWorkload(ctx, objects)
}

// removeWorkload deletes from the top down, or the ReplicaSet would replace each pod that goes.
func (p *pass) removeWorkload(ctx context.Context, objects *instanceObjects) error {
	background := client.PropagationPolicy(metav1.DeletePropagationBackground)
	if deployment := objects.deployment; deployment != nil {
		// While Fission waits for a Deployment to become available, it does not see the Function go.
		if err := p.delete(ctx, deployment, background); err != nil {
			return err
		}
		err := p.client.DeleteAllOf(ctx, &appsv1.ReplicaSet{}, client.InNamespace(deployment.Namespace),
			client.MatchingLabels{v1alpha1.InstanceLabel: objects.function.Name}, background)
		if err != nil {
			return fmt.Errorf("deleting the ReplicaSets of %s: %w", deployment.Name, err)
		}
	}
	// Ahead of the garbage collector: a pod holds quota through its grace period, which cannot be shortened once it has begun.
	for i := range objects.pods {
		if err := p.delete(ctx, &objects.pods[i], client.GracePeriodSeconds(1)); err != nil {
			return err
		}
	}
	return nil
}

// requireUnrouted is the last line of defence: one missing Function takes a whole route down.
func (p *pass) requireUnrouted(function *fv1.Function) error {
	for _, trigger := range p.triggers {
		if slices.Contains(fission.FunctionsOf(trigger), function.Name) && trigger.DeletionTimestamp == nil {
			return errStale
		}
	}
	return nil
}

// leaveOrphans lets go of an app whose objects are to go on without it. A timer that waits for one beat could not.
func (p *pass) leaveOrphans(ctx context.Context) error {
	if p.Fission.Installed() {
		if err := p.readCallers(ctx); err != nil {
			return err
		}
	}
	for _, caller := range p.callers {
		if timer, isTimer := caller.(*fv1.TimeTrigger); isTimer && !fission.BridgeEnd(timer).IsZero() {
			fission.EndBridge(timer, p.Clock.Now())
			if err := p.update(ctx, timer); client.IgnoreNotFound(err) != nil {
				return err
			}
		}
	}
	return p.editFinalizer(ctx, controllerutil.RemoveFinalizer)
}
