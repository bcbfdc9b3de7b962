package source

import (
	"archive/zip"
	"context"
	"fmt"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/internal/app/source"
	"functionapp.dev/operator/internal/artifact/archive"
	"functionapp.dev/operator/internal/artifact/scratch"
	"functionapp.dev/operator/internal/artifact/storage"
	"functionapp.dev/operator/internal/controller/children"
	"functionapp.dev/operator/internal/kube/statuserr"
	"functionapp.dev/operator/internal/language/catalogue"
)

// upload checks a revision's files, and puts them into Fission's storage service.
type upload struct {
	storage   *storage.Client
	namespace string
	spec      v1alpha1.FunctionRevisionSpec
	// check asks for the static check of the code.
	check bool
}

// fetched is code of which the cluster has its own copy.
type fetched struct {
	root       string
	needsBuild bool
	stored     v1alpha1.StoredCode
}

// packFunc writes a revision's files as a zip. root is the top-level folder that it removed from their paths.
type packFunc func(ctx context.Context, to *scratch.File) (root string, err error)

func (r *Reconciler) newUpload(set *children.Set, revision *v1alpha1.FunctionRevision) upload {
	return upload{
		storage: r.Storage, namespace: set.App.Namespace, spec: *revision.Spec.DeepCopy(),
		check: set.Revisions[revision.Name] == nil && !source.SkipsCheck(set.App),
	}
}

func (u upload) run(ctx context.Context, pack packFunc) (*fetched, error) {
	repacked, err := scratch.New()
	if err != nil {
		return nil, err
	}
	defer repacked.Close()
	code := &fetched{}
	if code.root, err = pack(ctx, repacked); err == nil {
		code.needsBuild, err = u.inspect(repacked)
	}
	if refusal := statuserr.Explain(err); refusal.Permanent && u.spec.Git != nil {
		return nil, statuserr.Permanent(source.InCommit(refusal.Failure, u.spec.Git.Commit))
	} else if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, storage.TransferTimeout)
	defer cancel()
	stored, err := u.storage.Upload(ctx, u.namespace, repacked.Content())
	if err != nil {
		return nil, statuserr.From(u.storage.Unavailable(err))
	}
	code.stored = v1alpha1.StoredCode{URL: stored.URL, SHA256: stored.Checksum.Sum}
	return code, nil
}

func (u upload) inspect(repacked *scratch.File) (needsBuild bool, err error) {
	files, err := zip.NewReader(repacked.Content(), repacked.Content().Size())
	if err != nil {
		return false, fmt.Errorf("reading the repacked archive: %w", err)
	}
	language, _ := catalogue.For(u.spec.Language, u.spec.Settings)
	if u.check {
		sample, err := archive.Sample(files, language.Extensions)
		if err != nil {
			return false, fmt.Errorf("reading the repacked archive: %w", err)
		}
		if failure := source.CheckSample(u.spec, sample); failure != nil {
			return false, statuserr.Permanent(failure)
		}
	}
	return language.Build.Needed(files), nil
}
