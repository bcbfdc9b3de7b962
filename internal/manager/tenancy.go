package manager

import (
	"errors"
	"time"

	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/client-go/util/workqueue"
	"k8s.io/utils/clock"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/controller"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/internal/controller/cleanup"
	"functionapp.dev/operator/internal/controller/tenant"
	"functionapp.dev/operator/internal/fission"
	"functionapp.dev/operator/internal/telemetry/recorder"
	"functionapp.dev/operator/internal/tenancy/activity"
	"functionapp.dev/operator/internal/tenancy/teardown"
)

// addTenancy adds the controllers that make and delete namespaces.
func addTenancy(manager ctrl.Manager, options Options, cluster *fission.Cluster, observer *activity.Observer) error {
	live, homes := manager.GetAPIReader(), fission.Homes{Operator: options.Namespace, Fission: options.FissionNamespace}
	remover := &teardown.Remover{Client: manager.GetClient(), Live: live, Clock: options.Clock}
	tenants := &functiontenant.Reconciler{
		Client: manager.GetClient(), Live: live, Fission: cluster, Activity: observer, Remover: remover, Clock: options.Clock,
		Recorder: notice.Fitting(manager.GetEventRecorder("functiontenant")), Ceilings: options.TenantCeilings, Homes: homes,
	}
	cleanup := &cleanuppolicy.Reconciler{
		Client: manager.GetClient(), Live: live, Activity: observer, Remover: remover, Clock: options.Clock,
		Recorder: notice.Fitting(manager.GetEventRecorder("namespacecleanuppolicy")), Homes: homes,
	}
	return errors.Join(tenants.SetupWithManager(manager, onClock(options.Clock)), cleanup.SetupWithManager(manager, onClock(options.Clock)))
}

func ofTenants() cache.ByObject {
	labelled, _ := labels.Parse(v1alpha1.TenantLabel) // The key is a valid constant.
	return cache.ByObject{Label: labelled}
}

// onClock makes a controller's requeues follow the operator's clock, so that a test can skip a wait of days.
func onClock(c clock.Clock) controller.Options {
	return controller.Options{
		RateLimiter: workqueue.NewTypedItemExponentialFailureRateLimiter[ctrl.Request](50*time.Millisecond, 30*time.Second),
		NewQueue: func(name string, limiter workqueue.TypedRateLimiter[ctrl.Request]) workqueue.TypedRateLimitingInterface[ctrl.Request] {
			return workqueue.NewTypedRateLimitingQueueWithConfig(limiter, workqueue.TypedRateLimitingQueueConfig[ctrl.Request]{Name: name, Clock: withTicker{c}})
		},
	}
}

// withTicker adds the queue's heartbeat, which may keep real time.
type withTicker struct{ clock.Clock }

func (withTicker) NewTicker(period time.Duration) clock.Ticker {
	return clock.RealClock{}.NewTicker(period)
}
