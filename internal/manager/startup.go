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

// apiServerTimeout is shorter than the liveness probe allows, because nothing answers the probe yet.
const apiServerTimeout = 45 * time.Second

// awaitAPIServer waits until the API server answers. An outage makes the operator lose its lease and restart.
// If it then exited again, the kubelet's backoff would keep it down for longer than the outage.
func awaitAPIServer(ctx context.Context, config *rest.Config) error {
	server, err := discovery.NewDiscoveryClientForConfig(config)
	if err != nil {
		return err
	}
	var last error
	err = wait.PollUntilContextTimeout(ctx, time.Second/2, apiServerTimeout, true, func(ctx context.Context) (bool, error) {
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
