package scale

import (
	"context"
	"maps"
	"sync"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/api/meta"
	toolscache "k8s.io/client-go/tools/cache"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/test/testkit"
)

// appWatch counts apps by the reason on Ready, through one watch.
type appWatch struct {
	stop context.CancelFunc

	mutex   sync.Mutex
	reasons map[client.ObjectKey]string
	counts  map[string]int
	// failures are the reasons that no healthy app should have had, each with an example.
	failures map[string]string
}

func watchApps(kit *testkit.Kit) *appWatch {
	GinkgoHelper()
	objects, err := cache.New(kit.Config, cache.Options{Scheme: kit.Client.Scheme(), DefaultTransform: cache.TransformStripManagedFields()})
	Expect(err).NotTo(HaveOccurred())
	informer, err := objects.GetInformer(ctx, &v1alpha1.FunctionApp{})
	Expect(err).NotTo(HaveOccurred())
	running, stop := context.WithCancel(ctx)
	DeferCleanup(stop)
	w := &appWatch{stop: stop, reasons: map[client.ObjectKey]string{}, counts: map[string]int{}, failures: map[string]string{}}
	Expect(informer.AddEventHandler(toolscache.ResourceEventHandlerFuncs{AddFunc: w.record, UpdateFunc: func(_, app any) { w.record(app) }})).Error().NotTo(HaveOccurred())
	go func() { _ = objects.Start(running) }() // It fails only if it was started before.
	return w
}

func (w *appWatch) record(object any) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	app, reason := object.(*v1alpha1.FunctionApp), "Waiting"
	if ready := meta.FindStatusCondition(app.Status.Conditions, v1alpha1.ConditionReady); ready != nil {
		if reason = ready.Reason; app.Status.BlockedAt != nil || app.Status.Failure != nil {
			w.failures[reason] = app.Name + ": " + ready.Message
		}
	}
	key := client.ObjectKeyFromObject(app)
	if was, known := w.reasons[key]; known {
		w.counts[was]--
	}
	w.reasons[key] = reason
	w.counts[reason]++
}

func (w *appWatch) read() (counts map[string]int, failures map[string]string) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	return maps.Clone(w.counts), maps.Clone(w.failures)
}

func (w *appWatch) ready() int {
	counts, _ := w.read()
	return counts[v1alpha1.ReasonDeployed]
}
