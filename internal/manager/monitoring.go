package manager

import (
	"context"
	"errors"
	"fmt"
	"net/http"

	"github.com/prometheus/client_golang/prometheus"
	toolscache "k8s.io/client-go/tools/cache"
	ctrl "sigs.k8s.io/controller-runtime"
	runtimemanager "sigs.k8s.io/controller-runtime/pkg/manager"
	runtimemetrics "sigs.k8s.io/controller-runtime/pkg/metrics"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/internal/controller/checkup"
	"functionapp.dev/operator/internal/controller/guards"
	"functionapp.dev/operator/internal/fission"
	"functionapp.dev/operator/internal/fission/traffic"
	"functionapp.dev/operator/internal/telemetry/metrics"
	"functionapp.dev/operator/internal/telemetry/timeline"
	"functionapp.dev/operator/internal/telemetry/tracing"
)

// monitoring exports the operator's metrics and traces, and logs the end of each rollout.
type monitoring struct {
	manager  ctrl.Manager
	cluster  *fission.Cluster
	pods     *http.Client
	guards   *guards.Poller
	checkup  *checkup.Reconciler
	traces   *tracing.Exporter
	rollouts *metrics.Rollouts
}

// addMonitoring adds metrics, tracing and the checkup. It returns the function that reports the spans of rollouts.
func addMonitoring(manager ctrl.Manager, options Options, cluster *fission.Cluster, pods *http.Client, poller *guards.Poller) (
	func(context.Context, []timeline.Span), error,
) {
	traces, err := tracing.NewExporter(options.Tracing)
	if err != nil {
		return nil, err
	}
	m := &monitoring{
		manager: manager, cluster: cluster, pods: pods, guards: poller, traces: traces, rollouts: metrics.NewRollouts(),
		checkup: &checkup.Reconciler{SystemNamespaces: fission.SystemNamespaces{Fission: options.FissionNamespace, Operator: options.Namespace}},
	}
	if options.MetricsAddress != "0" {
		err = manager.Add(runtimemanager.RunnableFunc(m.exportMetrics))
	}
	return m.report, errors.Join(err, manager.Add(traces), m.checkup.SetupWithManager(manager))
}

func (m *monitoring) report(ctx context.Context, spans []timeline.Span) {
	for _, span := range spans {
		m.rollouts.Observe(span)
		m.traces.Export(span)
		log := ctrl.LoggerFrom(ctx).WithValues("revision", span.Revision, "traceID", span.TraceID, "seconds", span.End.Sub(span.Start).Seconds())
		if span.Stage == "" {
			log.Info("A rollout has ended", "outcome", span.Outcome)
		} else {
			log.V(1).Info("A stage has ended", "stage", span.Stage)
		}
	}
}

// exportMetrics runs only on the leader, so that a sum over the replicas counts nothing twice.
func (m *monitoring) exportMetrics(ctx context.Context) error {
	meter := traffic.NewMeter(m.cluster.Routers, m.pods)
	if err := m.trackApps(ctx, meter); errors.Is(ctx.Err(), context.Canceled) {
		return nil // The manager is stopping.
	} else if err != nil {
		return err
	}
	objects := &metrics.Collector{Read: func() (metrics.State, error) {
		state := metrics.State{Traffic: meter.Read(ctx), Guards: m.guards.Findings, Findings: m.checkup.Findings(), DroppedSpans: m.traces.Dropped()}
		err := state.ReadObjects(ctx, m.manager.GetCache())
		return state, err
	}}
	for _, collector := range []prometheus.Collector{objects, m.rollouts} {
		if err := runtimemetrics.Registry.Register(collector); err != nil {
			return fmt.Errorf("exporting metrics: %w", err)
		}
		// The registry is global, and a test process starts the operator many times.
		defer runtimemetrics.Registry.Unregister(collector)
	}
	<-ctx.Done()
	return nil
}

// trackApps returns once the meter knows every app, or ctx has ended.
func (m *monitoring) trackApps(ctx context.Context, meter *traffic.Meter) error {
	informer, err := m.manager.GetCache().GetInformer(ctx, &v1alpha1.FunctionApp{})
	if err != nil {
		return err
	}
	registration, err := informer.AddEventHandler(toolscache.ResourceEventHandlerDetailedFuncs{
		AddFunc: func(app any, listed bool) { meter.Track(app.(*v1alpha1.FunctionApp), listed) },
		UpdateFunc: func(before, after any) {
			old, app := before.(*v1alpha1.FunctionApp), after.(*v1alpha1.FunctionApp)
			if old.UID != app.UID { // It was deleted and made again while the watch was broken.
				meter.Forget(old.UID)
			}
			meter.Track(app, false)
		},
		DeleteFunc: func(app any) {
			if missed, ok := app.(toolscache.DeletedFinalStateUnknown); ok {
				app = missed.Obj
			}
			meter.Forget(app.(*v1alpha1.FunctionApp).UID)
		},
	})
	if err != nil {
		return err
	}
	toolscache.WaitForCacheSync(ctx.Done(), registration.HasSynced)
	return nil
}
