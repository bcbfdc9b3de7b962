// Package release orphans the objects of an app or a tenant, and deletes the owner. It needs
// no operator, restarts nothing, and may be interrupted and run again.
package release

import (
	"context"
	"fmt"
	"slices"
	"time"

	fv1 "github.com/fission/fission/pkg/apis/core/v1"
	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/util/retry"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/internal/fission"
)

const pollInterval = 100 * time.Millisecond

var (
	revisionKind = v1alpha1.GroupVersion.WithKind("FunctionRevision")
	triggerKind  = fv1.SchemeGroupVersion.WithKind("HTTPTrigger")
	timerKind    = fv1.SchemeGroupVersion.WithKind("TimeTrigger")
	appKinds     = []schema.GroupVersionKind{
		triggerKind, timerKind, fv1.SchemeGroupVersion.WithKind("Function"),
		fv1.SchemeGroupVersion.WithKind("Package"), fv1.SchemeGroupVersion.WithKind("Environment"), corev1.SchemeGroupVersion.WithKind("Secret"),
	}
	tenantKinds = []schema.GroupVersionKind{
		corev1.SchemeGroupVersion.WithKind("ResourceQuota"), corev1.SchemeGroupVersion.WithKind("LimitRange"),
		networkingv1.SchemeGroupVersion.WithKind("NetworkPolicy"), rbacv1.SchemeGroupVersion.WithKind("RoleBinding"),
	}
)

// Begin tells the operator to ignore a FunctionApp or FunctionTenant, orphans its objects, and
// deletes it. Afterwards owner holds its state at the moment of the release.
func Begin(ctx context.Context, c client.Client, owner client.Object) error {
	// Someone who may not read all of it is stopped before the first write.
	if _, err := ownedBy(ctx, c, owner); err != nil {
		return err
	}
	patch := client.MergeFrom(owner.DeepCopyObject().(client.Object))
	owner.SetAnnotations(labels.Merge(owner.GetAnnotations(), labels.Set{v1alpha1.ReleasedAnnotation: string(owner.GetUID())}))
	if err := c.Patch(ctx, owner, patch); err != nil {
		return client.IgnoreNotFound(err)
	}
	if err := orphan(ctx, c, owner); err != nil {
		return err
	}
	if app, isApp := owner.(*v1alpha1.FunctionApp); isApp {
		if err := endOneShots(ctx, c, app); err != nil {
			return err
		}
	}
	err := edit(ctx, c, owner.DeepCopyObject().(client.Object), func(fresh client.Object) {
		controllerutil.RemoveFinalizer(fresh, v1alpha1.DrainFinalizer)
		controllerutil.RemoveFinalizer(fresh, v1alpha1.NamespaceFinalizer)
	})
	if err != nil {
		return err
	}
	// Orphaning also saves what the operator made while it was being stopped.
	return client.IgnoreNotFound(c.Delete(ctx, owner.DeepCopyObject().(client.Object),
		client.PropagationPolicy(metav1.DeletePropagationOrphan), client.Preconditions{UID: new(owner.GetUID())}))
}

// Finish waits until an owner that Begin deleted is gone. It then deletes the revisions and markers, which only the operator needs.
func Finish(ctx context.Context, c client.Client, owner client.Object) error {
	var replaced bool
	err := wait.PollUntilContextCancel(ctx, pollInterval, true, func(ctx context.Context) (bool, error) {
		current := owner.DeepCopyObject().(client.Object)
		err := c.Get(ctx, client.ObjectKeyFromObject(owner), current)
		replaced = err == nil && current.GetUID() != owner.GetUID()
		return apierrors.IsNotFound(err) || replaced, client.IgnoreNotFound(err)
	})
	if replaced {
		return fmt.Errorf("%s was released, but something has created it again; stop your GitOps tool from syncing it first", owner.GetName())
	}
	if _, isApp := owner.(*v1alpha1.FunctionApp); err != nil || !isApp {
		return err
	}
	leftovers, err := list(ctx, c, owner, revisionKind, triggerKind)
	for i := 0; err == nil && i < len(leftovers); i++ {
		if object := &leftovers[i]; object.Kind == revisionKind.Kind || fission.IsMarker(&fv1.HTTPTrigger{ObjectMeta: object.ObjectMeta}) {
			err = client.IgnoreNotFound(c.Delete(ctx, object))
		}
	}
	return err
}

// orphan removes the owner references from an owner's objects. It keeps the labels, since Fission selects a Function's pods by them.
func orphan(ctx context.Context, c client.Client, owner client.Object) error {
	objects, err := ownedBy(ctx, c, owner)
	for i := 0; err == nil && i < len(objects); i++ {
		err = edit(ctx, c, &objects[i], func(fresh client.Object) {
			fresh.SetOwnerReferences(slices.DeleteFunc(fresh.GetOwnerReferences(), func(ref metav1.OwnerReference) bool {
				return ref.UID == owner.GetUID() || ref.Kind == "Namespace" // An instance's second owner.
			}))
		})
	}
	return err
}

// endOneShots gives each one-shot timer its @every back, since the operator no longer will.
func endOneShots(ctx context.Context, c client.Client, app *v1alpha1.FunctionApp) error {
	timers, err := list(ctx, c, app, timerKind)
	for i := 0; err == nil && i < len(timers); i++ {
		timer := &fv1.TimeTrigger{ObjectMeta: metav1.ObjectMeta{Namespace: app.Namespace, Name: timers[i].Name}}
		if err = client.IgnoreNotFound(c.Get(ctx, client.ObjectKeyFromObject(timer), timer)); err == nil && !fission.OneShotEnd(timer).IsZero() {
			err = edit(ctx, c, timer, func(client.Object) { fission.EndOneShot(timer, time.Now()) })
		}
	}
	return err
}

func ownedBy(ctx context.Context, c client.Client, owner client.Object) ([]metav1.PartialObjectMetadata, error) {
	kinds := appKinds
	if _, isTenant := owner.(*v1alpha1.FunctionTenant); isTenant {
		kinds = tenantKinds
	}
	objects, err := list(ctx, c, owner, kinds...)
	return slices.DeleteFunc(objects, func(object metav1.PartialObjectMetadata) bool { return !metav1.IsControlledBy(&object, owner) }), err
}

// list returns the objects that have an owner's label. It finds none of a kind that is not installed.
func list(ctx context.Context, c client.Client, owner client.Object, kinds ...schema.GroupVersionKind) (all []metav1.PartialObjectMetadata, _ error) {
	namespace, label := owner.GetNamespace(), v1alpha1.AppLabel
	if _, isTenant := owner.(*v1alpha1.FunctionTenant); isTenant {
		namespace, label = owner.GetName(), v1alpha1.TenantLabel
	}
	for _, kind := range kinds {
		var found metav1.PartialObjectMetadataList
		found.SetGroupVersionKind(kind.GroupVersion().WithKind(kind.Kind + "List"))
		if err := c.List(ctx, &found, client.InNamespace(namespace), client.MatchingLabels{label: owner.GetName()}); err != nil && !meta.IsNoMatchError(err) {
			return nil, err
		}
		for _, object := range found.Items {
			object.SetGroupVersionKind(kind)
			all = append(all, object)
		}
	}
	return all, nil
}

// edit changes an object, unless it has gone.
func edit(ctx context.Context, c client.Client, object client.Object, change func(fresh client.Object)) error {
	return client.IgnoreNotFound(retry.RetryOnConflict(retry.DefaultBackoff, func() error {
		if err := c.Get(ctx, client.ObjectKeyFromObject(object), object); err != nil {
			return err
		}
		patch := client.MergeFromWithOptions(object.DeepCopyObject().(client.Object), client.MergeFromWithOptimisticLock{})
		change(object)
		return c.Patch(ctx, object, patch)
	}))
}
