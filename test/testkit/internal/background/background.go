// Package background runs the test kit's controllers.
package background

import (
	"context"
	"sync"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/rest"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/config"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	metrics "sigs.k8s.io/controller-runtime/pkg/metrics/server"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
)

// NewManager returns a manager that opens no port, and can share a process with others.
func NewManager(cfg *rest.Config, scheme *runtime.Scheme) (ctrl.Manager, error) {
	return ctrl.NewManager(cfg, ctrl.Options{
		Scheme:     scheme,
		Logger:     ctrl.Log.WithName("testkit"),
		Metrics:    metrics.Options{BindAddress: "0"},
		Controller: config.Controller{SkipNameValidation: new(true), MaxConcurrentReconciles: 16},
		Cache:      cache.Options{DefaultTransform: cache.TransformStripManagedFields()},
	})
}

// Run starts runnable, and returns a function that stops it and waits.
func Run(runnable manager.Runnable) (stop func() error) {
	ctx, cancel := context.WithCancel(context.Background())
	ended := make(chan error, 1)
	go func() { ended <- runnable.Start(ctx) }()
	return sync.OnceValue(func() error {
		cancel()
		return <-ended
	})
}

// Reconciler adapts sync, and retries without a log line the errors that a lagging cache brings.
func Reconciler(sync func(context.Context, reconcile.Request) error) reconcile.Func {
	return func(ctx context.Context, request reconcile.Request) (reconcile.Result, error) {
		err := sync(ctx, request)
		if apierrors.IsConflict(err) || apierrors.IsAlreadyExists(err) || apierrors.IsNotFound(err) {
			return reconcile.Result{RequeueAfter: 20 * time.Millisecond}, nil
		}
		return reconcile.Result{}, err
	}
}
