package source

import (
	"maps"
	"slices"
	"sync"
	"sync/atomic"

	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/internal/artifact/git"
)

// repositories knows which apps follow which repository. Apps share one only if its URL and their credentials are the same.
type repositories struct {
	mutex     sync.Mutex
	byRemote  map[git.Remote]*repository
	followers map[client.ObjectKey]*follower
}

type repository struct {
	remote    git.Remote
	followers map[client.ObjectKey]*follower
	// joined signals a new follower, and unused is closed when the last one has left.
	joined, unused chan struct{}
}

// follower is an app with one value of code.git, and one set of credentials.
type follower struct {
	app  client.ObjectKey
	uid  types.UID
	code v1alpha1.GitCode
	// repository is nil if the app's Secret is of no use.
	repository *repository
	// head is nil until the first poll.
	head atomic.Pointer[head]
}

// head is what the polls have found for a follower.
type head struct {
	commit *v1alpha1.GitCommit
	// refusal says what is wrong with the commit's folder, and unavailable why the last poll failed.
	refusal, unavailable *v1alpha1.Failure
	upload               *finishedUpload
}

// finishedUpload is the outcome of storing a commit's files for a revision.
type finishedUpload struct {
	revision string
	checked  bool
	code     *fetched
	refusal  *v1alpha1.Failure
}

func newRepositories() *repositories {
	return &repositories{byRemote: map[git.Remote]*repository{}, followers: map[client.ObjectKey]*follower{}}
}

func newFollower(app *v1alpha1.FunctionApp) *follower {
	return &follower{app: client.ObjectKeyFromObject(app), uid: app.UID, code: *app.Spec.Code.Git.DeepCopy()}
}

func (f *follower) is(app *v1alpha1.FunctionApp) bool {
	return f != nil && f.uid == app.UID && equality.Semantic.DeepEqual(&f.code, app.Spec.Code.Git)
}

// add makes an app follow a repository. It returns the repository if that is new, and so needs a poller.
func (r *repositories) add(app *v1alpha1.FunctionApp, remote git.Remote) (created *repository) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	f := newFollower(app)
	if old := r.followers[f.app]; old.is(app) && old.repository != nil && old.repository.remote == remote {
		return nil
	}
	r.removeLocked(f.app)
	if f.repository = r.byRemote[remote]; f.repository == nil {
		created = &repository{remote, map[client.ObjectKey]*follower{}, make(chan struct{}, 1), make(chan struct{})}
		f.repository, r.byRemote[remote] = created, created
	} else if len(f.repository.joined) == 0 {
		f.repository.joined <- struct{}{}
	}
	r.followers[f.app], f.repository.followers[f.app] = f, f
	return created
}

// addUnreadable records why an app cannot follow its repository.
func (r *repositories) addUnreadable(app *v1alpha1.FunctionApp, why *v1alpha1.Failure) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	f := newFollower(app)
	f.head.Store(&head{unavailable: why})
	r.removeLocked(f.app)
	r.followers[f.app] = f
}

func (r *repositories) remove(app client.ObjectKey) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	r.removeLocked(app)
}

func (r *repositories) removeLocked(app client.ObjectKey) {
	if f := r.followers[app]; f != nil && f.repository != nil {
		if delete(f.repository.followers, app); len(f.repository.followers) == 0 {
			delete(r.byRemote, f.repository.remote)
			close(f.repository.unused)
		}
	}
	delete(r.followers, app)
}

// headOf returns what the polls have found for an app's present code.git, or nil.
func (r *repositories) headOf(app *v1alpha1.FunctionApp) *head {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if f := r.followers[client.ObjectKeyFromObject(app)]; f.is(app) {
		return f.head.Load()
	}
	return nil
}

func (r *repositories) followersOf(repository *repository) []*follower {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	return slices.Collect(maps.Values(repository.followers))
}
