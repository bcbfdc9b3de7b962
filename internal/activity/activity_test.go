package activity_test

import (
	"context"
	"errors"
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
	"functionapp.dev/operator/internal/activity"
	"functionapp.dev/operator/internal/expiry"
	"functionapp.dev/operator/internal/traffic"
)

type world struct {
	routers             []traffic.Counters
	app                 v1alpha1.FunctionApp
	pods                []client.Object
	routersErr, listErr error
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
	change(w)

	scheme := runtime.NewScheme()
	NewWithT(t).Expect(errors.Join(corev1.AddToScheme(scheme), v1alpha1.AddToScheme(scheme))).To(Succeed())
	live := fake.NewClientBuilder().WithScheme(scheme).WithObjects(append(w.pods, &w.app)...).WithInterceptorFuncs(interceptor.Funcs{
		List: func(ctx context.Context, c client.WithWatch, list client.ObjectList, options ...client.ListOption) error {
			return errors.Join(w.listErr, c.List(ctx, list, options...))
		},
	}).Build()
	observer := &activity.Observer{Live: live, Clock: clock.RealClock{}, Counters: func(context.Context) ([]traffic.Counters, error) {
		return w.routers, w.routersErr
	}}
	return observer.Survey(t.Context(), 0).Read(t.Context(), "team")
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
