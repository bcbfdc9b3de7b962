package functionapp

import (
	"cmp"
	"context"

	"functionapp.dev/operator/internal/analysis"
	"functionapp.dev/operator/internal/rollout"
	"functionapp.dev/operator/internal/traffic"
)

// observe gathers what the decision needs. Its only write is the spec's revision, which commits to nothing.
func (p *pass) observe(ctx context.Context) (obs rollout.Observation, err error) {
	now := p.Clock.Now()
	p.memory.since = cmp.Or(p.memory.since, now)
	obs = rollout.Observation{
		Now: now, WatchedSince: p.memory.since, App: p.app, WarmPeriod: p.WarmPeriod, RouterURL: p.RouterURL,
		WriteFailure: p.memory.writeFailure, Upgrade: p.upgrades.turn(p.key),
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
	obs.Analysis = p.observeTraffic(obs)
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
	obs.QuotaPressure, err = p.quotaPressure(ctx)
	return err
}

func (p *pass) observeTraffic(obs rollout.Observation) *analysis.Finding {
	comparison := rollout.ComparisonOf(obs)
	if comparison == nil {
		p.monitor.Forget(p.key)
		return nil
	}
	verdict := p.monitor.Compare(p.key, traffic.Comparison{
		ID:     comparison.Revision + "/" + string(p.app.UID),
		Stable: comparison.Stable, Candidate: comparison.Candidate, Weight: comparison.Weight,
		IgnorePath: comparison.PreviewPath, Rules: analysis.RulesFor(p.app.Spec.Canary.Analysis),
	})
	return &verdict
}
