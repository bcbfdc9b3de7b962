package functionapp

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	fv1 "github.com/fission/fission/pkg/apis/core/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/client-go/util/workqueue"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/event"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/internal/app/rollout"
	"functionapp.dev/operator/internal/artifact/storage"
	"functionapp.dev/operator/internal/fission"
)

const (
	// An outage meets many apps at once, so the inquiries into it are bounded.
	inquiriesAtOnce = 4
	inquiryTimeout  = 5 * time.Second
	// storagePoll is how often an app that waits for the storage service asks it.
	storagePoll = 5 * time.Second
	// These pace the replacement of pods that get no code although the service answers the operator.
	firstReplacePause, longestReplacePause = 10 * time.Second, time.Minute
)

// outageWatch is what the reconciler needs to tell that a part of Fission is down.
type outageWatch struct {
	executor executorWatch
	// logReads and storageChecks hold a token for each inquiry under way.
	logReads, storageChecks chan struct{}
	// failedColdStarts holds the keys of the apps that have had one since their last pass.
	failedColdStarts sync.Map
}

// outageMemory is what is kept of that between an app's passes.
type outageMemory struct {
	// fetches are by tryOf, and nil while the try goes on.
	fetches map[string]*fission.Fetch
	// recoveries are by instance.
	recoveries map[string]*recovery
	// build follows the storage service while one runs.
	build *recovery
}

// recovery is the wait for the storage service, of a serving instance or a build.
type recovery struct {
	// due is when to ask the storage service next, and pause how long to wait after the last replacement.
	due   time.Time
	pause time.Duration
	// silent says that the service gave followStorage no answer when it was last asked.
	silent bool
}

// storageAnswer is what the storage service said of an archive. If err is set, it said nothing.
type storageAnswer struct {
	exists bool
	err    error
}

// inquire makes one call, when it has a turn.
func inquire[T any](ctx context.Context, turns chan struct{}, call func(context.Context) (T, error)) (answer T, err error) {
	select {
	case turns <- struct{}{}:
		defer func() { <-turns }()
	case <-ctx.Done():
		return answer, ctx.Err()
	}
	ctx, cancel := context.WithTimeout(ctx, inquiryTimeout)
	defer cancel()
	return call(ctx)
}

// coldStartFailures hears of the pods that the executor took from a pool and gave up, which nothing else tells of.
func (r *Reconciler) coldStartFailures() handler.EventHandler {
	return handler.Funcs{DeleteFunc: func(ctx context.Context, gone event.DeleteEvent, queue workqueue.TypedRateLimitingInterface[reconcile.Request]) {
		pod := gone.Object.(*corev1.Pod)
		if !fission.Specializing(pod) {
			return
		}
		if function := r.takerOf(ctx, pod); function != nil {
			r.outages.failedColdStarts.Store(appOf(function), true)
			queue.Add(reconcile.Request{NamespacedName: appOf(function)})
		}
	}}
}

// replaceStuckPods deletes the serving pods that got no code, once new ones can get it. A pool
// needs none deleted, so there it only follows the outage. A starting instance is replaced whole.
func (p *pass) replaceStuckPods(ctx context.Context) (err error) {
	_, coldStartFailed := p.outages.failedColdStarts.LoadAndDelete(p.key)
	known := p.memory.outages.recoveries
	p.memory.outages.recoveries = map[string]*recovery{}
	for _, instance := range p.app.Status.Instances {
		objects, r := p.objectsOf(instance.Name), known[instance.Name]
		if instance.State != v1alpha1.InstanceServing {
			continue
		}
		stuck := slices.DeleteFunc(slices.Clone(objects.pods), func(pod corev1.Pod) bool { return p.fetchFailure(&pod) == nil })
		if r == nil && len(stuck) == 0 && (!coldStartFailed || !instance.Pooled()) {
			continue
		}
		r = cmp.Or(r, &recovery{})
		var over bool
		switch {
		case objects.pkg == nil || !fission.Fetchable(objects.pkg): // It is being put back.
		case instance.Pooled():
			over = p.followStorage(r, p.askForArchive(ctx, objects.pkg, r))
		case len(stuck) > 0:
			err = errors.Join(err, p.replaceOnceStored(ctx, objects.pkg, stuck, r))
		default:
			over = len(objects.pods) > 0 && !slices.ContainsFunc(objects.pods, func(pod corev1.Pod) bool { return !p.hasCode(&pod) })
		}
		if !over {
			p.memory.outages.recoveries[instance.Name] = r
		}
	}
	return err
}

// storageSilent reports whether a serving pooled instance waits for the storage service to answer.
func (p *pass) storageSilent(instance v1alpha1.Instance) bool {
	r := p.memory.outages.recoveries[instance.Name]
	return r != nil && r.silent
}

// observeBuildStorage says so if the storage service is down while a build runs. Fission
// would go on trying to store the output, without a word, until the build's deadline.
func (p *pass) observeBuildStorage(ctx context.Context) (build string, _ *v1alpha1.Failure) {
	for _, release := range rollout.BuildsUnderWay(&p.app.Status) {
		if release.Build.Stage == v1alpha1.BuildRunning {
			build = release.Build.Name
		}
	}
	if build == "" {
		p.memory.outages.build = nil
		return "", nil
	}
	r, store := cmp.Or(p.memory.outages.build, &recovery{due: p.Clock.Now().Add(storagePoll)}), p.Storage
	p.memory.outages.build = r
	p.followStorage(r, p.askStorage(ctx, r, "", func(ctx context.Context) (bool, error) { return false, store.Ping(ctx) }))
	if !r.silent {
		return "", nil
	}
	return build, v1alpha1.Failuref(v1alpha1.ReasonStorageUnavailable,
		"Fission's storage service, which must keep the build's output, does not answer; see that storagesvc runs; the operator keeps trying")
}

// followStorage reports whether the storage service has just answered, and has status say so when that changes.
func (p *pass) followStorage(r *recovery, answer *storageAnswer) bool {
	if answer == nil {
		return false
	}
	if silent := answer.err != nil; silent != r.silent {
		r.silent = silent
		p.waker.wake(p.key)
	}
	return !r.silent
}

func (p *pass) replaceOnceStored(ctx context.Context, pkg *fv1.Package, stuck []corev1.Pod, r *recovery) (err error) {
	if answer := p.askForArchive(ctx, pkg, r); answer == nil || !answer.exists {
		return nil
	}
	r.pause = min(max(2*r.pause, firstReplacePause), longestReplacePause)
	r.due = p.Clock.Now().Add(r.pause)
	for i := range stuck {
		ctrl.LoggerFrom(ctx).Info("Replacing a pod that got no code", "pod", stuck[i].Name)
		err = errors.Join(err, p.delete(ctx, &stuck[i], client.Preconditions{UID: &stuck[i].UID}))
	}
	return err
}

// askForArchive asks for that of a Package, which also finds its loss.
func (p *pass) askForArchive(ctx context.Context, pkg *fv1.Package, r *recovery) *storageAnswer {
	store, namespace, archive := p.Storage, pkg.Namespace, pkg.Spec.Deployment
	return p.askStorage(ctx, r, pkg.Name+"/"+archive.URL, func(ctx context.Context) (bool, error) {
		if storage.ID(archive) == "" {
			return true, nil // The code is in the Package itself.
		}
		return store.Exists(ctx, namespace, archive)
	})
}

// askStorage puts a question in the background when that is due. It returns each answer once, and else nil.
func (p *pass) askStorage(ctx context.Context, r *recovery, subject string, question func(context.Context) (bool, error)) *storageAnswer {
	if p.Clock.Now().Before(r.due) {
		p.wakeBy(r.due)
		return nil
	}
	key, turns := "storage/"+subject, p.outages.storageChecks
	answer, _ := inBackground(ctx, p, key, nil, func(ctx context.Context) (*storageAnswer, error) {
		exists, err := inquire(ctx, turns, question)
		return &storageAnswer{exists, err}, nil
	})
	if answer != nil {
		p.memory.jobs.drop(key)
		r.due = p.Clock.Now().Add(storagePoll)
		p.wakeBy(r.due)
	}
	return answer
}
