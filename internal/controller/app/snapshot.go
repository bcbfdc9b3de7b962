package app

import (
	"cmp"
	"context"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/internal/app/rollout"
	"functionapp.dev/operator/internal/app/source"
	"functionapp.dev/operator/internal/controller/children"
	"functionapp.dev/operator/internal/fission"
	"functionapp.dev/operator/internal/kube/statuserr"
)

// snapshotter stores an app's spec as a FunctionRevision. That commits to nothing, so it comes before the decision.
type snapshotter struct {
	set      *children.Set
	writer   *children.Writer
	settings Settings
	sources  Sources
}

// sourceCache holds the last result of a snapshot, and identifies the spec and the ConfigMap that it was made from.
type sourceCache struct {
	key    string
	source rollout.Source
}

// snapshot returns the revision that the spec names, or why there is none.
func (s snapshotter) snapshot(ctx context.Context, cache *sourceCache) (found rollout.Source, err error) {
	app := s.set.App
	if app.DeletionTimestamp != nil {
		return found, nil
	}
	key, ref := fmt.Sprint(app.Generation, source.SkipsCheck(app)), app.Spec.Code.ConfigMapRef
	if ref != nil {
		version, err := inputReader{s.writer.Clients, app.Namespace}.version(ctx, "ConfigMap", string(ref.Name))
		if err != nil {
			return found, err
		}
		key += "/" + version
	}
	if known := cache.source; key == cache.key && (known.Failure != nil || s.set.Revisions[known.Revision] != nil) {
		return known, nil
	}
	var configMap *corev1.ConfigMap
	if ref != nil {
		configMap = &corev1.ConfigMap{}
		if err := s.writer.Live.Get(ctx, client.ObjectKey{Namespace: app.Namespace, Name: string(ref.Name)}, configMap); apierrors.IsNotFound(err) {
			configMap = nil
		} else if err != nil {
			return found, err
		}
	}

	found, err = s.store(ctx, configMap)
	if apierrors.IsForbidden(err) || apierrors.IsInvalid(err) || apierrors.IsRequestEntityTooLargeError(err) {
		return rollout.Source{Failure: statuserr.Explain(err).Failure}, nil
	}
	// A failure is not cached for an archive, whose download may still succeed.
	if found.Failure, err = statuserr.Catch(err); err == nil && (found.Failure == nil || app.Spec.Code.Archive == nil) {
		*cache = sourceCache{key, found}
	}
	return found, err
}

func (s snapshotter) store(ctx context.Context, configMap *corev1.ConfigMap) (found rollout.Source, err error) {
	app := s.set.App
	_, refused := s.settings.Images.Choose(app.Spec.Language, app.Spec.Runtime)
	if failure := cmp.Or(refused, s.settings.Allowed.Check(app.Spec.Pod), source.CheckLoadTimeout(app.Spec.Settings, s.settings.LoadTimeoutCeiling())); failure != nil {
		return found, statuserr.From(failure)
	}
	revision, failure := source.Snapshot(app, configMap)
	if failure != nil {
		return found, statuserr.From(failure)
	}
	found.Digest = source.Digest(revision.Spec)
	if stored := s.set.Revisions[revision.Name]; stored == nil {
		err = s.create(ctx, revision)
	} else if !source.SameRevision(stored.Spec, revision.Spec) {
		err = statuserr.Newf(v1alpha1.ReasonInvalidSource,
			"the spec has the same hash as revision %s, which is different; change anything, such as spec.version", revision.Name)
	}
	if err == nil {
		found.Revision = revision.Name
	}
	return found, err
}

// create stores a revision only once its code has passed the static check, and its archive has been fetched.
func (s snapshotter) create(ctx context.Context, revision *v1alpha1.FunctionRevision) (err error) {
	if revision.Spec.Archive != nil {
		revision, err = s.sources.Fetch(ctx, s.set, revision)
	} else if !source.SkipsCheck(s.set.App) {
		err = statuserr.From(source.Check(revision.Spec))
	}
	if err != nil {
		return err
	}
	code := revision.Status.StoredCode
	revision.ObjectMeta, revision.Status = fission.ChildMeta(s.set.App, revision.Name), v1alpha1.FunctionRevisionStatus{}
	if err := s.writer.Create(ctx, revision); err != nil {
		return err
	}
	s.set.Revisions[revision.Name] = revision
	return recordStoredCode(ctx, s.writer, revision, code)
}

func recordStoredCode(ctx context.Context, writer *children.Writer, revision *v1alpha1.FunctionRevision, code *v1alpha1.StoredCode) error {
	if equality.Semantic.DeepEqual(revision.Status.StoredCode, code) {
		return nil
	}
	revision.Status.StoredCode = code
	return writer.UpdateStatus(ctx, revision)
}
