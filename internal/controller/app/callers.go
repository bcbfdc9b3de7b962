package functionapp

import (
	"context"
	"errors"
	"slices"
	"time"

	fv1 "github.com/fission/fission/pkg/apis/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/internal/app/rollout"
	"functionapp.dev/operator/internal/app/route"
	"functionapp.dev/operator/internal/fission"
)

// +kubebuilder:rbac:groups=fission.io,resources=timetriggers,verbs=get;list;watch;create;update;patch;delete
// +kubebuilder:rbac:groups=fission.io,resources=messagequeuetriggers;kuberneteswatchtriggers,verbs=get;list;watch;patch

// A caller is a timer, queue or watch trigger. It names one Function and knows no weights, so it follows stable.

// beatPoll is short enough to meet the next moment between two beats.
const beatPoll = 200 * time.Millisecond

func (p *pass) readCallers(ctx context.Context) error {
	for _, list := range fission.CallerLists() {
		err := errors.Join(p.listChildren(ctx, p.Fission.Reader(), list), p.recognise(list), meta.EachListItem(list, func(item runtime.Object) error {
			if caller := item.(client.Object); caller.GetDeletionTimestamp() == nil {
				p.callers = append(p.callers, caller)
			}
			return nil
		}))
		if err != nil {
			return err
		}
	}
	return nil
}

func (p *pass) wantedSchedules(ctx context.Context) ([]v1alpha1.Schedule, *v1alpha1.Failure, error) {
	schedules := route.Schedules(p.app)
	for i := range schedules {
		schedule := &schedules[i]
		timer, err := p.timerNamed(ctx, fission.TimerName(p.app, *schedule))
		switch {
		case err != nil:
			return nil, nil, err
		case timer == nil:
			if !slices.ContainsFunc(p.app.Status.Schedules, func(held v1alpha1.Schedule) bool { return held.Adopt == schedule.Adopt }) {
				schedule.Adopt = "" // There is nothing to take over, as on a new cluster.
			}
		case p.ownedByOther(timer) != nil:
			return nil, p.ownedByOther(timer), nil
		case fission.OnSchedule(timer, schedule.Cron) && fission.TimerFault(timer) != "":
			return nil, v1alpha1.Failuref(v1alpha1.ReasonInvalidSchedule,
				"spec.schedules[%d].cron: Fission's timer does not run it; change it: %s", i, fission.TimerFault(timer)), nil
		}
	}
	return schedules, nil, nil
}

func (p *pass) timerNamed(ctx context.Context, name string) (*fv1.TimeTrigger, error) {
	timer := &fv1.TimeTrigger{}
	if err := p.Fission.Reader().Get(ctx, client.ObjectKey{Namespace: p.app.Namespace, Name: name}, timer); err != nil {
		return nil, client.IgnoreNotFound(err)
	}
	return timer, nil
}

// callerChanges is how the callers differ from what the recorded status calls for.
type callerChanges struct {
	// write holds timers of the app's schedules that are missing or different.
	write []*fv1.TimeTrigger
	// resume holds those that are in place, but whose one beat has passed.
	resume []*fv1.TimeTrigger
	// repoint holds others' triggers that name another Function than stable's, and remove the app's own that it no longer wants.
	repoint, remove []client.Object
}

func (p *pass) callerChanges() (changes callerChanges) {
	routing := rollout.RoutingOf(&p.app.Status)
	rest := slices.Clone(p.callers)
	var names []string
	for _, schedule := range routing.Schedules {
		wanted := fission.Timer(p.app, schedule, routing.Stable)
		if slices.Contains(names, wanted.Name) {
			continue
		}
		names = append(names, wanted.Name)
		i := slices.IndexFunc(rest, func(caller client.Object) bool {
			_, isTimer := caller.(*fv1.TimeTrigger)
			return isTimer && caller.GetName() == wanted.Name
		})
		if i < 0 || !metav1.IsControlledBy(rest[i], p.app) || !fission.SameTimer(rest[i].(*fv1.TimeTrigger), wanted) {
			changes.write = append(changes.write, wanted)
		} else if p.bridgeHasEnded(rest[i].(*fv1.TimeTrigger)) {
			changes.resume = append(changes.resume, wanted)
		}
		if i >= 0 {
			rest = slices.Delete(rest, i, i+1)
		}
	}
	for _, caller := range rest {
		if metav1.IsControlledBy(caller, p.app) {
			changes.remove = append(changes.remove, caller)
		} else if routing.Stable != "" && !fission.Calls(caller, routing.Stable) {
			changes.repoint = append(changes.repoint, caller)
		}
	}
	return changes
}

func (p *pass) bridgeHasEnded(timer *fv1.TimeTrigger) bool {
	end := fission.BridgeEnd(timer)
	return !end.IsZero() && !p.Clock.Now().Before(end)
}

func (p *pass) callersInPlace() bool {
	changes := p.callerChanges()
	return len(changes.write)+len(changes.repoint)+len(changes.remove) == 0
}

func (p *pass) callersLag() bool {
	return slices.ContainsFunc(p.callers, func(caller client.Object) bool { return !fission.Acknowledged(caller) })
}

// applyCallers may leave timers for a moment later. Another pass comes for them.
func (p *pass) applyCallers(ctx context.Context) error {
	now := p.Clock.Now()
	changes, stable := p.callerChanges(), rollout.RoutingOf(&p.app.Status).Stable
	if stable != "" && !p.callable(stable) {
		return nil // It is being put back.
	}
	for _, caller := range p.callers {
		if timer, isTimer := caller.(*fv1.TimeTrigger); isTimer && fission.BridgeEnd(timer).After(now) {
			p.wakeBy(fission.BridgeEnd(timer))
		}
	}
	var errs []error
	for _, timer := range slices.Concat(changes.write, changes.resume) {
		errs = append(errs, p.writeTimer(ctx, timer))
	}
	for _, caller := range changes.remove {
		errs = append(errs, p.delete(ctx, caller))
	}
	for _, caller := range changes.repoint {
		if _, isTimer := caller.(*fv1.TimeTrigger); !isTimer || fission.BetweenBeats(time.Now()) {
			errs = append(errs, p.repoint(ctx, caller, stable))
		}
	}
	return errors.Join(errs...)
}

func (p *pass) writeTimer(ctx context.Context, wanted *fv1.TimeTrigger) error {
	live, err := p.timerNamed(ctx, wanted.Name)
	switch {
	case err != nil || !p.mayHeal(wanted):
		return err
	case live == nil:
		now := p.Clock.Now()
		fission.KeepRhythm(wanted, now, now)
		if err = p.create(ctx, wanted); err == nil {
			p.countHeal(wanted)
		}
		return err
	case p.ownedByOther(live) != nil:
		return nil
	case !fission.BetweenBeats(time.Now()):
		p.wakeBy(p.Clock.Now().Add(beatPoll))
		return nil
	}
	updated := live.DeepCopy()
	claim(updated, wanted)
	if !fission.SameTimer(live, wanted) || p.bridgeHasEnded(live) {
		from, err := p.countsFrom(ctx, live)
		if err != nil {
			return err
		}
		fission.Reset(updated, wanted)
		fission.KeepRhythm(updated, from, p.Clock.Now())
	}
	if err := p.rewrite(ctx, updated); err != nil {
		return err
	}
	p.countHeal(wanted)
	p.tellIfAdopted(live, []string{live.Spec.Name})
	return nil
}

func (p *pass) countsFrom(ctx context.Context, timer *fv1.TimeTrigger) (time.Time, error) {
	if from, noted := fission.NotedStart(timer); noted {
		return from, nil
	}
	whole := &fv1.TimeTrigger{}
	err := p.live.Get(ctx, client.ObjectKeyFromObject(timer), whole)
	if apierrors.IsNotFound(err) {
		err = errStale
	}
	return fission.LastStart(whole), err
}

// repoint writes one field, since the rest is its owner's.
func (p *pass) repoint(ctx context.Context, caller client.Object, function string) error {
	updated := fission.Repointed(caller, function)
	err := p.store(ctx, "repointing", updated, func() error {
		return p.client.Patch(ctx, updated, client.MergeFromWithOptions(caller, client.MergeFromWithOptimisticLock{}))
	})
	if apierrors.IsNotFound(err) {
		return errStale
	}
	return err
}
