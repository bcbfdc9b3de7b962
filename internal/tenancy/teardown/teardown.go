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
	"functionapp.dev/operator/internal/kube"
)

const (
	// PollInterval is how often a teardown that waits should be continued.
	PollInterval = 500 * time.Millisecond
	// StuckAfter is how long a namespace may terminate before it is reported.
	StuckAfter = 2 * time.Minute

	// deletionTimeout bounds the wait for one deleted object.
	deletionTimeout = 2 * time.Minute
	// recreateWindow is how long after its start a teardown still deletes new objects. Later ones go with the
	// namespace, so that a GitOps tool that recreates apps cannot block the teardown.
	recreateWindow = 30 * time.Second
)

var (
	functionKind = fissionv1.SchemeGroupVersion.WithKind("Function")
	// deletionOrder lists what is deleted before the namespace. Deleting the namespace
	// removes the permissions that Fission needs to finalize Functions.
	deletionOrder = []schema.GroupVersionKind{
		v1alpha1.GroupVersion.WithKind("FunctionApp"),
		fissionv1.SchemeGroupVersion.WithKind("HTTPTrigger"),
		functionKind,
	}
)

// +kubebuilder:rbac:groups="",resources=namespaces,verbs=delete
// +kubebuilder:rbac:groups=functionapp.dev,resources=functionapps,verbs=list;delete
// +kubebuilder:rbac:groups=fission.io,resources=httptriggers,verbs=list;delete
// +kubebuilder:rbac:groups=fission.io,resources=functions,verbs=list;delete;patch

// Remover deletes namespaces. Its callers decide whether a namespace may be deleted.
type Remover struct {
	Client client.Writer
	// Live reads from the API server.
	Live  client.Reader
	Clock clock.PassiveClock

	mutex    sync.Mutex
	firstUse time.Time
}

// start records when this process first works on a teardown, and returns that time. Timeouts
// count from then, since no app can drain while the operator is down.
func (r *Remover) start() time.Time {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	now := r.Clock.Now()
	if r.firstUse.IsZero() || now.Before(r.firstUse) {
		r.firstUse = now
	}
	return r.firstUse
}

// Continue takes the next step of a teardown that began at since. It returns what it waits for, or "" once it has
// deleted the namespace. The deletion fails if the namespace has changed since it was read.
func (r *Remover) Continue(ctx context.Context, namespace *corev1.Namespace, since time.Time) (waitingFor string, err error) {
	for _, kind := range deletionOrder {
		names, err := r.remove(ctx, kind, namespace.Name, since)
		if err != nil {
			return "", fmt.Errorf("deleting each %s in %s: %w", kind.Kind, namespace.Name, err)
		}
		if len(names) > 0 {
			return kind.Kind + " " + kube.ListNames(names, 3), nil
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
	started := r.start()
	mayGiveUp := r.Clock.Since(started) >= deletionTimeout
	for _, object := range objects {
		if object.CreationTimestamp.After(since.Add(recreateWindow)) || mayGiveUp && overdue(&object, deletionTimeout, r.Clock.Now()) {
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

// RemoveStuckFinalizers removes Fission's finalizer from the Functions of a namespace that has been terminating for too
// long. That is safe, since the finalizer only deletes objects in the same namespace.
func (r *Remover) RemoveStuckFinalizers(ctx context.Context, namespace *corev1.Namespace) error {
	if !overdue(namespace, StuckAfter, r.Clock.Now()) {
		return nil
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
	return err
}

// Blockers describes what blocks a namespace that has been terminating for too long,
// from its conditions and finalizers. It returns "" for any other.
func Blockers(namespace *corev1.Namespace, now time.Time) string {
	if !overdue(namespace, StuckAfter, now) {
		return ""
	}
	var causes []string
	for _, condition := range namespace.Status.Conditions {
		if condition.Status == corev1.ConditionTrue {
			causes = append(causes, fmt.Sprintf("%.400s", condition.Message))
		}
	}
	if len(namespace.Finalizers) > 0 {
		causes = append(causes, "The namespace has finalizers: "+kube.ListNames(namespace.Finalizers, 3))
	}
	if len(causes) == 0 {
		return "Kubernetes' namespace controller has given no cause"
	}
	return strings.Join(causes, ". ")
}

func overdue(object metav1.Object, limit time.Duration, now time.Time) bool {
	deleted := object.GetDeletionTimestamp()
	return deleted != nil && now.Sub(deleted.Time) >= limit
}

// list lists the objects of a kind. It returns none if the kind is not installed.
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
