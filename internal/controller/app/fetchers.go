package functionapp

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/internal/app/rollout"
	"functionapp.dev/operator/internal/fission"
)

const (
	// fetchPatience spares the API server the logs of pods that start as usual.
	fetchPatience                  = 3 * time.Second
	firstLogPause, longestLogPause = time.Second, 5 * time.Second
)

// tryOf names a fetcher's try at getting the code. It makes one each time that it starts.
func tryOf(pod *corev1.Pod) string {
	return fmt.Sprint(pod.UID, "/", fission.FetcherStatus(pod).RestartCount)
}

// observeFetchers finds out what became of the fetchers that stay unready.
func (p *pass) observeFetchers(ctx context.Context) {
	known := p.memory.outages.fetches
	p.memory.outages.fetches = map[string]*fission.Fetch{}
	for _, instance := range p.app.Status.Instances {
		pods := p.objectsOf(instance.Name).pods
		for i := range pods {
			pod := &pods[i]
			if fetcher := fission.FetcherStatus(pod); fetcher.Ready || fetcher.State.Running == nil || instance.Pooled() || !rollout.Live(instance) {
				continue
			}
			fetch := known[tryOf(pod)]
			if fetch == nil {
				fetch = p.awaitFetch(ctx, pod)
			}
			p.memory.outages.fetches[tryOf(pod)] = fetch
		}
	}
}

// awaitFetch returns nil until a fetcher's log says how its try ended, and then the app is woken.
func (p *pass) awaitFetch(ctx context.Context, pod *corev1.Pod) *fission.Fetch {
	// A runtime waits for its code only so long. After two such waits, a download counts as failed.
	overdue := fission.RuntimeStatus(pod).RestartCount > 1
	if due := fission.FetcherStatus(pod).State.Running.StartedAt.Add(fetchPatience); !overdue && p.Clock.Now().Before(due) {
		p.wakeBy(due)
		return nil
	}
	r, key := p.Reconciler, client.ObjectKeyFromObject(pod)
	fetch, _ := inBackground(ctx, p, fmt.Sprint("fetcher/", tryOf(pod), "/", overdue), nil, func(ctx context.Context) (*fission.Fetch, error) {
		return r.followFetch(ctx, key, overdue), nil
	})
	return fetch
}

func (r *Reconciler) followFetch(ctx context.Context, pod client.ObjectKey, overdue bool) *fission.Fetch {
	for pause := firstLogPause; ctx.Err() == nil; pause = min(2*pause, longestLogPause) {
		fetch, err := inquire(ctx, r.outages.logReads, func(ctx context.Context) (*fission.Fetch, error) { return r.Fission.ReadFetch(ctx, pod) })
		switch {
		case fetch != nil || apierrors.IsNotFound(err):
			return fetch
		case err == nil && overdue:
			return &fission.Fetch{Failure: fission.DownloadFailure("the download does not end")}
		case err != nil && pause == longestLogPause && ctx.Err() == nil:
			ctrl.LoggerFrom(ctx).Error(err, "Could not read the log of a fetcher; the pod is judged without it", "pod", pod.Name)
			return &fission.Fetch{}
		}
		sleep(ctx, pause)
	}
	return nil
}

// fetchFailure is why a pod will never get its code, if that is known.
func (p *pass) fetchFailure(pod *corev1.Pod) *v1alpha1.Failure {
	if fetch := p.memory.outages.fetches[tryOf(pod)]; fetch != nil {
		return fetch.Failure
	}
	return nil
}

// hasCode reports whether a pod is past its fetch. Until then, its runtime's exits say nothing about the code.
func (p *pass) hasCode(pod *corev1.Pod) bool {
	fetch := p.memory.outages.fetches[tryOf(pod)]
	return !fission.Specializing(pod) && (fission.FetcherStatus(pod).Ready || fetch != nil && fetch.Failure == nil)
}

// observeDelivery adds what keeps the code from an instance's pods, which explains whatever else is wrong with them.
func (p *pass) observeDelivery(instance v1alpha1.Instance, facts *rollout.Instance) {
	pods, delivered := p.objectsOf(instance.Name).pods, false
	for i := range pods {
		facts.Failure = cmp.Or(p.fetchFailure(&pods[i]), facts.Failure)
		delivered = delivered || p.hasCode(&pods[i])
	}
	if p.storageSilent(instance) && !delivered {
		facts.Failure = fission.DownloadFailure("it does not answer")
	}
	// A start ends a setback. After this kind, a pod has got no further than the last until it has its code.
	if !delivered && p.setBackByStorage(instance.Revision) {
		facts.Started = false
	}
}

func (p *pass) setBackByStorage(revision string) bool {
	releases := []*v1alpha1.Release{p.app.Status.Stable}
	if candidate := p.app.Status.Candidate; candidate != nil {
		releases = append(releases, &candidate.Release)
	}
	return slices.ContainsFunc(releases, func(release *v1alpha1.Release) bool {
		return release != nil && release.Revision == revision && release.Setback != nil && release.Setback.Reason == v1alpha1.ReasonStorageUnavailable
	})
}
