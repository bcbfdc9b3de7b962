package simulator

import (
	"context"
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"time"

	fv1 "github.com/fission/fission/pkg/apis/core/v1"
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promhttp"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"functionapp.dev/operator/internal/guard"
)

const routerPort, metricsPort = 8888, 8080

type router struct {
	table routeTable
	lag   time.Duration
	// pending holds the changes that lag still delays, oldest first.
	pending []triggerChange
	// functions, if not nil, limits the Functions that this router knows.
	functions map[types.NamespacedName]*function

	calls     *prometheus.CounterVec
	durations *prometheus.HistogramVec
	inFlight  *prometheus.GaugeVec
}

type triggerChange struct {
	at      time.Time
	trigger *fv1.HTTPTrigger
	deleted bool
}

func (r *router) catchUp() {
	for len(r.pending) > 0 && time.Since(r.pending[0].at) >= r.lag {
		r.table.apply(r.pending[0].trigger, r.pending[0].deleted)
		r.pending = r.pending[1:]
	}
}

func (f *Fission) onTriggerEvent(trigger *fv1.HTTPTrigger, deleted bool) {
	f.locked(func() {
		for _, r := range f.routers {
			r.pending = append(r.pending, triggerChange{time.Now(), trigger, deleted})
		}
	})
}

func (f *Fission) startRouter(ctx context.Context, index int) error {
	labels := []string{"function_namespace", "function_name", "path", "method", "code"}
	r := &router{
		table:     newRouteTable(),
		calls:     prometheus.NewCounterVec(prometheus.CounterOpts{Name: "fission_function_calls_total"}, labels),
		durations: prometheus.NewHistogramVec(prometheus.HistogramOpts{Name: "fission_function_overhead_seconds"}, labels),
		inFlight:  prometheus.NewGaugeVec(prometheus.GaugeOpts{Name: "http_requests_in_flight"}, []string{"path", "method"}),
	}
	f.locked(func() { f.routers = append(f.routers, r) })
	ip := f.network.newIP()
	f.network.listen(ip, routerPort, http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) { f.route(r, w, request) }))
	f.network.listen(ip, metricsPort, f.metricsHandler(r))

	object := &corev1.Pod{
		ObjectMeta: metav1.ObjectMeta{
			Namespace: Namespace, Name: fmt.Sprintf("router-%d", index),
			Labels: map[string]string{"svc": "router", "application": "fission-router"},
		},
		Spec: corev1.PodSpec{Containers: []corev1.Container{{Name: "router", Image: bundleImage}}},
	}
	return f.startPod(ctx, object, ip)
}

func (f *Fission) metricsHandler(r *router) http.HandlerFunc {
	started := prometheus.NewGauge(prometheus.GaugeOpts{Name: "process_start_time_seconds"})
	started.SetToCurrentTime()
	registry := prometheus.NewRegistry()
	registry.MustRegister(r.calls, r.durations, r.inFlight, started)
	metrics := promhttp.HandlerFor(registry, promhttp.HandlerOpts{})
	return func(w http.ResponseWriter, request *http.Request) {
		var down bool
		f.locked(func() { down = f.metricsDown })
		if down {
			abortConnection()
		}
		metrics.ServeHTTP(w, request)
	}
}

// route serves a request on a router's public port.
func (f *Fission) route(r *router, w http.ResponseWriter, request *http.Request) {
	if !f.authenticate(w, request) {
		return
	}
	trigger, fn, p, status := f.resolve(r, request)
	if fn == nil {
		http.Error(w, http.StatusText(status), status)
		return
	}
	inFlight := r.inFlight.WithLabelValues(patternOf(trigger, request), request.Method)
	inFlight.Inc()
	defer inFlight.Dec()
	if p == nil && fn.pooled {
		p, _ = f.specialize(request.Context(), fn.name(), false) // Without a pod, the call fails below.
	}
	reply := httptest.NewRecorder()
	if p == nil {
		http.Error(reply, "the Function has no ready pod", http.StatusInternalServerError)
	} else {
		forwarded := request.Clone(request.Context())
		forwarded.Header.Del(guard.ProbeHeader) // The real guard does not treat a routed request as a probe.
		if !trigger.Spec.KeepPrefix {
			forwarded.URL.Path = "/" + strings.TrimPrefix(strings.TrimPrefix(request.URL.Path, pathOf(trigger)), "/")
		}
		f.serve(fn, p, reply, forwarded)
	}
	labels := []string{trigger.Namespace, fn.identity.Function, pathOf(trigger), request.Method, strconv.Itoa(reply.Code)}
	r.calls.WithLabelValues(labels...).Inc()
	r.durations.WithLabelValues(labels...).Observe(f.behaviourOf(fn).Latency.Seconds())

	maps.Copy(w.Header(), reply.Header())
	w.WriteHeader(reply.Code)
	_, _ = reply.Body.WriteTo(w) // The client may have disconnected.
}

// patternOf returns the route pattern that matched a request. A prefix has two: itself, and its subtree.
func patternOf(trigger *fv1.HTTPTrigger, request *http.Request) string {
	if prefix := prefixOf(trigger); prefix != "" && prefix != request.URL.Path {
		return strings.TrimSuffix(prefix, "/") + "/"
	}
	return pathOf(trigger)
}

// resolve returns the trigger, the Function and a ready pod for a request, or else an error status.
func (f *Fission) resolve(r *router, request *http.Request) (*fv1.HTTPTrigger, *function, *pod, int) {
	f.mu.Lock()
	defer f.mu.Unlock()
	r.catchUp()
	status := http.StatusNotFound
	for _, trigger := range r.table.matching(request) {
		if !f.knowsFunctions(r, trigger) {
			continue
		}
		if status = http.StatusMethodNotAllowed; !allowsMethod(trigger, request.Method) {
			continue
		}
		fn := f.pickFunction(trigger)
		for _, p := range fn.pods {
			if p.stage == loaded {
				return trigger, fn, p, 0
			}
		}
		return trigger, fn, nil, 0
	}
	return nil, nil, nil, status
}

// Reply is the response to a call.
type Reply struct {
	Status int
	// Revision and Version come from the guard's headers. They are empty if no guard responded.
	Revision, Version string
	Body              string
}

// Do sends a request through the routers, in round-robin order.
func (f *Fission) Do(request *http.Request) Reply {
	var next *router
	f.locked(func() {
		if f.callsRouted++; len(f.routers) > 0 {
			next = f.routers[f.callsRouted%len(f.routers)]
		}
	})
	if next == nil {
		return Reply{Status: http.StatusBadGateway, Body: "Fission is not installed"}
	}
	reply := httptest.NewRecorder()
	f.route(next, reply, request)
	return Reply{
		Status: reply.Code, Body: reply.Body.String(),
		Revision: reply.Header().Get(guard.RevisionHeader), Version: reply.Header().Get(guard.VersionHeader),
	}
}

// Get sends a GET to a path, such as an app's status.path. Pass a URL to set the host.
func (f *Fission) Get(target string) Reply {
	return f.Do(httptest.NewRequest(http.MethodGet, target, nil))
}
