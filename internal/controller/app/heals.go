package functionapp

import (
	"context"
	"maps"
	"slices"

	fv1 "github.com/fission/fission/pkg/apis/core/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/labels"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"functionapp.dev/operator/internal/fission"
	"functionapp.dev/operator/internal/kube/heal"
)

// healMemory is what is kept between passes of the objects that were put back.
type healMemory = heal.Pace

// mayHeal reports whether it is an object's turn to be put back. If not, the app is woken once it is.
func (p *pass) mayHeal(object client.Object) bool {
	now := p.Clock.Now()
	wait := p.memory.heals.Wait(healKey(object), now)
	if wait > 0 {
		p.wakeBy(now.Add(wait))
	}
	return wait == 0
}

func (p *pass) countHeal(object client.Object) { p.memory.heals.Count(healKey(object), p.Clock.Now()) }

// healKey counts a trigger's writes by their spec, so that no fight over it holds up a shift of traffic.
func healKey(object client.Object) string {
	switch object.(type) {
	case *fv1.HTTPTrigger, *fv1.TimeTrigger:
		return describe(object) + "/" + fission.Asked(object)
	}
	return describe(object)
}

// putBack undoes an edit of an object's spec. If admission makes the same spec of that again, there was none to tell of.
func (p *pass) putBack(ctx context.Context, live, wanted client.Object) error {
	generation := live.GetGeneration()
	fission.Reset(live, wanted)
	return p.heal(ctx, live, func() bool { return live.GetGeneration() != generation })
}

func (b assembly) dropLateLabels(ctx context.Context, live client.Object) error {
	late := fission.LateLabels(live, b.objects.deployment)
	if len(late) == 0 {
		return nil
	}
	maps.DeleteFunc(live.GetLabels(), func(key, _ string) bool { return slices.Contains(late, key) })
	return b.heal(ctx, live, func() bool {
		return slices.ContainsFunc(late, func(key string) bool { return !labels.Set(live.GetLabels()).Has(key) })
	})
}

// heal writes a mended object when it is its turn, and tells of that if the write has undone something.
func (p *pass) heal(ctx context.Context, mended client.Object, undone func() bool) error {
	if !p.mayHeal(mended) {
		return nil
	}
	if err := p.rewrite(ctx, mended); err != nil {
		return err
	}
	if p.countHeal(mended); undone() {
		p.tellHealed(mended, "edited")
	}
	return nil
}

// rewrite updates a sealed object, and accepts what admission makes of that.
func (p *pass) rewrite(ctx context.Context, object client.Object) error {
	sent := maps.Clone(object.GetLabels())
	if err := p.update(ctx, object); err != nil || !fission.NoteAdmitted(object, sent) {
		return err
	}
	return p.update(ctx, object)
}

// createChild makes an object of an instance. If that has served, someone has deleted it.
func (b assembly) createChild(ctx context.Context, child client.Object) error {
	if !b.mayHeal(child) {
		return nil
	}
	if err := b.create(ctx, child); err != nil || !b.instance.Served {
		return err
	}
	b.countHeal(child)
	b.tellHealed(child, "deleted")
	return nil
}

func (p *pass) tellHealed(child client.Object, harm string) {
	p.events.Eventf(p.app, child, corev1.EventTypeWarning, "Healed", "Reconcile", "%s was %s, and is put back", describe(child), harm)
}
