package manager

import (
	"errors"
	"time"

	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/client-go/util/workqueue"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/controller"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/internal/controller/cleanup"
	"functionapp.dev/operator/internal/controller/tenant"
	"functionapp.dev/operator/internal/fission"
	"functionapp.dev/operator/internal/kube/wake"
	"functionapp.dev/operator/internal/telemetry/recorder"
	"functionapp.dev/operator/internal/tenancy/activity"
	"functionapp.dev/operator/internal/tenancy/teardown"
)

// addTenancy adds the controllers that make and delete namespaces.
func addTenancy(manager ctrl.Manager, options Options, cluster *fission.Cluster, observer *activity.Observer) error {
	live, homes := manager.GetAPIReader(), fission.SystemNamespaces{Operator: options.Namespace, Fission: options.FissionNamespace}
	remover := &teardown.Remover{Client: manager.GetClient(), Live: live, Clock: options.Clock}
	tenants := &tenant.Reconciler{
		Client: manager.GetClient(), Live: live, Fission: cluster, Activity: observer, Remover: remover, Clock: options.Clock, Waker: wake.New(options.Clock),
		Recorder: recorder.Truncating(manager.GetEventRecorder("functiontenant")), Ceilings: options.TenantCeilings, SystemNamespaces: homes,
	}
	cleanup := &cleanup.Reconciler{
		Client: manager.GetClient(), Live: live, Activity: observer, Remover: remover, Clock: options.Clock, Waker: wake.New(options.Clock),
		Recorder: recorder.Truncating(manager.GetEventRecorder("namespacecleanuppolicy")), SystemNamespaces: homes,
	}
	return errors.Join(tenants.SetupWithManager(manager, tenancyOptions()), cleanup.SetupWithManager(manager, tenancyOptions()))
}

func ofTenants() cache.ByObject {
	labelled, _ := labels.Parse(v1alpha1.TenantLabel) // The key is a valid constant.
	return cache.ByObject{Label: labelled}
}

// tenancyOptions serves requests in the order of their arrival, and retries a failure within half a minute.
func tenancyOptions() controller.Options {
	return controller.Options{
		RateLimiter:      workqueue.NewTypedItemExponentialFailureRateLimiter[ctrl.Request](50*time.Millisecond, 30*time.Second),
		UsePriorityQueue: new(false),
	}
}
