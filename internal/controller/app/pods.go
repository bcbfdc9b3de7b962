package functionapp

import (
	"context"
	"fmt"
	"math"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/internal/app/rollout"
	"functionapp.dev/operator/internal/fission"
	"functionapp.dev/operator/internal/guard"
	"functionapp.dev/operator/internal/guard/probe"
)

// observeInstances reads each instance's pods, and asks their guards where the decision depends on that.
func (p *pass) observeInstances(ctx context.Context, obs *rollout.Observation) (map[string]rollout.Instance, error) {
	p.observeFetchers(ctx)
	if build, failure := p.observeBuildStorage(ctx); failure != nil && obs.WriteFailure == nil {
		obs.WriteFailure, obs.Unwritten = failure, build
	}
	all := map[string]rollout.Instance{}
	for name, objects := range p.instances {
		all[name] = p.readPods(objects)
	}
	for _, instance := range p.app.Status.Instances {
		facts, exists := all[instance.Name]
		if !exists {
			continue
		}
		facts.HandedOverAt = p.handedOverAt(instance.Name)
		if instance.Pooled() {
			p.observePool(instance, &facts)
		}
		if obs.AwaitsProbe(instance) {
			if err := p.askGuards(ctx, instance, &facts); err != nil {
				return nil, err
			}
		}
		if obs.AwaitsChecks(instance) {
			if err := p.observeChecks(ctx, instance, &facts); err != nil {
				return nil, err
			}
		}
		p.observeDelivery(instance, &facts)
		all[instance.Name] = facts
	}
	return all, nil
}

func (p *pass) readPods(objects *instanceObjects) rollout.Instance {
	facts := rollout.Instance{
		Revision: objects.revision, Stranded: fission.Stranded(objects.deployment, objects.environment), Unavailable: fission.Unavailable(objects.deployment),
	}
	if objects.deployment != nil {
		facts.Failure = fission.DeploymentObstacle(objects.deployment)
	}
	for i := range objects.pods {
		pod := &objects.pods[i]
		facts.Pods++
		ready, runtime := fission.PodReady(pod), fission.RuntimeStatus(pod)
		if ready {
			facts.Ready++
		}
		facts.Started = facts.Started || ready || runtime.State.Running != nil || runtime.RestartCount > 0
		if obstacle := fission.PodObstacle(pod); obstacle != nil {
			facts.Failure = obstacle
		}
		if restart := p.restartOf(pod); restart != nil && (facts.Restart == nil || restart.At.After(facts.Restart.At)) {
			facts.Restart = restart
		}
	}
	return facts
}

// restartOf returns a pod's latest restart that is worth telling.
func (p *pass) restartOf(pod *corev1.Pod) *rollout.Restart {
	last := p.runtimeEnd(pod)
	switch kill := fission.SidecarKill(pod); {
	case kill != nil && (last == nil || kill.At.After(last.FinishedAt.Time)):
		return &rollout.Restart{At: kill.At, Reason: "RuntimeOutOfMemory", Message: fmt.Sprintf("In pod %s, %s", pod.Name, kill.Message)}
	case last == nil:
		return nil
	}
	why := guard.ExplainRestart(*last)
	return &rollout.Restart{
		At: last.FinishedAt.Time, Reason: "Runtime" + why.Reason,
		Message: fmt.Sprintf("Pod %s is restarted: its runtime %s", pod.Name, why.Message),
	}
}

// runtimeEnd returns how a pod's runtime last ended, unless it may only have waited in vain for its code.
func (p *pass) runtimeEnd(pod *corev1.Pod) *corev1.ContainerStateTerminated {
	last := fission.RuntimeStatus(pod).LastTerminationState.Terminated
	if last == nil || last.Reason != "OOMKilled" && !p.hasCode(pod) && !fission.Specializing(pod) {
		return nil
	}
	return last
}

func (p *pass) askGuards(ctx context.Context, instance v1alpha1.Instance, facts *rollout.Instance) error {
	pods, token := p.objectsOf(instance.Name).pods, fission.ProbeToken(p.app, instance.Name)
	reports := probe.Each(ctx, pods, func(ctx context.Context, pod *corev1.Pod) *guard.Report {
		if fission.Specializing(pod) {
			return nil
		}
		if report := probe.Guard(ctx, p.Pods, pod, token); report != nil && report.Revision == instance.Revision {
			return report
		}
		return nil
	})
	facts.Idle = !fission.MayHoldCalls(p.objectsOf(instance.Name).deployment, pods, instance.Since.Time, p.Clock.Now())
	for i, report := range reports {
		pod := &pods[i]
		ready, runtime := fission.PodReady(pod), fission.RuntimeStatus(pod)
		if report == nil && (ready || runtime.State.Running != nil) || report != nil && report.InFlight > 0 {
			facts.Idle = false
		}
		switch last, kill := p.runtimeEnd(pod), fission.SidecarKill(pod); {
		case instance.State != v1alpha1.InstanceStarting:
		case report != nil && report.State == guard.Failed && report.Error != nil:
			redact, err := p.redactor(ctx, instance)
			if err == nil {
				facts.Failure = loadFailure(*report.Error, redact)
			}
			return err
		case kill != nil && !kill.Recovered:
			facts.Failure = v1alpha1.Failuref(v1alpha1.ReasonLoadFailed, "while the pod started, %s", kill.Message)
		case last != nil && (runtime.RestartCount > 1 || last.Reason == "OOMKilled"):
			// After one restart the guard itself can usually say more.
			facts.Failure = v1alpha1.Failuref(v1alpha1.ReasonLoadFailed, "while it started, the runtime %s", guard.ExplainRestart(*last).Message)
		case report != nil && report.State == guard.Loaded && ready:
			facts.Loaded++
		}
	}
	return nil
}

// loadFailure trusts a report no further than it must: the user's code can write one.
func loadFailure(reported guard.LoadError, redact func(string) string) *v1alpha1.Failure {
	failure := &v1alpha1.Failure{
		Reason: v1alpha1.ReasonLoadFailed, File: redact(reported.File), Line: int32(min(max(reported.Line, 0), math.MaxInt32)), //nolint:gosec // It is clamped.
		Message: redact(reported.Message),
	}
	if slices.Contains([]string{v1alpha1.ReasonSyntaxError, v1alpha1.ReasonEntrypointNotFound, v1alpha1.ReasonLoadTimeout}, reported.Reason) {
		failure.Reason = reported.Reason
	}
	return failure
}
