package cleanup_test

import (
	"context"
	"errors"
	"testing"
	"time"

	"k8s.io/client-go/util/workqueue"

	fissionv1 "github.com/fission/fission/pkg/apis/core/v1"
	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"
	clientgoscheme "k8s.io/client-go/kubernetes/scheme"
	"k8s.io/client-go/tools/events"
	clocktesting "k8s.io/utils/clock/testing"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/fake"
	"sigs.k8s.io/controller-runtime/pkg/client/interceptor"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/internal/controller/cleanup"
	"functionapp.dev/operator/internal/fission"
	"functionapp.dev/operator/internal/fission/traffic"
	"functionapp.dev/operator/internal/kube/wake"
	"functionapp.dev/operator/internal/tenancy/activity"
	"functionapp.dev/operator/internal/tenancy/teardown"
)

// fixture holds a namespace that is due for deletion, and caches, ours and the API server's, that have stopped at that moment.
type fixture struct {
	*WithT
	ctx        context.Context
	live       client.WithWatch
	clock      *clocktesting.FakeClock
	reconciler *cleanup.Reconciler
	namespace  *corev1.Namespace
	policy     *v1alpha1.NamespaceCleanupPolicy
	calls      int64
	statusErr  error
}

func setUp(t *testing.T) *fixture {
	f := &fixture{WithT: NewWithT(t), ctx: t.Context(), clock: clocktesting.NewFakeClock(time.Now().Truncate(time.Second))}
	f.namespace = &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: "diag-1", UID: "first", CreationTimestamp: metav1.NewTime(f.clock.Now())}}
	f.policy = &v1alpha1.NamespaceCleanupPolicy{ObjectMeta: metav1.ObjectMeta{Name: "tests", UID: "tests"}, Spec: v1alpha1.NamespaceCleanupPolicySpec{
		Match: v1alpha1.NamespaceMatch{NamePrefixes: []string{"diag-"}}, Expiry: v1alpha1.Expiry{IdleFor: "1h"}, Mode: v1alpha1.CleanupDelete,
	}}
	scheme := runtime.NewScheme()
	f.Expect(errors.Join(clientgoscheme.AddToScheme(scheme), fissionv1.AddToScheme(scheme), v1alpha1.AddToScheme(scheme))).To(Succeed())
	f.live = fake.NewClientBuilder().WithScheme(scheme).WithObjects(f.namespace, f.policy).WithStatusSubresource(f.policy).
		WithIndex(&v1alpha1.FunctionTenant{}, "metadata.name", func(tenant client.Object) []string { return []string{tenant.GetName()} }).Build()
	f.reconciler = &cleanup.Reconciler{
		Client: f.live, Live: f.live, Recorder: &events.FakeRecorder{}, Clock: f.clock, Waker: wake.New(f.clock),
		Remover: &teardown.Remover{Client: f.live, Live: f.live, Clock: f.clock},
		Activity: &activity.Observer{Live: f.live, Clock: f.clock, Counters: func(context.Context) ([]traffic.Counters, error) {
			return []traffic.Counters{{Calls: map[types.NamespacedName]int64{{Namespace: "diag-1"}: f.calls}}}, nil
		}},
	}
	for _, step := range []time.Duration{time.Hour, 10*time.Minute - time.Second, time.Second} {
		f.sweep()
		f.clock.Step(step)
	}
	f.Expect(f.exists()).To(BeTrue())

	cache := fake.NewClientBuilder().WithScheme(scheme).WithObjects(f.namespace.DeepCopy(), f.policy.DeepCopy()).Build()
	f.reconciler.Live = interceptor.NewClient(f.live, interceptor.Funcs{
		List: func(ctx context.Context, live client.WithWatch, list client.ObjectList, options ...client.ListOption) error {
			if (&client.ListOptions{}).ApplyOptions(options).AsListOptions().ResourceVersion == "0" {
				return cache.List(ctx, list, options...)
			}
			return live.List(ctx, list, options...)
		},
	})
	f.reconciler.Client = interceptor.NewClient(f.live, interceptor.Funcs{
		List: func(ctx context.Context, _ client.WithWatch, list client.ObjectList, options ...client.ListOption) error {
			return cache.List(ctx, list, options...)
		},
		SubResourceUpdate: func(ctx context.Context, c client.Client, _ string, object client.Object, _ ...client.SubResourceUpdateOption) error {
			if f.statusErr != nil {
				return f.statusErr
			}
			return c.Status().Update(ctx, object)
		},
	})
	return f
}

func (f *fixture) sweep() {
	f.Expect(f.reconciler.Reconcile(f.ctx, ctrl.Request{})).Error().NotTo(HaveOccurred())
}

func (f *fixture) exists() bool {
	return f.live.Get(f.ctx, client.ObjectKeyFromObject(f.namespace), f.namespace) == nil
}

func (f *fixture) edit(object client.Object, change func()) {
	f.Expect(f.live.Get(f.ctx, client.ObjectKeyFromObject(object), object)).To(Succeed())
	change()
	f.Expect(f.live.Update(f.ctx, object)).To(Succeed())
}

func (f *fixture) survives() bool {
	for range 3 {
		f.sweep()
	}
	return f.exists()
}

func TestTheNextSweepComesAtOnceOnlyIfADeletionWasRecorded(t *testing.T) {
	for statusErr, queued := range map[error]int{nil: 1, errors.New("unavailable"): 0} {
		f, queue := setUp(t), workqueue.NewTypedRateLimitingQueue(workqueue.DefaultTypedControllerRateLimiter[ctrl.Request]())
		t.Cleanup(queue.ShutDown)
		f.Expect(f.reconciler.Waker.Start(f.ctx, queue)).To(Succeed())
		f.statusErr = statusErr
		f.sweep()
		f.Expect(queue.Len()).To(Equal(queued))
	}
}

func TestADeletionIsRecordedBeforeItIsMadeAndCountedOnce(t *testing.T) {
	f := setUp(t)
	f.statusErr = errors.New("unavailable")
	f.Expect(f.survives()).To(BeTrue())

	f.statusErr = nil
	f.sweep()
	f.statusErr = errors.New("unavailable")
	f.Expect(f.survives()).To(BeFalse())

	f.statusErr = nil
	f.Expect(f.survives()).To(BeFalse())
	f.Expect(f.live.Get(f.ctx, client.ObjectKeyFromObject(f.policy), f.policy)).To(Succeed())
	f.Expect(f.policy.Status.Deleted).To(BeEquivalentTo(1))
	f.Expect(f.policy.Status.Deletions).To(ConsistOf(And(HaveField("Namespace", "diag-1"), HaveField("Pending", false))))
}

func TestWhatTheCacheHasNotSeenStillKeepsANamespace(t *testing.T) {
	for name, change := range map[string]func(*fixture){
		"protection": func(f *fixture) {
			f.edit(f.namespace, func() { f.namespace.Labels = map[string]string{v1alpha1.ProtectedLabel: "true"} })
		},
		"renewal": func(f *fixture) {
			f.edit(f.namespace, func() { f.namespace.Annotations[v1alpha1.RenewedAtAnnotation] = f.clock.Now().Format(time.RFC3339) })
		},
		"a dry run":        func(f *fixture) { f.edit(f.policy, func() { f.policy.Spec.Mode = v1alpha1.CleanupDryRun }) },
		"a deleted policy": func(f *fixture) { f.Expect(f.live.Delete(f.ctx, f.policy)).To(Succeed()) },
		"a tenant": func(f *fixture) {
			f.Expect(f.live.Create(f.ctx, &v1alpha1.FunctionTenant{ObjectMeta: metav1.ObjectMeta{Name: "diag-1"}})).To(Succeed())
		},
		"an installation of Fission": func(f *fixture) {
			f.Expect(f.live.Create(f.ctx, &appsv1.Deployment{ObjectMeta: metav1.ObjectMeta{Namespace: "diag-1", Name: "executor", Labels: fission.ExecutorLabels()}})).To(Succeed())
		},
		"a new namespace of that name": func(f *fixture) {
			f.Expect(f.live.Delete(f.ctx, f.namespace)).To(Succeed())
			f.namespace.UID, f.namespace.ResourceVersion = "second", ""
			f.Expect(f.live.Create(f.ctx, f.namespace)).To(Succeed())
		},
	} {
		t.Run(name+" before the decision", func(t *testing.T) {
			f := setUp(t)
			change(f)
			f.Expect(f.survives()).To(BeTrue())
		})
		t.Run(name+" after the decision", func(t *testing.T) {
			f := setUp(t)
			f.sweep()
			change(f)
			f.Expect(f.survives()).To(BeTrue())
		})
	}
}

func TestACallSinceTheLastReadingKeepsANamespace(t *testing.T) {
	f := setUp(t)
	f.calls++
	f.Expect(f.survives()).To(BeTrue())
	f.Expect(f.namespace.Annotations).NotTo(HaveKey(v1alpha1.MarkedAtAnnotation))
}

func TestADecisionFromBeforeAnOutageIsMadeAfresh(t *testing.T) {
	f := setUp(t)
	f.sweep()
	f.clock.Step(time.Hour)
	f.calls++
	f.Expect(f.survives()).To(BeTrue())
}
