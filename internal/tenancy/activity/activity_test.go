package activity_test

import (
	"context"
	"errors"
	"io"
	"net/http"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/utils/clock"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/fake"
	"sigs.k8s.io/controller-runtime/pkg/client/interceptor"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/internal/fission"
	"functionapp.dev/operator/internal/fission/traffic"
	"functionapp.dev/operator/internal/guard"
	"functionapp.dev/operator/internal/tenancy/activity"
	"functionapp.dev/operator/internal/tenancy/expiry"
)

type world struct {
	routers             []traffic.Counters
	app                 v1alpha1.FunctionApp
	pods                []client.Object
	routersErr, listErr error

	// closely asks for calls in flight. routes is where the path /orders leads.
	closely bool
	routes  []fission.Destination
	// report is every guard's answer, and probes counts the questions.
	report string
	probes atomic.Int32
}

func (w *world) destinations(_ context.Context, namespace, pattern, _ string) ([]fission.Destination, error) {
	return slices.DeleteFunc(slices.Clone(w.routes), func(to fission.Destination) bool {
		return pattern != "/orders" || namespace != "" && namespace != to.Namespace
	}), nil
}

func (w *world) RoundTrip(request *http.Request) (*http.Response, error) {
	w.probes.Add(1)
	if w.report == "" || request.Header.Get(guard.ProbeHeader) != fission.ProbeToken(&w.app, "hello-1") {
		return nil, errors.New("no answer")
	}
	return &http.Response{StatusCode: http.StatusOK, Body: io.NopCloser(strings.NewReader(w.report))}, nil
}

func (w *world) addFunctionPod(function string, ready corev1.ConditionStatus) {
	w.addPod(corev1.PodRunning, map[string]string{"executorType": "newdeploy", "functionName": function})
	status := &w.pods[0].(*corev1.Pod).Status
	status.PodIP, status.Conditions = "192.0.2.1", []corev1.PodCondition{{Type: corev1.PodReady, Status: ready}}
}

var hello = types.NamespacedName{Namespace: "team", Name: "hello"}

func (w *world) addPod(phase corev1.PodPhase, labels map[string]string) {
	w.pods = append(w.pods, &corev1.Pod{
		ObjectMeta: metav1.ObjectMeta{Namespace: "team", Name: "job", UID: "job", Labels: labels}, Status: corev1.PodStatus{Phase: phase},
	})
}

func read(t *testing.T, change func(*world)) expiry.Reading {
	w := &world{routers: []traffic.Counters{{Router: "a", Calls: map[types.NamespacedName]int64{hello: 3}}, {Router: "b"}}}
	w.app.ObjectMeta = metav1.ObjectMeta{Namespace: "team", Name: "hello", UID: "hello", Generation: 1}
	w.app.Status.Instances = []v1alpha1.Instance{{Name: "hello-1"}}
	change(w)

	scheme := runtime.NewScheme()
	NewWithT(t).Expect(errors.Join(corev1.AddToScheme(scheme), v1alpha1.AddToScheme(scheme))).To(Succeed())
	live := fake.NewClientBuilder().WithScheme(scheme).WithObjects(append(w.pods, &w.app)...).WithInterceptorFuncs(interceptor.Funcs{
		List: func(ctx context.Context, c client.WithWatch, list client.ObjectList, options ...client.ListOption) error {
			return errors.Join(w.listErr, c.List(ctx, list, options...))
		},
	}).Build()
	observer := &activity.Observer{
		Live: live, Destinations: w.destinations, Pods: &http.Client{Transport: w}, Clock: clock.RealClock{},
		Counters: func(context.Context) ([]traffic.Counters, error) { return w.routers, w.routersErr },
	}
	return observer.Snapshot(t.Context(), 0).Read(t.Context(), "team", w.closely)
}

func TestWhatCountsAsActivity(t *testing.T) {
	now := time.Date(2030, 1, 1, 0, 0, 0, 0, time.UTC)
	resting := expiry.Activity{}.After(read(t, func(*world) {}), now.Add(-time.Hour))
	for name, test := range map[string]struct {
		change func(*world)
		active bool
	}{
		"nothing":                  {func(*world) {}, false},
		"a call to someone else":   {func(w *world) { w.routers[0].Calls[types.NamespacedName{Namespace: "other"}]++ }, false},
		"a function's pod":         {func(w *world) { w.addPod(corev1.PodRunning, map[string]string{"executorType": "newdeploy"}) }, false},
		"a builder's pod":          {func(w *world) { w.addPod(corev1.PodRunning, map[string]string{"owner": "buildermgr"}) }, false},
		"a call":                   {func(w *world) { w.routers[0].Calls[hello]++ }, true},
		"an edited app":            {func(w *world) { w.app.Generation++ }, true},
		"edited code in ConfigMap": {func(w *world) { w.app.Status.SourceDigest = "sha256:new" }, true},
		"another pod":              {func(w *world) { w.addPod(corev1.PodRunning, nil) }, true},
		"a pod yet to start":       {func(w *world) { w.addPod(corev1.PodPending, nil) }, true},
		"a job that has run":       {func(w *world) { w.addPod(corev1.PodSucceeded, nil) }, true},
		"a restarted router":       {func(w *world) { w.routers[1].Router = "b again" }, true},
		"an unreadable router":     {func(w *world) { w.routersErr = errors.New("refused") }, true},
		"an unreadable API":        {func(w *world) { w.listErr = errors.New("forbidden") }, true},
	} {
		t.Run(name, func(t *testing.T) {
			NewWithT(t).Expect(resting.After(read(t, test.change), now).LastActiveAt.Equal(now)).To(Equal(test.active))
		})
	}
}

func TestOnlyAPodThatHasFinishedComesToRest(t *testing.T) {
	g := NewWithT(t)
	g.Expect(read(t, func(w *world) { w.addPod(corev1.PodRunning, nil) })).To(Equal(expiry.Reading{Note: "pod job has not finished"}))
	g.Expect(read(t, func(w *world) { w.addPod(corev1.PodFailed, nil) }).Digest).NotTo(BeEmpty())
}

var (
	beAtRest  = And(HaveField("Digest", Not(BeEmpty())), HaveField("InDoubt", false))
	beInDoubt = And(HaveField("Digest", Not(BeEmpty())), HaveField("InDoubt", true))
	beInUse   = And(HaveField("Digest", BeEmpty()), HaveField("Note", ContainSubstring("a call is in flight")))
)

func TestACloseReadingAsksTheReadyPodsOfApps(t *testing.T) {
	const idle, busy, silent = `{"state": "loaded"}`, `{"state": "loaded", "inFlight": 1}`, ""
	for name, test := range map[string]struct {
		closely  bool
		function string
		ready    corev1.ConditionStatus
		report   string
		probes   int32
		want     OmegaMatcher
	}{
		"idle":                {true, "hello-1", corev1.ConditionTrue, idle, 1, beAtRest},
		"busy":                {true, "hello-1", corev1.ConditionTrue, busy, 1, beInUse},
		"silent":              {true, "hello-1", corev1.ConditionTrue, silent, 1, beInDoubt},
		"not ready":           {true, "hello-1", corev1.ConditionFalse, silent, 0, beAtRest},
		"without a guard":     {true, "plain", corev1.ConditionTrue, silent, 0, beAtRest},
		"an ordinary reading": {false, "hello-1", corev1.ConditionTrue, busy, 0, beAtRest},
	} {
		t.Run(name, func(t *testing.T) {
			var probes *atomic.Int32
			NewWithT(t).Expect(read(t, func(w *world) {
				w.addFunctionPod(test.function, test.ready)
				w.closely, w.report, probes = test.closely, test.report, &w.probes
			})).To(test.want)
			NewWithT(t).Expect(probes.Load()).To(Equal(test.probes))
		})
	}
}

func TestACallOnAPathBelongsToTheNamespaceThatAloneHasIt(t *testing.T) {
	app, plain, other := fission.Destination{Namespace: "team", App: "hello"}, fission.Destination{Namespace: "team"}, fission.Destination{Namespace: "other"}
	for name, test := range map[string]struct {
		routes []fission.Destination
		want   OmegaMatcher
	}{
		"its app's":                   {[]fission.Destination{app}, beInUse},
		"its plain function's":        {[]fission.Destination{plain}, beInUse},
		"someone else's":              {[]fission.Destination{other}, beAtRest},
		"shared, by an app":           {[]fission.Destination{app, other}, beAtRest},
		"shared, by a plain function": {[]fission.Destination{plain, other}, beInDoubt},
	} {
		t.Run(name, func(t *testing.T) {
			NewWithT(t).Expect(read(t, func(w *world) {
				w.closely, w.routes = true, test.routes
				w.routers[1].InFlight = []traffic.Call{{Pattern: "/orders", Method: http.MethodGet}, {Pattern: "/readyz", Method: http.MethodGet}}
			})).To(test.want)
		})
	}
}
