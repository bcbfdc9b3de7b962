package simulator

import (
	"context"

	corev1 "k8s.io/api/core/v1"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/predicate"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"functionapp.dev/operator/api/v1alpha1"
)

func (f *Fission) setupPlaceholders(manager ctrl.Manager) error {
	isPlaceholder := predicate.NewPredicateFuncs(func(pod client.Object) bool { return pod.GetLabels()[v1alpha1.PlaceholderLabel] != "" })
	return ctrl.NewControllerManagedBy(manager).Named("simulated-placeholders").
		For(&corev1.Pod{}, builder.WithPredicates(isPlaceholder)).Complete(reconcile.AsReconciler(f.cached, placeholderScheduler{f}))
}

// placeholderScheduler gives a pod that has outlived its Function a node, once that Function's script would.
type placeholderScheduler struct{ *Fission }

func (f placeholderScheduler) Reconcile(ctx context.Context, pod *corev1.Pod) (ctrl.Result, error) {
	var fn *function
	if f.locked(func() { fn = f.unscheduled[pod.UID] }); fn == nil || pod.Spec.NodeName != "" {
		return ctrl.Result{}, nil
	}
	if f.behaviourOf(fn).Unschedulable {
		return ctrl.Result{RequeueAfter: retryInterval}, nil
	}
	return ctrl.Result{}, f.bind(ctx, pod)
}

func (f *Fission) bind(ctx context.Context, pod *corev1.Pod) error {
	return f.client.SubResource("binding").Create(ctx, pod, &corev1.Binding{Target: corev1.ObjectReference{Name: nodeName}})
}
