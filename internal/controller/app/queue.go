package functionapp

import (
	"sync"

	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/client-go/util/workqueue"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/internal/kube/fairqueue"
)

// sharesOfWorkers is how many namespaces it takes to keep all workers busy.
const sharesOfWorkers = 4

func (r *Reconciler) queueOptions() controller.Options {
	return controller.Options{
		MaxConcurrentReconciles: r.Workers,
		RateLimiter:             workqueue.NewTypedItemExponentialFailureRateLimiter[reconcile.Request](firstRetry, longestRetry),
		NewQueue: func(name string, limiter workqueue.TypedRateLimiter[reconcile.Request]) workqueue.TypedRateLimitingInterface[reconcile.Request] {
			return fairqueue.New(name, limiter, max(r.Workers/sharesOfWorkers, 1), r.underWay.has)
		},
	}
}

// underWay holds the apps that their last pass left in the middle of a rollout.
type underWay struct{ apps sync.Map }

func (u *underWay) note(app *v1alpha1.FunctionApp) {
	key := client.ObjectKeyFromObject(app)
	if meta.IsStatusConditionTrue(app.Status.Conditions, v1alpha1.ConditionReconciling) && app.Status.BlockedAt == nil {
		u.apps.Store(key, nil)
	} else {
		u.forget(key)
	}
}

func (u *underWay) forget(app client.ObjectKey) { u.apps.Delete(app) }

func (u *underWay) has(app reconcile.Request) bool {
	_, found := u.apps.Load(app.NamespacedName)
	return found
}
