package app

import (
	"context"
	"errors"
	"time"

	fv1 "github.com/fission/fission/pkg/apis/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"functionapp.dev/operator/internal/app/rollout"
	"functionapp.dev/operator/internal/app/route"
	"functionapp.dev/operator/internal/controller/children"
	"functionapp.dev/operator/internal/fission"
	"functionapp.dev/operator/internal/kube/statuserr"
)

// +kubebuilder:rbac:groups=fission.io,resources=timetriggers,verbs=get;list;watch;create;update;patch;delete
// +kubebuilder:rbac:groups=fission.io,resources=messagequeuetriggers;kuberneteswatchtriggers,verbs=get;list;watch;patch

// timerPoll is short enough to meet the next moment at which it is safe to update a timer.
const timerPoll = 200 * time.Millisecond

// applyEventTriggers points an app's timer, queue and watch triggers at stable. It may leave a timer for a later reconcile.
func applyEventTriggers(ctx context.Context, set *children.Set, writer *children.Writer, healer healer) error {
	now, stable := healer.timers.Now(), rollout.RoutingOf(&set.App.Status).Stable
	if stable != "" && !set.Callable(stable) {
		return nil // The Function is being put back.
	}
	for _, trigger := range set.EventTriggers {
		if timer, isTimer := trigger.(*fv1.TimeTrigger); isTimer && fission.OneShotEnd(timer).After(now) {
			healer.timers.wakeAt(fission.OneShotEnd(timer))
		}
	}
	diff := diffEventTriggers(set)
	for live, desired := range diff.inPlace {
		if oneShotEnded(live, now) {
			diff.write = append(diff.write, desired)
		}
	}
	var errs []error
	for _, timer := range diff.write {
		errs = append(errs, writeTimer(ctx, writer, healer, timer))
	}
	for _, trigger := range diff.remove {
		errs = append(errs, writer.Delete(ctx, trigger))
	}
	for _, trigger := range diff.repoint {
		if _, isTimer := trigger.(*fv1.TimeTrigger); !isTimer || fission.SafeToUpdateTimer(time.Now()) {
			// Only one field is written, since the rest belongs to the user.
			err := writer.Patch(ctx, "repointing", fission.WithFunction(trigger, stable), client.MergeFromWithOptions(trigger, client.MergeFromWithOptimisticLock{}))
			errs = append(errs, staleIfNotFound(err))
		}
	}
	return errors.Join(errs...)
}

// oneShotEnded reports whether a timer was set to a single run, which has passed, and must get its schedule back.
func oneShotEnded(timer *fv1.TimeTrigger, now time.Time) bool {
	end := fission.OneShotEnd(timer)
	return !end.IsZero() && !now.Before(end)
}

func writeTimer(ctx context.Context, writer *children.Writer, healer healer, desired *fv1.TimeTrigger) error {
	now := healer.timers.Now()
	live, err := children.GetFission[fv1.TimeTrigger](ctx, writer.Clients, client.ObjectKeyFromObject(desired))
	switch {
	case err != nil || healer.postpone(desired):
		return err
	case live == nil:
		fission.AlignTimer(desired, now, now)
		if err = writer.Create(ctx, desired); err == nil {
			healer.count(desired)
		}
		return err
	case !route.Adoptable(healer.app, metav1.GetControllerOf(live)):
		return nil
	case !fission.SafeToUpdateTimer(time.Now()):
		healer.timers.wakeAt(now.Add(timerPoll))
		return nil
	}
	updated := live.DeepCopy()
	children.Claim(updated, desired)
	if !fission.SameTimer(live, desired) || oneShotEnded(live, now) {
		start, err := timerStart(ctx, writer.Live, live)
		if err != nil {
			return err
		}
		fission.ResetSpec(updated, desired)
		fission.AlignTimer(updated, start, healer.timers.Now())
	}
	if err := healer.update(ctx, updated); err != nil {
		return err
	}
	healer.count(desired)
	healer.recordAdoption(live, []string{live.Spec.Name})
	return nil
}

// timerStart returns the time from which a timer's interval counts.
func timerStart(ctx context.Context, live client.Reader, timer *fv1.TimeTrigger) (time.Time, error) {
	if start, recorded := fission.RecordedStart(timer); recorded {
		return start, nil
	}
	whole := &fv1.TimeTrigger{}
	err := live.Get(ctx, client.ObjectKeyFromObject(timer), whole)
	return fission.LastStart(whole), staleIfNotFound(err)
}

func staleIfNotFound(err error) error {
	if apierrors.IsNotFound(err) {
		return statuserr.ErrStale
	}
	return err
}
