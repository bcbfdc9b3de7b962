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

// census counts apps by the reason on Ready, through one watch.
type census struct {
	stop context.CancelFunc

	mutex   sync.Mutex
	reasons map[client.ObjectKey]string
	counts  map[string]int
	// setbacks are the reasons that no healthy app should have had, each with an example.
	setbacks map[string]string
}

func startCensus(kit *testkit.Kit) *census {
	GinkgoHelper()
	objects, err := cache.New(kit.Config, cache.Options{Scheme: kit.Client.Scheme(), DefaultTransform: cache.TransformStripManagedFields()})
	Expect(err).NotTo(HaveOccurred())
	informer, err := objects.GetInformer(ctx, &v1alpha1.FunctionApp{})
	Expect(err).NotTo(HaveOccurred())
	running, stop := context.WithCancel(ctx)
	DeferCleanup(stop)
	c := &census{stop: stop, reasons: map[client.ObjectKey]string{}, counts: map[string]int{}, setbacks: map[string]string{}}
	Expect(informer.AddEventHandler(toolscache.ResourceEventHandlerFuncs{AddFunc: c.note, UpdateFunc: func(_, app any) { c.note(app) }})).Error().NotTo(HaveOccurred())
	go func() { _ = objects.Start(running) }() // It fails only if it was started before.
	return c
}

func (c *census) note(object any) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	app, reason := object.(*v1alpha1.FunctionApp), "Waiting"
	if ready := meta.FindStatusCondition(app.Status.Conditions, v1alpha1.ConditionReady); ready != nil {
		if reason = ready.Reason; app.Status.BlockedAt != nil || app.Status.Failure != nil {
			c.setbacks[reason] = app.Name + ": " + ready.Message
		}
	}
	key := client.ObjectKeyFromObject(app)
	if was, known := c.reasons[key]; known {
		c.counts[was]--
	}
	c.reasons[key] = reason
	c.counts[reason]++
}

func (c *census) read() (counts map[string]int, setbacks map[string]string) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	return maps.Clone(c.counts), maps.Clone(c.setbacks)
}

func (c *census) ready() int {
	counts, _ := c.read()
	return counts[v1alpha1.ReasonDeployed]
}
