package fission

import (
	"context"
	"errors"
	"fmt"

	"k8s.io/client-go/util/workqueue"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
	"sigs.k8s.io/controller-runtime/pkg/source"
)

// Source watches one of Fission's kinds, starting when Fission is installed. Its controller does not start until Installed has an answer.
func (c *Cluster) Source(object client.Object, events handler.EventHandler) source.Source {
	return &deferredSource{cluster: c, object: object, events: events}
}

type deferredSource struct {
	cluster *Cluster
	object  client.Object
	events  handler.EventHandler
}

func (s *deferredSource) Start(ctx context.Context, queue workqueue.TypedRateLimitingInterface[reconcile.Request]) error {
	go func() {
		select {
		case <-ctx.Done():
		case <-s.cluster.installed:
			if err := source.Kind(*s.cluster.cache.Load(), s.object, s.events).Start(ctx, queue); err != nil {
				ctrl.Log.Error(err, "Could not watch Fission's objects", "source", s.String())
			}
		}
	}()
	return nil
}

func (s *deferredSource) WaitForSync(ctx context.Context) error {
	select {
	case <-s.cluster.checked:
	case <-ctx.Done():
		if !errors.Is(ctx.Err(), context.Canceled) {
			return fmt.Errorf("looking for Fission: %w", ctx.Err())
		}
	}
	return nil
}

func (s *deferredSource) String() string { return fmt.Sprintf("fission source: %T", s.object) }
