package source

import (
	"archive/zip"
	"cmp"
	"context"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/internal/app/source"
	"functionapp.dev/operator/internal/artifact/archive"
	"functionapp.dev/operator/internal/artifact/scratch"
	"functionapp.dev/operator/internal/artifact/storage"
	"functionapp.dev/operator/internal/controller/children"
	"functionapp.dev/operator/internal/kube"
	"functionapp.dev/operator/internal/kube/statuserr"
	"functionapp.dev/operator/internal/language/catalogue"
)

// download takes one archive from its host to Fission's storage service.
type download struct {
	fetcher       archive.Fetcher
	storage       *storage.Client
	app           types.UID
	namespace     string
	spec          v1alpha1.FunctionRevisionSpec
	authorization string
	// check asks for the static check of the code.
	check bool
}

// fetched is an archive of which the cluster has its own copy.
type fetched struct {
	root       string
	needsBuild bool
	stored     v1alpha1.StoredCode
}

func (r *Reconciler) newDownload(ctx context.Context, set *children.Set, revision *v1alpha1.FunctionRevision) (_ download, err error) {
	app := set.App
	d := download{
		fetcher: r.Fetcher, storage: r.Storage, app: app.UID, namespace: app.Namespace, spec: *revision.Spec.DeepCopy(),
		check: set.Revisions[revision.Name] == nil && !source.SkipsCheck(app),
	}
	// The spec may know a newer address of the same archive.
	if newer := app.Spec.Code.Archive; newer != nil && source.Checksum(*newer) == d.spec.Archive.SHA256 {
		d.spec.Archive.URL, d.spec.Archive.SecretRef = newer.URL, newer.SecretRef.DeepCopy()
	}
	if ref := d.spec.Archive.SecretRef; ref != nil {
		d.authorization, err = authorization(ctx, r.Live, client.ObjectKey{Namespace: app.Namespace, Name: string(ref.Name)})
	}
	return d, err
}

func authorization(ctx context.Context, live client.Reader, key client.ObjectKey) (string, error) {
	var secret corev1.Secret
	if err := live.Get(ctx, key, &secret); apierrors.IsNotFound(err) {
		return "", statuserr.Newf(v1alpha1.ReasonReferenceNotFound,
			"Secret %q, which code.archive.secretRef names, does not exist; create it in the app's namespace", key.Name)
	} else if err != nil {
		return "", err
	}
	header, failure := archive.Authorization(key.Name, secret.Data)
	return header, statuserr.From(failure)
}

func (d download) key() string { return kube.Digest(32, d.app, d.spec, d.authorization, d.check) }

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
	ctx, cancel := context.WithTimeout(ctx, storage.TransferTimeout)
	defer cancel()
	stored, err := d.storage.Upload(ctx, d.namespace, repacked.Content())
	if err != nil {
		return nil, statuserr.From(d.storage.Unavailable(err))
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
	// The host may serve the right file later, so this is retried. A file with the right checksum never changes.
	if failure := d.fetcher.Fetch(ctx, d.spec.Archive.URL, d.spec.Archive.SHA256, d.authorization, original); failure != nil {
		return "", statuserr.From(failure)
	}
	root, failure, err := archive.Repack(ctx, original.Content(), d.spec.Entrypoint, repacked)
	return root, cmp.Or(statuserr.Permanent(failure), err)
}

func (d download) inspect(repacked *scratch.File) (needsBuild bool, err error) {
	files, err := zip.NewReader(repacked.Content(), repacked.Content().Size())
	if err != nil {
		return false, fmt.Errorf("reading the repacked archive: %w", err)
	}
	language, _ := catalogue.For(d.spec.Language, d.spec.Settings)
	if d.check {
		sample, err := archive.Sample(files, language.Extensions)
		if err != nil {
			return false, fmt.Errorf("reading the repacked archive: %w", err)
		}
		if failure := source.CheckSample(d.spec, sample); failure != nil {
			return false, statuserr.Permanent(failure)
		}
	}
	return language.Build.Needed(files), nil
}
