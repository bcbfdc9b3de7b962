package app

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"sync"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"functionapp.dev/operator/internal/app/quota"
	"functionapp.dev/operator/internal/app/rollout"
	"functionapp.dev/operator/internal/controller/children"
)

// observation is what a reconcile has read. Decide gets the embedded part, and apply gets all of it.
type observation struct {
	rollout.Observation
	set       *children.Set
	namespace namespaceSettings
	nodes     func() []corev1.Node
	fetches   fetches
	memory    observedMemory
}

// observedMemory is the part of an observation that the next one builds on.
type observedMemory struct {
	routers routerMemory
	// leaving holds the instances of the namespace that were on their way out. The last one went at quotaFreedAt.
	leaving      sets.Set[string]
	quotaFreedAt time.Time
}

// observe gathers what the decision needs. It writes nothing to the cluster, starts no job and sets no timer.
func (r *Reconciler) observe(ctx context.Context, set *children.Set, namespace namespaceSettings, source rollout.Source, state *appState) (seen observation, err error) {
	app, key := set.App, client.ObjectKeyFromObject(set.App)
	scale, inputs := quota.Scaling(app.Spec.Scaling, namespace.defaults.Scaling), inputReader{r.Clients, app.Namespace}
	seen = observation{set: set, namespace: namespace, fetches: readFetches(set, state.jobs), memory: state.observed, Observation: rollout.Observation{
		Now: r.Clock.Now(), FirstSeen: state.firstSeen, App: app, Source: source,
		MinReplicas: scale.MinReplicas, MaxReplicas: scale.MaxReplicas, WarmPeriod: r.WarmPeriod, RouterURL: r.RouterURL,
		Checkpoint: set.Checkpoint, LastRestoredAt: ptr.Deref(r.lastRestored.Load(), time.Time{}),
		Upgrade: r.upgrades.turn(key), PodSecurityLabelled: namespace.securityLabelled, Placeholders: slices.Sorted(maps.Keys(set.Placeholders)),
	}}
	obs := &seen.Observation
	seen.nodes = sync.OnceValue(func() []corev1.Node { // Only built code needs them.
		var nodes corev1.NodeList
		logLookup(ctx, r.Cache.List(ctx, &nodes, client.UnsafeDisableDeepCopy))
		return nodes.Items
	})
	failed := cmp.Or(state.applyErrors.shown, buildStorageError(app, state.storageWaits))
	obs.WriteFailure, obs.WriteFailureSubject = failed.Failure, failed.Subject

	if obs.PlatformFailure, err = r.Fission.CheckNamespaceServed(ctx, app.Namespace); err != nil {
		return seen, err
	}
	if obs.ExecutorFailure, err = r.executor.failure(ctx, app); err != nil {
		return seen, err
	}
	if obs.PlatformFailure == nil && app.DeletionTimestamp == nil {
		if obs.Route, err = observeRoutes(ctx, r.Clients, set, namespace.grant); err != nil {
			return seen, err
		}
		if err = observeQuota(ctx, r.Clients, obs, &seen.memory); err != nil {
			return seen, err
		}
	}
	if obs.Builds, err = observeBuilds(ctx, set, r.Storage, inputs); err != nil {
		return seen, err
	}
	instances := instanceObserver{set, r.Pods, r.Storage, inputs, state.jobs, seen.fetches, state.storageWaits, r.GuardImage, r.Findings(key), r.Demand(key)}
	if obs.Instances, err = instances.observe(ctx, obs); err != nil {
		return seen, err
	}
	revisions := revisionObserver{set, templates{r.Settings, app, namespace, seen.nodes}, scale, inputs}
	if obs.Revisions, err = revisions.observe(ctx, obs); err != nil {
		return seen, err
	}
	if obs.Routers, err = observeRouters(ctx, r.Fission, r.Pods, set, namespace.terminating, &seen.memory.routers); err != nil {
		return seen, err
	}
	if obs.NeedsCallCount() && rollout.ComparisonOf(*obs) != nil {
		obs.InFlight = instances.callsInFlight(ctx, app.Status.Stable.FunctionName)
	}
	return seen, nil
}
