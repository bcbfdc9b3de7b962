// Package source follows the Git repositories that apps name, downloads commits and archives into Fission's storage service,
// and deletes those that nothing needs. It writes to no object: the app controller reads its results with Head and Fetch.
package source

import (
	"context"
	"errors"
	"maps"
	"slices"
	"sync"
	"time"

	"k8s.io/utils/clock"
	"k8s.io/utils/ptr"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller"
	runnable "sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/predicate"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/internal/app/rollout"
	"functionapp.dev/operator/internal/app/source"
	"functionapp.dev/operator/internal/artifact/archive"
	"functionapp.dev/operator/internal/artifact/git"
	"functionapp.dev/operator/internal/artifact/storage"
	"functionapp.dev/operator/internal/controller/children"
	"functionapp.dev/operator/internal/fission"
	"functionapp.dev/operator/internal/kube/jobs"
	"functionapp.dev/operator/internal/kube/statuserr"
	"functionapp.dev/operator/internal/kube/wake"
	"functionapp.dev/operator/internal/language/catalogue"
)

const downloadsAtOnce = 4

// Reconciler keeps one download going for each archive or commit that an app needs and the cluster lacks, and one
// poller for each repository.
type Reconciler struct {
	children.Clients
	Clock   clock.WithDelayedExecution
	Fetcher archive.Fetcher
	Git     git.Client
	Storage *storage.Client
	Images  catalogue.Images
	// SweepPeriod is how often the storage service is searched for unused and lost archives.
	SweepPeriod time.Duration
	// WakeApp asks the app controller for a reconcile.
	WakeApp func(client.ObjectKey)

	waker *wake.Waker
	// limiter bounds the downloads, and polls the listings of refs.
	limiter, polls *jobs.Limiter
	repositories   *repositories
	// downloads maps the key of each app that needs an archive to its *jobs.Group.
	downloads sync.Map
}

// SetupWithManager starts the controllers and the sweep of the storage service.
func (r *Reconciler) SetupWithManager(ctx context.Context, manager ctrl.Manager) error {
	r.waker, r.limiter = wake.New(r.Clock), jobs.NewLimiter(downloadsAtOnce)
	r.polls, r.repositories = jobs.NewLimiter(pollsAtOnce), newRepositories()
	// Fetch asks for a reconcile when a download is needed. An app's own events tell when it no longer is.
	downloading := predicate.NewPredicateFuncs(func(app client.Object) bool { return r.downloadsOf(client.ObjectKeyFromObject(app)) != nil })
	return errors.Join(r.setupFollowing(ctx, manager), manager.Add(runnable.RunnableFunc(r.sweepStorage)), ctrl.NewControllerManagedBy(manager).Named("source").
		For(&v1alpha1.FunctionApp{}, builder.WithPredicates(downloading)).
		WatchesRawSource(r.waker).
		WithOptions(controller.Options{MaxConcurrentReconciles: downloadsAtOnce}).
		Complete(r))
}

// Reconcile starts the downloads that an app needs, and cancels its others.
func (r *Reconciler) Reconcile(ctx context.Context, request ctrl.Request) (ctrl.Result, error) {
	key := request.NamespacedName
	app := &v1alpha1.FunctionApp{}
	if err := r.Cache.Get(ctx, key, app); err != nil || app.DeletionTimestamp != nil || v1alpha1.Released(app) {
		r.forget(key)
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	set, err := r.Read(ctx, app)
	if err != nil {
		return ctrl.Result{}, err
	}
	needed := neededArchives(set, r.Images)
	if len(needed) == 0 {
		r.forget(key)
		return ctrl.Result{}, nil
	}
	downloads := r.track(key)
	for _, revision := range needed {
		err = errors.Join(err, r.ensureDownload(ctx, downloads, set, revision))
	}
	if err == nil {
		downloads.CancelUnwanted()
	}
	return ctrl.Result{}, err
}

// neededArchives returns the spec's revision if it is not stored yet, and the stored ones from which a Package must be made.
func neededArchives(set *children.Set, images catalogue.Images) (needed []*v1alpha1.FunctionRevision) {
	app := set.App
	if revision := specRevision(app, source.LastCommit(app), images); revision != nil && set.Revisions[revision.Name] == nil {
		needed = append(needed, revision)
	}
	for _, instance := range app.Status.Instances {
		if pkg := set.Instance(instance.Name).Package; rollout.Live(instance) && instance.Build == "" && (pkg == nil || fission.Edited(pkg)) {
			needed = append(needed, set.Revisions[instance.Revision])
		}
	}
	for _, release := range rollout.BuildsUnderWay(&app.Status) {
		if set.Build(release.Build.Name).Package == nil {
			needed = append(needed, set.Revisions[release.Revision])
		}
	}
	return slices.DeleteFunc(needed, func(revision *v1alpha1.FunctionRevision) bool {
		return revision == nil || !source.IsFetched(revision.Spec)
	})
}

// specRevision returns the revision that an app's archive or a commit makes, or nil.
func specRevision(app *v1alpha1.FunctionApp, commit *v1alpha1.GitCommit, images catalogue.Images) *v1alpha1.FunctionRevision {
	if _, refusal := images.Choose(app.Spec.Language, app.Spec.Runtime); refusal != nil || app.Spec.Code.Archive == nil && (commit == nil || commit.Digest == "") {
		return nil
	}
	revision, failure := source.Snapshot(app, nil)
	if failure == nil && commit != nil {
		return source.AtCommit(revision, *commit)
	}
	return revision
}

func (r *Reconciler) ensureDownload(ctx context.Context, downloads *jobs.Group, set *children.Set, revision *v1alpha1.FunctionRevision) error {
	if r.storedCopy(set, revision) != nil || r.finishedUpload(set, revision) != nil {
		return nil
	}
	task, err := r.newDownload(ctx, set, revision)
	if failure, err := statuserr.Catch(err); failure != nil || err != nil {
		return err // Fetch returns the failure to the app controller.
	}
	if result, _ := jobs.Result[fetched](downloads, task.key); result != nil && r.lost(result.stored) {
		downloads.Cancel(task.key)
	}
	if set.Revisions[revision.Name] != nil && !downloads.Has(task.key) {
		// The cache may not show yet that the revision has its copy. If so, its event wakes the app, which asks again.
		var live v1alpha1.FunctionRevision
		if err := r.Live.Get(ctx, client.ObjectKeyFromObject(revision), &live); err != nil || live.ResourceVersion != revision.ResourceVersion {
			return client.IgnoreNotFound(err)
		}
	}
	jobs.Ensure(ctx, downloads, task.key, r.limiter, task.run)
	return nil
}

// Fetch returns a copy of a revision, with what its archive or commit turned out to hold and where it is stored.
// Until the cluster has the files, the error says why not, and this controller is asked to look. It never waits.
func (r *Reconciler) Fetch(ctx context.Context, set *children.Set, revision *v1alpha1.FunctionRevision) (*v1alpha1.FunctionRevision, error) {
	result := r.storedCopy(set, revision)
	if done := r.finishedUpload(set, revision); result == nil && done != nil {
		if result = done.code; result == nil {
			return nil, statuserr.From(done.refusal)
		}
	}
	if result == nil {
		task, err := r.newDownload(ctx, set, revision)
		if err != nil {
			return nil, err
		}
		if downloads := r.downloadsOf(client.ObjectKeyFromObject(set.App)); downloads != nil {
			if result, err = jobs.Result[fetched](downloads, task.key); err != nil {
				return nil, statuserr.From(statuserr.Explain(err).Failure)
			}
		}
	}
	if result == nil || r.lost(result.stored) {
		r.waker.Now(client.ObjectKeyFromObject(set.App))
		if revision.Spec.Git != nil {
			return nil, statuserr.Newf(v1alpha1.ReasonFetching, "Fetching and checking commit %s", source.ShortCommit(revision.Spec.Git.Commit))
		}
		return nil, statuserr.Newf(v1alpha1.ReasonFetching, "Fetching and checking the archive")
	}
	revision = revision.DeepCopy()
	if revision.Status.StoredCode = new(result.stored); revision.Spec.Git != nil {
		revision.Spec.Git.NeedsBuild = result.needsBuild
	} else {
		revision.Spec.Archive.Root, revision.Spec.Archive.NeedsBuild = result.root, result.needsBuild
	}
	return revision, nil
}

// storedCopy returns the copy that any of the app's revisions has of a revision's files, or nil.
func (r *Reconciler) storedCopy(set *children.Set, revision *v1alpha1.FunctionRevision) *fetched {
	for _, name := range slices.Sorted(maps.Keys(set.Revisions)) {
		other := set.Revisions[name]
		if stored := other.Status.StoredCode; stored != nil && source.SameFetched(other.Spec, revision.Spec) && !r.lost(*stored) {
			return &fetched{ptr.Deref(other.Spec.Archive, v1alpha1.RevisionArchive{}).Root, source.NeedsBuild(other.Spec), *stored}
		}
	}
	return nil
}

// finishedUpload returns what came of the poller's upload of a revision's files, or nil if that is of no use.
func (r *Reconciler) finishedUpload(set *children.Set, revision *v1alpha1.FunctionRevision) *finishedUpload {
	head := r.repositories.headOf(set.App)
	if head == nil || head.upload == nil || head.upload.revision != revision.Name {
		return nil
	}
	if done := head.upload; done.code != nil && !r.lost(done.code.stored) || done.code == nil && done.checked == !source.SkipsCheck(set.App) {
		return done
	}
	return nil
}

func (r *Reconciler) lost(stored v1alpha1.StoredCode) bool {
	return r.Storage.Lost(storage.ArchiveAt(stored.URL, stored.SHA256))
}

func (r *Reconciler) downloadsOf(app client.ObjectKey) *jobs.Group {
	stored, _ := r.downloads.Load(app)
	downloads, _ := stored.(*jobs.Group)
	return downloads
}

func (r *Reconciler) track(app client.ObjectKey) *jobs.Group {
	downloads, _ := r.downloads.LoadOrStore(app, jobs.NewGroup(app, r.Clock, r.WakeApp))
	return downloads.(*jobs.Group)
}

func (r *Reconciler) forget(app client.ObjectKey) {
	if downloads, existed := r.downloads.LoadAndDelete(app); existed {
		downloads.(*jobs.Group).CancelAll()
	}
}
