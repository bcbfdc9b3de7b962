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
	cmd.Flags().StringVar(value, fissionNamespaceFlag, "", "Where Fission runs; by default as the operator is told, or "+fission.DefaultHomes.Fission)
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
	return homesOf(operator, chosen).Fission
}

// homesOf prefers the namespace that the user chose, then what the operator is told, then the defaults.
func homesOf(operator *appsv1.Deployment, fissionNamespace string) fission.Homes {
	homes := fission.DefaultHomes
	if operator != nil {
		homes.Operator = operator.Namespace
		for _, container := range operator.Spec.Template.Spec.Containers {
			words := slices.Concat(container.Command, container.Args)
			for i, word := range words {
				switch name, value, joined := strings.Cut(strings.TrimLeft(word, "-"), "="); {
				case name != fissionNamespaceFlag:
				case joined:
					homes.Fission = value
				case i+1 < len(words):
					homes.Fission = words[i+1]
				}
			}
		}
	}
	homes.Fission = cmp.Or(fissionNamespace, homes.Fission)
	return homes
}
