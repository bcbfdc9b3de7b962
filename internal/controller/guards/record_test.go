package guards

import (
	"fmt"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/internal/guard"
)

func TestEachErrorOfEachPodCountsOnce(t *testing.T) {
	g, r, instance := NewWithT(t), record{}.clone(), v1alpha1.Instance{Name: "a", Revision: "shop-1"}
	report := func(pod types.UID, uptime, count int64, kind string) bool {
		return r.add(instance, &corev1.Pod{ObjectMeta: metav1.ObjectMeta{UID: pod}}, guard.Report{UptimeMillis: uptime, Details: &guard.Details{
			Shed: count, Errors: []guard.ErrorGroup{{ErrorKind: guard.ErrorKind{Type: kind}, Count: count}},
		}}, time.Now())
	}
	g.Expect(report("one", 60_000, 10, "KeyError")).To(BeTrue())
	g.Expect(report("one", 62_000, 10, "KeyError")).To(BeFalse())
	g.Expect(report("one", 61_900, 9, "KeyError")).To(BeFalse(), "an answer that was overtaken")
	g.Expect(report("two", 5000, 5, "KeyError")).To(BeTrue())
	g.Expect(report("one", 3000, 2, "KeyError")).To(BeTrue(), "a restarted container")
	g.Expect(r.Errors).To(ConsistOf(HaveField("Count", int64(17))))
	g.Expect(r.Shed).To(BeEquivalentTo(17))

	for i := range 100 {
		report("two", 6000, 1, fmt.Sprint("Type", i))
	}
	r.settle(&v1alpha1.FunctionApp{Status: v1alpha1.FunctionAppStatus{Instances: []v1alpha1.Instance{instance}}}, time.Now())
	g.Expect(r.Errors).To(And(HaveLen(errorsPerRevision), ContainElement(HaveField("Type", "KeyError"))))
	g.Expect(r.Raised).To(And(HaveLen(maxErrorTypes+1), HaveKeyWithValue(otherType, int64(91))))
}
