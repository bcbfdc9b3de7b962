// Package children reads and writes the objects that belong to a FunctionApp. The app, source and pool controllers share it.
package children

import (
	"cmp"
	"context"
	"errors"
	"reflect"
	"slices"

	fv1 "github.com/fission/fission/pkg/apis/core/v1"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/internal/app/rollout"
	"functionapp.dev/operator/internal/fission"
)

// Clients are the ways to the cluster.
type Clients struct {
	Client client.Client
	// Cache reads from the manager's cache, and Live from the API server.
	Cache, Live client.Reader
	// Fission has a cache of its own, since its CRDs may be installed later than the operator.
	Fission *fission.Cluster
}

// NewClients returns a manager's clients, and adds the indexes that Read needs.
func NewClients(ctx context.Context, manager ctrl.Manager, cluster *fission.Cluster) (Clients, error) {
	indexer := manager.GetFieldIndexer()
	errs := []error{
		indexer.IndexField(ctx, &corev1.Pod{}, fission.PoolIndex, fission.IndexByPool),
		indexer.IndexField(ctx, &appsv1.Deployment{}, fission.PoolIndex, fission.IndexByPool),
	}
	for _, child := range []client.Object{&v1alpha1.FunctionRevision{}, &corev1.Pod{}, &appsv1.Deployment{}, Metadata("Secret")} {
		errs = append(errs, indexer.IndexField(ctx, child, fission.AppIndex, fission.IndexByApp))
	}
	return Clients{Client: manager.GetClient(), Cache: manager.GetCache(), Live: manager.GetAPIReader(), Fission: cluster}, errors.Join(errs...)
}

// Set is an app and its objects, by name. They are copies, so a controller may change them.
type Set struct {
	App *v1alpha1.FunctionApp

	Revisions map[string]*v1alpha1.FunctionRevision
	Instances map[string]*Instance
	Builds    map[string]*Build
	Pools     map[string]Pool
	Triggers  map[string]*fv1.HTTPTrigger
	// Placeholders are the pods that keep asking for a node, by the name of their revision.
	Placeholders map[string][]corev1.Pod
	// EventTriggers are the timer, queue and watch triggers that have the app's label, whether it owns them or not.
	EventTriggers []client.Object

	// Checkpoint is nil unless the app was restored from a backup.
	Checkpoint *rollout.Checkpoint
	// Unowned are the objects whose owner the backup dropped. The fields above hold them with that owner put back.
	Unowned []client.Object
	// Leftovers are the workloads that Fission had made for the Functions from before the backup.
	Leftovers []client.Object
}

// Instance holds those of an instance's objects that exist.
type Instance struct {
	Revision    string
	Environment *fv1.Environment
	Package     *fv1.Package
	Function    *fv1.Function
	// Secrets are its copies of the app's Secrets and ConfigMaps.
	Secrets map[string]*metav1.PartialObjectMetadata

	// Fission makes these. Pods that are being deleted are left out.
	Deployment *appsv1.Deployment
	Pods       []corev1.Pod
}

// Build holds those of a build's objects that exist.
type Build struct {
	Key         string
	Environment *fv1.Environment
	Package     *fv1.Package

	// Fission makes these.
	Deployment *appsv1.Deployment
	Pods       []corev1.Pod
}

// Pool is an Environment that Pooled apps share, with what Fission has made of it.
type Pool struct {
	// Environment is nil if it does not exist.
	Environment *fv1.Environment
	fission.PoolWorkloads
}

// Instance returns an instance's objects. It never returns nil.
func (s *Set) Instance(name string) *Instance { return cmp.Or(s.Instances[name], &Instance{}) }

// Build returns a build's objects. It never returns nil.
func (s *Set) Build(name string) *Build { return cmp.Or(s.Builds[name], &Build{}) }

// Callable reports whether a trigger may name an instance's Function.
func (s *Set) Callable(instance string) bool {
	function := s.Instance(instance).Function
	return function != nil && function.DeletionTimestamp == nil
}

// PoolsOf names the pools of those of an app's instances that match.
func PoolsOf(app *v1alpha1.FunctionApp, match func(v1alpha1.Instance) bool) (names []string) {
	for _, instance := range app.Status.Instances {
		if name := fission.PoolName(instance.Makeup); name != "" && match(instance) && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}

// AppOf returns the key of the app that an object's label names. Without the label, the name is empty.
func AppOf(child client.Object) client.ObjectKey {
	return client.ObjectKey{Namespace: child.GetNamespace(), Name: child.GetLabels()[v1alpha1.AppLabel]}
}

// ToApp maps the event of a child to its app.
func ToApp(_ context.Context, child client.Object) []reconcile.Request {
	if app := AppOf(child); app.Name != "" {
		return []reconcile.Request{{NamespacedName: app}}
	}
	return nil
}

// Metadata returns an empty object for reading a Secret or ConfigMap from the cache, which holds none of their data.
func Metadata(kind string) *metav1.PartialObjectMetadata {
	return &metav1.PartialObjectMetadata{TypeMeta: metav1.TypeMeta{APIVersion: "v1", Kind: kind}}
}

// Describe returns an object's kind and name.
func Describe(object client.Object) string { return kindOf(object) + " " + object.GetName() }

func kindOf(object client.Object) string { return reflect.TypeOf(object).Elem().Name() }

func emptyLike(object client.Object) client.Object {
	return reflect.New(reflect.TypeOf(object).Elem()).Interface().(client.Object)
}
