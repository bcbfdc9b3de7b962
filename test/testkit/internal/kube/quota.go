package kube

import (
	"context"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/api/resource"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/handler"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/test/testkit/internal/background"
)

// quotaReconciler writes ResourceQuota status. It counts pods, their resources, Deployments
// and FunctionApps, and reports zero for anything else.
type quotaReconciler struct {
	client.Client
	// apiReader reads usage. A stale cache would undo the usage that admission has just added.
	apiReader client.Reader
}

func setupQuotas(manager ctrl.Manager) error {
	q := quotaReconciler{manager.GetClient(), manager.GetAPIReader()}
	enqueueQuotas := handler.EnqueueRequestsFromMapFunc(q.quotasInNamespace)
	return ctrl.NewControllerManagedBy(manager).For(&corev1.ResourceQuota{}).
		WatchesMetadata(&corev1.Pod{}, enqueueQuotas).
		WatchesMetadata(&appsv1.Deployment{}, enqueueQuotas).
		WatchesMetadata(&v1alpha1.FunctionApp{}, enqueueQuotas).
		Complete(background.Reconciler(q.sync))
}

func (q quotaReconciler) quotasInNamespace(ctx context.Context, o client.Object) (requests []ctrl.Request) {
	var list corev1.ResourceQuotaList
	_ = q.List(ctx, &list, client.InNamespace(o.GetNamespace())) // The cache fails only when it stops.
	for _, quota := range list.Items {
		requests = append(requests, ctrl.Request{NamespacedName: client.ObjectKeyFromObject(&quota)})
	}
	return requests
}

func (q quotaReconciler) sync(ctx context.Context, request ctrl.Request) error {
	var quota corev1.ResourceQuota
	if err := q.Get(ctx, request.NamespacedName, &quota); err != nil {
		return client.IgnoreNotFound(err)
	}
	usage, err := q.usage(ctx, quota.Namespace)
	if err != nil {
		return err
	}
	status := corev1.ResourceQuotaStatus{Hard: quota.Spec.Hard, Used: corev1.ResourceList{}}
	for name := range quota.Spec.Hard {
		status.Used[name] = usage[name]
	}
	if equality.Semantic.DeepEqual(status, quota.Status) {
		return nil
	}
	quota.Status = status
	return q.Status().Update(ctx, &quota)
}

func (q quotaReconciler) usage(ctx context.Context, namespace string) (corev1.ResourceList, error) {
	var pods corev1.PodList
	var deployments appsv1.DeploymentList
	var apps v1alpha1.FunctionAppList
	for _, list := range []client.ObjectList{&pods, &deployments, &apps} {
		if err := q.apiReader.List(ctx, list, client.InNamespace(namespace)); err != nil {
			return nil, err
		}
	}
	count := func(n int) resource.Quantity { return *resource.NewQuantity(int64(n), resource.DecimalSI) }
	usage := corev1.ResourceList{
		"count/pods": count(len(pods.Items)), "count/deployments.apps": count(len(deployments.Items)),
		"count/functionapps.functionapp.dev": count(len(apps.Items)),
	}
	add := func(prefix corev1.ResourceName, amounts corev1.ResourceList) {
		for name, amount := range amounts {
			amount.Add(usage[prefix+name])
			usage[prefix+name] = amount
		}
	}
	for _, pod := range pods.Items {
		pastGrace := pod.DeletionTimestamp != nil && pod.DeletionTimestamp.Time.Before(time.Now())
		if pastGrace || pod.Status.Phase == corev1.PodSucceeded || pod.Status.Phase == corev1.PodFailed {
			continue
		}
		add("", corev1.ResourceList{corev1.ResourcePods: count(1)})
		for _, container := range pod.Spec.Containers {
			add("", container.Resources.Requests)
			add("requests.", container.Resources.Requests)
			add("limits.", container.Resources.Limits)
		}
	}
	return usage, nil
}
