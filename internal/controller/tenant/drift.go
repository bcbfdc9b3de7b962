package functiontenant

import (
	"context"
	"errors"
	"fmt"
	"reflect"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/labels"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/internal/digest"
)

// admittedAnnotation identifies how admission has changed the operator's last write.
// Most of a tenant's kinds have no generation that would tell that from an edit.
const admittedAnnotation = "functionapp.dev/admitted"

var errContested = errors.New("something keeps changing it, so it is put back only every few seconds; find and stop that")

// converge makes an object what shape says, as far as admission lets it, and leaves the result in it.
// An object with no resource version is created.
func (r *Reconciler) converge(ctx context.Context, tenant *v1alpha1.FunctionTenant, object client.Object, shape func()) error {
	live := object.DeepCopyObject().(client.Object)
	drift, err := reshape(object, shape)
	if err != nil {
		return err
	}
	if live.GetResourceVersion() != "" && (drift.id == "" || drift.id == live.GetAnnotations()[admittedAnnotation]) {
		assign(object, live)
		return nil
	}
	// Only the same repair for the same spec counts, so that no fight holds up a change of the tenant.
	repair := fmt.Sprintf("%s/%d/%T/%s/%s", tenant.UID, tenant.Generation, object, object.GetName(), drift.repair)
	if r.repairs.Wait(repair, r.Clock.Now()) > 0 {
		return errContested
	}
	if err := r.write(ctx, live, object, ""); err != nil {
		return err
	}
	r.repairs.Count(repair, r.Clock.Now())

	admitted := object.DeepCopyObject().(client.Object)
	if drift, err = reshape(object, shape); err != nil || drift.id == "" {
		return err
	}
	// The wanted object is sent again, since a webhook may add to its own additions.
	return r.write(ctx, admitted, object, drift.id)
}

// drift is how an object differs from what is wanted. It is empty if it does not.
type drift struct {
	// id covers the differing fields as they are and as they should be, and repair only the latter.
	id, repair string
}

func reshape(object client.Object, shape func()) (drift, error) {
	before := object.DeepCopyObject().(client.Object)
	if shape(); equality.Semantic.DeepEqual(before, object) {
		return drift{}, nil
	}
	forth, forthErr := client.MergeFrom(before).Data(object)
	back, backErr := client.MergeFrom(object).Data(before)
	return drift{id: digest.Of(16, forth, back), repair: digest.Of(16, forth)}, errors.Join(forthErr, backErr)
}

func (r *Reconciler) write(ctx context.Context, live, wanted client.Object, admitted string) error {
	annotations := labels.Merge(wanted.GetAnnotations(), labels.Set{admittedAnnotation: admitted})
	if admitted == "" {
		delete(annotations, admittedAnnotation)
	}
	wanted.SetAnnotations(annotations)
	_, isNamespace := wanted.(*corev1.Namespace)
	switch {
	case live.GetResourceVersion() == "":
		return r.Client.Create(ctx, wanted)
	case isNamespace: // The operator has no right to update one.
		return r.Client.Patch(ctx, wanted, client.MergeFromWithOptions(live, client.MergeFromWithOptimisticLock{}))
	}
	return r.Client.Update(ctx, wanted)
}

func assign(to, from client.Object) { reflect.ValueOf(to).Elem().Set(reflect.ValueOf(from).Elem()) }
