package functionapp

import (
	"testing"
	"testing/synctest"
	"time"

	fv1 "github.com/fission/fission/pkg/apis/core/v1"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/util/workqueue"
	"sigs.k8s.io/controller-runtime/pkg/event"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"functionapp.dev/operator/api/v1alpha1"
)

func TestThePassAfterAColdStartLetsTheFirstCallGoAhead(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g := NewWithT(t)
		queue := workqueue.NewTypedRateLimitingQueue(workqueue.DefaultTypedControllerRateLimiter[reconcile.Request]())
		defer queue.ShutDown()
		events := (&Reconciler{}).podEvents()

		taken := &corev1.Pod{ObjectMeta: metav1.ObjectMeta{Labels: map[string]string{"managed": "false"}}}
		serving := taken.DeepCopy()
		serving.Labels[v1alpha1.AppLabel] = "hello"
		serving.Annotations = map[string]string{fv1.ANNOTATION_SVC_HOST: "10.0.0.1:8888"}
		events.Update(t.Context(), event.UpdateEvent{ObjectOld: taken, ObjectNew: serving}, queue)
		time.Sleep(coldStartGrace - time.Millisecond)
		g.Expect(queue.Len()).To(BeZero())
		time.Sleep(2 * time.Millisecond)
		g.Expect(queue.Len()).To(Equal(1))

		app, _ := queue.Get()
		queue.Done(app)
		events.Update(t.Context(), event.UpdateEvent{ObjectOld: serving, ObjectNew: serving}, queue)
		g.Expect(queue.Len()).To(Equal(1), "any later change brings a pass at once")
	})
}
