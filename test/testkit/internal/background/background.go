// Package background runs the test kit's controllers.
package background

import (
	"context"
	"sync"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/rest"
	toolscache "k8s.io/client-go/tools/cache"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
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
	done := make(chan error, 1)
	go func() { done <- runnable.Start(ctx) }()
	return sync.OnceValue(func() error {
		cancel()
		return <-done
	})
}

// Reconciler adapts a function that returns only an error. See Result.
func Reconciler(sync func(context.Context, reconcile.Request) error) reconcile.Func {
	return func(ctx context.Context, request reconcile.Request) (reconcile.Result, error) {
		return Result(sync(ctx, request))
	}
}

// Result turns the errors that a stale cache causes into a quick requeue, so that they are not logged.
func Result(err error) (reconcile.Result, error) {
	if apierrors.IsConflict(err) || apierrors.IsAlreadyExists(err) || apierrors.IsNotFound(err) {
		return reconcile.Result{RequeueAfter: 20 * time.Millisecond}, nil
	}
	return reconcile.Result{}, err
}

// OnChange calls handle for each informer event of a kind, in order.
func OnChange[T client.Object](ctx context.Context, informers cache.Informers, kind T, handle func(object T, deleted bool), options ...cache.InformerGetOption) error {
	informer, err := informers.GetInformer(ctx, kind, options...)
	if err != nil {
		return err
	}
	_, err = informer.AddEventHandler(toolscache.ResourceEventHandlerFuncs{
		AddFunc:    func(object any) { handle(object.(T), false) },
		UpdateFunc: func(_, object any) { handle(object.(T), false) },
		DeleteFunc: func(object any) {
			if tombstone, ok := object.(toolscache.DeletedFinalStateUnknown); ok {
				object = tombstone.Obj
			}
			handle(object.(T), true)
		},
	})
	return err
}
