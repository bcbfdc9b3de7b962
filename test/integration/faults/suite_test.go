// Package faults strikes each of the operator's API writes with each kind of fault, and
// expects no caller to notice and every run to end as an undisturbed one does.
//
// A run is one scenario in a namespace of its own. Many share the API server and the
// operator, whose requests and watch events are told apart by that namespace.
package faults

import (
	"context"
	"runtime/debug"
	"testing"
	"time"

	"github.com/go-logr/logr"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/format"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"functionapp.dev/operator/test/testkit"
)

const (
	pollInterval = 50 * time.Millisecond
	// patience is for one step of one run, which competes with all the others.
	patience = 3 * time.Minute
)

var (
	ctx = context.Background()
	kit *testkit.Kit
	// watched spares the API server the polling of all the runs.
	watched client.Reader
)

func TestFaults(t *testing.T) {
	// The API server inherits this, and would otherwise spend much of the suite's time collecting garbage.
	t.Setenv("GOGC", "400")
	debug.SetGCPercent(400)
	format.MaxLength = 0 // A failure tells the whole story of its runs.
	RegisterFailHandler(Fail)
	RunSpecs(t, "Faults")
}

var _ = BeforeSuite(func() {
	ctrl.SetLogger(logr.New(operatorLog{}))
	kit = testkit.New(GinkgoT(), testkit.Options{
		Transport: withFaults,
		Operator: func(o *testkit.OperatorOptions) {
			// Each stale cache makes a worker wait.
			o.Workers, o.WarmPeriod = 64, 0
		},
	})
	objects, err := cache.New(kit.Config, cache.Options{Scheme: kit.Client.Scheme(), DefaultUnsafeDisableDeepCopy: new(true)})
	Expect(err).NotTo(HaveOccurred())
	running, stop := context.WithCancel(ctx)
	DeferCleanup(stop)
	go func() { _ = objects.Start(running) }() // It fails only if started twice.
	Expect(objects.WaitForCacheSync(running)).To(BeTrue())
	watched = objects
})
