package functionapp

import (
	"context"

	corev1 "k8s.io/api/core/v1"

	"functionapp.dev/operator/internal/app/rollout"
	"functionapp.dev/operator/internal/fission"
	"functionapp.dev/operator/internal/fission/traffic"
	"functionapp.dev/operator/internal/guard/probe"
)

// observeTraffic finds what live calls say about the release that is on trial.
func (p *pass) observeTraffic(ctx context.Context, obs *rollout.Observation) {
	comparison := rollout.ComparisonOf(*obs)
	if comparison == nil {
		p.monitor.Forget(p.key)
		return
	}
	obs.Analysis = new(p.monitor.Compare(p.key, traffic.Comparison{
		ID:     comparison.Revision + "/" + string(p.app.UID),
		Stable: comparison.Stable, Candidate: comparison.Candidate, Weight: comparison.Weight, WentBack: comparison.WentBack,
		IgnorePath: comparison.PreviewPath, Rules: comparison.Rules,
	}))
	if obs.AwaitsCallCount() {
		obs.InFlight = p.callsInFlight(ctx, p.app.Status.Stable.FunctionName)
	}
}

func (p *pass) callsInFlight(ctx context.Context, instance string) (total int64) {
	token := fission.ProbeToken(p.app, instance)
	for _, calls := range probe.Each(ctx, p.objectsOf(instance).pods, func(ctx context.Context, pod *corev1.Pod) int64 {
		if report := probe.Guard(ctx, p.Pods, pod, token); report != nil {
			return int64(report.InFlight)
		} else if fission.RuntimeStatus(pod).State.Running != nil {
			return 1 // A runtime that takes one call at a time is silent while it has one.
		}
		return 0
	}) {
		total += calls
	}
	return total
}
