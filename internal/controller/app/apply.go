package app

import (
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	"k8s.io/utils/clock"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"

	"functionapp.dev/operator/internal/app/rollout"
	"functionapp.dev/operator/internal/controller/children"
	"functionapp.dev/operator/internal/kube/wake"
)

// apply makes the cluster match the app's status, in an order that is safe to interrupt:
// create, route, remove. The failure of one part does not hold up the others.
func (r *Reconciler) apply(ctx context.Context, seen observation, plan rollout.Plan, state *appState, writer *children.Writer) error {
	set, app, key := seen.set, seen.App, client.ObjectKeyFromObject(seen.App)
	deleting := app.DeletionTimestamp != nil
	if seen.PlatformFailure != nil && !deleting {
		return nil
	}
	var (
		timers    = appTimers{r.Clock, r.Waker, key}
		inputs    = inputReader{r.Clients, app.Namespace}
		templates = templates{r.Settings, app, seen.namespace, seen.nodes}
		healer    = healer{app, writer, &state.heals, timers, r.events}
		packer    = packer{set, writer, r.Sources, r.Storage, state.jobs, r.packs}
		routes    = routeApplier{set, writer, healer, &r.claims, seen.namespace, seen.memory.routers.announced}
		recovery  = storageRecovery{set, writer, r.Storage, state.jobs, r.storageChecks, seen.fetches, timers}
	)
	// The work of jobs shows in a later observation.
	followFetchers(ctx, set, r.Fission, state.jobs, r.logReads, timers)
	errs := []error{
		ensureChecks(ctx, seen, r.Pods, inputs, state.jobs),
		buildApplier{set, writer, templates, packer}.apply(ctx, seen.Observation),
		instanceApplier{set, writer, templates, inputs, healer, packer}.apply(ctx, seen.Observation),
		ensurePods(ctx, set, writer, r.Pods, state.jobs, state.storageWaits),
		routes.apply(ctx),
		r.ReaperErr(key),
		recovery.apply(ctx, &state.storageWaits, state.coldStartFailed.Swap(false)),
		removeInstances(ctx, set, writer, plan.ForceRemove),
		removePlaceholders(ctx, set, writer),
		deleteRevisions(ctx, set, writer, plan.Prune),
		writer.AdoptRestored(ctx, set, seen.namespace.uid),
		removeLeftovers(ctx, seen, writer, &state.restore, timers),
	}
	if err := errors.Join(errs...); err != nil {
		return err // A part that failed may not have said which jobs it wants.
	}
	state.jobs.CancelUnwanted()
	if !deleting || len(app.Status.Instances) > 0 {
		return nil
	}
	if err := deleteRevisions(ctx, set, writer, slices.Sorted(maps.Keys(set.Revisions))); err != nil {
		return err
	}
	return editFinalizer(ctx, writer, app, controllerutil.RemoveFinalizer)
}

// appTimers tells the time, and asks for reconciles of one app.
type appTimers struct {
	clock.PassiveClock
	waker *wake.Waker
	app   client.ObjectKey
}

func (t appTimers) wakeAt(due time.Time) { t.waker.At(t.app, due) }
