package functionapp

import (
	"cmp"
	"context"

	"functionapp.dev/operator/internal/app/rollout"
)

// observe gathers what the decision needs. Its only write is the spec's revision, which commits to nothing.
func (p *pass) observe(ctx context.Context) (obs rollout.Observation, err error) {
	now := p.Clock.Now()
	p.memory.since = cmp.Or(p.memory.since, now)
	obs = rollout.Observation{
		Now: now, WatchedSince: p.memory.since, App: p.app, WarmPeriod: p.WarmPeriod, RouterURL: p.RouterURL,
		WriteFailure: p.memory.writeFailure, Unwritten: p.memory.unwritten, Upgrade: p.upgrades.turn(p.key), Saved: p.saved,
	}
	scale := p.scale()
	obs.MinReplicas, obs.MaxReplicas = scale.Least, scale.Most
	if obs.Platform, err = p.Fission.Serves(ctx, p.app.Namespace); err != nil {
		return obs, err
	}
	if obs.Executor, err = p.observeExecutor(ctx); err != nil {
		return obs, err
	}
	if err = p.readChildren(ctx); err != nil {
		return obs, err
	}
	obs.LastRestoredAt = p.observeRestore(now)
	if p.app.DeletionTimestamp == nil {
		if err = p.observeWishes(ctx, &obs); err != nil {
			return obs, err
		}
	}
	if obs.Instances, err = p.observeInstances(ctx, &obs); err != nil {
		return obs, err
	}
	if err = p.observeBuilds(ctx, &obs); err != nil {
		return obs, err
	}
	if err = p.observeRevisions(ctx, &obs); err != nil {
		return obs, err
	}
	if obs.Routers, err = p.observeRouters(ctx); err != nil {
		return obs, err
	}
	p.observeTraffic(ctx, &obs)
	return obs, nil
}

// observeWishes finds what the spec asks for, and whether there is room for it.
func (p *pass) observeWishes(ctx context.Context, obs *rollout.Observation) (err error) {
	if obs.Source, err = p.observeSource(ctx); err != nil {
		return err
	}
	if obs.Platform != nil {
		return nil
	}
	if obs.Route, err = p.chooseRoute(ctx); err != nil {
		return err
	}
	if obs.Budget, err = p.budget(ctx); err != nil {
		return err
	}
	if err = p.observeLeaving(ctx, obs); err != nil {
		return err
	}
	obs.QuotaPressure, err = p.quotaPressure(ctx)
	return err
}
