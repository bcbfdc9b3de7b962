package app

import (
	"context"
	"slices"

	fv1 "github.com/fission/fission/pkg/apis/core/v1"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/event"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/predicate"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/internal/app/route"
	"functionapp.dev/operator/internal/controller/children"
	"functionapp.dev/operator/internal/fission"
	"functionapp.dev/operator/internal/kube"
)

// freesQuota passes the end of a pod. A budget counts pods itself, and the quota's status may have dropped this one earlier.
var freesQuota = predicate.Funcs{
	CreateFunc: func(event.CreateEvent) bool { return false },
	UpdateFunc: func(change event.UpdateEvent) bool { return kube.PodEnded(change.ObjectNew.(*corev1.Pod)) },
}

// changesTenancy passes the executor's events when Fission is installed, is removed, or serves other namespaces.
var changesTenancy = predicate.Funcs{
	CreateFunc: func(created event.CreateEvent) bool { return !created.IsInInitialList },
	UpdateFunc: func(change event.UpdateEvent) bool {
		return fission.TenancyChanged(change.ObjectOld.(*appsv1.Deployment), change.ObjectNew.(*appsv1.Deployment))
	},
}

// appFinder maps the object of a watch event to the apps that it affects.
type appFinder struct{ children.Clients }

func (f appFinder) list(ctx context.Context, namespace, index, key string) []reconcile.Request {
	apps, err := listApps(ctx, f.Cache, namespace, index, key)
	logLookup(ctx, err)
	return apps
}

// logLookup is all that an event handler can do with an error.
func logLookup(ctx context.Context, err error) {
	if err != nil && ctx.Err() == nil {
		ctrl.LoggerFrom(ctx).Error(err, "Could not find the apps that an event affects")
	}
}

func (f appFinder) all(ctx context.Context, _ client.Object) []reconcile.Request {
	return f.list(ctx, "", "", "")
}

// ownerOrPoolUsers maps an object of a pool to the apps that need to know. Each cold start
// changes several such objects, so that does not wake the apps that only serve from the pool.
func (f appFinder) ownerOrPoolUsers(ctx context.Context, child client.Object) []reconcile.Request {
	namespace, pool := child.GetNamespace(), child.GetLabels()[v1alpha1.PoolLabel]
	if children.AppOf(child).Name != "" || pool == "" {
		return children.ToApp(ctx, child)
	}
	routine := false
	switch child := child.(type) {
	case *appsv1.Deployment:
		routine = fission.DeploymentBlocker(child) == nil
	case *corev1.Pod:
		if function := f.FunctionOfPod(ctx, child); function != nil && !fission.Specializing(child) {
			return children.ToApp(ctx, function)
		}
		routine = fission.PodBlocker(child) == nil
	}
	if routine {
		return f.list(ctx, namespace, needIndex, needsPool+pool)
	}
	return f.list(ctx, namespace, fission.PoolIndex, pool)
}

// readersOf also looks at revisions, since stable may read what the spec no longer names.
func (f appFinder) readersOf(kind string) handler.MapFunc {
	return func(ctx context.Context, object client.Object) []reconcile.Request {
		key := kind + "/" + object.GetName()
		apps := slices.Concat(children.ToApp(ctx, object), f.list(ctx, object.GetNamespace(), readsIndex, key))
		var revisions v1alpha1.FunctionRevisionList
		logLookup(ctx, f.Cache.List(ctx, &revisions, client.InNamespace(object.GetNamespace()), client.MatchingFields{readsIndex: key}, client.UnsafeDisableDeepCopy))
		for i := range revisions.Items {
			apps = append(apps, children.ToApp(ctx, &revisions.Items[i])...)
		}
		return apps
	}
}

// affectedByTrigger also finds the apps that wait for a route, and those that have the same one, since one of them must give it up.
func (f appFinder) affectedByTrigger(ctx context.Context, trigger client.Object) []reconcile.Request {
	changed := fission.RouteOf(trigger.(*fv1.HTTPTrigger))
	apps := slices.Concat(children.ToApp(ctx, trigger), f.list(ctx, "", needIndex, needsRoute+route.Root(changed.Path)))
	samePath, err := listTriggers(ctx, f.Fission, route.SamePathKey(changed.Path))
	logLookup(ctx, err)
	for i := range samePath {
		if route.SameMatch(changed, fission.RouteOf(&samePath[i])) {
			apps = append(apps, children.ToApp(ctx, &samePath[i])...)
		}
	}
	return apps
}

// withSpareQuota finds the neighbours whose warm instances must make way for an app that lacks quota.
func (f appFinder) withSpareQuota(ctx context.Context, app client.Object) []reconcile.Request {
	if !lacksQuota(app.(*v1alpha1.FunctionApp)) {
		return nil
	}
	return f.list(ctx, app.GetNamespace(), needIndex, hasSpareQuota)
}

func (f appFinder) waitingForQuota(ctx context.Context, changed client.Object) []reconcile.Request {
	return f.list(ctx, changed.GetNamespace(), needIndex, needsQuota)
}

// waitingForNode finds the apps whose build may have to move to another architecture.
func (f appFinder) waitingForNode(ctx context.Context, _ client.Object) []reconcile.Request {
	return f.list(ctx, "", needIndex, needsNode)
}

func (f appFinder) waitingForExecutor(ctx context.Context, _ client.Object) []reconcile.Request {
	return f.list(ctx, "", needIndex, needsExecutor)
}

// inOrRoutedUnder finds the apps in the namespace of a name, and those that want a path that starts with that name.
func (f appFinder) inOrRoutedUnder(ctx context.Context, named client.Object) []reconcile.Request {
	return slices.Concat(f.list(ctx, named.GetName(), "", ""), f.list(ctx, "", needIndex, needsRoute+named.GetName()))
}

func (f appFinder) servedByTenant(ctx context.Context, tenant client.Object) []reconcile.Request {
	return f.list(ctx, tenant.(*fv1.FissionTenant).Spec.Namespace, "", "")
}
