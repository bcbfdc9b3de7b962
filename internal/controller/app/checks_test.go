package app

import (
	"errors"
	"net/http"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/clock"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/internal/app/rollout"
	"functionapp.dev/operator/internal/controller/children"
	"functionapp.dev/operator/internal/kube/jobs"
)

// flakyPod fails its first calls in a given way, and answers the rest.
type flakyPod struct {
	failures atomic.Int32
	fail     func() error
}

func (p *flakyPod) RoundTrip(*http.Request) (*http.Response, error) {
	if p.failures.Add(-1) >= 0 {
		return nil, p.fail()
	}
	return &http.Response{StatusCode: http.StatusOK, Body: http.NoBody}, nil
}

// checking returns a function that reconciles the checks of one instance, and returns their result a second later.
func checking(t *testing.T, failures int32, fail func() error) func() rollout.Instance {
	pod := &flakyPod{fail: fail}
	pod.failures.Store(failures)
	instance, app := v1alpha1.Instance{Name: "hello-1", State: v1alpha1.InstanceStarting}, &v1alpha1.FunctionApp{}
	app.Spec.Checks, app.Status.Instances = []v1alpha1.Check{{}}, []v1alpha1.Instance{instance}
	ready := corev1.PodStatus{PodIP: "127.0.0.1", Conditions: []corev1.PodCondition{{Type: corev1.PodReady, Status: corev1.ConditionTrue}}}
	seen := observation{
		Observation: rollout.Observation{App: app},
		set:         &children.Set{App: app, Instances: map[string]*children.Instance{instance.Name: {Pods: []corev1.Pod{{Status: ready}}}}},
	}
	group := jobs.NewGroup(client.ObjectKey{}, clock.RealClock{}, func(client.ObjectKey) {})
	return func() (observed rollout.Instance) {
		NewWithT(t).Expect(ensureChecks(t.Context(), seen, &http.Client{Transport: pod}, inputReader{}, group)).To(Succeed())
		time.Sleep(time.Second)
		synctest.Wait()
		observed.ChecksPassed, observed.Failure = checksResult(app, instance, group)
		return observed
	}
}

func TestAPanicInTheChecksShowsAndDoesNotCountAgainstTheCode(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g, reconcile := NewWithT(t), checking(t, 2, func() error { panic("check") })
		g.Expect(reconcile().Failure).To(And(HaveField("Blocked()", true), HaveField("Message", ContainSubstring("report the stack"))))
		reconcile()
		g.Expect(reconcile()).To(Equal(rollout.Instance{ChecksPassed: true}))
	})
}

func TestChecksThatGetNoAnswerAreRunThreeTimes(t *testing.T) {
	for failures, want := range map[int32]OmegaMatcher{2: HaveField("ChecksPassed", true), 3: HaveField("Failure.Reason", v1alpha1.ReasonCheckFailed)} {
		synctest.Test(t, func(t *testing.T) {
			g, reconcile := NewWithT(t), checking(t, failures, func() error { return errors.New("reset") })
			g.Expect(reconcile()).To(BeZero())
			g.Expect(reconcile()).To(BeZero())
			g.Expect(reconcile()).To(want)
		})
	}
}
