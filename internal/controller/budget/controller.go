// Package budget gives each instance of several pods a PodDisruptionBudget, and lifts one that would block a drain for good.
package budget

import (
	"context"
	"errors"
	"slices"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/utils/clock"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/handler"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/internal/app/disruption"
	"functionapp.dev/operator/internal/controller/children"
	"functionapp.dev/operator/internal/fission"
	"functionapp.dev/operator/internal/kube"
	"functionapp.dev/operator/internal/kube/wake"
)

// +kubebuilder:rbac:groups=policy,resources=poddisruptionbudgets,verbs=list;watch;create;delete

// Reconciler keeps the budgets of apps.
type Reconciler struct {
	children.Clients
	Clock clock.WithDelayedExecution
	// DrainTimeout is how long an instance may lack a pod before it loses its budget.
	DrainTimeout time.Duration

	waker *wake.Waker
}

// SetupWithManager starts the controller.
func (r *Reconciler) SetupWithManager(ctx context.Context, manager ctrl.Manager) error {
	r.waker = wake.New(r.Clock)
	toApp := handler.EnqueueRequestsFromMapFunc(children.ToApp)
	return errors.Join(
		manager.GetFieldIndexer().IndexField(ctx, &policyv1.PodDisruptionBudget{}, fission.AppIndex, fission.IndexByApp),
		ctrl.NewControllerManagedBy(manager).Named("budget").For(&v1alpha1.FunctionApp{}).WatchesRawSource(r.waker).
			Watches(&appsv1.Deployment{}, toApp).Watches(&corev1.Pod{}, toApp).Watches(&policyv1.PodDisruptionBudget{}, toApp).Complete(r),
	)
}

// Reconcile creates the budgets that an app lacks, and deletes its others.
func (r *Reconciler) Reconcile(ctx context.Context, request ctrl.Request) (ctrl.Result, error) {
	r.waker.Reset(request.NamespacedName)
	var (
		app         v1alpha1.FunctionApp
		deployments appsv1.DeploymentList
		pods        corev1.PodList
		budgets     policyv1.PodDisruptionBudgetList
	)
	ofApp := []client.ListOption{client.InNamespace(request.Namespace), client.MatchingFields{fission.AppIndex: request.Name}, client.UnsafeDisableDeepCopy}
	if err := errors.Join(client.IgnoreNotFound(r.Cache.Get(ctx, request.NamespacedName, &app, client.UnsafeDisableDeepCopy)),
		r.Cache.List(ctx, &deployments, ofApp...), r.Cache.List(ctx, &pods, ofApp...), r.Cache.List(ctx, &budgets, ofApp...)); err != nil {
		return ctrl.Result{}, err
	}
	var errs []error
	unwanted := budgets.Items
	for i := range deployments.Items {
		deployment := &deployments.Items[i]
		if !r.needsBudget(&app, deployment, pods.Items) {
			continue
		}
		if at := slices.IndexFunc(unwanted, func(b policyv1.PodDisruptionBudget) bool { return metav1.IsControlledBy(&b, deployment) }); at >= 0 {
			unwanted = slices.Delete(unwanted, at, at+1)
		} else {
			errs = append(errs, client.IgnoreAlreadyExists(r.Client.Create(ctx, budgetFor(deployment))))
		}
	}
	for i := range unwanted {
		// Someone else's budget may carry the app's label too.
		if budget := &unwanted[i]; budget.Name == budget.Labels[v1alpha1.InstanceLabel] {
			errs = append(errs, client.IgnoreNotFound(r.Client.Delete(ctx, budget, client.Preconditions{UID: &budget.UID})))
		}
	}
	return ctrl.Result{}, errors.Join(errs...)
}

func (r *Reconciler) needsBudget(app *v1alpha1.FunctionApp, deployment *appsv1.Deployment, pods []corev1.Pod) bool {
	instance := disruption.TakingCalls(app, fission.FunctionOf(deployment))
	if instance == nil || !disruption.Budgeted(*instance, *deployment.Spec.Replicas) || deployment.DeletionTimestamp != nil {
		return false
	}
	since, short := shortSince(deployment, pods)
	if !short {
		return true
	}
	end := since.Add(disruption.Patience(app, r.DrainTimeout))
	if !r.Clock.Now().Before(end) {
		return false
	}
	r.waker.At(client.ObjectKeyFromObject(app), end)
	return true
}

// shortSince returns since when a Deployment has lacked a ready pod, if it does.
func shortSince(deployment *appsv1.Deployment, pods []corev1.Pod) (_ time.Time, short bool) {
	var times []time.Time
	for _, condition := range deployment.Status.Conditions {
		if condition.Type == appsv1.DeploymentReplicaFailure && condition.Status == corev1.ConditionTrue {
			times = append(times, condition.LastTransitionTime.Time)
		}
	}
	for i := range pods {
		if pod := &pods[i]; fission.FunctionOf(pod) == fission.FunctionOf(deployment) && pod.DeletionTimestamp == nil && !kube.PodEnded(pod) && !fission.PodReady(pod) {
			times = append(times, fission.ReadinessChangedAt(pod))
		}
	}
	if len(times) == 0 {
		return time.Time{}, false
	}
	return slices.MinFunc(times, time.Time.Compare), true
}

func budgetFor(deployment *appsv1.Deployment) *policyv1.PodDisruptionBudget {
	instance := fission.FunctionOf(deployment)
	return &policyv1.PodDisruptionBudget{
		ObjectMeta: metav1.ObjectMeta{
			Namespace: deployment.Namespace, Name: instance,
			Labels:          map[string]string{v1alpha1.AppLabel: deployment.Labels[v1alpha1.AppLabel], v1alpha1.InstanceLabel: instance},
			OwnerReferences: []metav1.OwnerReference{{APIVersion: "apps/v1", Kind: "Deployment", Name: deployment.Name, UID: deployment.UID, Controller: new(true)}},
		},
		Spec: policyv1.PodDisruptionBudgetSpec{
			Selector:                   &metav1.LabelSelector{MatchLabels: map[string]string{v1alpha1.InstanceLabel: instance}},
			MaxUnavailable:             new(intstr.FromString("25%")), // This is rounded up.
			UnhealthyPodEvictionPolicy: new(policyv1.AlwaysAllow),
		},
	}
}
