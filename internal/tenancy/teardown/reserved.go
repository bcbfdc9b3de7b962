package teardown

import (
	"context"
	"fmt"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"functionapp.dev/operator/internal/fission"
	"functionapp.dev/operator/internal/tenancy/expiry"
)

// The owners of reserved namespaces.
const (
	OwnedByFission  = "Fission"
	OwnedByOperator = "the operator"
	// ListedByFission marks a namespace that Fission's chart names. A tenant may use it, but Fission needs it to exist.
	ListedByFission = "the namespaces that Fission's chart lists"
)

// +kubebuilder:rbac:groups=apps,resources=deployments,verbs=list

// Reserved finds the namespaces that Fission and the operator need: those in system, and those that their Deployments run in or
// name. It can make the API server decode every Deployment in the cluster, so call it only before a deletion.
func Reserved(ctx context.Context, live client.Reader, system fission.SystemNamespaces) (expiry.Reserved, error) {
	return reservedAt(ctx, live, system, "")
}

// CachedReserved is Reserved from the API server's watch cache, which is cheap but may be stale.
func CachedReserved(ctx context.Context, live client.Reader, system fission.SystemNamespaces) (expiry.Reserved, error) {
	return reservedAt(ctx, live, system, "0")
}

func reservedAt(ctx context.Context, live client.Reader, system fission.SystemNamespaces, resourceVersion string) (expiry.Reserved, error) {
	list := func(into *appsv1.DeploymentList, labels client.MatchingLabels) error {
		return live.List(ctx, into, labels, &client.ListOptions{Raw: &metav1.ListOptions{ResourceVersion: resourceVersion}})
	}
	var executors, operators appsv1.DeploymentList
	if err := list(&executors, fission.ExecutorLabels()); err != nil {
		return nil, fmt.Errorf("finding Fission's namespaces: %w", err)
	}
	if err := list(&operators, client.MatchingLabels(fission.OperatorLabels)); err != nil {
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
	reserve(OwnedByOperator, system.Operator)
	reserve(OwnedByFission, system.Fission)
	for _, operator := range operators.Items {
		reserve(OwnedByOperator, operator.Namespace)
	}
	for _, executor := range executors.Items {
		reserve(OwnedByFission, executor.Namespace)
	}
	// The usual names hold also while Fission is being reinstalled.
	reserve(OwnedByFission, "fission", "fission-function", "fission-builder")
	for _, executor := range executors.Items {
		reserve(OwnedByFission, fission.EnvValue(&executor, "FISSION_FUNCTION_NAMESPACE"), fission.EnvValue(&executor, "FISSION_BUILDER_NAMESPACE"))
		reserve(ListedByFission, fission.EnvValue(&executor, "FISSION_DEFAULT_NAMESPACE"))
		reserve(ListedByFission, strings.Split(fission.EnvValue(&executor, "FISSION_RESOURCE_NAMESPACES"), ",")...)
	}
	return reserved, nil
}
