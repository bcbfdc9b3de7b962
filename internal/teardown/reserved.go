package teardown

import (
	"context"
	"fmt"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"functionapp.dev/operator/internal/expiry"
)

// The owners of reserved namespaces.
const (
	OwnedByFission  = "Fission"
	OwnedByOperator = "the operator"
	// ListedByFission marks a namespace that Fission's chart names. A tenant may use it, but Fission needs it to exist.
	ListedByFission = "the namespaces that Fission's chart lists"
)

// +kubebuilder:rbac:groups=apps,resources=deployments,verbs=list

// Homes are the namespaces that the operator was told it and Fission run in. The plugin knows neither.
type Homes struct{ Operator, Fission string }

// Reserved finds the namespaces that Fission and the operator need: their homes, and what their Deployments show.
func Reserved(ctx context.Context, live client.Reader, homes Homes) (expiry.Reserved, error) {
	var executors, operators appsv1.DeploymentList
	if err := live.List(ctx, &executors, client.MatchingLabels{"svc": "executor"}); err != nil {
		return nil, fmt.Errorf("finding Fission's namespaces: %w", err)
	}
	if err := live.List(ctx, &operators, client.MatchingLabels{"app.kubernetes.io/name": "functionapp-operator"}); err != nil {
		return nil, fmt.Errorf("finding the operator's namespace: %w", err)
	}

	reserved := expiry.Reserved{}
	reserve := func(owner string, names ...string) {
		for _, name := range names {
			if name = strings.TrimSpace(name); name != "" && reserved[name] == "" {
				reserved[name] = owner
			}
		}
	}
	reserve(OwnedByOperator, homes.Operator)
	reserve(OwnedByFission, homes.Fission)
	for _, operator := range operators.Items {
		reserve(OwnedByOperator, operator.Namespace)
	}
	for _, executor := range executors.Items {
		reserve(OwnedByFission, executor.Namespace)
	}
	// The usual names hold also while Fission is being reinstalled.
	reserve(OwnedByFission, "fission", "fission-function", "fission-builder")
	for _, executor := range executors.Items {
		reserve(OwnedByFission, setting(executor, "FISSION_FUNCTION_NAMESPACE"), setting(executor, "FISSION_BUILDER_NAMESPACE"))
		reserve(ListedByFission, setting(executor, "FISSION_DEFAULT_NAMESPACE"))
		reserve(ListedByFission, strings.Split(setting(executor, "FISSION_RESOURCE_NAMESPACES"), ",")...)
	}
	return reserved, nil
}

func setting(deployment appsv1.Deployment, name string) string {
	for _, container := range deployment.Spec.Template.Spec.Containers {
		for _, variable := range container.Env {
			if variable.Name == name {
				return variable.Value
			}
		}
	}
	return ""
}
