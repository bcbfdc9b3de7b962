package traffic

import (
	"context"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	"github.com/prometheus/client_golang/prometheus"
	"k8s.io/apimachinery/pkg/types"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/internal/app/analysis"
)

// overflow gives a router the series into which it folds all that is over its cap.
func (w *world) overflow(router string) {
	w.routers[router].registry.MustRegister(prometheus.NewCounter(prometheus.CounterOpts{
		Name: "fission_function_calls_total", ConstLabels: prometheus.Labels{"otel_metric_overflow": "true"},
	}))
}

func (w *world) counters() ([]Counters, error) {
	pods, _ := w.pods(context.Background())
	return ReadCounters(context.Background(), w.monitor.client, pods)
}

func TestARouterOverItsCapOfSeriesIsUnknown(t *testing.T) {
	t.Run("to the counters", func(t *testing.T) {
		inWorld(t, func(w *world) {
			w.record("a", "old", `/x",otel_metric_overflow="true"`, 200, 1, 0)
			w.Expect(w.counters()).To(HaveLen(2), "a path cannot pass for that label")
			w.overflow("b")
			w.Expect(w.counters()).Error().To(MatchError(MatchRegexp("router b: .*OTEL_GO_X_CARDINALITY_LIMIT.*restart")))
		})
	})
	t.Run("to the monitor", func(t *testing.T) {
		inWorld(t, func(w *world) {
			w.setWeight(10)
			w.overflow("a")
			w.overflow("b")
			w.calls("a", "old", 200, 900)
			w.calls("a", "new", 500, 100)
			w.expect(v1alpha1.VerdictUnavailable)
		})
	})
	t.Run("to the meter", func(t *testing.T) {
		withMeter(t, func(m metered) {
			m.overflow("a")
			m.Expect(m.read()).To(And(HaveField("Read", 1), HaveField("Unreadable", 1)))
		})
	})
}

func TestCountersNameTheRoutesWithCallsInFlight(t *testing.T) {
	inWorld(t, func(w *world) {
		const pattern = `/orders/{id:\d+"?}`
		gauge := prometheus.NewGaugeVec(prometheus.GaugeOpts{Name: inFlightMetric}, []string{"path", "method"})
		gauge.WithLabelValues(pattern, "POST").Set(2)
		gauge.WithLabelValues("/ended", "GET").Set(0)
		w.routers["a"].registry.MustRegister(gauge)
		w.Expect(w.counters()).To(ConsistOf(HaveField("InFlight", ConsistOf(Call{Pattern: pattern, Method: "POST"})), HaveField("InFlight", BeEmpty())))
	})
}

func TestCountersHaveEachFunctionsFailedCalls(t *testing.T) {
	inWorld(t, func(w *world) {
		for _, code := range []int{200, 413, 500, 502, 504} {
			w.calls("a", "old", code, 1)
		}
		failed := map[types.NamespacedName]int64{{Namespace: app.Namespace, Name: "old"}: 3}
		w.Expect(w.counters()).To(ConsistOf(HaveField("Failed", failed), HaveField("Failed", BeEmpty())))
	})
}

func TestTheWatchCountsA503OnlyIfItsCallWaitedInVain(t *testing.T) {
	for took, verdict := range map[time.Duration]v1alpha1.Verdict{9 * time.Second: v1alpha1.VerdictNoWorse, 10001 * time.Millisecond: v1alpha1.VerdictWorse} {
		inWorld(t, func(w *world) {
			w.comparison.Rules = analysis.WatchRules
			w.calls("a", "old", 200, 500)
			w.setWeight(100)
			w.record("a", "new", "/team/hello", 503, 100, took)
			w.expect(verdict)
		})
	}
}
