package app

import (
	"context"
	"errors"
	"slices"

	fv1 "github.com/fission/fission/pkg/apis/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/labels"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/internal/controller/children"
	"functionapp.dev/operator/internal/fission"
	"functionapp.dev/operator/internal/kube/statuserr"
)

// ensurePool creates an instance's pool, unless another app has.
func (a instanceApplier) ensurePool(ctx context.Context, instance desiredInstance) error {
	desired := instance.template.Pool(instance.Makeup)
	pool := a.set.Pools[desired.Name]
	switch live := pool.Environment; {
	case live == nil:
		err := a.writer.CreateShared(ctx, desired)
		if apierrors.IsAlreadyExists(err) {
			return relabelPool(ctx, a.writer, desired)
		}
		return err
	case fission.Edited(live):
		return a.healer.resetSpec(ctx, live, desired)
	case anyLacksGuard(pool.Pods) && fission.GuardImageOf(live) != fission.GuardImageOf(desired):
		// A pool keeps the image that it was made with for as long as that works, since any change replaces its pods.
		fission.ResetSpec(live, desired)
		return a.healer.update(ctx, live)
	}
	return nil
}

// relabelPool brings a pool back into the cache after someone has removed its labels.
func relabelPool(ctx context.Context, writer *children.Writer, desired *fv1.Environment) error {
	var found fv1.Environment
	if err := writer.Live.Get(ctx, client.ObjectKeyFromObject(desired), &found); err != nil {
		return errors.Join(client.IgnoreNotFound(err), statuserr.ErrStale)
	}
	if _, labelled := found.Labels[v1alpha1.AppLabel]; labelled {
		return statuserr.ErrStale
	}
	found.Labels = labels.Merge(found.Labels, desired.Labels)
	return writer.Update(ctx, &found)
}

// removeUnusedPool deletes a pool, which may be nil, if no app needs it. An app that starts to need it just now creates it again.
func removeUnusedPool(ctx context.Context, writer *children.Writer, app *v1alpha1.FunctionApp, pool *fv1.Environment) error {
	if pool == nil || slices.Contains(poolsUsed(app), pool.Name) {
		return nil
	}
	users, err := listApps(ctx, writer.Cache, app.Namespace, fission.PoolIndex, pool.Name)
	if err != nil || slices.ContainsFunc(users, func(user reconcile.Request) bool { return user.Name != app.Name }) {
		return err
	}
	// A Function outlives an app that is released or orphaned.
	var functions fv1.FunctionList
	err = writer.Fission.Reader().List(ctx, &functions, client.InNamespace(app.Namespace), client.UnsafeDisableDeepCopy)
	if err != nil || slices.ContainsFunc(functions.Items, func(f fv1.Function) bool { return f.Spec.Environment.Name == pool.Name && f.DeletionTimestamp == nil }) {
		return err
	}
	return writer.Delete(ctx, pool)
}
