// Package teardown deletes a namespace in an order that lets calls finish and leaves no finalizer hanging.
package teardown

import (
	"context"
	"fmt"
	"strings"
	"sync"
	"time"

	fissionv1 "github.com/fission/fission/pkg/apis/core/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/utils/clock"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/internal/fission"
	"functionapp.dev/operator/internal/words"
)

const (
	// PollInterval is how often a teardown that waits should be continued.
	PollInterval = 500 * time.Millisecond
	// StuckAfter is how long a namespace may terminate before it is reported.
	StuckAfter = 2 * time.Minute

	// patience bounds the wait for one deleted object.
	patience = 2 * time.Minute
	// latecomers are left to the namespace's own deletion, or a GitOps tool that puts apps back could hold it up for ever.
	latecomers = 30 * time.Second
)

var (
	functionKind = fissionv1.SchemeGroupVersion.WithKind("Function")
	// order puts Functions before the namespace, which takes with it the permissions that Fission needs to finalize them.
	order = []schema.GroupVersionKind{
		v1alpha1.GroupVersion.WithKind("FunctionApp"),
		fissionv1.SchemeGroupVersion.WithKind("HTTPTrigger"),
		functionKind,
	}
)

// +kubebuilder:rbac:groups="",resources=namespaces,verbs=delete
// +kubebuilder:rbac:groups=functionapp.dev,resources=functionapps,verbs=list;delete
// +kubebuilder:rbac:groups=fission.io,resources=httptriggers,verbs=list;delete
// +kubebuilder:rbac:groups=fission.io,resources=functions,verbs=list;delete;patch

// Remover deletes namespaces. It judges nothing: its callers have.
type Remover struct {
	Client client.Writer
	// Live reads from the API server.
	Live  client.Reader
	Clock clock.PassiveClock

	mutex    sync.Mutex
	firstUse time.Time
}

// atWorkFor is how long this operator has been tearing down. Before that it may have been down, and no app could drain.
func (r *Remover) atWorkFor() time.Duration {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	now := r.Clock.Now()
	if r.firstUse.IsZero() || now.Before(r.firstUse) {
		r.firstUse = now
	}
	return now.Sub(r.firstUse)
}

// Continue takes the next step of a teardown that began at since. It returns what it waits for, or
// nothing once the namespace is deleted. That fails if the namespace has changed since it was read.
func (r *Remover) Continue(ctx context.Context, namespace *corev1.Namespace, since time.Time) (waitingFor string, err error) {
	for _, kind := range order {
		names, err := r.remove(ctx, kind, namespace.Name, since)
		if err != nil {
			return "", fmt.Errorf("deleting each %s in %s: %w", kind.Kind, namespace.Name, err)
		}
		if len(names) > 0 {
			return kind.Kind + " " + words.Some(names, 3), nil
		}
	}
	unchanged := client.Preconditions{UID: &namespace.UID, ResourceVersion: &namespace.ResourceVersion}
	return "", client.IgnoreNotFound(r.Client.Delete(ctx, namespace, unchanged))
}

// remove deletes the objects of one kind, and names those worth waiting for.
func (r *Remover) remove(ctx context.Context, kind schema.GroupVersionKind, namespace string, since time.Time) ([]string, error) {
	objects, err := r.list(ctx, kind, namespace)
	if err != nil {
		return nil, err
	}
	var waiting []string
	mayGiveUp := r.atWorkFor() >= patience
	for _, object := range objects {
		if object.CreationTimestamp.After(since.Add(latecomers)) || mayGiveUp && r.overdue(&object, patience) {
			continue
		}
		if object.DeletionTimestamp == nil {
			if err := r.Client.Delete(ctx, &object, client.Preconditions{UID: &object.UID}); client.IgnoreNotFound(err) != nil {
				return nil, err
			}
		}
		if len(object.Finalizers) > 0 {
			waiting = append(waiting, object.Name)
		}
	}
	return waiting, nil
}

// Unstick looks after a terminating namespace. Once that is overdue, it removes Fission's finalizer, whose
// only work is to delete objects in the same namespace, and says what holds the namespace.
func (r *Remover) Unstick(ctx context.Context, namespace *corev1.Namespace) (holders string, err error) {
	if !r.overdue(namespace, StuckAfter) {
		return "", nil
	}
	functions, err := r.list(ctx, functionKind, namespace.Name)
	for i := 0; err == nil && i < len(functions); i++ {
		function := &functions[i]
		patch := client.MergeFromWithOptions(function.DeepCopy(), client.MergeFromWithOptimisticLock{})
		if controllerutil.RemoveFinalizer(function, fission.FunctionFinalizer) {
			log.FromContext(ctx).Info("Removing a finalizer that Fission left", "namespace", namespace.Name, "function", function.Name)
			err = client.IgnoreNotFound(r.Client.Patch(ctx, function, patch))
		}
	}
	return Holders(namespace, r.Clock.Now()), err
}

// Holders says, in Kubernetes' own words, what holds a namespace that has been terminating for too long.
func Holders(namespace *corev1.Namespace, now time.Time) string {
	if namespace.DeletionTimestamp == nil || now.Sub(namespace.DeletionTimestamp.Time) < StuckAfter {
		return ""
	}
	var causes []string
	for _, condition := range namespace.Status.Conditions {
		if condition.Status == corev1.ConditionTrue {
			causes = append(causes, fmt.Sprintf("%.400s", condition.Message))
		}
	}
	if len(namespace.Finalizers) > 0 {
		causes = append(causes, "The namespace has finalizers: "+words.Some(namespace.Finalizers, 3))
	}
	if len(causes) == 0 {
		return "Kubernetes' namespace controller has given no cause"
	}
	return strings.Join(causes, ". ")
}

func (r *Remover) overdue(object metav1.Object, limit time.Duration) bool {
	deleted := object.GetDeletionTimestamp()
	return deleted != nil && r.Clock.Since(deleted.Time) >= limit
}

// list finds nothing if the kind is not installed.
func (r *Remover) list(ctx context.Context, kind schema.GroupVersionKind, namespace string) ([]metav1.PartialObjectMetadata, error) {
	var list metav1.PartialObjectMetadataList
	list.SetGroupVersionKind(kind.GroupVersion().WithKind(kind.Kind + "List"))
	if err := r.Live.List(ctx, &list, client.InNamespace(namespace)); err != nil && !meta.IsNoMatchError(err) {
		return nil, client.IgnoreNotFound(err)
	}
	for i := range list.Items {
		list.Items[i].SetGroupVersionKind(kind)
	}
	return list.Items, nil
}
