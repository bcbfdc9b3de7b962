package app

import (
	"context"
	"net/http"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"
	ctrl "sigs.k8s.io/controller-runtime"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/internal/app/rollout"
	"functionapp.dev/operator/internal/fission"
	"functionapp.dev/operator/internal/guard"
	"functionapp.dev/operator/internal/guard/probe"
	"functionapp.dev/operator/internal/kube"
	"functionapp.dev/operator/internal/kube/jobs"
	"functionapp.dev/operator/internal/kube/statuserr"
)

// maxUnansweredChecks allows for a pod that is replaced in the middle of its checks.
const maxUnansweredChecks = 3

// checksRun is how one run of the spec's checks ended.
type checksRun struct {
	// unanswered counts the runs in a row that got no answer. It is 0 if this one got an answer.
	unanswered int
	failure    *v1alpha1.Failure
}

// checksKey covers the start of the instance, so that one that starts again is checked again.
func checksKey(app *v1alpha1.FunctionApp, instance v1alpha1.Instance) string {
	return "checks/" + kube.Digest(16, instance.Name, instance.Since, app.Spec.Checks)
}

// checksResult reports whether an instance has passed the checks, or why it has failed them. While they run, it says neither.
func checksResult(app *v1alpha1.FunctionApp, instance v1alpha1.Instance, group *jobs.Group) (passed bool, _ *v1alpha1.Failure) {
	switch run, err := jobs.Result[checksRun](group, checksKey(app, instance)); {
	case run == nil:
		return false, statuserr.Explain(err).Failure
	case run.unanswered >= maxUnansweredChecks:
		return false, v1alpha1.Failuref(v1alpha1.ReasonCheckFailed, "the pod gave no answer to the checks in %d tries; see its log for a crash", maxUnansweredChecks)
	default:
		return run.unanswered == 0 && run.failure == nil, run.failure
	}
}

// ensureChecks runs the checks against each instance that needs them, once its code has loaded.
// They are a job, since each check can take as long as the app's timeout.
func ensureChecks(ctx context.Context, seen observation, caller *http.Client, inputs inputReader, group *jobs.Group) error {
	app := seen.App
	for _, instance := range app.Status.Instances {
		if !seen.NeedsChecks(instance) {
			continue
		}
		key, observed, pods := checksKey(app, instance), seen.Instances[instance.Name], seen.set.Instance(instance.Name).Pods
		group.Keep(key)
		last, _ := jobs.Result[checksRun](group, key)
		due := !group.Has(key) || last != nil && last.unanswered > 0 && last.unanswered < maxUnansweredChecks
		ready := slices.IndexFunc(pods, func(pod corev1.Pod) bool { return fission.PodReady(&pod) })
		if !due || observed.Failure != nil || ready < 0 || !instance.Served && observed.Loaded < observed.Ready {
			continue
		}
		redact, err := inputs.redactor(ctx, instance.Name, seen.set.Revisions[instance.Revision])
		if err != nil {
			return err
		}
		pod, spec, token := pods[ready].DeepCopy(), app.Spec.DeepCopy(), fission.ProbeToken(app, instance.Name)
		group.Cancel(key)
		jobs.Ensure(ctx, group, key, nil, func(ctx context.Context) (*checksRun, error) {
			return runChecks(ctx, caller, pod, token, spec, redact, ptr.Deref(last, checksRun{})), nil
		})
	}
	return nil
}

func runChecks(ctx context.Context, caller *http.Client, pod *corev1.Pod, token string, spec *v1alpha1.FunctionAppSpec, redact func(string) string, last checksRun) *checksRun {
	ctx, cancel := context.WithTimeout(ctx, time.Duration(len(spec.Checks))*(guard.LongestCall(spec.Timeout.Or(rollout.DefaultTimeout))+10*time.Second))
	defer cancel()
	failure, err := probe.Checks(ctx, caller, pod, token, spec.Checks, redact)
	if err == nil {
		return &checksRun{failure: failure}
	}
	// The error can quote what the pod sent.
	ctrl.LoggerFrom(ctx).Info("A check got no answer", "pod", pod.Name, "error", redact(err.Error()))
	jobs.Sleep(ctx, time.Second) // This lets the kubelet notice a crash before the next run.
	return &checksRun{unanswered: last.unanswered + 1}
}
