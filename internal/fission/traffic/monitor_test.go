package traffic

import (
	"context"
	"errors"
	"net/http"
	"net/http/httptest"
	"strconv"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	. "github.com/onsi/gomega"
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promhttp"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/internal/app/analysis"
)

var app = types.NamespacedName{Namespace: "team", Name: "hello"}

type fakeRouter struct {
	registry     *prometheus.Registry
	calls        *prometheus.HistogramVec
	down, hangs  bool
	timesScraped int
}

// world is a monitor, its routers and one comparison, in fake time.
type world struct {
	*WithT
	monitor    *Monitor
	comparison Comparison

	mu      sync.Mutex
	routers map[string]*fakeRouter
	wakes   int
}

func inWorld(t *testing.T, test func(w *world)) {
	synctest.Test(t, func(t *testing.T) {
		w := &world{WithT: NewWithT(t), routers: map[string]*fakeRouter{}}
		w.comparison = Comparison{ID: "1", Stable: "old", Candidate: "new", IgnorePath: "/preview", Rules: analysis.RulesFor(nil)}
		w.start("a")
		w.start("b")
		w.monitor = NewMonitor(w.pods, &http.Client{Transport: w}, func(types.NamespacedName) { w.change(func() { w.wakes++ }) })
		go func() { _ = w.monitor.Start(t.Context()) }()
		test(w)
	})
}

func (w *world) change(change func()) {
	w.mu.Lock()
	defer w.mu.Unlock()
	change()
}

func (w *world) start(name string) {
	router := &fakeRouter{registry: prometheus.NewRegistry(), calls: prometheus.NewHistogramVec(
		prometheus.HistogramOpts{Name: "fission_function_overhead_seconds"},
		[]string{"function_namespace", "function_name", "path", "code"})}
	started := prometheus.NewGauge(prometheus.GaugeOpts{Name: startMetric})
	started.SetToCurrentTime()
	router.registry.MustRegister(router.calls, started)
	w.change(func() { w.routers[name] = router })
}

func (w *world) pods(context.Context) (pods []corev1.Pod, _ error) {
	w.change(func() {
		for name := range w.routers {
			pods = append(pods, corev1.Pod{
				ObjectMeta: metav1.ObjectMeta{Name: name, UID: types.UID(name)}, Status: corev1.PodStatus{PodIP: name},
			})
		}
	})
	return append(pods, corev1.Pod{ObjectMeta: metav1.ObjectMeta{Name: "pending"}}), nil
}

func (w *world) RoundTrip(request *http.Request) (*http.Response, error) {
	var router fakeRouter
	w.change(func() {
		w.routers[request.URL.Hostname()].timesScraped++
		router = *w.routers[request.URL.Hostname()]
	})
	if router.hangs {
		<-request.Context().Done()
	}
	if router.down || router.hangs {
		return nil, errors.New("no answer")
	}
	recorder := httptest.NewRecorder()
	promhttp.HandlerFor(router.registry, promhttp.HandlerOpts{}).ServeHTTP(recorder, request)
	return recorder.Result(), nil
}

func (w *world) record(router, function, path string, code, calls int, took time.Duration) {
	for range calls {
		w.routers[router].calls.WithLabelValues(app.Namespace, function, path, strconv.Itoa(code)).Observe(took.Seconds())
	}
}

func (w *world) calls(router, function string, code, calls int) {
	w.record(router, function, "/team/hello", code, calls, time.Millisecond)
}

// settle lets some scrapes pass, and returns the verdict.
func (w *world) settle() v1alpha1.AnalysisStatus {
	w.monitor.Compare(app, w.comparison)
	time.Sleep((failuresTolerated + 1) * scrapeInterval)
	synctest.Wait()
	return w.monitor.Compare(app, w.comparison).AnalysisStatus
}

func (w *world) setWeight(weight int32) {
	w.comparison.Weight = weight
	w.settle()
}

func (w *world) expect(verdict v1alpha1.Verdict) {
	status := w.settle()
	w.ExpectWithOffset(1, status.Verdict).To(Equal(verdict), "%s", status.Message)
}

func TestAFailingCandidateIsRejectedWithItsNumbers(t *testing.T) {
	inWorld(t, func(w *world) {
		w.setWeight(10)
		before := w.wakes
		w.calls("a", "old", 200, 180)
		w.calls("a", "new", 200, 10)
		w.calls("a", "new", 504, 10)
		w.Expect(w.settle()).To(Equal(v1alpha1.AnalysisStatus{
			Verdict: v1alpha1.VerdictWorse,
			Message: "The new revision answered 5xx to 10 of 20 calls (50%); in the same period stable answered 5xx to 0 of 180 calls (0%).",
		}))
		w.Expect(w.wakes).To(Equal(before + 1))

		w.comparison.ID = "2"
		w.expect(v1alpha1.VerdictTooLittleData)
	})
}

func TestASlowCandidateIsRejected(t *testing.T) {
	inWorld(t, func(w *world) {
		w.setWeight(50)
		w.calls("a", "old", 200, 40)
		w.record("a", "new", "/team/hello", 200, 40, 200*time.Millisecond)
		w.Expect(w.settle().Message).To(Equal(
			"The new revision took over 100ms for 40 of 40 calls (100%); in the same period stable took over 50ms for 0 of 40 calls (0%)."))
	})
}

func TestAPassKeepsItsMessageAndWakesOnce(t *testing.T) {
	inWorld(t, func(w *world) {
		w.setWeight(50)
		w.expect(v1alpha1.VerdictTooLittleData)
		before := w.wakes
		statuses := map[v1alpha1.AnalysisStatus]bool{}
		for range 3 {
			w.calls("b", "old", 200, 60)
			w.calls("b", "new", 404, 60)
			statuses[w.settle()] = true
		}
		w.expect(v1alpha1.VerdictNoWorse)
		w.Expect(statuses).To(HaveLen(1))
		w.Expect(w.wakes).To(Equal(before + 1))
	})
}

func TestPreviewAndInternalCallsNeverCount(t *testing.T) {
	inWorld(t, func(w *world) {
		w.setWeight(50)
		w.calls("a", "old", 200, 100)
		w.record("a", "new", "/preview", 500, 100, 0)
		w.record("a", "new", "", 500, 100, 0)
		w.expect(v1alpha1.VerdictTooLittleData)

		w.comparison.IgnorePath = ""
		w.setWeight(100)
		w.expect(v1alpha1.VerdictTooLittleData)
	})
}

func TestMissingFiguresAreNeitherAPassNorAFailure(t *testing.T) {
	inWorld(t, func(w *world) {
		w.setWeight(50)
		w.calls("a", "old", 200, 100)
		w.calls("a", "new", 200, 100)
		w.change(func() { w.routers["b"].down = true })
		w.expect(v1alpha1.VerdictNoWorse)
		w.change(func() { w.routers["a"].down = true })
		w.expect(v1alpha1.VerdictUnavailable)

		w.calls("b", "old", 200, 100)
		w.calls("b", "new", 500, 100)
		w.change(func() { w.routers["b"].down = false })
		w.expect(v1alpha1.VerdictWorse)
		w.change(func() { clear(w.routers) })
		w.expect(v1alpha1.VerdictWorse)
	})
}

func TestRoutersThatWereNeverReadableEndInAVerdictToo(t *testing.T) {
	inWorld(t, func(w *world) {
		w.change(func() { w.routers["a"].down, w.routers["b"].down = true, true })
		w.comparison.Weight = 10
		w.expect(v1alpha1.VerdictUnavailable)
		w.Expect(w.wakes).To(Equal(1))
	})
}

func TestARouterThatHangsDelaysNoVerdict(t *testing.T) {
	inWorld(t, func(w *world) {
		w.change(func() { w.routers["b"].hangs = true })
		w.setWeight(50)
		w.calls("a", "old", 200, 30)
		w.calls("a", "new", 500, 30)
		time.Sleep(scrapeInterval)
		synctest.Wait()
		w.Expect(w.monitor.Compare(app, w.comparison).Verdict).To(Equal(v1alpha1.VerdictWorse))
	})
}

func TestAGapAcrossAWeightChangeIsNotCompared(t *testing.T) {
	inWorld(t, func(w *world) {
		w.setWeight(1)
		w.change(func() { w.routers["a"].down = true })
		w.settle()
		w.calls("a", "old", 200, 990)
		w.calls("a", "new", 200, 10)
		w.setWeight(50)
		w.calls("a", "old", 500, 100)
		w.calls("a", "new", 500, 100)
		w.change(func() { w.routers["a"].down = false })
		w.expect(v1alpha1.VerdictTooLittleData)
	})
}

func TestARestartedRouterIsNotMistakenForNewFailures(t *testing.T) {
	inWorld(t, func(w *world) {
		w.setWeight(50)
		w.calls("a", "old", 500, 100)
		w.calls("a", "new", 200, 100)
		w.expect(v1alpha1.VerdictNoWorse)

		// Every count overtakes its old value, so only the start time gives the restart away.
		w.start("a")
		for _, function := range []string{"old", "new"} {
			w.calls("a", function, 200, 100)
			w.calls("a", function, 500, 100)
		}
		w.expect(v1alpha1.VerdictNoWorse)
	})
}

func TestAnalysisGoesOnThroughNewRoutersAndInstances(t *testing.T) {
	inWorld(t, func(w *world) {
		w.setWeight(50)
		w.change(func() { clear(w.routers) })
		w.expect(v1alpha1.VerdictUnavailable)
		w.start("c")
		w.comparison.Candidate = "replaced"
		w.expect(v1alpha1.VerdictTooLittleData)
		w.calls("c", "old", 200, 30)
		w.calls("c", "replaced", 500, 30)
		w.expect(v1alpha1.VerdictWorse)
	})
}

func TestAnOperatorRestartKeepsOnlyAnEarnedPass(t *testing.T) {
	for code, verdict := range map[int]v1alpha1.Verdict{200: v1alpha1.VerdictNoWorse, 500: v1alpha1.VerdictTooLittleData} {
		inWorld(t, func(w *world) {
			w.calls("a", "old", 200, 900)
			w.calls("a", "new", code, 100)
			w.comparison.Weight = 10
			w.Expect(w.monitor.Compare(app, w.comparison).AnalysisStatus).To(BeZero())
			w.expect(verdict)
		})
	}
}

func TestAPromotedReleaseIsHeldToStablesRecord(t *testing.T) {
	inWorld(t, func(w *world) {
		w.calls("a", "old", 200, 1000)
		w.setWeight(0)
		w.setWeight(100)
		w.calls("b", "new", 200, 80)
		w.calls("b", "new", 500, 20)
		w.Expect(w.settle().Message).To(Equal(
			"In its latest calls, the new revision answered 5xx to 20 of 100 calls (20%); the one before it answered 5xx to 0 of 1000 calls (0%)."))
	})
}

func TestRoutersAreReadOnlyWhileAComparisonIsOpen(t *testing.T) {
	inWorld(t, func(w *world) {
		w.setWeight(10)
		w.monitor.Forget(app)
		w.routers["a"].timesScraped = 0
		time.Sleep(time.Minute)
		w.Expect(w.routers["a"].timesScraped).To(BeZero())
	})
}

func TestCountersComeFromEveryRouterOrNone(t *testing.T) {
	inWorld(t, func(w *world) {
		w.calls("a", "old", 200, 3)
		w.record("a", "old", "", 500, 2, 0)
		w.Expect(w.counters()).To(ConsistOf(
			HaveField("Calls", Equal(map[types.NamespacedName]int64{{Namespace: "team", Name: "old"}: 5})),
			HaveField("Calls", BeEmpty())))

		w.routers["b"].down = true
		w.Expect(w.counters()).Error().To(MatchError(ContainSubstring("reading router b")))
		clear(w.routers)
		w.Expect(w.counters()).Error().To(MatchError(errNoRouter))
	})
}
