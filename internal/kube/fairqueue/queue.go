// Package fairqueue is a controller's work queue in which no namespace can hold up another.
//
// Namespaces take turns, and none gets more than its share of the workers. One with a
// backlog gets a single worker while others have work. Within a namespace, items in
// progress come first, so that they do not miss their deadlines behind a backlog.
package fairqueue

import (
	"k8s.io/client-go/util/workqueue"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/controller/priorityqueue"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
)

type request = reconcile.Request

// Queue is client-go's rate-limiting queue with a fair order.
type Queue struct {
	workqueue.TypedRateLimitingInterface[request]
	plain workqueue.TypedInterface[request]
	order *order
}

var _ priorityqueue.PriorityQueue[request] = (*Queue)(nil)

// New returns a queue that hands out at most share items of one namespace at a time.
// isInProgress is called whenever an item is queued, and must not use the queue.
func New(name string, limiter workqueue.TypedRateLimiter[request], share int, isInProgress func(request) bool) *Queue {
	q := &Queue{order: newOrder(share, isInProgress)}
	q.plain = workqueue.NewTypedWithConfig(workqueue.TypedQueueConfig[request]{Name: name, Queue: q.order})
	q.TypedRateLimitingInterface = workqueue.NewTypedRateLimitingQueueWithConfig(limiter, workqueue.TypedRateLimitingQueueConfig[request]{
		DelayingQueue: workqueue.NewTypedDelayingQueueWithConfig(workqueue.TypedDelayingQueueConfig[request]{Name: name, Queue: trackingQueue{q.plain, q.order}}),
	})
	return q
}

// AddWithOpts ranks items with a low priority last. These are a controller's initial list, and resyncs.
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

// GetWithPriority reports a shutdown at once, without draining the backlog.
func (q *Queue) GetWithPriority() (item request, priority int, shutdown bool) {
	item, shutdown = q.Get()
	return item, 0, shutdown || q.ShuttingDown()
}

// trackingQueue passes Add and Done on to the order, which client-go's queue does not do.
type trackingQueue struct {
	workqueue.TypedInterface[request]
	order *order
}

func (q trackingQueue) Add(item request) {
	q.order.markChanged(item)
	q.TypedInterface.Add(item)
}

// Done need not wake another worker, because its caller asks for the next item itself.
func (q trackingQueue) Done(item request) {
	q.order.markDone(item)
	q.TypedInterface.Done(item)
}
