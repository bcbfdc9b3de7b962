// Package manager puts the operator together, for its program and for tests alike.
package manager

import (
	"context"
	"errors"
	"fmt"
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
	"functionapp.dev/operator/internal/controller/pool"
	"functionapp.dev/operator/internal/fission"
	"functionapp.dev/operator/internal/fission/traffic"
	"functionapp.dev/operator/internal/guard/probe"
	"functionapp.dev/operator/internal/tenancy/activity"
	"functionapp.dev/operator/internal/webhook"
	"functionapp.dev/operator/internal/webhook/writers"
)

// New returns an operator that is ready to start.
func New(restConfig *rest.Config, options Options) (ctrl.Manager, error) {
	if err := options.validate(); err != nil {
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
		// Reading one of these through the cache would pull in the values of all.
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
	return manager, errors.Join(
		manager.AddHealthzCheck("ping", healthz.Ping),
		manager.AddReadyzCheck("ping", healthz.Ping),
		addControllers(context.Background(), manager, options),
		manager.Add(&writers.Keeper{Live: manager.GetAPIReader(), Client: manager.GetClient(), Clock: options.Clock}),
		webhook.Setup(manager, options.Namespace, options.Images, options.Webhook),
	)
}

func addControllers(ctx context.Context, manager ctrl.Manager, options Options) error {
	cluster, err := fission.NewCluster(manager, options.FissionNamespace)
	if err != nil {
		return err
	}
	pods := probe.NewClient(options.Dial)
	observer := &activity.Observer{
		Live: manager.GetAPIReader(), Destinations: cluster.Destinations, Pods: pods, Clock: options.Clock,
		Counters: func(ctx context.Context) ([]traffic.Counters, error) {
			routers, err := cluster.Routers(ctx)
			if err != nil {
				return nil, err
			}
			return traffic.ReadCounters(ctx, pods, routers)
		},
	}
	apps := &functionapp.Reconciler{Settings: options.Settings, Fission: cluster, Clock: options.Clock, Pods: pods, Activity: observer}
	if apps.Report, err = addMonitoring(manager, options, cluster, pods); err != nil {
		return err
	}
	pools := &pool.Reconciler{Fission: cluster}
	return errors.Join(apps.SetupWithManager(ctx, manager), pools.SetupWithManager(manager), addTenancy(manager, options, cluster, observer))
}
