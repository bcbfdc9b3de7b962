package source

import (
	"cmp"
	"context"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/internal/app/source"
	"functionapp.dev/operator/internal/artifact/archive"
	"functionapp.dev/operator/internal/artifact/git"
	"functionapp.dev/operator/internal/artifact/scratch"
	"functionapp.dev/operator/internal/controller/children"
	"functionapp.dev/operator/internal/kube"
	"functionapp.dev/operator/internal/kube/statuserr"
)

// download takes one archive or commit from its host to Fission's storage service.
type download struct {
	key    string
	upload upload
	pack   packFunc
}

func (d download) run(ctx context.Context) (*fetched, error) { return d.upload.run(ctx, d.pack) }

func (r *Reconciler) newDownload(ctx context.Context, set *children.Set, revision *v1alpha1.FunctionRevision) (download, error) {
	if revision.Spec.Git != nil {
		return r.commitDownload(ctx, set.App, r.newUpload(set, revision))
	}
	return r.archiveDownload(ctx, set.App, r.newUpload(set, revision))
}

func (r *Reconciler) archiveDownload(ctx context.Context, app *v1alpha1.FunctionApp, u upload) (download, error) {
	from := u.spec.Archive
	// The spec may know a newer address of the same archive.
	if newer := app.Spec.Code.Archive; newer != nil && source.Checksum(*newer) == from.SHA256 {
		from.URL, from.SecretRef = newer.URL, newer.SecretRef.DeepCopy()
	}
	var authorization string
	if ref := from.SecretRef; ref != nil {
		data, err := r.readSecret(ctx, app.Namespace, ref.Name, "code.archive.secretRef")
		if err != nil {
			return download{}, err
		}
		var failure *v1alpha1.Failure
		if authorization, failure = archive.Authorization(string(ref.Name), data); failure != nil {
			return download{}, statuserr.From(failure)
		}
	}
	return download{kube.Digest(32, app.UID, u.spec, u.check, authorization), u, func(ctx context.Context, to *scratch.File) (string, error) {
		original, err := scratch.New()
		if err != nil {
			return "", err
		}
		defer original.Close()
		// The host may serve the right file later, so this is retried. A file with the right checksum never changes.
		if failure := r.Fetcher.Fetch(ctx, from.URL, from.SHA256, authorization, original); failure != nil {
			return "", statuserr.From(failure)
		}
		root, failure, err := archive.Repack(ctx, original.Content(), u.spec.Entrypoint, to)
		return root, cmp.Or(statuserr.Permanent(failure), err)
	}}, nil
}

// commitDownload fetches a commit for one app, which needs it after the poller has let go of it.
func (r *Reconciler) commitDownload(ctx context.Context, app *v1alpha1.FunctionApp, u upload) (download, error) {
	from := u.spec.Git
	// The revision's own commit and Secret may be gone, as after a force-push.
	if code := app.Spec.Code.Git; code != nil {
		if last := source.LastCommit(app); last != nil && last.Digest == from.Digest {
			from.GitCommit = *last
		}
		if code.URL == from.URL {
			from.SecretRef = code.SecretRef.DeepCopy()
		}
	}
	remote, err := r.remoteOf(ctx, app.Namespace, from.URL, from.SecretRef)
	return download{kube.Digest(32, app.UID, u.spec, u.check, remote.Credentials.Digest()), u, func(ctx context.Context, to *scratch.File) (string, error) {
		commit, err := r.Git.Fetch(ctx, remote, from.Commit)
		if err != nil {
			return "", err
		}
		defer commit.Close()
		folder, err := commit.Folder(ctx, from.Path)
		if err != nil {
			return "", err
		}
		return "", folder.Pack(ctx, to)
	}}, err
}

func (r *Reconciler) remoteOf(ctx context.Context, namespace, url string, secret *v1alpha1.GitSecret) (git.Remote, error) {
	remote := git.Remote{URL: url}
	if secret == nil {
		return remote, nil
	}
	data, err := r.readSecret(ctx, namespace, secret.Name, "code.git.secretRef")
	if err == nil {
		remote.Credentials, err = git.ReadCredentials(data)
	}
	return remote, err
}

func (r *Reconciler) readSecret(ctx context.Context, namespace string, name v1alpha1.ObjectName, field string) (map[string][]byte, error) {
	var secret corev1.Secret
	err := r.Live.Get(ctx, client.ObjectKey{Namespace: namespace, Name: string(name)}, &secret)
	if apierrors.IsNotFound(err) {
		return nil, statuserr.Newf(v1alpha1.ReasonReferenceNotFound, "Secret %q, which %s names, does not exist; create it in the app's namespace", name, field)
	}
	return secret.Data, err
}
