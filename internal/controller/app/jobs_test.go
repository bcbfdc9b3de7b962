package functionapp

import (
	"context"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	fv1 "github.com/fission/fission/pkg/apis/core/v1"
	"github.com/go-logr/logr/funcr"
	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/gbytes"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/clock"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/internal/app/rollout"
	"functionapp.dev/operator/internal/artifact/storage"
)

func passForJobs(namespace string) *pass {
	return &pass{
		Reconciler: &Reconciler{Clock: clock.RealClock{}}, app: &v1alpha1.FunctionApp{},
		key: client.ObjectKey{Namespace: namespace, Name: "hello"}, memory: &memory{jobs: jobs{}},
	}
}

func TestAJobThatPanicsHasFailedOneTry(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g, p, turns, log := NewWithT(t), passForJobs("team"), newLane(2), gbytes.NewBuffer()
		ctx := ctrl.LoggerInto(t.Context(), funcr.New(func(_, line string) { _, _ = log.Write([]byte(line)) }, funcr.Options{}))
		var tries atomic.Int32
		look := func() (*string, error) {
			return inBackground(ctx, p, "fetch", turns, func(context.Context) (*string, error) {
				if tries.Add(1) == 1 {
					panic("hunter2")
				}
				return new("done"), nil
			})
		}
		_, _ = look()
		synctest.Wait()
		_, err := look()
		g.Expect(err).To(MatchError(errPanicked))
		g.Expect(string(log.Contents())).To(And(ContainSubstring("jobs_test.go"), Not(ContainSubstring("hunter2"))))

		time.Sleep(firstJobRetry)
		synctest.Wait()
		g.Expect(look()).To(HaveValue(Equal("done")), "the panic has given its turn back")
	})
}

// panickyPod answers every call but the first.
type panickyPod struct{ calls atomic.Int32 }

func (p *panickyPod) RoundTrip(*http.Request) (*http.Response, error) {
	if p.calls.Add(1) == 1 {
		panic("first")
	}
	return &http.Response{StatusCode: http.StatusOK, Body: http.NoBody}, nil
}

func TestAPanicInTheChecksShowsAndDoesNotCountAgainstTheCode(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g, p := NewWithT(t), passForJobs("team")
		p.Pods, p.app.Spec.Checks = &http.Client{Transport: &panickyPod{}}, []v1alpha1.Check{{}}
		p.instances = map[string]*instanceObjects{"hello-1": {pods: []corev1.Pod{{Status: corev1.PodStatus{
			PodIP: "127.0.0.1", Conditions: []corev1.PodCondition{{Type: corev1.PodReady, Status: corev1.ConditionTrue}},
		}}}}}
		look := func() (facts rollout.Instance) {
			synctest.Wait()
			g.Expect(p.observeChecks(t.Context(), v1alpha1.Instance{Name: "hello-1"}, &facts)).To(Succeed())
			return facts
		}
		look()
		g.Expect(look().Failure).To(And(HaveField("Blocked()", true), HaveField("Message", ContainSubstring("a fault of its own"))))

		time.Sleep(firstJobRetry)
		g.Expect(look()).To(And(HaveField("ChecksPassed", true), HaveField("Failure", BeNil())))
	})
}

func TestASweepThatPanicsHasFailedOneRound(t *testing.T) {
	_, err := sweepOnce(t.Context(), &storage.Sweeper{Ours: func(context.Context) ([]fv1.Archive, error) { panic("sweep") }})
	NewWithT(t).Expect(err).To(MatchError(errPanicked))
}

func TestANamespaceHoldsAtMostHalfOfALane(t *testing.T) {
	for width, want := range map[int]string{fetchesAtOnce: "aabb", packsAtOnce: "ab"} {
		synctest.Test(t, func(t *testing.T) {
			g, turns, started := NewWithT(t), newLane(width), gbytes.NewBuffer()
			passes := map[string]*pass{}
			for _, namespace := range []string{"a", "b", "c"} {
				passes[namespace] = passForJobs(namespace)
				for _, key := range []string{"1", "2", "3", "4", "5"} {
					_, _ = inBackground(t.Context(), passes[namespace], key, turns, func(ctx context.Context) (*string, error) {
						if ctx.Err() == nil {
							_, _ = started.Write([]byte(namespace))
						}
						<-ctx.Done()
						return nil, ctx.Err()
					})
				}
				synctest.Wait()
			}
			g.Expect(string(started.Contents())).To(Equal(want))

			passes["a"].memory.jobs.dropAll()
			synctest.Wait()
			g.Expect(string(started.Contents())).To(Equal(want + strings.Repeat("c", width/2)))

			passes["c"].memory.jobs.dropAll()
			passes["b"].memory.jobs.dropAll()
			synctest.Wait()
			g.Expect(turns.shares).To(BeEmpty())
		})
	}
}
