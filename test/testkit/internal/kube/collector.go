// Package kube stands in for the controllers that envtest lacks: it collects
// garbage, empties deleted namespaces, ends deleted pods and fills in quota status.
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
	toolscache "k8s.io/client-go/tools/cache"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"
)

// sweepDelay lets the watches of other kinds catch up with a deletion.
const sweepDelay = 20 * time.Millisecond

type object = metav1.PartialObjectMetadata

// Collector finishes deletions.
type Collector struct {
	manager ctrl.Manager
	client  client.Client
	due     chan struct{}

	mu      sync.Mutex
	watched map[schema.GroupVersionKind]bool
	objects map[types.UID]*object
	gone    map[types.UID]bool
	// ending holds the objects whose deletion has begun.
	ending map[types.UID]bool
	// dependents are by owner, and members by namespace. They spare a sweep the objects that no deletion concerns.
	dependents index[types.UID]
	members    index[string]
	// departed holds the owners that are gone, for as long as they have dependents.
	departed map[types.UID]bool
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

// Setup adds the stand-in controllers to a manager.
func Setup(manager ctrl.Manager) (*Collector, error) {
	c := &Collector{
		manager: manager, client: manager.GetClient(), due: make(chan struct{}, 1),
		watched: map[schema.GroupVersionKind]bool{}, objects: map[types.UID]*object{},
		gone: map[types.UID]bool{}, ending: map[types.UID]bool{},
		dependents: index[types.UID]{}, members: index[string]{}, departed: map[types.UID]bool{},
	}
	return c, errors.Join(manager.Add(c), setupQuotas(manager))
}

// Discover starts to watch the kinds that the API server has gained.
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
			// Watching Endpoints only earns a deprecation warning.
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
	example := &object{}
	example.SetGroupVersionKind(kind)
	informer, err := c.manager.GetCache().GetInformer(ctx, example, cache.BlockUntilSynced(false))
	if err != nil {
		return err
	}
	note := func(event any, deleted bool) {
		if missed, ok := event.(toolscache.DeletedFinalStateUnknown); ok {
			event = missed.Obj
		}
		c.note(&object{TypeMeta: example.TypeMeta, ObjectMeta: event.(*object).ObjectMeta}, deleted)
	}
	_, err = informer.AddEventHandler(toolscache.ResourceEventHandlerFuncs{
		AddFunc:    func(event any) { note(event, false) },
		UpdateFunc: func(_, event any) { note(event, false) },
		DeleteFunc: func(event any) { note(event, true) },
	})
	return err
}

func (c *Collector) note(o *object, deleted bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if old := c.objects[o.UID]; old != nil {
		c.members.remove(old.Namespace, old)
		for _, owner := range old.OwnerReferences {
			c.dependents.remove(owner.UID, old)
		}
	}
	if deleted {
		c.gone[o.UID], c.departed[o.UID] = true, true
		delete(c.objects, o.UID)
		delete(c.ending, o.UID)
	} else {
		c.keep(o)
	}
	if deleted || len(c.ending) > 0 || slices.ContainsFunc(o.OwnerReferences, c.departs) {
		c.sweepSoon()
	}
}

func (c *Collector) keep(o *object) {
	c.objects[o.UID] = o
	if o.DeletionTimestamp != nil {
		c.ending[o.UID] = true
	}
	c.members.add(o.Namespace, o)
	for _, owner := range o.OwnerReferences {
		c.dependents.add(owner.UID, o)
		if c.gone[owner.UID] {
			c.departed[owner.UID] = true
		}
	}
}

func (c *Collector) sweepSoon() {
	select {
	case c.due <- struct{}{}:
	default:
	}
}

// Start sweeps until ctx ends.
func (c *Collector) Start(ctx context.Context) error {
	for {
		select {
		case <-ctx.Done():
			return nil
		case <-c.due:
		}
		time.Sleep(sweepDelay)
		for _, chore := range c.chores() {
			if err := chore(ctx); client.IgnoreNotFound(err) != nil {
				c.sweepSoon()
			}
		}
	}
}

type chore func(context.Context) error

// concerned returns the objects that some deletion may bear on, and the namespaces that are being deleted.
func (c *Collector) concerned() (objects map[types.UID]*object, closing map[string]bool) {
	objects, closing = map[types.UID]*object{}, map[string]bool{}
	maps.DeleteFunc(c.departed, func(uid types.UID, _ bool) bool { return len(c.dependents[uid]) == 0 })
	for uid := range c.departed {
		maps.Copy(objects, c.dependents[uid])
	}
	for uid := range c.ending {
		o := c.objects[uid]
		objects[uid] = o
		maps.Copy(objects, c.dependents[uid])
		if o.Kind == "Namespace" {
			closing[o.Name] = true
			maps.Copy(objects, c.members[o.Name])
		}
	}
	return objects, closing
}

func (c *Collector) chores() (chores []chore) {
	c.mu.Lock()
	defer c.mu.Unlock()
	objects, closing := c.concerned()
	for _, o := range objects {
		dependents := slices.Collect(maps.Values(c.dependents[o.UID]))
		switch {
		case !c.ending[o.UID]:
			if closing[o.Namespace] || c.abandoned(o) {
				chores = append(chores, c.remove(o))
			} else if index := slices.IndexFunc(o.OwnerReferences, c.departs); index >= 0 {
				// Another owner keeps it.
				chores = append(chores, c.disown(o, o.OwnerReferences[index].UID))
			}
		case slices.Contains(o.Finalizers, metav1.FinalizerOrphanDependents):
			chores = append(chores, c.orphan(o, dependents))
		case slices.Contains(o.Finalizers, metav1.FinalizerDeleteDependents):
			if !slices.ContainsFunc(dependents, blocks(o)) {
				chores = append(chores, c.release(o, metav1.FinalizerDeleteDependents))
			}
		case o.Kind == "Namespace" && len(c.members[o.Name]) == 0:
			chores = append(chores, c.finalize(o))
		case o.Kind == "Pod" && len(o.Finalizers) == 0:
			chores = append(chores, c.remove(o))
		}
	}
	return chores
}

// abandoned reports whether an object has owners, and each is gone or waits for it to go.
func (c *Collector) abandoned(o *object) bool {
	return len(o.OwnerReferences) > 0 && !slices.ContainsFunc(o.OwnerReferences, func(ref metav1.OwnerReference) bool { return !c.departs(ref) })
}

func (c *Collector) departs(ref metav1.OwnerReference) bool {
	owner := c.objects[ref.UID]
	return c.gone[ref.UID] || owner != nil && slices.Contains(owner.Finalizers, metav1.FinalizerDeleteDependents)
}

func blocks(owner *object) func(*object) bool {
	return func(dependent *object) bool {
		return slices.ContainsFunc(dependent.OwnerReferences, func(ref metav1.OwnerReference) bool {
			return ref.UID == owner.UID && ref.BlockOwnerDeletion != nil && *ref.BlockOwnerDeletion
		})
	}
}

func (c *Collector) remove(o *object) chore {
	return func(ctx context.Context) error {
		return c.client.Delete(ctx, o.DeepCopy(), client.GracePeriodSeconds(0), client.PropagationPolicy(metav1.DeletePropagationBackground),
			client.Preconditions{UID: &o.UID, ResourceVersion: &o.ResourceVersion})
	}
}

func (c *Collector) edit(ctx context.Context, o *object, change func(*object)) error {
	changed := o.DeepCopy()
	change(changed)
	return c.client.Patch(ctx, changed, client.MergeFromWithOptions(o, client.MergeFromWithOptimisticLock{}))
}

func (c *Collector) release(o *object, finalizer string) chore {
	return func(ctx context.Context) error {
		return c.edit(ctx, o, func(o *object) { controllerutil.RemoveFinalizer(o, finalizer) })
	}
}

func (c *Collector) orphan(owner *object, dependents []*object) chore {
	if len(dependents) == 0 {
		return c.release(owner, metav1.FinalizerOrphanDependents)
	}
	return c.disown(dependents[0], owner.UID)
}

func (c *Collector) disown(dependent *object, owner types.UID) chore {
	return func(ctx context.Context) error {
		return c.edit(ctx, dependent, func(o *object) {
			o.OwnerReferences = slices.DeleteFunc(o.OwnerReferences, func(ref metav1.OwnerReference) bool { return ref.UID == owner })
		})
	}
}

func (c *Collector) finalize(o *object) chore {
	return func(ctx context.Context) error {
		return c.client.SubResource("finalize").Update(ctx, &corev1.Namespace{
			ObjectMeta: *o.ObjectMeta.DeepCopy(), Status: corev1.NamespaceStatus{Phase: corev1.NamespaceTerminating},
		})
	}
}
