package tenant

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
	"functionapp.dev/operator/internal/kube"
)

// admittedAnnotation holds a digest of how admission changed the operator's last write. Most of a
// tenant's kinds have no generation that would tell such a change from an edit.
const admittedAnnotation = "functionapp.dev/admitted"

var errKeepsChanging = errors.New("something keeps changing it, so the operator restores it only every few seconds; find and stop what changes it")

// createOrUpdate applies mutate to an object and writes it, unless the only difference comes from admission.
// An object with no resource version is created. Afterwards object holds the result.
func (r *Reconciler) createOrUpdate(ctx context.Context, tenant *v1alpha1.FunctionTenant, object client.Object, mutate func()) error {
	live := object.DeepCopyObject().(client.Object)
	drift, err := mutateAndDiff(object, mutate)
	if err != nil {
		return err
	}
	if live.GetResourceVersion() != "" && (drift.id == "" || drift.id == live.GetAnnotations()[admittedAnnotation]) {
		assign(object, live)
		return nil
	}
	// The rate limit is keyed by the repair and the tenant's generation, so that it never delays a change to the tenant.
	repair := fmt.Sprintf("%s/%d/%T/%s/%s", tenant.UID, tenant.Generation, object, object.GetName(), drift.repair)
	if r.repairs.Wait(repair, r.Clock.Now()) > 0 {
		return errKeepsChanging
	}
	if err := r.write(ctx, live, object, ""); err != nil {
		return err
	}
	r.repairs.Count(repair, r.Clock.Now())

	admitted := object.DeepCopyObject().(client.Object)
	if drift, err = mutateAndDiff(object, mutate); err != nil || drift.id == "" {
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

func mutateAndDiff(object client.Object, mutate func()) (drift, error) {
	before := object.DeepCopyObject().(client.Object)
	if mutate(); equality.Semantic.DeepEqual(before, object) {
		return drift{}, nil
	}
	forth, forthErr := client.MergeFrom(before).Data(object)
	back, backErr := client.MergeFrom(object).Data(before)
	return drift{id: kube.Digest(16, forth, back), repair: kube.Digest(16, forth)}, errors.Join(forthErr, backErr)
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
