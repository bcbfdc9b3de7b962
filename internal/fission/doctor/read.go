package doctor

import (
	"context"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	policyv1 "k8s.io/api/policy/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/internal/fission"
)

// +kubebuilder:rbac:groups=policy,resources=poddisruptionbudgets,verbs=list;watch

// Read gathers an Installation. network reads NetworkPolicies, Services and PodDisruptionBudgets, and objects all else.
func Read(ctx context.Context, objects, network client.Reader, system fission.SystemNamespaces) (Installation, error) {
	var pods corev1.PodList
	if err := objects.List(ctx, &pods, client.InNamespace(system.Fission), client.HasLabels{"svc"}); err != nil {
		return Installation{}, fmt.Errorf("reading Fission's pods: %w", err)
	}
	var services corev1.ServiceList
	err := network.List(ctx, &services, client.InNamespace(system.Fission))
	installation := Installation{SystemNamespaces: system, Pods: pods.Items, Services: services.Items, ServicesUnread: err}
	var budgets policyv1.PodDisruptionBudgetList
	installation.BudgetsUnread = network.List(ctx, &budgets, client.InNamespace(system.Fission))
	installation.Budgets = budgets.Items
	installation.PoliciesUnread = installation.readNetwork(ctx, objects, network)
	installation.GuardlessUnread = installation.readGuardless(ctx, objects)
	return installation, nil
}

func (i *Installation) readGuardless(ctx context.Context, objects client.Reader) error {
	var apps v1alpha1.FunctionAppList
	if err := objects.List(ctx, &apps, client.UnsafeDisableDeepCopy); err != nil && !meta.IsNoMatchError(err) {
		return err
	}
	i.Guardless = slices.DeleteFunc(apps.Items, func(app v1alpha1.FunctionApp) bool { return GuardTrouble(&app) == "" })
	return nil
}

func (i *Installation) readNetwork(ctx context.Context, objects, policies client.Reader) error {
	i.NamespaceLabels = map[string]map[string]string{}
	for _, name := range []string{i.Fission, i.Operator} {
		namespace := corev1.Namespace{}
		namespace.Labels = map[string]string{corev1.LabelMetadataName: name} // All that is known of one that is yet to come.
		if err := objects.Get(ctx, client.ObjectKey{Name: name}, &namespace); client.IgnoreNotFound(err) != nil {
			return err
		}
		i.NamespaceLabels[name] = namespace.Labels
	}

	var all networkingv1.NetworkPolicyList
	if err := policies.List(ctx, &all, client.UnsafeDisableDeepCopy); err != nil {
		return err
	}
	// A tenant's own policy admits Fission and the operator, so a namespace is checked only if it has another policy.
	matters := map[string]bool{i.Fission: true}
	for _, policy := range all.Items {
		if _, known := matters[policy.Namespace]; known || policy.Labels[v1alpha1.TenantLabel] != "" {
			continue
		}
		var apps v1alpha1.FunctionAppList
		if err := objects.List(ctx, &apps, client.InNamespace(policy.Namespace), client.Limit(1)); err != nil && !meta.IsNoMatchError(err) {
			return err
		}
		matters[policy.Namespace] = len(apps.Items) > 0
	}
	i.Policies = slices.DeleteFunc(all.Items, func(policy networkingv1.NetworkPolicy) bool { return !matters[policy.Namespace] })
	return nil
}
