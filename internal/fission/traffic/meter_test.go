package traffic

import (
	"bytes"
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strconv"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promhttp"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"functionapp.dev/operator/api/v1alpha1"
)

// metered is a Meter on a world's routers, which started a minute before it.
type metered struct {
	*world
	*Meter
	read func() Totals
}

func withMeter(t *testing.T, test func(m metered)) {
	inWorld(t, func(w *world) {
		time.Sleep(time.Minute)
		meter := NewMeter(w.pods, &http.Client{Transport: w})
		test(metered{w, meter, func() Totals {
			time.Sleep(readingTTL)
			return meter.Read(context.Background())
		}})
	})
}

func (m metered) answer(router, function string, code, times int) {
	for range times {
		m.world.routers[router].calls.WithLabelValues("team", function, `/x",le="0.005",code="500"`, strconv.Itoa(code)).Observe(0.25)
	}
}

func runningApp(uid types.UID, functions ...string) *v1alpha1.FunctionApp {
	running := &v1alpha1.FunctionApp{ObjectMeta: metav1.ObjectMeta{Namespace: "team", Name: "hello", UID: uid}}
	for _, function := range functions {
		running.Status.Instances = append(running.Status.Instances, v1alpha1.Instance{Name: function})
	}
	return running
}

func TestAMeterAddsUpRoutersAndFunctionsAndReadsOnlyWhenAsked(t *testing.T) {
	withMeter(t, func(m metered) {
		m.Track(runningApp("1", "old", "new"), false)
		m.answer("a", "old", 200, 3)
		m.answer("b", "new", 404, 1)
		m.answer("a", "new", 500, 2)
		m.answer("b", "old", 504, 2)
		m.answer("a", "stranger", 500, 9)
		time.Sleep(time.Hour)
		m.Expect(m.world.routers["a"].timesScraped).To(BeZero())

		want := Usage{Calls: 8, Errors: 4, Timeouts: 2, Seconds: 2, Within: [...]uint64{0, 0, 0, 0, 0, 8, 8, 8, 8, 8, 8}}
		m.Expect(m.read()).To(Equal(Totals{Apps: map[types.UID]Usage{"1": want}, Read: 2}))
		m.Expect(m.Read(context.Background()).Apps["1"]).To(Equal(want))
		m.Expect(m.world.routers["a"].timesScraped).To(Equal(1))
	})
}

func TestTotalsOnlyGrowWhileFunctionsAndRoutersComeAndGo(t *testing.T) {
	withMeter(t, func(m metered) {
		calls := func() int { return int(m.read().Apps["1"].Calls) }
		m.Track(runningApp("1", "first"), false)
		m.answer("a", "first", 200, 10)
		m.Expect(calls()).To(Equal(10))

		m.Track(runningApp("1", "brief"), false)
		m.answer("a", "brief", 200, 1)
		m.Track(runningApp("1", "last"), false)
		m.answer("a", "last", 200, 4)
		m.Expect(calls()).To(Equal(15), "a Function that came and went between readings")

		m.start("a")
		m.answer("a", "last", 200, 5)
		m.Expect(calls()).To(Equal(20), "a restarted router")

		m.answer("a", "last", 200, 1)
		router := m.world.routers["a"]
		router.down = true
		m.Expect(m.read()).To(And(HaveField("Read", 1), HaveField("Unreadable", 1)))
		delete(m.world.routers, "a")
		m.Expect(m.read()).To(And(HaveField("Read", 1), HaveField("Unreadable", 0)))
		m.Expect(calls()).To(Equal(20))
		m.world.routers["a"], router.down = router, false
		m.Expect(calls()).To(Equal(21), "a router that was away")

		time.Sleep(2 * retiredTTL)
		m.Track(runningApp("1", "last"), false)
		m.Expect(m.apps["1"].functions).To(HaveLen(1))
		m.Expect(calls()).To(Equal(21))
		m.Forget("1")
		m.Expect(m.read().Apps).To(BeEmpty())
	})
}

func TestARestartedOperatorDoesNotReportOldCallsAgain(t *testing.T) {
	withMeter(t, func(m metered) {
		m.answer("a", "old", 200, 1000)
		m.Track(runningApp("1", "old"), true)
		m.Track(runningApp("1", "old", "new"), false)
		m.answer("a", "new", 200, 1)
		m.Expect(m.read().Apps["1"].Calls).To(BeEquivalentTo(1))

		m.start("c")
		m.answer("c", "old", 200, 2)
		m.answer("a", "old", 200, 4)
		m.Expect(m.read().Apps["1"].Calls).To(BeEquivalentTo(7))
	})
}

func BenchmarkReadingARouterOf10000Apps(b *testing.B) {
	calls := prometheus.NewHistogramVec(prometheus.HistogramOpts{Name: "fission_function_overhead_seconds"},
		[]string{"function_namespace", "function_name", "path", "method", "code"})
	for i := range 10_000 {
		calls.WithLabelValues("team", fmt.Sprintf("app-%d-5f7c9d8b-a1b2c3", i), fmt.Sprint("/team/app-", i), "GET", "200").Observe(0.1)
	}
	registry, page := prometheus.NewRegistry(), httptest.NewRecorder()
	registry.MustRegister(calls)
	promhttp.HandlerFor(registry, promhttp.HandlerOpts{}).ServeHTTP(page, httptest.NewRequest(http.MethodGet, "/", nil))
	b.ReportAllocs()
	b.SetBytes(int64(page.Body.Len()))
	for b.Loop() {
		read := usages{}
		if _, err := eachSeries(bytes.NewReader(page.Body.Bytes()), read.add); err != nil || len(read) != 10_000 {
			b.Fatal(len(read), err)
		}
	}
}
