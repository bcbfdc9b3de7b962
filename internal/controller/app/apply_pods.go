package app

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"slices"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"
	ctrl "sigs.k8s.io/controller-runtime"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/internal/app/rollout"
	"functionapp.dev/operator/internal/controller/children"
	"functionapp.dev/operator/internal/fission"
	"functionapp.dev/operator/internal/kube/jobs"
	"functionapp.dev/operator/internal/kube/statuserr"
)

// +kubebuilder:rbac:groups=fission.io,resources=functions/status,verbs=update

const (
	// podRequestPause lets the cache show a new pod, or a fault pass, before the next pod is asked for.
	podRequestPause      = time.Second
	maxFailedPodRequests = 3
)

// podRequest is how a request to Fission's executor for a pooled pod ended.
type podRequest struct {
	// failures counts the failed requests in a row, and err is the latest error.
	failures int
	err      error
}

func podRequestKey(instance v1alpha1.Instance) string { return "pod/" + instance.Name }

// ensurePods gives the instances that Fission would leave without pods those that a rollout needs.
func ensurePods(ctx context.Context, set *children.Set, writer *children.Writer, pods *http.Client, group *jobs.Group, storageWaits map[string]storageWait) error {
	var errs []error
	for _, instance := range set.App.Status.Instances {
		group.Keep(podRequestKey(instance)) // A request that is cut off leaves a pod without code.
		if !rollout.Live(instance) || !instance.Sleeps() || !set.Callable(instance.Name) {
			continue
		}
		objects := set.Instance(instance.Name)
		var err error
		if !instance.Pooled() {
			err = scaleUp(ctx, writer, pods, objects.Deployment, instance.Replicas)
		} else if fission.SetReadyCondition(objects.Function) {
			err = writer.UpdateStatus(ctx, objects.Function)
		}
		if instance.Pooled() && err == nil && !storageWaits[instance.Name].down && set.Pools[fission.PoolName(instance.Makeup)].HasReadyPod() {
			err = deleteUnfinishedPods(ctx, writer, group, instance, objects)
			requestPod(ctx, writer.Fission, pods, group, instance, objects)
		}
		errs = append(errs, statuserr.About(instance.Name, err))
	}
	return errors.Join(errs...)
}

// scaleUp writes the Deployment and not the Function, since Fission cannot lower a Function's minimum to 0 again.
func scaleUp(ctx context.Context, writer *children.Writer, pods *http.Client, deployment *appsv1.Deployment, replicas int32) error {
	if deployment == nil || *deployment.Spec.Replicas >= replicas {
		return nil
	}
	// Otherwise Fission may find the Function idle, and take the pod away again. If it does, this runs once more.
	asking, cancel := context.WithTimeout(ctx, podRequestPause)
	defer cancel()
	_ = writer.Fission.KeepAwake(asking, pods, deployment)
	return writer.Scale(ctx, deployment, replicas)
}

// deleteUnfinishedPods deletes a new instance's pods that are not marked as loaded although the executor has answered a request for one.
// If a request is cut off just before it marks its pod, the executor goes on offering that pod, and makes no other.
func deleteUnfinishedPods(ctx context.Context, writer *children.Writer, group *jobs.Group, instance v1alpha1.Instance, objects *children.Instance) error {
	last, _ := jobs.Result[podRequest](group, podRequestKey(instance))
	if answered := last != nil && last.err == nil; instance.Served || !answered {
		return nil
	}
	var errs []error
	for i := range objects.Pods {
		if pod := &objects.Pods[i]; fission.Specializing(pod) {
			errs = append(errs, writer.Delete(ctx, pod))
		}
	}
	return errors.Join(errs...)
}

// requestPod asks the executor for one more pod from the pool, if the instance lacks one and no request is under way.
func requestPod(ctx context.Context, cluster *fission.Cluster, pods *http.Client, group *jobs.Group, instance v1alpha1.Instance, objects *children.Instance) {
	// A pod whose request was cut off never gets its code, so it does not count.
	working := len(slices.DeleteFunc(slices.Clone(objects.Pods), func(pod corev1.Pod) bool { return fission.Specializing(&pod) }))
	key := podRequestKey(instance)
	last, _ := jobs.Result[podRequest](group, key)
	if working >= int(min(instance.Replicas, instance.MaxPods)) || group.Has(key) && last == nil {
		return
	}
	group.Cancel(key)
	function := objects.Function.DeepCopy()
	jobs.Ensure(ctx, group, key, nil, func(ctx context.Context) (*podRequest, error) {
		asking, cancel := context.WithTimeout(ctx, fission.SpecializeTimeout)
		defer cancel()
		request := &podRequest{err: cluster.Specialize(asking, pods, function, working > 0)}
		if request.err != nil && ctx.Err() == nil {
			ctrl.LoggerFrom(ctx).Info("Fission's executor gave no pod", "function", function.Name, "error", request.err.Error())
			request.failures = ptr.Deref(last, podRequest{}).failures + 1
		}
		jobs.Sleep(ctx, podRequestPause)
		return request, nil
	})
}

// poolFailure returns the failure of a pooled instance, which includes what keeps it from getting a pod.
func poolFailure(instance v1alpha1.Instance, observed rollout.Instance, pool children.Pool, group *jobs.Group) *v1alpha1.Failure {
	request, err := jobs.Result[podRequest](group, podRequestKey(instance))
	refused, failure := instance.State == v1alpha1.InstanceStarting && request != nil && request.err != nil, observed.Failure
	if refused {
		failure = cmp.Or(fission.FetchFailure(request.err.Error()), failure)
	}
	switch {
	case failure != nil || observed.Pods >= max(instance.Replicas, 1) || !rollout.Live(instance):
		return failure
	case refused && request.failures >= maxFailedPodRequests:
		return v1alpha1.Failuref(v1alpha1.ReasonPodRefused, "Fission's executor gave no pod from the pool: %v", request.err)
	}
	return cmp.Or(statuserr.Explain(err).Failure, pool.Blocker())
}
