package fairqueue

import (
	"fmt"
	"strings"
	"sync"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/util/workqueue"
	"sigs.k8s.io/controller-runtime/pkg/controller/priorityqueue"
	"sigs.k8s.io/controller-runtime/pkg/handler"
)

// newQueue takes the items whose names start with "begun" to be under way.
func newQueue(t *testing.T, share int) *Queue {
	q := New("", workqueue.DefaultTypedItemBasedRateLimiter[request](), share, func(item request) bool { return strings.HasPrefix(item.Name, "begun") })
	t.Cleanup(q.ShutDown)
	return q
}

func named(key string) request {
	namespace, name, _ := strings.Cut(key, "/")
	return request{NamespacedName: types.NamespacedName{Namespace: namespace, Name: name}}
}

func add(q *Queue, keys ...string) {
	for _, key := range keys {
		q.Add(named(key))
	}
}

// take returns all that the queue hands out while no worker finishes.
func take(q *Queue) (keys []string) {
	for q.Len() > 0 {
		item, _ := q.Get()
		keys = append(keys, item.String())
	}
	return keys
}

func TestNamespacesTakeTurns(t *testing.T) {
	q := newQueue(t, 10)
	add(q, "flood/1", "flood/2", "flood/3", "flood/4", "a/1", "b/1", "a/2")
	NewWithT(t).Expect(take(q)).To(Equal([]string{"flood/1", "a/1", "b/1", "flood/2", "a/2", "flood/3", "flood/4"}))
}

func TestAFloodLeavesWorkersFreeAndGivesWay(t *testing.T) {
	g, q := NewWithT(t), newQueue(t, 3)
	for i := range 1000 {
		add(q, fmt.Sprint("flood/", i))
	}
	out := take(q)
	g.Expect(out).To(Equal([]string{"flood/0", "flood/1", "flood/2"}))
	add(q, "quiet/app")
	g.Expect(take(q)).To(Equal([]string{"quiet/app"}))

	finishAll := func() {
		for _, key := range out {
			q.Done(named(key))
		}
		out = take(q)
	}
	for range throttleItems - 1 {
		finishAll()
		g.Expect(out).To(HaveLen(1))
	}
	finishAll()
	g.Expect(out).To(HaveLen(3))
}

func TestWorkUnderWayComesFirstAndTheUnchangedLast(t *testing.T) {
	q, low := newQueue(t, 10), priorityqueue.AddOpts{Priority: new(handler.LowPriority)}
	q.AddWithOpts(low, named("a/listed"), named("a/edited"))
	add(q, "a/new", "a/edited", "a/begun")
	q.AddWithOpts(low, named("a/new"))
	NewWithT(t).Expect(take(q)).To(Equal([]string{"a/begun", "a/new", "a/edited", "a/listed"}))
}

func TestPollingStarvesNothing(t *testing.T) {
	q := newQueue(t, 1)
	add(q, "a/begun", "a/new")
	var served []string
	for range maxOvertakes + 1 {
		item, _ := q.Get()
		served = append(served, item.Name)
		add(q, "a/begun")
		q.Done(item)
	}
	NewWithT(t).Expect(served).To(ContainElement("new"))
}

func TestWorkersGetEveryItem(t *testing.T) {
	const items = 3000
	q, handled := newQueue(t, 2), make(chan request, items)
	var workers sync.WaitGroup
	for range 8 {
		workers.Go(func() {
			for item, _, shutdown := q.GetWithPriority(); !shutdown; item, _, shutdown = q.GetWithPriority() {
				handled <- item
				q.Done(item)
			}
		})
	}
	for i := range items {
		q.AddWithOpts(priorityqueue.AddOpts{After: time.Duration(i%3) * time.Millisecond, RateLimited: i%5 == 0}, named(fmt.Sprintf("%d/%d", i%7, i)))
	}
	NewWithT(t).Eventually(handled, time.Minute).Should(HaveLen(items))
	q.ShutDown()
	workers.Wait()
}
