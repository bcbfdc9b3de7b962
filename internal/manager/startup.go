package manager

import (
	"context"
	"errors"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/discovery"
	"k8s.io/client-go/rest"
	ctrl "sigs.k8s.io/controller-runtime"
)

// apiServerPatience ends before the liveness probe would, since nothing answers that yet.
const apiServerPatience = 45 * time.Second

// awaitAPIServer sits out a restart of the API server. An operator that has lost its lease to one starts
// again at once, and if it failed now, the kubelet's backoff would keep it down for longer than the outage.
func awaitAPIServer(ctx context.Context, config *rest.Config) error {
	server, err := discovery.NewDiscoveryClientForConfig(config)
	if err != nil {
		return err
	}
	var last error
	err = wait.PollUntilContextTimeout(ctx, time.Second/2, apiServerPatience, true, func(ctx context.Context) (bool, error) {
		err := server.RESTClient().Get().AbsPath("/readyz").Do(ctx).Error()
		// These answers come from a server that is up, and waiting would not change them.
		if err == nil || apierrors.IsUnauthorized(err) || apierrors.IsForbidden(err) || apierrors.IsNotFound(err) {
			return true, nil
		}
		if last == nil {
			ctrl.Log.Info("Waiting for the API server", "cause", err.Error())
		}
		if ctx.Err() == nil {
			last = err
		}
		return false, nil
	})
	if err != nil {
		return errors.Join(err, last)
	}
	return nil
}
