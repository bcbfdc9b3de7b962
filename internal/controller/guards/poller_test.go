package guards

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"k8s.io/utils/clock"

	fv1 "github.com/fission/fission/pkg/apis/core/v1"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/fake"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/internal/fission"
	"functionapp.dev/operator/internal/fission/traffic"
	"functionapp.dev/operator/internal/guard"
)

// world is a running Poller in fake time. Each app has one pod. An app, its instance, its pod and that pod's address have one name.
type world struct {
	*WithT
	cluster client.Client
	poller  *Poller

	mu                     sync.Mutex
	failed                 map[client.ObjectKey]int64
	restarts               map[string]*guard.Restart
	routersDown            bool
	scrapes, probes, wakes int
}

func keyOf(app string) client.ObjectKey { return client.ObjectKey{Namespace: "team", Name: app} }

func metaOf(app string) metav1.ObjectMeta {
	return metav1.ObjectMeta{Namespace: "team", Name: app, Labels: map[string]string{v1alpha1.AppLabel: app, fv1.FUNCTION_NAME: app}}
}

func withApps(t *testing.T, count int, test func(*world)) {
	synctest.Test(t, func(t *testing.T) {
		w, scheme := &world{WithT: NewWithT(t), failed: map[client.ObjectKey]int64{}, restarts: map[string]*guard.Restart{}}, runtime.NewScheme()
		w.Expect(errors.Join(corev1.AddToScheme(scheme), v1alpha1.AddToScheme(scheme))).To(Succeed())
		cluster := fake.NewClientBuilder().WithScheme(scheme).WithIndex(&corev1.Pod{}, fission.AppIndex, fission.IndexByApp)
		for i := range count {
			name := fmt.Sprint("app-", i)
			cluster.WithObjects(
				&v1alpha1.FunctionApp{ObjectMeta: metaOf(name), Status: v1alpha1.FunctionAppStatus{
					Instances: []v1alpha1.Instance{{Name: name, State: v1alpha1.InstanceServing}},
				}},
				&corev1.Pod{ObjectMeta: metaOf(name), Status: corev1.PodStatus{
					PodIP: name, Conditions: []corev1.PodCondition{{Type: corev1.PodReady, Status: corev1.ConditionTrue}},
				}})
		}
		w.cluster = cluster.Build()
		w.poller = &Poller{
			Clock: clock.RealClock{},
			Cache: w.cluster, Counters: w.counters, Pods: &http.Client{Transport: w},
			Function: func(_ context.Context, key client.ObjectKey) *fv1.Function {
				return &fv1.Function{ObjectMeta: metaOf(key.Name)}
			},
			WakeApp: func(client.ObjectKey) { w.change(func() { w.wakes++ }) },
		}
		go func() { _ = w.poller.Start(t.Context()) }()
		test(w)
	})
}

func (w *world) change(change func()) {
	w.mu.Lock()
	defer w.mu.Unlock()
	change()
}

func (w *world) counters(context.Context) (routers []traffic.Counters, err error) {
	w.change(func() {
		if w.scrapes++; w.routersDown {
			err = errors.New("no answer")
		} else {
			routers = []traffic.Counters{{Calls: maps.Clone(w.failed), Failed: maps.Clone(w.failed)}}
		}
	})
	return routers, err
}

func (w *world) RoundTrip(request *http.Request) (*http.Response, error) {
	reply, report := httptest.NewRecorder(), guard.Report{State: guard.Loaded}
	w.change(func() { w.probes, report.Restart = w.probes+1, w.restarts[request.URL.Hostname()] })
	err := json.NewEncoder(reply).Encode(report)
	return reply.Result(), err
}

func (w *world) wait(d time.Duration) {
	time.Sleep(d)
	synctest.Wait()
}

func (w *world) failCall(app string) { w.change(func() { w.failed[keyOf(app)]++ }) }

func (w *world) replaceWorker(app, reason string) {
	w.change(func() { w.restarts[app] = &guard.Restart{At: time.Now(), Reason: reason} })
}

func (w *world) noticed(app string) string {
	return w.poller.Findings(keyOf(app)).Instances[app].Restart.Reason
}

func TestACrashInACallIsNoticedInTheNextRoundAndOnce(t *testing.T) {
	withApps(t, 1, func(w *world) {
		w.wait(time.Second)
		w.failCall("app-0")
		w.replaceWorker("app-0", guard.Exit)
		w.wait(shortestPause)
		w.Expect(w.noticed("app-0")).To(Equal(guard.Exit))
		w.wait(2 * shortestSweep)
		w.Expect(w.wakes).To(Equal(1))
	})
}

func TestAWorkerThatIsReplacedSomeSecondsAfterItsCallIsNoticed(t *testing.T) {
	withApps(t, 1, func(w *world) {
		w.wait(shortestPause - time.Millisecond)
		w.failCall("app-0")
		w.wait(3 * time.Second)
		w.replaceWorker("app-0", guard.Hang)
		w.wait(shortestPause)
		w.Expect(w.noticed("app-0")).To(Equal(guard.Hang))
	})
}

func TestAWorkerThatEndsWhileIdleIsNoticedWithoutTheRouters(t *testing.T) {
	withApps(t, 1, func(w *world) {
		w.wait(time.Second)
		w.change(func() { w.routersDown = true })
		w.replaceWorker("app-0", guard.OutOfMemory)
		w.wait(shortestSweep)
		w.Expect(w.noticed("app-0")).To(Equal(guard.OutOfMemory))

		w.Expect(w.cluster.Delete(context.Background(), &v1alpha1.FunctionApp{ObjectMeta: metaOf("app-0")})).To(Succeed())
		w.wait(shortestSweep)
		w.Expect(w.poller.Findings(keyOf("app-0")).Instances).To(BeEmpty(), "a deleted app is forgotten")
	})
}

func TestARoundCostsTheSameHoweverManyAppsThereAre(t *testing.T) {
	const apps = suspectsPerRound + 2*sweptPerRound
	withApps(t, apps, func(w *world) {
		w.wait(time.Second)
		w.Expect(w.probes).To(Equal(sweptPerRound))
		for i := range apps {
			w.failCall(fmt.Sprint("app-", i))
		}
		w.wait(shortestPause)
		w.Expect(w.probes).To(BeNumerically("<=", suspectsPerRound+2*sweptPerRound))
		w.Expect(w.wakes).To(BeZero())
	})
}

func TestWithNoAppTheRoutersAreLeftAlone(t *testing.T) {
	withApps(t, 0, func(w *world) {
		w.wait(time.Minute)
		w.Expect(w.scrapes).To(BeZero())
	})
}
