package cli

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	appsv1 "k8s.io/api/apps/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"functionapp.dev/operator/internal/fission"
)

const fissionNamespaceFlag = "fission-namespace"

func addFissionNamespaceFlag(cmd *cobra.Command, value *string) {
	cmd.Flags().StringVar(value, fissionNamespaceFlag, "", "The namespace of Fission; by default the operator's own setting, or "+fission.DefaultSystemNamespaces.Fission)
}

// findOperator returns the operator's Deployment, or nil if it has none.
func findOperator(ctx context.Context, c client.Reader) (*appsv1.Deployment, error) {
	var deployments appsv1.DeploymentList
	if err := c.List(ctx, &deployments, client.MatchingLabels(fission.OperatorLabels)); err != nil || len(deployments.Items) == 0 {
		return nil, err
	}
	return &deployments.Items[0], nil
}

func (s *session) fissionNamespace(ctx context.Context, chosen string) string {
	operator, _ := findOperator(ctx, s.client) // Few may look, and the default is mostly right.
	return systemNamespaces(operator, chosen).Fission
}

// systemNamespaces finds Fission's and the operator's namespaces. The user's flag
// comes first, then the operator's own flag, then the defaults.
func systemNamespaces(operator *appsv1.Deployment, fissionNamespace string) fission.SystemNamespaces {
	system := fission.DefaultSystemNamespaces
	if operator != nil {
		system.Operator = operator.Namespace
		system.Fission = cmp.Or(operatorFlag(operator, fissionNamespaceFlag), system.Fission)
	}
	system.Fission = cmp.Or(fissionNamespace, system.Fission)
	return system
}

// operatorFlag returns the value that the operator's Deployment gives a flag, or "".
func operatorFlag(operator *appsv1.Deployment, flag string) (last string) {
	for _, container := range operator.Spec.Template.Spec.Containers {
		words := slices.Concat(container.Command, container.Args)
		for i, word := range words {
			switch name, value, joined := strings.Cut(strings.TrimLeft(word, "-"), "="); {
			case name != flag:
			case joined:
				last = value
			case i+1 < len(words):
				last = words[i+1]
			}
		}
	}
	return last
}
