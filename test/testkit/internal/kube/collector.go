// Package kube replaces the controllers that envtest lacks. It collects garbage,
// empties terminating namespaces, removes terminating pods and writes quota status.
package kube

import (
	"context"
	"errors"
	"maps"
	"slices"
	"sync"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/discovery"
	"k8s.io/utils/ptr"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"

	"functionapp.dev/operator/test/testkit/internal/background"
)

// sweepDelay lets the watches of other kinds catch up with a deletion.
const sweepDelay = 20 * time.Millisecond

type object = metav1.PartialObjectMetadata

// Collector is the garbage collector. It also finalizes namespaces and pods.
type Collector struct {
	manager        ctrl.Manager
	client         client.Client
	sweepRequested chan struct{}

	mu      sync.Mutex
	watched map[schema.GroupVersionKind]bool
	objects map[types.UID]*object
	deleted map[types.UID]bool
	// terminating holds the objects that have a deletionTimestamp.
	terminating map[types.UID]bool
	// These indexes keep a sweep from visiting objects that no deletion affects.
	byOwner     index[types.UID]
	byNamespace index[string]
	// deletedOwners holds the deleted owners that still have dependents.
	deletedOwners map[types.UID]bool
}

type index[K comparable] map[K]map[types.UID]*object

func (i index[K]) add(key K, o *object) {
	if i[key] == nil {
		i[key] = map[types.UID]*object{}
	}
	i[key][o.UID] = o
}

func (i index[K]) remove(key K, o *object) {
	if delete(i[key], o.UID); len(i[key]) == 0 {
		delete(i, key)
	}
}

// Setup adds the garbage collector and the quota controller to a manager.
func Setup(manager ctrl.Manager) (*Collector, error) {
	c := &Collector{
		manager: manager, client: manager.GetClient(), sweepRequested: make(chan struct{}, 1),
		watched: map[schema.GroupVersionKind]bool{}, objects: map[types.UID]*object{},
		deleted: map[types.UID]bool{}, terminating: map[types.UID]bool{},
		byOwner: index[types.UID]{}, byNamespace: index[string]{}, deletedOwners: map[types.UID]bool{},
	}
	return c, errors.Join(manager.Add(c), setupQuotas(manager))
}

// Discover watches every kind that the API server serves. Call it again after installing CRDs.
func (c *Collector) Discover(ctx context.Context) error {
	discoverer, err := discovery.NewDiscoveryClientForConfig(c.manager.GetConfig())
	if err != nil {
		return err
	}
	groups, err := discoverer.ServerPreferredResources()
	if err != nil {
		return err
	}
	for _, group := range discovery.FilteredBy(discovery.SupportsAllVerbs{Verbs: []string{"watch", "delete"}}, groups) {
		for _, resource := range group.APIResources {
			kind := schema.FromAPIVersionAndKind(group.GroupVersion, resource.Kind)
			// Watching Endpoints logs a deprecation warning.
			if kind.Kind == "Endpoints" || kind.Group == "events.k8s.io" || c.watched[kind] {
				continue
			}
			if err := c.watch(ctx, kind); err != nil {
				return err
			}
			c.watched[kind] = true
		}
	}
	return nil
}

func (c *Collector) watch(ctx context.Context, kind schema.GroupVersionKind) error {
	prototype := &object{}
	prototype.SetGroupVersionKind(kind)
	handle := func(o *object, deleted bool) {
		c.onEvent(&object{TypeMeta: prototype.TypeMeta, ObjectMeta: o.ObjectMeta}, deleted)
	}
	return background.OnChange(ctx, c.manager.GetCache(), prototype, handle, cache.BlockUntilSynced(false))
}

func (c *Collector) onEvent(o *object, deleted bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if old := c.objects[o.UID]; old != nil {
		c.byNamespace.remove(old.Namespace, old)
		for _, owner := range old.OwnerReferences {
			c.byOwner.remove(owner.UID, old)
		}
	}
	if deleted {
		c.deleted[o.UID], c.deletedOwners[o.UID] = true, true
		delete(c.objects, o.UID)
		delete(c.terminating, o.UID)
	} else {
		c.track(o)
	}
	if deleted || len(c.terminating) > 0 || slices.ContainsFunc(o.OwnerReferences, c.ownerDeleted) {
		c.requestSweep()
	}
}

func (c *Collector) track(o *object) {
	c.objects[o.UID] = o
	if o.DeletionTimestamp != nil {
		c.terminating[o.UID] = true
	}
	c.byNamespace.add(o.Namespace, o)
	for _, owner := range o.OwnerReferences {
		c.byOwner.add(owner.UID, o)
		if c.deleted[owner.UID] {
			c.deletedOwners[owner.UID] = true
		}
	}
}

func (c *Collector) requestSweep() {
	select {
	case c.sweepRequested <- struct{}{}:
	default:
	}
}

// Start sweeps until ctx ends.
func (c *Collector) Start(ctx context.Context) error {
	for {
		select {
		case <-ctx.Done():
			return nil
		case <-c.sweepRequested:
		}
		time.Sleep(sweepDelay)
		for _, action := range c.plan() {
			if err := action(ctx); client.IgnoreNotFound(err) != nil {
				c.requestSweep()
			}
		}
	}
}

type action func(context.Context) error

// candidates returns the objects that a deletion may affect, and the terminating namespaces.
func (c *Collector) candidates() (objects map[types.UID]*object, terminatingNamespaces map[string]bool) {
	objects, terminatingNamespaces = map[types.UID]*object{}, map[string]bool{}
	maps.DeleteFunc(c.deletedOwners, func(uid types.UID, _ bool) bool { return len(c.byOwner[uid]) == 0 })
	for uid := range c.deletedOwners {
		maps.Copy(objects, c.byOwner[uid])
	}
	for uid := range c.terminating {
		o := c.objects[uid]
		objects[uid] = o
		maps.Copy(objects, c.byOwner[uid])
		if o.Kind == "Namespace" {
			terminatingNamespaces[o.Name] = true
			maps.Copy(objects, c.byNamespace[o.Name])
		}
	}
	return objects, terminatingNamespaces
}

func (c *Collector) plan() (actions []action) {
	c.mu.Lock()
	defer c.mu.Unlock()
	objects, terminatingNamespaces := c.candidates()
	for _, o := range objects {
		dependents := slices.Collect(maps.Values(c.byOwner[o.UID]))
		switch {
		case !c.terminating[o.UID]:
			if terminatingNamespaces[o.Namespace] || c.allOwnersDeleted(o) {
				actions = append(actions, c.remove(o))
			} else if index := slices.IndexFunc(o.OwnerReferences, c.ownerDeleted); index >= 0 {
				// The object has another owner, so it stays.
				actions = append(actions, c.removeOwnerReference(o, o.OwnerReferences[index].UID))
			}
		case slices.Contains(o.Finalizers, metav1.FinalizerOrphanDependents):
			actions = append(actions, c.orphan(o, dependents))
		case slices.Contains(o.Finalizers, metav1.FinalizerDeleteDependents):
			if !slices.ContainsFunc(dependents, blocksDeletionOf(o)) {
				actions = append(actions, c.removeFinalizer(o, metav1.FinalizerDeleteDependents))
			}
		case o.Kind == "Namespace" && len(c.byNamespace[o.Name]) == 0:
			actions = append(actions, c.finalizeNamespace(o))
		case o.Kind == "Pod" && len(o.Finalizers) == 0:
			actions = append(actions, c.remove(o))
		}
	}
	return actions
}

// allOwnersDeleted reports whether an object has owners, and ownerDeleted holds for each.
func (c *Collector) allOwnersDeleted(o *object) bool {
	return len(o.OwnerReferences) > 0 && !slices.ContainsFunc(o.OwnerReferences, func(ref metav1.OwnerReference) bool { return !c.ownerDeleted(ref) })
}

// ownerDeleted reports whether the owner is deleted or in foreground deletion.
func (c *Collector) ownerDeleted(ref metav1.OwnerReference) bool {
	owner := c.objects[ref.UID]
	return c.deleted[ref.UID] || owner != nil && slices.Contains(owner.Finalizers, metav1.FinalizerDeleteDependents)
}

func blocksDeletionOf(owner *object) func(*object) bool {
	return func(dependent *object) bool {
		return slices.ContainsFunc(dependent.OwnerReferences, func(ref metav1.OwnerReference) bool {
			return ref.UID == owner.UID && ptr.Deref(ref.BlockOwnerDeletion, false)
		})
	}
}

func (c *Collector) remove(o *object) action {
	return func(ctx context.Context) error {
		return c.client.Delete(ctx, o.DeepCopy(), client.GracePeriodSeconds(0), client.PropagationPolicy(metav1.DeletePropagationBackground),
			client.Preconditions{UID: &o.UID, ResourceVersion: &o.ResourceVersion})
	}
}

func (c *Collector) patch(ctx context.Context, o *object, change func(*object)) error {
	changed := o.DeepCopy()
	change(changed)
	return c.client.Patch(ctx, changed, client.MergeFromWithOptions(o, client.MergeFromWithOptimisticLock{}))
}

func (c *Collector) removeFinalizer(o *object, finalizer string) action {
	return func(ctx context.Context) error {
		return c.patch(ctx, o, func(o *object) { controllerutil.RemoveFinalizer(o, finalizer) })
	}
}

func (c *Collector) orphan(owner *object, dependents []*object) action {
	if len(dependents) == 0 {
		return c.removeFinalizer(owner, metav1.FinalizerOrphanDependents)
	}
	return c.removeOwnerReference(dependents[0], owner.UID)
}

func (c *Collector) removeOwnerReference(dependent *object, owner types.UID) action {
	return func(ctx context.Context) error {
		return c.patch(ctx, dependent, func(o *object) {
			o.OwnerReferences = slices.DeleteFunc(o.OwnerReferences, func(ref metav1.OwnerReference) bool { return ref.UID == owner })
		})
	}
}

func (c *Collector) finalizeNamespace(o *object) action {
	return func(ctx context.Context) error {
		return c.client.SubResource("finalize").Update(ctx, &corev1.Namespace{
			ObjectMeta: *o.ObjectMeta.DeepCopy(), Status: corev1.NamespaceStatus{Phase: corev1.NamespaceTerminating},
		})
	}
}
