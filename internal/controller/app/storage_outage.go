package app

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	fv1 "github.com/fission/fission/pkg/apis/core/v1"
	corev1 "k8s.io/api/core/v1"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/internal/app/rollout"
	"functionapp.dev/operator/internal/artifact/storage"
	"functionapp.dev/operator/internal/controller/children"
	"functionapp.dev/operator/internal/fission"
	"functionapp.dev/operator/internal/kube/jobs"
	"functionapp.dev/operator/internal/kube/statuserr"
)

const (
	// An outage hits many apps at once, so the calls that look into it are bounded.
	outageCallsAtOnce = 4
	outageCallTimeout = 5 * time.Second
	// storagePoll is how often an app that waits for the storage service asks it.
	storagePoll = 5 * time.Second
	// These pace the replacement of pods that get no code although the service answers the operator.
	firstReplaceBackoff, longestReplaceBackoff = 10 * time.Second, time.Minute
)

// storageWait is the wait of a serving instance, or of a running build, for Fission's storage service.
type storageWait struct {
	// due is when to ask the service next.
	due time.Time
	// backoff is the pause after the last replacement of pods.
	backoff time.Duration
	// down says that the service gave no answer when it was last asked.
	down bool
}

// storageAnswer is what the storage service said of an archive. If err is set, it said nothing.
type storageAnswer struct {
	exists bool
	err    error
}

func runningBuild(app *v1alpha1.FunctionApp) (name string) {
	for _, release := range rollout.BuildsUnderWay(&app.Status) {
		if release.Build.Stage == v1alpha1.BuildRunning {
			name = release.Build.Name
		}
	}
	return name
}

// buildStorageError says so if the storage service is down while a build runs.
// Fission would report nothing, and go on trying to store the output until the build's deadline.
func buildStorageError(app *v1alpha1.FunctionApp, waits map[string]storageWait) statuserr.Error {
	build := runningBuild(app)
	if !waits[build].down {
		return statuserr.Error{}
	}
	return statuserr.Error{Subject: build, Failure: v1alpha1.Failuref(v1alpha1.ReasonStorageUnavailable,
		"Fission's storage service, which must keep the build's output, does not answer; check that storagesvc is running; the operator keeps trying")}
}

// storageRecovery follows an outage of the storage service, and replaces the serving pods that got
// no code once new ones can get it. A starting instance needs none of this, since it is replaced whole.
type storageRecovery struct {
	set     *children.Set
	writer  *children.Writer
	storage *storage.Client
	jobs    *jobs.Group
	calls   semaphore
	fetches fetches
	timers  appTimers
}

// apply replaces waits, which is keyed by instance or build, with those that go on.
func (r storageRecovery) apply(ctx context.Context, waits *map[string]storageWait, coldStartFailed bool) error {
	last, next := *waits, map[string]storageWait{}
	if build := runningBuild(r.set.App); build != "" {
		wait := cmp.Or(last[build], storageWait{due: r.timers.Now().Add(storagePoll)})
		r.follow(&wait, r.ask(ctx, &wait, "", func(ctx context.Context) (bool, error) { return false, r.storage.Ping(ctx) }))
		next[build] = wait
	}
	var errs []error
	for _, instance := range r.set.App.Status.Instances {
		objects := r.set.Instance(instance.Name)
		stuck := slices.DeleteFunc(slices.Clone(objects.Pods), func(pod corev1.Pod) bool { return r.fetches.failure(&pod) == nil })
		wait, waiting := last[instance.Name]
		if instance.State != v1alpha1.InstanceServing || !waiting && len(stuck) == 0 && (!coldStartFailed || !instance.Pooled()) {
			continue
		}
		var over bool
		switch pkg := objects.Package; {
		case pkg == nil || !fission.Fetchable(pkg): // The Package is being put back.
		case instance.Pooled(): // Fission deletes such a pod itself.
			over = r.follow(&wait, r.askForArchive(ctx, &wait, pkg))
		case len(stuck) > 0:
			errs = append(errs, r.replace(ctx, &wait, pkg, stuck))
		default:
			over = len(objects.Pods) > 0 && !slices.ContainsFunc(objects.Pods, func(pod corev1.Pod) bool { return !r.fetches.hasCode(&pod) })
		}
		if !over {
			next[instance.Name] = wait
		}
	}
	*waits = next
	return errors.Join(errs...)
}

// follow takes in an answer, which may be nil, and reports whether it shows that the service is up.
func (r storageRecovery) follow(wait *storageWait, answer *storageAnswer) bool {
	if answer == nil {
		return false
	}
	if down := answer.err != nil; down != wait.down {
		wait.down = down
		r.timers.wakeAt(r.timers.Now()) // The next reconcile puts that into status.
	}
	return !wait.down
}

func (r storageRecovery) replace(ctx context.Context, wait *storageWait, pkg *fv1.Package, stuck []corev1.Pod) (err error) {
	if answer := r.askForArchive(ctx, wait, pkg); answer == nil || !answer.exists {
		return nil
	}
	wait.backoff = min(max(2*wait.backoff, firstReplaceBackoff), longestReplaceBackoff)
	wait.due = r.timers.Now().Add(wait.backoff)
	for i := range stuck {
		ctrl.LoggerFrom(ctx).Info("Replacing a pod that got no code", "pod", stuck[i].Name)
		err = errors.Join(err, r.writer.Delete(ctx, &stuck[i], client.Preconditions{UID: &stuck[i].UID}))
	}
	return err
}

// askForArchive asks whether a Package's archive exists, which also finds that it is lost.
func (r storageRecovery) askForArchive(ctx context.Context, wait *storageWait, pkg *fv1.Package) *storageAnswer {
	namespace, archive := pkg.Namespace, pkg.Spec.Deployment
	return r.ask(ctx, wait, pkg.Name+"/"+archive.URL, func(ctx context.Context) (bool, error) {
		if storage.ID(archive) == "" {
			return true, nil // The code is in the Package itself.
		}
		return r.storage.Probe(ctx, namespace, archive)
	})
}

// ask makes a call in the background when one is due. It returns each answer once, and otherwise nil.
func (r storageRecovery) ask(ctx context.Context, wait *storageWait, subject string, call func(context.Context) (bool, error)) *storageAnswer {
	key := "storage/" + subject
	answer, _ := jobs.Result[storageAnswer](r.jobs, key)
	if answer != nil {
		r.jobs.Cancel(key)
		wait.due = r.timers.Now().Add(storagePoll)
	}
	if r.timers.Now().Before(wait.due) {
		r.timers.wakeAt(wait.due)
		return answer
	}
	jobs.Ensure(ctx, r.jobs, key, nil, func(ctx context.Context) (*storageAnswer, error) {
		exists, err := limitedCall(ctx, r.calls, call)
		return &storageAnswer{exists, err}, nil
	})
	return answer
}

// semaphore holds a token for each call under way.
type semaphore chan struct{}

// limitedCall makes one short call, once it has a token.
func limitedCall[T any](ctx context.Context, tokens semaphore, call func(context.Context) (T, error)) (answer T, _ error) {
	select {
	case tokens <- struct{}{}:
		defer func() { <-tokens }()
	case <-ctx.Done():
		return answer, ctx.Err()
	}
	ctx, cancel := context.WithTimeout(ctx, outageCallTimeout)
	defer cancel()
	return call(ctx)
}
