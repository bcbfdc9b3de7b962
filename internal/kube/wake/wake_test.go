package wake

import (
	"testing"
	"testing/synctest"
	"time"

	. "github.com/onsi/gomega"
	"k8s.io/client-go/util/workqueue"
	"k8s.io/utils/clock"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
)

func TestTheEarliestTimeWinsUntilAReset(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g, waker, key := NewWithT(t), New(clock.RealClock{}), client.ObjectKey{Name: "hello"}
		queue := workqueue.NewTypedRateLimitingQueue(workqueue.DefaultTypedControllerRateLimiter[reconcile.Request]())
		defer queue.ShutDown()
		g.Expect(waker.Start(t.Context(), queue)).To(Succeed())

		start := time.Now()
		for _, due := range []time.Time{start.Add(time.Hour), start.Add(time.Minute), {}, start.Add(2 * time.Minute)} {
			waker.At(key, due)
		}
		request, _ := queue.Get()
		g.Expect(time.Since(start)).To(Equal(time.Minute))
		queue.Done(request)

		waker.Reset(key)
		waker.At(key, time.Now().Add(time.Second))
		waker.Reset(key)
		time.Sleep(2 * time.Hour)
		g.Expect(queue.Len()).To(BeZero())
	})
}
