package children

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	autoscalingv1 "k8s.io/api/autoscaling/v1"

	fv1 "github.com/fission/fission/pkg/apis/core/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/resourceversion"
	"k8s.io/apimachinery/pkg/util/wait"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/internal/app/rollout"
	"functionapp.dev/operator/internal/app/route"
	"functionapp.dev/operator/internal/kube/statuserr"
)

// cacheTimeout bounds the wait for the cache. The wait only saves work, and safety does not depend on it.
const cacheTimeout = time.Second

// Writer makes the writes of one reconcile of one app. It refuses to act on a status that has since been replaced.
type Writer struct {
	Clients
	app    *v1alpha1.FunctionApp
	origin string

	// fresh says that app is known to be the API server's latest.
	fresh            bool
	written, deleted []client.Object
}

// NewWriter returns a Writer for an app. The reconcile must end with AwaitCache.
func (c Clients) NewWriter(app *v1alpha1.FunctionApp) *Writer {
	return &Writer{Clients: c, app: app, origin: origin(app, rollout.CheckpointOf(app))}
}

func (w *Writer) requireFresh(ctx context.Context) error {
	if w.fresh {
		return nil
	}
	current := &metav1.PartialObjectMetadata{}
	current.SetGroupVersionKind(v1alpha1.GroupVersion.WithKind("FunctionApp"))
	if err := w.Live.Get(ctx, client.ObjectKeyFromObject(w.app), current); client.IgnoreNotFound(err) != nil {
		return err
	}
	if w.fresh = current.ResourceVersion == w.app.ResourceVersion; !w.fresh {
		return statuserr.ErrStale
	}
	return nil
}

// Do makes any write to an object. The verb, such as "scaling", goes into the error.
func (w *Writer) Do(ctx context.Context, verb string, object client.Object, write func() error) error {
	if object != w.app { // A write to the app has its own optimistic lock.
		if err := w.requireFresh(ctx); err != nil {
			return err
		}
	}
	if err := write(); err != nil {
		return &statuserr.WriteError{Action: verb + " " + kindOf(object), Name: object.GetName(), Err: err}
	}
	w.fresh = true
	return nil
}

// +kubebuilder:rbac:groups=apps,resources=deployments/scale,verbs=patch

// Scale sets the number of a Deployment's pods.
func (w *Writer) Scale(ctx context.Context, deployment *appsv1.Deployment, replicas int32) error {
	patch := client.RawPatch(client.Merge.Type(), fmt.Appendf(nil, `{"spec":{"replicas":%d}}`, replicas))
	return w.Do(ctx, "scaling", deployment, func() error {
		return w.Client.SubResource("scale").Patch(ctx, deployment, patch, client.WithSubResourceBody(&autoscalingv1.Scale{}))
	})
}

// store is Do for a write that the cache will show.
func (w *Writer) store(ctx context.Context, verb string, object client.Object, write func() error) error {
	err := w.Do(ctx, verb, object, write)
	if err == nil {
		w.written = append(w.written, object)
	}
	return err
}

// Update replaces an object.
func (w *Writer) Update(ctx context.Context, object client.Object) error {
	return w.store(ctx, "updating", object, func() error { return w.Client.Update(ctx, object) })
}

// UpdateStatus replaces an object's status.
func (w *Writer) UpdateStatus(ctx context.Context, object client.Object) error {
	err := w.store(ctx, "updating the status of", object, func() error { return w.Client.Status().Update(ctx, object) })
	if object == w.app && apierrors.IsNotFound(err) {
		return statuserr.ErrStale
	}
	return err
}

// Patch changes part of an object. The verb, such as "labelling", goes into the error.
func (w *Writer) Patch(ctx context.Context, verb string, object client.Object, patch client.Patch) error {
	return w.store(ctx, verb, object, func() error { return w.Client.Patch(ctx, object, patch) })
}

// Delete deletes an object, unless it is gone or going.
func (w *Writer) Delete(ctx context.Context, object client.Object, options ...client.DeleteOption) error {
	if object.GetDeletionTimestamp() != nil {
		return nil
	}
	err := w.Do(ctx, "deleting", object, func() error { return client.IgnoreNotFound(w.Client.Delete(ctx, object, options...)) })
	if err == nil {
		// The cache may never show an earlier write to it.
		w.written = slices.DeleteFunc(w.written, func(written client.Object) bool { return written.GetUID() == object.GetUID() })
		w.deleted = append(w.deleted, object)
	}
	return err
}

// CreateShared creates an object that belongs to no single app, such as a pool.
func (w *Writer) CreateShared(ctx context.Context, object client.Object) error {
	return w.store(ctx, "creating", object, func() error { return w.Client.Create(ctx, object) })
}

// Create creates a child. If it exists already, as when someone has removed
// its label, it is claimed back, and the next reconcile looks at its spec.
func (w *Writer) Create(ctx context.Context, child client.Object) error {
	child.SetAnnotations(labels.Merge(child.GetAnnotations(), map[string]string{v1alpha1.OriginAnnotation: w.origin}))
	err := w.CreateShared(ctx, child)
	if !apierrors.IsAlreadyExists(err) {
		return err
	}
	found := emptyLike(child)
	if err := w.Live.Get(ctx, client.ObjectKeyFromObject(child), found); err != nil {
		return errors.Join(client.IgnoreNotFound(err), statuserr.ErrStale)
	}
	if owner := metav1.GetControllerOf(found); !route.Adoptable(w.app, owner) {
		return fmt.Errorf("%w, and belongs to %s %s", err, owner.Kind, owner.Name)
	}
	if Claim(found, child) {
		if err := w.Update(ctx, found); err != nil {
			return err
		}
	}
	return statuserr.ErrStale
}

// Claim gives a live object the labels and the owner of a wanted one, and reports whether it lacked any.
func Claim(live, wanted client.Object) bool {
	merged := labels.Merge(live.GetLabels(), wanted.GetLabels())
	owner := metav1.GetControllerOf(live)
	owned := owner != nil && owner.UID == metav1.GetControllerOf(wanted).UID
	changed := !owned || !labels.Equals(merged, live.GetLabels())
	live.SetLabels(merged)
	if !owned {
		live.SetOwnerReferences(wanted.GetOwnerReferences())
	}
	return changed
}

// AwaitCache returns once the caches show the writes, so that the next reconcile does not repeat them.
func (w *Writer) AwaitCache(ctx context.Context) {
	ctx, cancel := context.WithTimeout(ctx, cacheTimeout)
	defer cancel()
	await := func(object client.Object, shown func(cached client.Object) bool) {
		_ = wait.PollUntilContextCancel(ctx, time.Millisecond, true, func(ctx context.Context) (bool, error) {
			cached, err := w.cached(ctx, object)
			if err != nil {
				return object.GetDeletionTimestamp() != nil || shown(nil), client.IgnoreNotFound(err)
			}
			return cached.GetUID() != object.GetUID() || shown(cached), nil
		})
	}
	for _, object := range w.written {
		await(object, func(cached client.Object) bool {
			if cached == nil {
				return false
			}
			order, err := resourceversion.CompareResourceVersion(cached.GetResourceVersion(), object.GetResourceVersion())
			return err != nil || order >= 0
		})
	}
	for _, object := range w.deleted {
		await(object, func(cached client.Object) bool { return cached == nil || cached.GetDeletionTimestamp() != nil })
	}
}

func (w *Writer) cached(ctx context.Context, object client.Object) (client.Object, error) {
	reader, cached := w.Cache, emptyLike(object)
	switch object.(type) {
	case *corev1.Secret, *metav1.PartialObjectMetadata:
		cached = Metadata("Secret")
	case *fv1.Environment, *fv1.Package, *fv1.Function, *fv1.HTTPTrigger, *fv1.TimeTrigger, *fv1.MessageQueueTrigger, *fv1.KubernetesWatchTrigger:
		reader = w.Fission.Reader()
	}
	return cached, reader.Get(ctx, client.ObjectKeyFromObject(object), cached, client.UnsafeDisableDeepCopy)
}
