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

// Reserved finds the namespaces that Fission and the operator need: their homes, if those are known, and what their Deployments show.
// It can make the API server decode every Deployment in the cluster, so only a deletion is worth it.
func Reserved(ctx context.Context, live client.Reader, homes fission.Homes) (expiry.Reserved, error) {
	return reservedAt(ctx, live, homes, "")
}

// RecentlyReserved is Reserved as the API server's own cache has it, which is cheap and may be behind.
func RecentlyReserved(ctx context.Context, live client.Reader, homes fission.Homes) (expiry.Reserved, error) {
	return reservedAt(ctx, live, homes, "0")
}

func reservedAt(ctx context.Context, live client.Reader, homes fission.Homes, resourceVersion string) (expiry.Reserved, error) {
	list := func(into *appsv1.DeploymentList, labels client.MatchingLabels) error {
		return live.List(ctx, into, labels, &client.ListOptions{Raw: &metav1.ListOptions{ResourceVersion: resourceVersion}})
	}
	var executors, operators appsv1.DeploymentList
	if err := list(&executors, fission.Executors()); err != nil {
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
		reserve(OwnedByFission, fission.Setting(&executor, "FISSION_FUNCTION_NAMESPACE"), fission.Setting(&executor, "FISSION_BUILDER_NAMESPACE"))
		reserve(ListedByFission, fission.Setting(&executor, "FISSION_DEFAULT_NAMESPACE"))
		reserve(ListedByFission, strings.Split(fission.Setting(&executor, "FISSION_RESOURCE_NAMESPACES"), ",")...)
	}
	return reserved, nil
}
