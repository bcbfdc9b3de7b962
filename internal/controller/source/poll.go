package source

import (
	"context"
	"errors"
	"math"
	"reflect"
	"time"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/internal/app/source"
	"functionapp.dev/operator/internal/artifact/git"
	"functionapp.dev/operator/internal/artifact/scratch"
	"functionapp.dev/operator/internal/kube/jobs"
	"functionapp.dev/operator/internal/kube/statuserr"
)

const (
	pollsAtOnce = 16
	// firstPollRetry doubles with each poll that fails, up to the interval.
	firstPollRetry = 5 * time.Second
)

// pollUntilUnused polls a repository at the shortest interval of its followers, and whenever one joins.
func (r *Reconciler) pollUntilUnused(ctx context.Context, repository *repository) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	go func() {
		select {
		case <-repository.unused:
			cancel()
		case <-ctx.Done():
		}
	}()
	for backoff := firstPollRetry; ctx.Err() == nil; {
		followers, wait := r.repositories.followersOf(repository), time.Duration(math.MaxInt64)
		if len(followers) == 0 {
			return
		}
		for _, f := range followers {
			wait = min(wait, source.PollInterval(f.code))
		}
		start := r.Clock.Now()
		if err := r.poll(ctx, repository.remote, followers); err != nil {
			wait = min(wait, backoff)
			backoff = 2 * wait
		} else {
			backoff = firstPollRetry
		}
		timer := r.Clock.NewTimer(wait - r.Clock.Since(start))
		select {
		case <-timer.C():
		case <-repository.joined:
		case <-ctx.Done():
		}
		timer.Stop()
	}
}

// poll lists the refs once, and fetches each new commit once. Its error only sets the pace of the next poll.
func (r *Reconciler) poll(ctx context.Context, remote git.Remote, followers []*follower) (err error) {
	defer jobs.Recover(ctx, &err)
	names := make([]string, len(followers))
	for i, f := range followers {
		names[i] = f.code.Ref
	}
	var refs git.Refs
	r.polls.Run(ctx, followers[0].app.Namespace, func() { refs, err = r.Git.Resolve(ctx, remote, names) })
	if ctx.Err() != nil {
		return nil
	}
	behind := map[string][]*follower{}
	for _, f := range followers {
		hash, missing := "", err
		if err == nil {
			hash, missing = refs.Commit(f.code.Ref)
		}
		if last := r.lastHead(ctx, f); missing != nil || last.commit != nil && last.commit.Commit == hash {
			last.unavailable = statuserr.Explain(missing).Failure
			r.publish(f, last)
		} else {
			behind[hash] = append(behind[hash], f)
		}
	}
	for hash, followers := range behind {
		r.limiter.Run(ctx, followers[0].app.Namespace, func() { err = errors.Join(err, r.fetchFor(ctx, remote, hash, followers)) })
	}
	return err
}

// lastHead starts a new follower from its app's status, so that a restart of the operator costs no fetch.
func (r *Reconciler) lastHead(ctx context.Context, f *follower) head {
	if last := f.head.Load(); last != nil {
		return *last
	}
	if app := r.appOf(ctx, f); app != nil {
		if commit := source.LastCommit(app); commit != nil && commit.Digest != "" {
			return head{commit: commit}
		}
	}
	return head{}
}

// appOf returns nil if the app has changed, and so is about to stop following.
func (r *Reconciler) appOf(ctx context.Context, f *follower) *v1alpha1.FunctionApp {
	app := &v1alpha1.FunctionApp{}
	if r.Cache.Get(ctx, f.app, app) != nil || !f.is(app) {
		return nil
	}
	return app
}

func (r *Reconciler) publish(f *follower, next head) {
	if last := f.head.Swap(&next); !reflect.DeepEqual(last, &next) {
		r.WakeApp(f.app)
	}
}

// fetchFor fetches a commit, and moves each follower to it. A follower's files are stored before its app hears
// of the commit, so that the commit need not stay on disk.
func (r *Reconciler) fetchFor(ctx context.Context, remote git.Remote, hash string, followers []*follower) (failed error) {
	commit, fetchErr := r.Git.Fetch(ctx, remote, hash)
	if fetchErr == nil {
		defer commit.Close()
	}
	for _, f := range followers {
		var folder *git.Folder
		err := fetchErr
		next := head{commit: new(source.GitFolder(f.code))}
		if next.commit.Commit = hash; err == nil {
			folder, err = r.readFolder(ctx, commit, next.commit.Path)
		}
		switch explained := statuserr.Explain(err); {
		case ctx.Err() != nil:
			return nil
		case err == nil:
			next.commit.Digest = folder.Digest
			next.upload = r.uploadFolder(ctx, f, folder, *next.commit)
		case explained.Permanent:
			next.refusal = source.InCommit(explained.Failure, hash)
		default:
			next, failed = r.lastHead(ctx, f), err
			next.unavailable = explained.Failure
		}
		r.publish(f, next)
	}
	return failed
}

func (r *Reconciler) readFolder(ctx context.Context, commit *git.Commit, path string) (*git.Folder, error) {
	ctx, cancel := context.WithTimeout(ctx, r.Git.Timeout)
	defer cancel()
	return commit.Folder(ctx, path)
}

// uploadFolder stores the files for the revision that a commit makes of an app. It returns nil if the app has them, or if
// it does not succeed. In that case the app's own download takes over, which reports the cause and tries again.
func (r *Reconciler) uploadFolder(ctx context.Context, f *follower, folder *git.Folder, commit v1alpha1.GitCommit) *finishedUpload {
	app := r.appOf(ctx, f)
	if app == nil {
		return nil
	}
	set, err := r.Read(ctx, app)
	revision := specRevision(app, &commit, r.Images)
	if err != nil || revision == nil || set.Revisions[revision.Name] != nil || r.storedCopy(set, revision) != nil {
		return nil
	}
	// Status goes on naming the commit that broke the files.
	if last := r.finishedUpload(set, revision); last != nil && last.refusal != nil {
		return last
	}
	task := r.newUpload(set, revision)
	code, err := task.run(ctx, func(ctx context.Context, to *scratch.File) (string, error) { return "", folder.Pack(ctx, to) })
	if refusal := statuserr.Explain(err); err == nil || refusal.Permanent {
		return &finishedUpload{revision.Name, task.check, code, refusal.Failure}
	}
	return nil
}
