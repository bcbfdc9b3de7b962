package scale

import (
	"context"
	"errors"
	"slices"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/internal/app/autoscale"
	"functionapp.dev/operator/internal/fission"
	"functionapp.dev/operator/internal/guard"
	"functionapp.dev/operator/internal/guard/probe"
	"functionapp.dev/operator/internal/kube/jobs"
)

// keepAwakePause is well below the shortest idleTimeout.
const keepAwakePause = 3 * time.Second

// instanceState is what is kept of a serving instance between reconciles.
type instanceState struct {
	estimate autoscale.Estimate
	// called says that a call has come since the last sample, which the estimate may not know of yet.
	called bool
	// reports holds each pod's last, while the instance is active.
	reports map[types.UID]guard.Report
	// replicas is what the Deployment last asked for.
	replicas    int32
	keptAwakeAt time.Time
	// keptForCPUAt is when the HorizontalPodAutoscaler was last found to follow the CPU, and to spare no pod.
	keptForCPUAt time.Time
}

// instance is a serving instance, with its Deployment and its ready pods. Both are the cache's own.
type instance struct {
	v1alpha1.Instance
	*instanceState
	deployment *appsv1.Deployment
	pods       []corev1.Pod
	token      string
}

// active reports whether the instance has to be sampled.
func (i instance) active(minReplicas int32) bool {
	floor := max(minReplicas, 1)
	return i.called || !i.estimate.Idle() || i.estimate.Pods() > floor || i.replicas > floor
}

// readInstances also brings the state up to date with what has happened since the last reconcile.
func (r *Reconciler) readInstances(ctx context.Context, app *v1alpha1.FunctionApp, state *appState) (instances []instance, _ error) {
	var pods corev1.PodList
	var deployments appsv1.DeploymentList
	ofApp := []client.ListOption{client.InNamespace(app.Namespace), client.MatchingFields{fission.AppIndex: app.Name}, client.UnsafeDisableDeepCopy}
	if err := errors.Join(r.Cache.List(ctx, &pods, ofApp...), r.Cache.List(ctx, &deployments, ofApp...)); err != nil {
		return nil, err
	}
	known := state.instances
	state.instances = map[string]*instanceState{}
	for _, status := range app.Status.Instances {
		// The instance's labels are also on the empty pool that Fission makes for its Environment.
		function := r.Function(ctx, client.ObjectKey{Namespace: app.Namespace, Name: status.Name})
		at := slices.IndexFunc(deployments.Items, func(d appsv1.Deployment) bool { return fission.MadeFor(&d, function) && d.DeletionTimestamp == nil })
		if status.State != v1alpha1.InstanceServing || status.Pooled() || at < 0 {
			continue
		}
		i := instance{Instance: status, instanceState: known[status.Name], deployment: &deployments.Items[at], token: fission.ProbeToken(app, status.Name)}
		if i.instanceState == nil {
			i.instanceState = &instanceState{}
			i.estimate.Hold(r.Clock.Now(), status.DesiredReplicas)
		}
		// Pods that a rollout or anyone else has added stay until it shows whether they are needed.
		if replicas := *i.deployment.Spec.Replicas; replicas > i.replicas && replicas > i.estimate.Pods() {
			i.estimate.Hold(r.Clock.Now(), replicas)
		}
		i.estimate.Hold(r.Clock.Now(), status.Replicas)
		i.replicas = *i.deployment.Spec.Replicas
		for _, pod := range pods.Items {
			if fission.FunctionOf(&pod) == status.Name && fission.PodReady(&pod) && pod.DeletionTimestamp == nil {
				called, _ := jobs.Result[struct{}](state.waits, string(pod.UID))
				if called != nil {
					i.called, i.reports = true, nil
					state.waits.Cancel(string(pod.UID))
				}
				i.pods = append(i.pods, pod)
			}
		}
		state.instances[status.Name], instances = i.instanceState, append(instances, i)
	}
	return instances, nil
}

// measure gives the estimate the next sample.
func (r *Reconciler) measure(ctx context.Context, i instance, maxReplicas int32) {
	reports := probe.Each(ctx, i.pods, func(ctx context.Context, pod *corev1.Pod) *guard.Report {
		return probe.Guard(ctx, r.Pods, pod, i.token)
	})
	var sample autoscale.Sample
	earlier, inFlight := i.reports, 0
	i.reports = map[types.UID]guard.Report{}
	for at, report := range reports {
		if report == nil {
			i.estimate.Hold(r.Clock.Now(), i.estimate.Pods()) // It may be too busy to answer.
			continue
		}
		if last, found := earlier[i.pods[at].UID]; found && report.UptimeMillis > last.UptimeMillis {
			sample.Calls += max(float64(report.BusyMillis-last.BusyMillis), 0) / float64(report.UptimeMillis-last.UptimeMillis)
		}
		i.reports[i.pods[at].UID], sample.Concurrency, inFlight = *report, max(report.Concurrency, 0), inFlight+report.InFlight
	}
	i.estimate.Observe(r.Clock.Now(), sample, maxReplicas)
	i.called = inFlight > 0 || i.called && earlier == nil // A first report only starts the count.

	if i.Sleeps() && inFlight > 0 && time.Since(i.keptAwakeAt) > keepAwakePause {
		i.keptAwakeAt = time.Now()
		asking, cancel := context.WithTimeout(ctx, autoscale.Interval)
		defer cancel()
		if err := r.Fission.KeepAwake(asking, r.Pods, i.deployment); err != nil {
			ctrl.LoggerFrom(ctx).V(1).Info("Cannot tell Fission's executor that a sleeping app has a call", "error", err.Error())
		}
	}
}

// scale writes the granted number of pods to the Deployment. Only Fission puts an app to sleep, and wakes it.
func (r *Reconciler) scale(ctx context.Context, app *v1alpha1.FunctionApp, i instance) error {
	wanted := max(i.Replicas, i.DesiredReplicas, 1)
	if wanted < i.replicas {
		wanted = min(max(wanted, i.estimate.Pods()), i.replicas) // Status may not have a rise yet.
	}
	if wanted == i.replicas || i.replicas == 0 {
		return nil
	}
	if wanted < i.replicas {
		floor, err := r.hpaFloor(ctx, i)
		if err != nil || floor >= i.replicas {
			return err
		}
		wanted = max(wanted, floor)
	}
	return r.NewWriter(app).Scale(ctx, i.deployment.DeepCopy(), wanted)
}
