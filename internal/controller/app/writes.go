package functionapp

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"time"

	fv1 "github.com/fission/fission/pkg/apis/core/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/resourceversion"
	"k8s.io/apimachinery/pkg/util/wait"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"functionapp.dev/operator/api/v1alpha1"
)

// errStale says that the cache is behind, so that the pass must be made again.
var errStale = errors.New("the cache is behind the API server")

// fault returns the first of some joined errors that a fresher look would not cure, or nil.
func fault(err error) error {
	if joined, ok := err.(interface{ Unwrap() []error }); ok {
		for _, part := range joined.Unwrap() {
			if err := fault(part); err != nil {
				return err
			}
		}
		return nil
	}
	if errors.Is(err, errStale) || errors.Is(err, context.Canceled) || apierrors.IsConflict(err) {
		return nil
	}
	return err
}

// subjectError is a fault in the making of one instance or build.
type subjectError struct {
	error
	subject string
}

func (e subjectError) Unwrap() error { return e.error }

// about names the instance or build that a fault concerns.
func about(subject string, err error) error {
	if cause := fault(err); cause != nil {
		return subjectError{cause, subject}
	}
	return err
}

func subjectOf(err error) string {
	named, _ := errors.AsType[subjectError](fault(err))
	return named.subject
}

// cachePatience bounds the wait for the cache. The wait saves work; safety does not rest on it.
const cachePatience = time.Second

// writes is what a pass has done to the cluster.
type writes struct {
	// fresh says that the app in hand is known to be the API server's.
	fresh            bool
	written, deleted []client.Object
}

// requireFresh keeps a pass from acting on a status that has since been replaced.
func (p *pass) requireFresh(ctx context.Context) error {
	if p.fresh {
		return nil
	}
	current := &metav1.PartialObjectMetadata{}
	current.SetGroupVersionKind(v1alpha1.GroupVersion.WithKind("FunctionApp"))
	if err := p.live.Get(ctx, p.key, current); client.IgnoreNotFound(err) != nil {
		return err
	}
	if p.fresh = current.ResourceVersion == p.app.ResourceVersion; !p.fresh {
		return errStale
	}
	return nil
}

func (p *pass) write(ctx context.Context, verb string, object client.Object, do func() error) error {
	if object != p.app {
		if err := p.requireFresh(ctx); err != nil {
			return err
		}
	}
	if err := do(); err != nil {
		return fmt.Errorf("%s %s: %w", verb, describe(object), err)
	}
	p.fresh = true
	return nil
}

func (p *pass) store(ctx context.Context, verb string, object client.Object, do func() error) error {
	err := p.write(ctx, verb, object, do)
	if err == nil {
		p.written = append(p.written, object)
	}
	return err
}

func (p *pass) update(ctx context.Context, object client.Object) error {
	return p.store(ctx, "updating", object, func() error { return p.client.Update(ctx, object) })
}

func (p *pass) updateStatus(ctx context.Context, object client.Object) error {
	err := p.store(ctx, "updating the status of", object, func() error { return p.client.Status().Update(ctx, object) })
	if object == p.app && apierrors.IsNotFound(err) {
		return errStale
	}
	return err
}

func (p *pass) delete(ctx context.Context, object client.Object, options ...client.DeleteOption) error {
	if object.GetDeletionTimestamp() != nil {
		return nil
	}
	err := p.write(ctx, "deleting", object, func() error { return client.IgnoreNotFound(p.client.Delete(ctx, object, options...)) })
	if err == nil {
		// The cache may never show an earlier write to it.
		p.written = slices.DeleteFunc(p.written, func(written client.Object) bool { return written.GetUID() == object.GetUID() })
		p.deleted = append(p.deleted, object)
	}
	return err
}

func (p *pass) editFinalizer(ctx context.Context, edit func(client.Object, string) bool) error {
	patch := client.MergeFromWithOptions(p.app.DeepCopy(), client.MergeFromWithOptimisticLock{})
	if !edit(p.app, v1alpha1.DrainFinalizer) {
		return nil
	}
	return client.IgnoreNotFound(p.store(ctx, "setting the finalizer of", p.app, func() error { return p.client.Patch(ctx, p.app, patch) }))
}

// create makes a child. If it exists after all, as when someone took our label
// off it, it is claimed back, and the next pass looks at its spec.
func (p *pass) create(ctx context.Context, child client.Object) error {
	child.SetAnnotations(merged(child.GetAnnotations(), map[string]string{v1alpha1.OriginAnnotation: p.origin()}))
	err := p.store(ctx, "creating", child, func() error { return p.client.Create(ctx, child) })
	if !apierrors.IsAlreadyExists(err) {
		return err
	}
	found := emptyLike(child)
	if err := p.live.Get(ctx, client.ObjectKeyFromObject(child), found); client.IgnoreNotFound(err) != nil {
		return err
	} else if err != nil {
		return errStale
	}
	if owner := metav1.GetControllerOf(found); owner != nil && (owner.Kind != "FunctionApp" || owner.Name != p.app.Name) {
		return fmt.Errorf("%w, and belongs to %s %s", err, owner.Kind, owner.Name)
	}
	if claim(found, child) {
		if err := p.update(ctx, found); err != nil {
			return err
		}
	}
	return errStale
}

// claim gives a live object the labels and owner that it is meant to have, and reports whether it lacked any.
func claim(live, wanted client.Object) bool {
	labels := merged(live.GetLabels(), wanted.GetLabels())
	owner := metav1.GetControllerOf(live)
	owned := owner != nil && owner.UID == metav1.GetControllerOf(wanted).UID
	changed := !owned || !maps.Equal(labels, live.GetLabels())
	live.SetLabels(labels)
	if !owned {
		live.SetOwnerReferences(wanted.GetOwnerReferences())
	}
	return changed
}

// awaitCache ends a pass once the caches show its writes, so that the next does not repeat them.
func (p *pass) awaitCache(ctx context.Context) {
	ctx, cancel := context.WithTimeout(ctx, cachePatience)
	defer cancel()
	await := func(object client.Object, shown func(cached client.Object) bool) {
		_ = wait.PollUntilContextCancel(ctx, time.Millisecond, true, func(ctx context.Context) (bool, error) {
			cached, err := p.cached(ctx, object)
			if err != nil {
				return object.GetDeletionTimestamp() != nil || shown(nil), client.IgnoreNotFound(err)
			}
			return cached.GetUID() != object.GetUID() || shown(cached), nil
		})
	}
	for _, object := range p.written {
		await(object, func(cached client.Object) bool {
			if cached == nil {
				return false
			}
			order, err := resourceversion.CompareResourceVersion(cached.GetResourceVersion(), object.GetResourceVersion())
			return err != nil || order >= 0
		})
	}
	for _, object := range p.deleted {
		await(object, func(cached client.Object) bool { return cached == nil || cached.GetDeletionTimestamp() != nil })
	}
	p.written, p.deleted = nil, nil
}

func (p *pass) cached(ctx context.Context, object client.Object) (client.Object, error) {
	reader, cached := p.cache, emptyLike(object)
	switch object.(type) {
	case *corev1.Secret, *metav1.PartialObjectMetadata:
		cached = metadataOf("Secret")
	case *fv1.Environment, *fv1.Package, *fv1.Function, *fv1.HTTPTrigger, *fv1.TimeTrigger, *fv1.MessageQueueTrigger, *fv1.KubernetesWatchTrigger:
		reader = p.Fission.Reader()
	}
	return cached, reader.Get(ctx, client.ObjectKeyFromObject(object), cached, client.UnsafeDisableDeepCopy)
}

func emptyLike(object client.Object) client.Object {
	return reflect.New(reflect.TypeOf(object).Elem()).Interface().(client.Object)
}

// metadataOf is how Secrets and ConfigMaps are read from the cache, which holds none of their data.
func metadataOf(kind string) *metav1.PartialObjectMetadata {
	return &metav1.PartialObjectMetadata{TypeMeta: metav1.TypeMeta{APIVersion: "v1", Kind: kind}}
}

func describe(object client.Object) string {
	return reflect.TypeOf(object).Elem().Name() + " " + object.GetName()
}

func merged(base, over map[string]string) map[string]string {
	all := map[string]string{}
	maps.Copy(all, base)
	maps.Copy(all, over)
	return all
}
