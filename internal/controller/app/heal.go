package app

import (
	"context"
	"maps"
	"slices"
	"strings"

	fv1 "github.com/fission/fission/pkg/apis/core/v1"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/client-go/tools/events"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/internal/controller/children"
	"functionapp.dev/operator/internal/fission"
	"functionapp.dev/operator/internal/kube/heal"
)

// healer writes an app's Fission objects, at a pace that keeps it from fighting another controller at full speed.
type healer struct {
	app    *v1alpha1.FunctionApp
	writer *children.Writer
	pace   *heal.Pace
	timers appTimers
	events events.EventRecorder
}

// postpone puts off the write of an object that has been written too often, and reports whether it did.
func (h healer) postpone(object client.Object) bool {
	now := h.timers.Now()
	wait := h.pace.Wait(healKey(object), now)
	if wait > 0 {
		h.timers.wakeAt(now.Add(wait))
	}
	return wait > 0
}

func (h healer) count(object client.Object) { h.pace.Count(healKey(object), h.timers.Now()) }

// healKey counts a trigger's writes by their spec, so that a fight over the trigger cannot hold up a shift of traffic.
func healKey(object client.Object) string {
	switch object.(type) {
	case *fv1.HTTPTrigger, *fv1.TimeTrigger:
		return children.Describe(object) + "/" + fission.RecordedDigest(object)
	}
	return children.Describe(object)
}

// create creates an object of an instance. If the instance has served, someone has deleted the object.
func (h healer) create(ctx context.Context, object client.Object, served bool) error {
	if h.postpone(object) {
		return nil
	}
	if err := h.writer.Create(ctx, object); err != nil || !served {
		return err
	}
	h.count(object)
	h.recordHeal(object, "deleted")
	return nil
}

// resetSpec undoes an edit of an object's spec. If admission turns the desired spec into the live one again, there was no edit.
func (h healer) resetSpec(ctx context.Context, live, desired client.Object) error {
	generation := live.GetGeneration()
	fission.ResetSpec(live, desired)
	return h.undoEdit(ctx, live, func() bool { return live.GetGeneration() != generation })
}

// dropLateLabels removes the labels that were added after Fission made the Deployment, whose selector cannot change.
func (h healer) dropLateLabels(ctx context.Context, live client.Object, deployment *appsv1.Deployment) error {
	late := fission.LabelsMissingFromSelector(live, deployment)
	if len(late) == 0 {
		return nil
	}
	maps.DeleteFunc(live.GetLabels(), func(key, _ string) bool { return slices.Contains(late, key) })
	return h.undoEdit(ctx, live, func() bool {
		return slices.ContainsFunc(late, func(key string) bool { return !labels.Set(live.GetLabels()).Has(key) })
	})
}

// undoEdit writes a corrected object, and records an event if the write has changed something.
func (h healer) undoEdit(ctx context.Context, corrected client.Object, changed func() bool) error {
	if h.postpone(corrected) {
		return nil
	}
	if err := h.update(ctx, corrected); err != nil {
		return err
	}
	if h.count(corrected); changed() {
		h.recordHeal(corrected, "edited")
	}
	return nil
}

// update writes an object, and notes on it what mutating admission made of it, so that this is not taken for an edit.
func (h healer) update(ctx context.Context, object client.Object) error {
	sent := maps.Clone(object.GetLabels())
	if err := h.writer.Update(ctx, object); err != nil || !fission.RecordAdmission(object, sent) {
		return err
	}
	return h.writer.Update(ctx, object)
}

func (h healer) recordHeal(object client.Object, what string) {
	h.events.Eventf(h.app, object, corev1.EventTypeWarning, "Healed", "Reconcile", "%s was %s, and the operator has restored it", children.Describe(object), what)
}

// recordAdoption records an event if a trigger, given as it was before the app wrote it, had no owner.
func (h healer) recordAdoption(trigger client.Object, functions []string) {
	if metav1.GetControllerOf(trigger) == nil {
		h.events.Eventf(h.app, trigger, corev1.EventTypeNormal, "Adopted", "Reconcile",
			"%s now calls this app instead of Function %s", children.Describe(trigger), strings.Join(functions, " and "))
	}
}
