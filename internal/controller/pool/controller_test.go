package pool

import (
	"testing"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/event"
)

func TestOnlyAPodThatJoinsOrLeavesBringsAPass(t *testing.T) {
	g := NewWithT(t)
	warm := &corev1.Pod{ObjectMeta: metav1.ObjectMeta{Labels: map[string]string{"managed": "true"}}}
	passesWith := func(change func(*corev1.Pod)) bool {
		changed := warm.DeepCopy()
		change(changed)
		return joinsOrLeaves.Update(event.UpdateEvent{ObjectOld: warm, ObjectNew: changed})
	}
	g.Expect(joinsOrLeaves.Create(event.CreateEvent{Object: warm})).To(BeTrue())
	g.Expect(joinsOrLeaves.Delete(event.DeleteEvent{Object: warm})).To(BeTrue())
	g.Expect(passesWith(func(pod *corev1.Pod) { pod.Labels["managed"] = "false" })).To(BeTrue())
	g.Expect(passesWith(func(pod *corev1.Pod) { pod.DeletionTimestamp = new(metav1.Now()) })).To(BeTrue())
	g.Expect(passesWith(func(pod *corev1.Pod) { pod.Status.Phase = corev1.PodRunning })).To(BeFalse())
}
