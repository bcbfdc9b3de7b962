package functionapp

import (
	"context"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	ctrl "sigs.k8s.io/controller-runtime"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/internal/app/rollout"
	"functionapp.dev/operator/internal/digest"
	"functionapp.dev/operator/internal/fission"
	"functionapp.dev/operator/internal/guard/probe"
)

// maxUnansweredChecks allows for a pod that is replaced in the middle of its checks.
const maxUnansweredChecks = 3

// checkOutcome is how one try of the spec's checks ended.
type checkOutcome struct {
	answered bool
	failure  *v1alpha1.Failure
}

// observeChecks starts the checks once an instance has a ready pod, and reports how they ended.
func (p *pass) observeChecks(ctx context.Context, instance v1alpha1.Instance, facts *rollout.Instance) error {
	if facts.Failure != nil {
		return nil
	}
	for try := range maxUnansweredChecks {
		// An instance that starts again is checked again.
		key := "checks/" + digest.Of(16, instance.Name, instance.Since, p.app.Spec.Checks, try)
		switch outcome, started := outcomeOf[checkOutcome](p.memory.jobs, key); {
		case !started:
			return p.startChecks(ctx, key, instance, facts)
		case outcome == nil:
			facts.Failure = failureOf(p.memory.jobs, key)
			return nil
		case outcome.answered:
			facts.ChecksPassed, facts.Failure = outcome.failure == nil, outcome.failure
			return nil
		}
	}
	facts.Failure = v1alpha1.Failuref(v1alpha1.ReasonCheckFailed,
		"the pod gave no answer to the checks in %d tries; see its log for a crash", maxUnansweredChecks)
	return nil
}

// startChecks makes them a job, since each can take as long as the app's timeout.
func (p *pass) startChecks(ctx context.Context, key string, instance v1alpha1.Instance, facts *rollout.Instance) error {
	pods := p.objectsOf(instance.Name).pods
	ready := slices.IndexFunc(pods, func(pod corev1.Pod) bool { return fission.PodReady(&pod) })
	if ready < 0 || !instance.Served && facts.Loaded < facts.Ready {
		return nil
	}
	redact, err := p.redactor(ctx, instance)
	if err != nil {
		return err
	}
	caller, pod, checks := p.Pods, pods[ready].DeepCopy(), p.app.DeepCopy().Spec.Checks
	limit := time.Duration(len(checks)) * (p.app.Spec.Timeout.Or(rollout.DefaultTimeout) + 10*time.Second)
	_, err = inBackground(ctx, p, key, nil, func(ctx context.Context) (*checkOutcome, error) {
		ctx, cancel := context.WithTimeout(ctx, limit)
		defer cancel()
		failure, silence := probe.Checks(ctx, caller, pod, checks, redact)
		if silence != nil {
			// The error can quote what the pod sent.
			ctrl.LoggerFrom(ctx).Info("A check got no answer", "pod", pod.Name, "error", redact(silence.Error()))
			sleep(ctx, time.Second) // Let the kubelet notice a crash before the next try.
		}
		return &checkOutcome{answered: silence == nil, failure: failure}, nil
	})
	return err
}
