package rollout_test

import (
	"testing"
	"time"

	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/internal/app/rollout"
)

// outage keeps the operator away for longer than any deadline.
func (w *world) outage() {
	w.now = w.now.Add(time.Hour)
	w.restarted = w.now
}

func TestAnOutageCountsAgainstNoRevision(t *testing.T) {
	w, g := serving(t)
	w.code = "app-b"
	w.decide()
	w.outage()

	g.Expect(w.until().reason()).To(Equal(v1alpha1.ReasonVerifying))
	g.Expect(w.rest().shares()).To(Equal(shares{"app-b": 100}))
	g.Expect(w.app.Status.InstancesStarted).To(BeEquivalentTo(2))
}

func TestTheDeadlineStartsOverAfterAnOutage(t *testing.T) {
	w, g := serving(t)
	w.code = "app-b"
	w.until()
	for _, f := range w.functions {
		f.pods = 1
	}
	w.outage()

	w.now = w.now.Add(rollout.DefaultProgressDeadline - time.Second)
	g.Expect(w.until().reason()).To(Equal(v1alpha1.ReasonVerifying))
	w.now = w.plan.WakeAt
	g.Expect(w.until().reason()).To(Equal(v1alpha1.ReasonDeadlineExceeded))
}

func TestABuildThatAnOutageKeptFromBeginningIsTriedAgain(t *testing.T) {
	w, g := serving(t)
	w.code, w.sources = "app-b", map[string]string{"app-b": "b"}
	w.decide()
	w.outage()

	g.Expect(w.rest().wait(time.Minute).shares()).To(Equal(shares{"app-b": 100}))
}

func TestADeletionWaitsForTheRoutersAfterAnOutage(t *testing.T) {
	w, g := serving(t)
	w.app.DeletionTimestamp = &metav1.Time{Time: w.now}
	w.decide()
	w.outage()

	g.Expect(w.until().app.Status.Instances).To(HaveExactElements(HaveField("State", v1alpha1.InstanceLeaving)))
}
