package functionapp

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/utils/ptr"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/internal/app/rollout"
	"functionapp.dev/operator/internal/fission"
)

// restoration is what a pass knows of the backup that its app came from.
type restoration struct {
	// saved is nil for an app that was never restored.
	saved *rollout.Checkpoint
	// unowned are the app's objects whose owner the backup dropped. The pass sees them with that owner put back.
	unowned []client.Object
	// leftovers are what Fission had made for the old Functions, which the backup brought too.
	leftovers []client.Object
}

// writeCheckpoint comes before traffic moves, so that no backup has a route that is ahead of its app.
func (p *pass) writeCheckpoint(ctx context.Context, checkpoint *rollout.Checkpoint) error {
	if checkpoint == nil {
		return nil
	}
	text := checkpoint.String()
	if p.app.Annotations[v1alpha1.CheckpointAnnotation] == text {
		return nil
	}
	app := p.app.DeepCopy()
	metav1.SetMetaDataAnnotation(&app.ObjectMeta, v1alpha1.CheckpointAnnotation, text)
	err := p.store(ctx, "annotating", app, func() error {
		return p.client.Patch(ctx, app, client.MergeFromWithOptions(p.app, client.MergeFromWithOptimisticLock{}))
	})
	switch {
	case err == nil:
		p.app = app
	case fault(err) != nil:
		// A policy that refuses the annotation must not keep a failing release from going back.
		ctrl.LoggerFrom(ctx).Error(err, "Could not write the checkpoint, so a backup of this app would be out of date")
		err = nil
	}
	return err
}

// origin is what marks an object as this app's in a backup.
func (p *pass) origin() string {
	if p.saved != nil {
		return string(p.saved.UID)
	}
	return string(p.app.Identity())
}

// recognise gives their owners back, for this pass, to the listed objects that came from the app's backup.
func (p *pass) recognise(lists ...client.ObjectList) error {
	if p.saved == nil || p.app.DeletionTimestamp != nil {
		return nil
	}
	var errs []error
	for _, list := range lists {
		errs = append(errs, meta.EachListItem(list, func(item runtime.Object) error {
			if object := item.(client.Object); p.cameFromBackup(object) {
				object.SetOwnerReferences(fission.Owners(p.app, p.namespaceUID, object))
				p.unowned = append(p.unowned, object)
			}
			return nil
		}))
	}
	return errors.Join(errs...)
}

// cameFromBackup wants more proof than the app's label, which people's own triggers have, and objects that were handed back.
func (p *pass) cameFromBackup(object client.Object) bool {
	instance := object.GetLabels()[v1alpha1.InstanceLabel]
	if metav1.IsControlledBy(object, p.app) || p.ownedByOther(object) != nil || !strings.HasPrefix(object.GetName(), instance) {
		return false
	}
	return object.GetAnnotations()[v1alpha1.OriginAnnotation] == p.origin() || p.saved.Names(cmp.Or(instance, object.GetName()))
}

// observeRestore notes whether this app's backup is still coming in, and returns when any app's last was.
func (p *pass) observeRestore(now time.Time) time.Time {
	arrived := sets.New[types.UID]()
	for _, object := range slices.Concat(p.unowned, p.leftovers) {
		arrived.Insert(object.GetUID())
	}
	// Each counts once, or one that cannot be written would keep every other restore waiting.
	if p.saved != nil && p.app.Status.OriginalUID == "" || !p.memory.arrived.IsSuperset(arrived) {
		p.lastRestored.Store(&now)
		p.memory.restored = true
	}
	p.memory.arrived = arrived
	return ptr.Deref(p.lastRestored.Load(), time.Time{})
}

// adopt writes the owners that recognise found. The cache does not hold these objects whole.
func (p *pass) adopt(ctx context.Context) error {
	var errs []error
	for _, object := range p.unowned {
		live := emptyLike(object)
		if _, isSecret := object.(*metav1.PartialObjectMetadata); isSecret {
			live = &corev1.Secret{}
		}
		err := p.live.Get(ctx, client.ObjectKeyFromObject(object), live)
		if err == nil && p.cameFromBackup(live) {
			live.SetOwnerReferences(fission.Owners(p.app, p.namespaceUID, live))
			err = p.update(ctx, live)
		}
		errs = append(errs, client.IgnoreNotFound(err))
	}
	return errors.Join(errs...)
}
