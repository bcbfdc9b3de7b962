package app

import (
	"context"

	fv1 "github.com/fission/fission/pkg/apis/core/v1"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/internal/app/source"
	"functionapp.dev/operator/internal/artifact/storage"
	"functionapp.dev/operator/internal/controller/children"
	"functionapp.dev/operator/internal/kube/jobs"
	"functionapp.dev/operator/internal/kube/statuserr"
)

const packsAtOnce = 2

// packer makes the archives that Packages hold. While one is not ready, its methods return nil, and the app is woken once it is.
type packer struct {
	set     *children.Set
	writer  *children.Writer
	sources Sources
	storage *storage.Client
	jobs    *jobs.Group
	limiter *jobs.Limiter
}

// code returns a zip of a revision's files.
func (p packer) code(ctx context.Context, revision *v1alpha1.FunctionRevision) (*fv1.Archive, error) {
	if !source.IsFetched(revision.Spec) {
		return new(storage.Literal(source.FilesOf(revision.Spec).Zip())), nil
	}
	fetched, err := p.sources.Fetch(ctx, p.set, revision)
	switch failure, err := statuserr.Catch(err); {
	case err != nil || failure != nil && failure.Reason == v1alpha1.ReasonFetching:
		return nil, err
	case failure != nil:
		return nil, statuserr.Newf(v1alpha1.ReasonFetchFailed, "Fission's storage service has lost the code of revision %s, and %s", revision.Name, failure.Message)
	}
	stored := fetched.Status.StoredCode
	if err := recordStoredCode(ctx, p.writer, revision, stored); err != nil {
		return nil, err
	}
	return new(storage.ArchiveAt(stored.URL, stored.SHA256)), nil
}

// pack returns the archive for the Package of a name. One that is too large for the Package goes into the storage service.
func (p packer) pack(ctx context.Context, name string, recipe storage.Recipe) (*fv1.Archive, error) {
	key := "pack/" + name + "/" + recipe.Base.URL
	if !p.jobs.Has(key) {
		if literal, fits := recipe.AsLiteral(); fits {
			return &literal, nil
		}
	}
	packed, err := jobs.Result[fv1.Archive](p.jobs, key)
	if packed != nil && p.storage.Lost(*packed) {
		packed = nil
		p.jobs.Cancel(key)
	}
	store, namespace := p.storage, p.set.App.Namespace
	jobs.Ensure(ctx, p.jobs, key, p.limiter, func(ctx context.Context) (*fv1.Archive, error) {
		ctx, cancel := context.WithTimeout(ctx, storage.TransferTimeout)
		defer cancel()
		archive, err := store.Pack(ctx, namespace, recipe)
		if err != nil {
			return nil, statuserr.From(store.Unavailable(err))
		}
		return &archive, nil
	})
	return packed, err
}
