package functionapp

import (
	"context"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	ctrl "sigs.k8s.io/controller-runtime"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/internal/digest"
	"functionapp.dev/operator/internal/fission"
	"functionapp.dev/operator/internal/probe"
	"functionapp.dev/operator/internal/rollout"
)

// maxUnansweredChecks allows for a pod that is replaced in the middle of its checks.
const maxUnansweredChecks = 3

// checkRun is the spec's checks at work on one instance. They can take as long
// as the app's timeout, so they run beside the passes and not in one.
type checkRun struct {
	id      string
	attempt int
	cancel  context.CancelFunc

	// failure and err are set when done is closed.
	done    chan struct{}
	failure *v1alpha1.Failure
	err     error
}

func (run *checkRun) stop() {
	if run != nil {
		run.cancel()
	}
}

// observeChecks starts the checks once an instance has a ready pod, and reports how they ended.
func (p *pass) observeChecks(ctx context.Context, instance v1alpha1.Instance, facts *rollout.Instance) error {
	if facts.Failure != nil {
		return nil
	}
	id, attempt := digest.Of(16, instance.Name, p.app.Spec.Checks), 1
	if run := p.memory.checks; run != nil && run.id == id {
		select {
		case <-run.done:
		default:
			return nil
		}
		switch {
		case run.err == nil:
			facts.ChecksPassed, facts.Failure = run.failure == nil, run.failure
			return nil
		case run.attempt >= maxUnansweredChecks:
			facts.Failure = v1alpha1.Failuref(v1alpha1.ReasonCheckFailed,
				"the pod gave no answer to the checks in %d tries; see its log for a crash", run.attempt)
			return nil
		}
		attempt = run.attempt + 1
	}

	pods := p.objectsOf(instance.Name).pods
	ready := slices.IndexFunc(pods, func(pod corev1.Pod) bool { return fission.PodReady(&pod) })
	if ready < 0 || !instance.Served && facts.Loaded < facts.Ready {
		return nil
	}
	redact, err := p.redactor(ctx, instance)
	if err != nil {
		return err
	}
	checks := p.app.DeepCopy().Spec.Checks
	limit := time.Duration(len(checks)) * (p.app.Spec.Timeout.Or(rollout.DefaultTimeout) + 10*time.Second)
	runCtx, cancel := context.WithTimeout(ctx, limit)
	run := &checkRun{id: id, attempt: attempt, cancel: cancel, done: make(chan struct{})}
	p.memory.checks.stop()
	p.memory.checks = run
	go func() {
		defer cancel()
		run.failure, run.err = probe.Checks(runCtx, p.Pods, &pods[ready], checks, redact)
		if run.err != nil {
			// The error can quote what the pod sent.
			ctrl.LoggerFrom(ctx).Info("A check got no answer", "pod", pods[ready].Name, "error", redact(run.err.Error()))
			select {
			case <-runCtx.Done():
			case <-time.After(time.Second): // Let the kubelet notice a crash before the next try.
			}
		}
		close(run.done)
		p.waker.wake(p.key)
	}()
	return nil
}
