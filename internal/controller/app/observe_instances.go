package app

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/internal/app/rollout"
	"functionapp.dev/operator/internal/artifact/storage"
	"functionapp.dev/operator/internal/controller/children"
	"functionapp.dev/operator/internal/fission"
	"functionapp.dev/operator/internal/guard"
	"functionapp.dev/operator/internal/guard/probe"
	"functionapp.dev/operator/internal/kube/jobs"
)

// instanceObserver finds the state of each instance's pods.
type instanceObserver struct {
	set          *children.Set
	pods         *http.Client
	storage      *storage.Client
	inputs       inputReader
	jobs         *jobs.Group
	fetches      fetches
	storageWaits map[string]storageWait
	guardImage   string
	findings     map[string]probe.InstanceFindings
	demand       map[string]int32
}

// observe asks the guards only where the decision depends on their answers. It needs the observation's builds.
func (o instanceObserver) observe(ctx context.Context, obs *rollout.Observation) (map[string]rollout.Instance, error) {
	all := map[string]rollout.Instance{}
	for name, objects := range o.set.Instances {
		all[name] = summarizePods(objects, o.fetches)
	}
	for _, instance := range o.set.App.Status.Instances {
		observed, exists := all[instance.Name]
		if !exists {
			continue
		}
		objects := o.set.Instance(instance.Name)
		observed.SubmittedAt = submittedAt(objects, obs.Now)
		if instance.Pooled() {
			pool := o.set.Pools[fission.PoolName(instance.Makeup)]
			observed.PoolFilling, observed.PoolHoldsCalls = pool.Filling(), instance.Served && pool.MayHoldCalls(obs.Now)
			observed.Failure = poolFailure(instance, observed, pool, o.jobs)
		}
		if obs.NeedsProbe(instance) {
			if err := o.probe(ctx, instance, obs.Now, &observed); err != nil {
				return nil, err
			}
		}
		if obs.NeedsChecks(instance) && observed.Failure == nil {
			observed.ChecksPassed, observed.Failure = checksResult(o.set.App, instance, o.jobs)
		}
		o.addCodeFailures(obs, instance, &observed)
		o.addDamage(instance, &observed)
		observed.WorkerRestart = workerRestart(o.findings[instance.Name].Restart)
		observed.ShedAt, observed.Demand = o.findings[instance.Name].ShedAt, o.demand[instance.Name]
		all[instance.Name] = observed
	}
	return all, nil
}

func summarizePods(objects *children.Instance, fetches fetches) rollout.Instance {
	observed := rollout.Instance{
		Revision: objects.Revision, Unavailable: fission.Unavailable(objects.Deployment),
		NeedsReplacement: fission.EnvironmentReplaced(objects.Deployment, objects.Environment),
	}
	if objects.Deployment != nil {
		observed.Failure = fission.DeploymentBlocker(objects.Deployment)
	}
	for i := range objects.Pods {
		pod := &objects.Pods[i]
		observed.Pods++
		ready, runtime := fission.PodReady(pod), fission.RuntimeStatus(pod)
		if ready {
			observed.Ready++
		}
		observed.Started = observed.Started || ready || runtime.State.Running != nil || runtime.RestartCount > 0
		observed.Failure = cmp.Or(fission.PodBlocker(pod), observed.Failure)
		if restart := lastRestart(pod, fetches); restart != nil && (observed.Restart == nil || restart.At.After(observed.Restart.At)) {
			observed.Restart = restart
		}
	}
	return observed
}

func submittedAt(objects *children.Instance, now time.Time) time.Time {
	switch pkg, function := objects.Package, objects.Function; {
	case pkg != nil && function != nil:
		return slices.MaxFunc([]time.Time{function.CreationTimestamp.Time, pkg.CreationTimestamp.Time}, time.Time.Compare)
	case pkg != nil && !fission.Fetchable(pkg):
		return pkg.CreationTimestamp.Time
	}
	return now
}

// lastRestart returns a pod's latest restart that is worth an event, or nil.
func lastRestart(pod *corev1.Pod, fetches fetches) *rollout.Restart {
	exit := lastExit(pod, fetches)
	switch kill := fission.SidecarOOMKill(pod); {
	case kill != nil && (exit == nil || kill.At.After(exit.FinishedAt.Time)):
		return &rollout.Restart{At: kill.At, Reason: "RuntimeOutOfMemory", Message: fmt.Sprintf("In pod %s, %s", pod.Name, kill.Message)}
	case exit == nil:
		return nil
	}
	why := fission.ExplainRestart(*exit)
	return &rollout.Restart{At: exit.FinishedAt.Time, Reason: "Runtime" + why.Reason, Message: fmt.Sprintf("Pod %s is restarted: its runtime %s", pod.Name, why.Message)}
}

// workerRestart returns nil unless a guard has replaced a worker, for a reason that has an event.
func workerRestart(restart probe.Restart) *rollout.Restart {
	if !slices.Contains([]string{guard.Exit, guard.OutOfMemory, guard.Hang}, restart.Reason) {
		return nil
	}
	return &rollout.Restart{
		At: restart.At, Reason: "Runtime" + restart.Reason, Message: fmt.Sprintf("Pod %s has replaced a worker, which %s", restart.Pod, restart.Cause()),
	}
}

// lastExit returns how a pod's runtime last ended, unless it may only have given up waiting for its code.
func lastExit(pod *corev1.Pod, fetches fetches) *corev1.ContainerStateTerminated {
	exit := fission.RuntimeStatus(pod).LastTerminationState.Terminated
	if exit == nil || exit.Reason != "OOMKilled" && !fetches.hasCode(pod) && !fission.Specializing(pod) {
		return nil
	}
	return exit
}

// probe adds what an instance's guards say: whether they are idle, and whether the code has loaded.
func (o instanceObserver) probe(ctx context.Context, instance v1alpha1.Instance, now time.Time, observed *rollout.Instance) error {
	objects, token := o.set.Instance(instance.Name), fission.ProbeToken(o.set.App, instance.Name)
	reports := probe.Each(ctx, objects.Pods, func(ctx context.Context, pod *corev1.Pod) *guard.Report {
		if fission.Specializing(pod) {
			return nil
		}
		if report := probe.Guard(ctx, o.pods, pod, token); report != nil && report.Revision == instance.Revision {
			return report
		}
		return nil
	})
	observed.Idle = !fission.MayHoldCalls(objects.Deployment, objects.Pods, instance.Since.Time, now)
	for i, report := range reports {
		pod := &objects.Pods[i]
		ready, runtime := fission.PodReady(pod), fission.RuntimeStatus(pod)
		if report == nil && (ready || runtime.State.Running != nil) || report != nil && report.InFlight > 0 {
			observed.Idle = false
		}
		switch exit, kill := lastExit(pod, o.fetches), fission.SidecarOOMKill(pod); {
		case instance.State != v1alpha1.InstanceStarting:
		case report != nil && report.State == guard.Failed && report.Error != nil:
			redact, err := o.inputs.redactor(ctx, instance.Name, o.set.Revisions[instance.Revision])
			if err == nil {
				observed.Failure = loadFailure(*report.Error, redact)
			}
			return err
		case kill != nil && !kill.Recovered:
			observed.Failure = v1alpha1.Failuref(v1alpha1.ReasonLoadFailed, "while the pod started, %s", kill.Message)
		case exit != nil && (runtime.RestartCount > 1 || exit.Reason == "OOMKilled"):
			// After only one restart, the guard itself can usually say more.
			observed.Failure = v1alpha1.Failuref(v1alpha1.ReasonLoadFailed, "while it started, the runtime %s", fission.ExplainRestart(*exit).Message)
		case report != nil && report.State == guard.Loaded && ready:
			observed.Loaded++
			observed.WholeApp = report.WholeApp
		}
	}
	return nil
}

// loadFailure takes from a report only what is safe, since the user's code can write one.
func loadFailure(reported guard.LoadError, redact func(string) string) *v1alpha1.Failure {
	failure := &v1alpha1.Failure{
		Reason: v1alpha1.ReasonLoadFailed, File: redact(reported.File), Line: probe.Bounded(reported.Line), Message: redact(reported.Message),
	}
	if slices.Contains([]string{v1alpha1.ReasonSyntaxError, v1alpha1.ReasonEntrypointNotFound, v1alpha1.ReasonLoadTimeout}, reported.Reason) {
		failure.Reason = reported.Reason
	}
	return failure
}

// addCodeFailures adds what keeps the code from an instance's pods. That explains whatever else is wrong with them.
func (o instanceObserver) addCodeFailures(obs *rollout.Observation, instance v1alpha1.Instance, observed *rollout.Instance) {
	objects, delivered := o.set.Instance(instance.Name), false
	for i := range objects.Pods {
		observed.Failure = cmp.Or(o.fetches.failure(&objects.Pods[i]), observed.Failure)
		delivered = delivered || o.fetches.hasCode(&objects.Pods[i])
	}
	if o.storageWaits[instance.Name].down && !delivered {
		observed.Failure = fission.DownloadFailure("it does not answer")
	}
	// Started clears the last attempt's failure. If that attempt got no code, this one is no better until it has the code.
	if !delivered && hasStorageSetback(&obs.App.Status, instance.Revision) {
		observed.Started = false
	}
	// Only a new instance can get lost code back.
	switch pkg := objects.Package; {
	case pkg == nil || fission.Edited(pkg):
		observed.NeedsReplacement = observed.NeedsReplacement || instance.Build != "" && !obs.Built(instance.Build)
	case o.storage.Lost(pkg.Spec.Deployment):
		observed.NeedsReplacement = true
		if instance.State == v1alpha1.InstanceStarting {
			observed.Failure = v1alpha1.Failuref(v1alpha1.ReasonStorageUnavailable, "Fission's storage service has lost the code of the new pods; the operator stores it again")
		}
	}
}

func hasStorageSetback(status *v1alpha1.FunctionAppStatus, revision string) bool {
	return slices.ContainsFunc(rollout.Releases(status), func(release *v1alpha1.Release) bool {
		return release.Revision == revision && release.Setback != nil && release.Setback.Reason == v1alpha1.ReasonStorageUnavailable
	})
}

func (o instanceObserver) callsInFlight(ctx context.Context, instance string) (total int64) {
	token := fission.ProbeToken(o.set.App, instance)
	for _, calls := range probe.Each(ctx, o.set.Instance(instance).Pods, func(ctx context.Context, pod *corev1.Pod) int64 {
		if report := probe.Guard(ctx, o.pods, pod, token); report != nil {
			return int64(report.InFlight)
		} else if fission.RuntimeStatus(pod).State.Running != nil {
			return 1 // A pod that does not answer may have a call.
		}
		return 0
	}) {
		total += calls
	}
	return total
}
