package children

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/internal/app/rollout"
	"functionapp.dev/operator/internal/app/route"
	"functionapp.dev/operator/internal/fission"
)

// A backup tool restores objects without their owners, and gives the app a new UID.

// origin is the value that marks an object as an app's in a backup.
func origin(app *v1alpha1.FunctionApp, checkpoint *rollout.Checkpoint) string {
	if checkpoint != nil {
		return string(checkpoint.UID)
	}
	return string(app.Identity())
}

// restoreOwners puts the owners back on the listed copies of the objects that came from the app's backup, and returns those.
func (c Clients) restoreOwners(ctx context.Context, set *Set, lists []client.ObjectList) ([]client.Object, error) {
	if set.Checkpoint == nil || set.App.DeletionTimestamp != nil {
		return nil, nil
	}
	var namespace corev1.Namespace
	if err := c.Cache.Get(ctx, client.ObjectKey{Name: set.App.Namespace}, &namespace); err != nil {
		return nil, err
	}
	restored := slices.DeleteFunc(items(lists), func(object client.Object) bool { return !set.cameFromBackup(object) })
	for _, object := range restored {
		object.SetOwnerReferences(fission.OwnerReferences(set.App, namespace.UID, object))
	}
	return restored, nil
}

// cameFromBackup needs more proof than the app's label, which users' own triggers and released objects have too.
func (s *Set) cameFromBackup(object client.Object) bool {
	instance := object.GetLabels()[v1alpha1.InstanceLabel]
	if metav1.IsControlledBy(object, s.App) || !route.Adoptable(s.App, metav1.GetControllerOf(object)) || !strings.HasPrefix(object.GetName(), instance) {
		return false
	}
	return object.GetAnnotations()[v1alpha1.OriginAnnotation] == origin(s.App, s.Checkpoint) || s.Checkpoint.Names(cmp.Or(instance, object.GetName()))
}

// isLeftover reports whether a workload that belongs to none of the app's Functions came from its backup.
func (s *Set) isLeftover(workload client.Object) bool {
	return s.Checkpoint != nil && workload.GetLabels()[v1alpha1.InstanceLabel] != "" &&
		len(workload.GetOwnerReferences()) == 0 && workload.GetDeletionTimestamp() == nil
}

// AdoptRestored writes the owners of the set's Unowned objects. It reads each anew, since the cache does not hold them whole.
func (w *Writer) AdoptRestored(ctx context.Context, set *Set, namespace types.UID) error {
	var errs []error
	for _, object := range set.Unowned {
		live := emptyLike(object)
		if _, isSecret := object.(*metav1.PartialObjectMetadata); isSecret {
			live = &corev1.Secret{}
		}
		err := w.Live.Get(ctx, client.ObjectKeyFromObject(object), live)
		if err == nil && set.cameFromBackup(live) {
			live.SetOwnerReferences(fission.OwnerReferences(set.App, namespace, live))
			err = w.Update(ctx, live)
		}
		errs = append(errs, client.IgnoreNotFound(err))
	}
	return errors.Join(errs...)
}
