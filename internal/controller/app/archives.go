package functionapp

import (
	"archive/zip"
	"context"
	"fmt"

	fv1 "github.com/fission/fission/pkg/apis/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/internal/app/rollout"
	"functionapp.dev/operator/internal/app/source"
	"functionapp.dev/operator/internal/artifact/archive"
	"functionapp.dev/operator/internal/artifact/scratch"
	"functionapp.dev/operator/internal/artifact/storage"
	"functionapp.dev/operator/internal/digest"
	"functionapp.dev/operator/internal/fission"
	"functionapp.dev/operator/internal/language/catalogue"
)

const fetchesAtOnce = 4

// fetched is an archive of which the cluster has its own copy.
type fetched struct {
	root       string
	needsBuild bool
	stored     v1alpha1.StoredCode
}

// snapshotArchive stores a revision only once its archive is fetched and found sound.
func (p *pass) snapshotArchive(ctx context.Context, revision *v1alpha1.FunctionRevision, skipCheck bool) (rollout.Source, error) {
	wanted := revision.Spec.Archive
	found := rollout.Source{Digest: "sha256:" + wanted.SHA256}
	if stored := p.revisions[revision.Name]; stored != nil {
		if !sameArchive(stored.Spec, revision.Spec) || !equality.Semantic.DeepEqual(stored.Spec.Settings, revision.Spec.Settings) {
			found.Failure = hashCollision(revision)
		} else {
			found.Revision = revision.Name
		}
		return found, nil
	}
	code, failure, err := p.fetch(ctx, revision, !skipCheck)
	if code == nil {
		found.Failure = failure
		return found, err
	}
	wanted.Root, wanted.NeedsBuild = code.root, code.needsBuild
	revision.ObjectMeta = fission.ChildMeta(p.app, revision.Name)
	if err := p.create(ctx, revision); err != nil {
		return found, err
	}
	p.revisions[revision.Name], found.Revision = revision, revision.Name
	return found, p.noteStored(ctx, revision, code.stored)
}

// storedCodeOf is codeOf for an archive. It goes back to the host only if the cluster has lost its copy.
func (p *pass) storedCodeOf(ctx context.Context, revision *v1alpha1.FunctionRevision) (fv1.Archive, bool, error) {
	code, failure, err := p.fetch(ctx, revision, false)
	switch {
	case code != nil:
		err = p.noteStored(ctx, revision, code.stored)
		return storage.At(code.stored.URL, code.stored.SHA256), err == nil, err
	case failure != nil && failure.Reason != v1alpha1.ReasonFetching:
		lost := v1alpha1.Failuref(v1alpha1.ReasonFetchFailed,
			"Fission's storage service has lost the code of revision %s, and %s", revision.Name, failure.Message)
		return fv1.Archive{}, false, &setback{failure: lost}
	}
	return fv1.Archive{}, false, err
}

func (p *pass) noteStored(ctx context.Context, revision *v1alpha1.FunctionRevision, stored v1alpha1.StoredCode) error {
	if equality.Semantic.DeepEqual(revision.Status.StoredCode, &stored) {
		return nil
	}
	revision.Status.StoredCode = &stored
	return p.updateStatus(ctx, revision)
}

// sameArchive reports whether two revisions come to the same files. The entrypoint has a say in the root.
func sameArchive(a, b v1alpha1.FunctionRevisionSpec) bool {
	return a.Archive != nil && a.Archive.SHA256 == b.Archive.SHA256 && a.Language == b.Language && a.Entrypoint == b.Entrypoint
}

// fetch returns the cluster's copy of a revision's archive, or the reason why there is none yet.
func (p *pass) fetch(ctx context.Context, revision *v1alpha1.FunctionRevision, check bool) (*fetched, *v1alpha1.Failure, error) {
	for _, name := range p.revisionNames() {
		twin := p.revisions[name]
		if stored := twin.Status.StoredCode; stored != nil && sameArchive(twin.Spec, revision.Spec) && !p.lost(*stored) {
			return &fetched{twin.Spec.Archive.Root, twin.Spec.Archive.NeedsBuild, *stored}, nil, nil
		}
	}
	task := download{
		fetcher: p.Archives, storage: p.Storage, namespace: p.app.Namespace, spec: *revision.Spec.DeepCopy(), check: check,
	}
	// The spec may know a newer address of the same archive.
	if newer := p.app.Spec.Code.Archive; newer != nil && source.Checksum(*newer) == task.spec.Archive.SHA256 {
		task.spec.Archive.URL, task.spec.Archive.SecretRef = newer.URL, newer.SecretRef.DeepCopy()
	}
	var failure *v1alpha1.Failure
	var err error
	if task.authorization, failure, err = p.authorization(ctx, task.spec.Archive.SecretRef); failure != nil || err != nil {
		return nil, failure, err
	}

	key := "fetch/" + digest.Of(32, task.spec, task.authorization, check)
	code, err := inBackground(ctx, p, key, p.fetchLane, task.run)
	switch {
	case err != nil:
		return nil, writeFailure(err), nil
	case code == nil:
		return nil, v1alpha1.Failuref(v1alpha1.ReasonFetching, "Fetching and checking the archive"), nil
	case p.lost(code.stored):
		p.memory.jobs.drop(key)
		return p.fetch(ctx, revision, check)
	}
	return code, nil, nil
}

func (p *pass) lost(stored v1alpha1.StoredCode) bool {
	return p.Storage.Lost(storage.At(stored.URL, stored.SHA256))
}

func (p *pass) authorization(ctx context.Context, ref *v1alpha1.ArchiveSecret) (string, *v1alpha1.Failure, error) {
	if ref == nil {
		return "", nil, nil
	}
	data, err := p.readData(ctx, true, string(ref.Name))
	if apierrors.IsNotFound(err) {
		return "", v1alpha1.Failuref(v1alpha1.ReasonReferenceNotFound,
			"Secret %q, which code.archive.secretRef names, does not exist; create it in the app's namespace", ref.Name), nil
	} else if err != nil {
		return "", nil, err
	}
	header, failure := archive.Authorization(string(ref.Name), data)
	return header, failure, nil
}

// download takes one archive from its host to Fission's storage service.
type download struct {
	fetcher       archive.Fetcher
	storage       *storage.Client
	namespace     string
	spec          v1alpha1.FunctionRevisionSpec
	authorization string
	// check asks for the static check.
	check bool
}

func (d download) run(ctx context.Context) (*fetched, error) {
	repacked, err := scratch.New()
	if err != nil {
		return nil, err
	}
	defer repacked.Close()
	code := &fetched{}
	if code.root, err = d.repackInto(ctx, repacked); err != nil {
		return nil, err
	}
	if code.needsBuild, err = d.inspect(repacked); err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, storageTimeout)
	defer cancel()
	stored, err := d.storage.Upload(ctx, d.namespace, repacked.Content())
	if err != nil {
		return nil, storageSetback(d.storage, err)
	}
	code.stored = v1alpha1.StoredCode{URL: stored.URL, SHA256: stored.Checksum.Sum}
	return code, nil
}

func (d download) repackInto(ctx context.Context, repacked *scratch.File) (root string, err error) {
	original, err := scratch.New()
	if err != nil {
		return "", err
	}
	defer original.Close()
	// The host may yet serve the right file, but a file with the right checksum will never be another.
	if failure := d.fetcher.Fetch(ctx, d.spec.Archive.URL, d.spec.Archive.SHA256, d.authorization, original); failure != nil {
		return "", &setback{failure: failure}
	}
	root, failure, err := archive.Repack(ctx, original.Content(), d.spec.Entrypoint, repacked)
	if failure != nil {
		return "", &setback{failure: failure, final: true}
	}
	return root, err
}

func (d download) inspect(repacked *scratch.File) (needsBuild bool, err error) {
	files, err := zip.NewReader(repacked.Content(), repacked.Content().Size())
	if err != nil {
		return false, fmt.Errorf("reading the repacked archive: %w", err)
	}
	language, _ := catalogue.Find(d.spec.Language)
	if d.check {
		sample, err := archive.Sample(files, language.Extensions)
		if err != nil {
			return false, fmt.Errorf("reading the repacked archive: %w", err)
		}
		if failure := source.CheckSample(d.spec, sample); failure != nil {
			return false, &setback{failure: failure, final: true}
		}
	}
	return language.Build.Needed(files), nil
}
