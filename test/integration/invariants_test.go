package integration

import (
	"context"
	"fmt"
	"slices"
	"sync"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	toolscache "k8s.io/client-go/tools/cache"
	kstatus "sigs.k8s.io/cli-utils/pkg/kstatus/status"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/yaml"

	"functionapp.dev/operator/api/v1alpha1"
)

// statusChecker judges every status that any app ever has.
type statusChecker struct {
	mu    sync.Mutex
	found []string
}

func checkStatuses() *statusChecker {
	checker := &statusChecker{}
	apps, err := cache.New(kit.Config, cache.Options{Scheme: kit.Client.Scheme()})
	Expect(err).NotTo(HaveOccurred())
	informer, err := apps.GetInformer(ctx, &v1alpha1.FunctionApp{})
	Expect(err).NotTo(HaveOccurred())
	Expect(informer.AddEventHandler(toolscache.ResourceEventHandlerFuncs{
		AddFunc:    checker.check,
		UpdateFunc: func(_, app any) { checker.check(app) },
	})).Error().NotTo(HaveOccurred())
	running, stop := context.WithCancel(ctx)
	DeferCleanup(stop)
	go func() { _ = apps.Start(running) }() // It fails only if started twice.
	return checker
}

func (c *statusChecker) faults() []string {
	c.mu.Lock()
	defer c.mu.Unlock()
	found := c.found
	c.found = nil
	return found
}

func (c *statusChecker) check(object any) {
	app := object.(*v1alpha1.FunctionApp)
	g := NewGomega(func(message string, _ ...int) {
		c.mu.Lock()
		defer c.mu.Unlock()
		c.found = append(c.found, message+"\n"+describe(app))
	})
	expectKstatusToAgree(g, app)
	expectSoundWeights(g, &app.Status)
}

func expectKstatusToAgree(g Gomega, app *v1alpha1.FunctionApp) {
	holds := func(kind string) bool { return meta.IsStatusConditionTrue(app.Status.Conditions, kind) }
	if len(app.Status.Conditions) > 0 {
		g.Expect([]bool{holds(v1alpha1.ConditionReady), holds(v1alpha1.ConditionReconciling), holds(v1alpha1.ConditionStalled)}).
			To(ConsistOf(true, false, false), "exactly one of Ready, Reconciling and Stalled holds")
	}
	g.Expect(app.Status.Failure != nil).To(Equal(holds(v1alpha1.ConditionStalled)), "a failure goes with Stalled")
	g.Expect(!holds(v1alpha1.ConditionReady) || holds(v1alpha1.ConditionServing)).To(BeTrue(), "a Ready app is Serving")

	want := kstatus.InProgressStatus
	switch {
	case app.DeletionTimestamp != nil:
		want = kstatus.TerminatingStatus
	case app.Status.ObservedGeneration != app.Generation:
	case holds(v1alpha1.ConditionReady):
		want = kstatus.CurrentStatus
	case holds(v1alpha1.ConditionStalled):
		want = kstatus.FailedStatus
	}
	content, err := runtime.DefaultUnstructuredConverter.ToUnstructured(app)
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(kstatus.Compute(&unstructured.Unstructured{Object: content})).To(HaveField("Status", want))
}

func expectSoundWeights(g Gomega, status *v1alpha1.FunctionAppStatus) {
	if status.Stable == nil {
		return
	}
	releases, total := []v1alpha1.Release{*status.Stable}, int32(0)
	if status.Candidate != nil {
		releases = append(releases, status.Candidate.Release)
	}
	for _, release := range releases {
		total += release.Weight
		serves := slices.ContainsFunc(status.Instances, func(i v1alpha1.Instance) bool {
			return i.Name == release.FunctionName && i.State == v1alpha1.InstanceServing
		})
		g.Expect(serves || release.Weight == 0).To(BeTrue(), "only a serving instance has traffic")
	}
	g.Expect(total).To(BeEquivalentTo(100), "the weights add up")
}

func describe(app *v1alpha1.FunctionApp) string {
	status, _ := yaml.Marshal(app.Status) // It came from JSON.
	return fmt.Sprintf("%s/%s, generation %d, at %s:\n%s", app.Namespace, app.Name, app.Generation, kit.Clock.Now().UTC(), status)
}

func describeApps() (text string) {
	var apps v1alpha1.FunctionAppList
	if err := kit.Client.List(ctx, &apps); err != nil {
		return err.Error()
	}
	for _, app := range apps.Items {
		text += describe(&app)
	}
	return text
}
