// Package fairqueue is a controller's work queue in which no namespace can hold up another.
//
// Namespaces take turns, and none gets more than its share of the workers. One with a
// backlog gets a single worker while others are at work. Within a namespace, work
// that is under way comes first, so that a backlog does not run down its deadlines.
package fairqueue

import (
	"k8s.io/client-go/util/workqueue"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/controller/priorityqueue"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
)

type request = reconcile.Request

// Queue is client-go's queue in another order.
type Queue struct {
	workqueue.TypedRateLimitingInterface[request]
	plain workqueue.TypedInterface[request]
	order *order
}

var _ priorityqueue.PriorityQueue[request] = (*Queue)(nil)

// New returns a queue that hands out at most share items of one namespace at a time.
// underWay is asked whenever an item is queued, and must not use the queue.
func New(name string, limiter workqueue.TypedRateLimiter[request], share int, underWay func(request) bool) *Queue {
	q := &Queue{order: newOrder(share, underWay)}
	q.plain = workqueue.NewTypedWithConfig(workqueue.TypedQueueConfig[request]{Name: name, Queue: q.order})
	q.TypedRateLimitingInterface = workqueue.NewTypedRateLimitingQueueWithConfig(limiter, workqueue.TypedRateLimitingQueueConfig[request]{
		DelayingQueue: workqueue.NewTypedDelayingQueueWithConfig(workqueue.TypedDelayingQueueConfig[request]{Name: name, Queue: noting{q.plain, q.order}}),
	})
	return q
}

// AddWithOpts puts last what has a low priority: the objects that a starting controller finds, and their resyncs.
func (q *Queue) AddWithOpts(options priorityqueue.AddOpts, items ...request) {
	for _, item := range items {
		switch {
		case options.RateLimited:
			q.AddRateLimited(item)
		case options.After == 0 && ptr.Deref(options.Priority, 0) < 0:
			q.plain.Add(item)
		default:
			q.AddAfter(item, options.After)
		}
	}
}

// GetWithPriority leaves the backlog behind when the queue is shut down.
func (q *Queue) GetWithPriority() (item request, priority int, shutdown bool) {
	item, shutdown = q.Get()
	return item, 0, shutdown || q.ShuttingDown()
}

// noting tells the order what client-go's queue keeps from it.
type noting struct {
	workqueue.TypedInterface[request]
	order *order
}

func (n noting) Add(item request) {
	n.order.noteChange(item)
	n.TypedInterface.Add(item)
}

// Done wakes nobody for the share that it frees, since the worker that calls it asks for an item next.
func (n noting) Done(item request) {
	n.order.noteDone(item)
	n.TypedInterface.Done(item)
}
