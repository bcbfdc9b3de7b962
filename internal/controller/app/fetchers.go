package app

import (
	"cmp"
	"context"
	"fmt"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/utils/ptr"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/internal/app/rollout"
	"functionapp.dev/operator/internal/controller/children"
	"functionapp.dev/operator/internal/fission"
	"functionapp.dev/operator/internal/kube/jobs"
)

// Fission's fetcher downloads a pod's code. If that fails, only its log says so.

const (
	// fetchGrace spares the API server the logs of pods that start as usual.
	fetchGrace                     = 3 * time.Second
	firstLogPause, longestLogPause = time.Second, 5 * time.Second
)

// fetches holds what the logs of unready fetchers have shown, by pod.
type fetches map[types.UID]*fission.FetchResult

// failure returns why a pod will never get its code, if that is known.
func (f fetches) failure(pod *corev1.Pod) *v1alpha1.Failure {
	return ptr.Deref(f[pod.UID], fission.FetchResult{}).Failure
}

// hasCode reports whether a pod is past its download. Until then, its runtime's exits say nothing about the code.
func (f fetches) hasCode(pod *corev1.Pod) bool {
	return !fission.Specializing(pod) && (fission.FetcherStatus(pod).Ready || f[pod.UID] != nil && f[pod.UID].Failure == nil)
}

// fetchingPods returns the Dedicated pods whose fetcher runs and is not ready.
func fetchingPods(set *children.Set) (pods []*corev1.Pod) {
	for _, instance := range set.App.Status.Instances {
		all := set.Instance(instance.Name).Pods
		for i := range all {
			if fetcher := fission.FetcherStatus(&all[i]); !fetcher.Ready && fetcher.State.Running != nil && !instance.Pooled() && rollout.Live(instance) {
				pods = append(pods, &all[i])
			}
		}
	}
	return pods
}

// fetchKey names the job that follows one try of a fetcher, which makes one try each time that it starts.
func fetchKey(pod *corev1.Pod, overdue bool) string {
	return fmt.Sprint("fetcher/", pod.UID, "/", fission.FetcherStatus(pod).RestartCount, "/", overdue)
}

func readFetches(set *children.Set, group *jobs.Group) fetches {
	found := fetches{}
	for _, pod := range fetchingPods(set) {
		inTime, _ := jobs.Result[fission.FetchResult](group, fetchKey(pod, false))
		overdue, _ := jobs.Result[fission.FetchResult](group, fetchKey(pod, true))
		found[pod.UID] = cmp.Or(inTime, overdue)
	}
	return found
}

// followFetchers reads the log of each fetcher that stays unready, until that says how its try ended.
func followFetchers(ctx context.Context, set *children.Set, cluster *fission.Cluster, group *jobs.Group, reads semaphore, timers appTimers) {
	for _, pod := range fetchingPods(set) {
		// A runtime waits for its code only so long. After two such waits, a download counts as failed.
		known, _ := jobs.Result[fission.FetchResult](group, fetchKey(pod, false))
		overdue := known == nil && fission.RuntimeStatus(pod).RestartCount > 1
		if due := fission.FetcherStatus(pod).State.Running.StartedAt.Add(fetchGrace); !overdue && timers.Now().Before(due) {
			timers.wakeAt(due)
			continue
		}
		key := client.ObjectKeyFromObject(pod)
		jobs.Ensure(ctx, group, fetchKey(pod, overdue), nil, func(ctx context.Context) (*fission.FetchResult, error) {
			return followLog(ctx, cluster, reads, key, overdue), nil
		})
	}
}

func followLog(ctx context.Context, cluster *fission.Cluster, reads semaphore, pod client.ObjectKey, overdue bool) *fission.FetchResult {
	for pause := firstLogPause; ctx.Err() == nil; pause = min(2*pause, longestLogPause) {
		result, err := limitedCall(ctx, reads, func(ctx context.Context) (*fission.FetchResult, error) { return cluster.ReadFetchResult(ctx, pod) })
		switch {
		case result != nil || apierrors.IsNotFound(err):
			return result
		case err == nil && overdue:
			return &fission.FetchResult{Failure: fission.DownloadFailure("the download does not end")}
		case err != nil && pause == longestLogPause && ctx.Err() == nil:
			ctrl.LoggerFrom(ctx).Error(err, "Could not read the log of a fetcher; the pod is judged without it", "pod", pod.Name)
			return &fission.FetchResult{}
		}
		jobs.Sleep(ctx, pause)
	}
	return nil
}
