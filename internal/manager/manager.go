// Package manager assembles the operator from its controllers, for cmd/manager and for tests.
package manager

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"time"

	fv1 "github.com/fission/fission/pkg/apis/core/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime"
	clientgoscheme "k8s.io/client-go/kubernetes/scheme"
	"k8s.io/client-go/rest"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/config"
	"sigs.k8s.io/controller-runtime/pkg/healthz"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/internal/controller/app"
	"functionapp.dev/operator/internal/controller/budget"
	"functionapp.dev/operator/internal/controller/children"
	"functionapp.dev/operator/internal/controller/guards"
	"functionapp.dev/operator/internal/controller/pool"
	"functionapp.dev/operator/internal/controller/scale"
	"functionapp.dev/operator/internal/controller/source"
	"functionapp.dev/operator/internal/fission"
	"functionapp.dev/operator/internal/fission/traffic"
	"functionapp.dev/operator/internal/guard/probe"
	"functionapp.dev/operator/internal/kube/wake"
	"functionapp.dev/operator/internal/tenancy/activity"
	"functionapp.dev/operator/internal/webhook"
	"functionapp.dev/operator/internal/webhook/writers"
)

// New returns an operator that is ready to start.
func New(restConfig *rest.Config, options Options) (ctrl.Manager, error) {
	ownToken, _ := os.ReadFile(restConfig.BearerTokenFile) // Outside a cluster, there may be none.
	if err := errors.Join(options.validate(), checkAudiences(options.Allowed.TokenAudiences, string(ownToken))); err != nil {
		return nil, err
	}
	if err := awaitAPIServer(context.Background(), restConfig); err != nil {
		return nil, fmt.Errorf("waiting for the API server: %w", err)
	}
	scheme := runtime.NewScheme()
	if err := errors.Join(clientgoscheme.AddToScheme(scheme), fv1.AddToScheme(scheme), v1alpha1.AddToScheme(scheme)); err != nil {
		return nil, err
	}
	manager, err := ctrl.NewManager(restConfig, ctrl.Options{
		Scheme: scheme,
		Cache:  cacheOptions(options),
		// A cached read of one Secret or ConfigMap would load the values of all of them.
		Client: client.Options{Cache: &client.CacheOptions{DisableFor: []client.Object{&corev1.Secret{}, &corev1.ConfigMap{}}}},
		Controller: config.Controller{
			SkipNameValidation: new(true),        // A test process starts the operator many times.
			CacheSyncTimeout:   10 * time.Minute, // Thousands of apps on a slow API server can outlast the default.
		},
		Metrics:                metricsServer(options),
		HealthProbeBindAddress: options.HealthAddress,
		PprofBindAddress:       options.PprofAddress,

		LeaderElection: options.LeaderElect, LeaderElectionID: "functionapp.dev", LeaderElectionNamespace: options.Namespace,
		LeaderElectionReleaseOnCancel: true,
	})
	if err != nil {
		return nil, fmt.Errorf("connecting to the cluster: %w", err)
	}
	if options.GuardImage == "" {
		if options.GuardImage, err = ownImage(context.Background(), manager.GetAPIReader()); err != nil {
			return nil, fmt.Errorf("set --guard-image to an image of this release of the operator, since its own is unknown: %w", err)
		}
	}
	return manager, errors.Join(
		manager.AddHealthzCheck("ping", healthz.Ping),
		manager.AddReadyzCheck("ping", healthz.Ping),
		addControllers(context.Background(), manager, options),
		manager.Add(&writers.Syncer{Live: manager.GetAPIReader(), Client: manager.GetClient(), Clock: options.Clock}),
		webhook.Setup(manager, options.Webhook, webhook.Rules{
			Namespace: options.Namespace, FissionNamespace: options.FissionNamespace, Images: options.Images, Allowed: options.Allowed,
			MaxLoadTimeout: options.LoadTimeoutCeiling(), DrainTimeout: options.DrainTimeout, Clock: options.Clock,
		}),
	)
}

func addControllers(ctx context.Context, manager ctrl.Manager, options Options) error {
	cluster, err := fission.NewCluster(manager, options.FissionNamespace)
	if err != nil {
		return err
	}
	pods := probe.NewClient(options.Dial)
	counters := func(ctx context.Context) ([]traffic.Counters, error) {
		routers, err := cluster.Routers(ctx)
		if err != nil {
			return nil, err
		}
		return traffic.ReadCounters(ctx, pods, routers)
	}
	observer := &activity.Observer{Live: manager.GetAPIReader(), Destinations: cluster.Destinations, Pods: pods, Clock: options.Clock, Counters: counters}
	clients, err := children.NewClients(ctx, manager, cluster)
	if err != nil {
		return err
	}
	storage, waker := cluster.Storage(pods), wake.New(options.Clock)
	storage.URL = cmp.Or(options.StorageURL, storage.URL)
	sources := &source.Reconciler{
		Clients: clients, Clock: options.Clock, Fetcher: options.Archives, Storage: storage, Images: options.Images,
		SweepPeriod: options.SweepPeriod, WakeApp: waker.Now,
	}
	reaper := &pool.Reaper{Clients: clients, Clock: options.Clock, Workers: options.Workers, Pods: pods, Activity: observer, WakeApp: waker.Now}
	poller := &guards.Poller{Cache: clients.Cache, Function: clients.Function, Counters: counters, Pods: pods, Clock: options.Clock, WakeApp: waker.Now}
	scaler := &scale.Reconciler{Clients: clients, Clock: options.Clock, Workers: options.Workers, Pods: pods, Dial: options.Dial, WakeApp: waker.Now}
	apps := &app.Reconciler{
		Settings: options.Settings, Clients: clients, Clock: options.Clock, Waker: waker, Pods: pods, Storage: storage,
		Sources: sources, ReaperErr: reaper.Err, Guards: poller, Demand: scaler.Demand,
	}
	if apps.Report, err = addMonitoring(manager, options, cluster, pods, poller); err != nil {
		return err
	}
	return errors.Join(
		apps.SetupWithManager(ctx, manager),
		sources.SetupWithManager(manager),
		reaper.SetupWithManager(manager),
		manager.Add(poller),
		scaler.SetupWithManager(manager),
		(&budget.Reconciler{Clients: clients, Clock: options.Clock, DrainTimeout: options.DrainTimeout}).SetupWithManager(ctx, manager),
		(&pool.Restarter{Fission: cluster}).SetupWithManager(manager),
		addTenancy(manager, options, cluster, observer),
	)
}
