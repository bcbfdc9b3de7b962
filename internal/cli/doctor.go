package cli

import (
	"cmp"
	"fmt"
	"io"

	"github.com/spf13/cobra"
	appsv1 "k8s.io/api/apps/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"functionapp.dev/operator/internal/fission"
	"functionapp.dev/operator/internal/fission/doctor"
)

func newDoctorCommand(s *session) *cobra.Command {
	var fissionNamespace string
	cmd := &cobra.Command{
		Use:   "doctor",
		Short: "Check that Fission is set up to lose no request and no data",
		Long: `Check Fission's version and each setting that would cost requests or data, and print the cure. It changes nothing.

The exit code is 1 if a check failed, else 2 if one could not be made, and else 0.`,
		Args: cobra.NoArgs,
	}
	output := addOutputFlag(cmd)
	addFissionNamespaceFlag(cmd, &fissionNamespace)
	cmd.RunE = s.connected(func(cmd *cobra.Command, _ []string) error {
		operator, operatorErr := findOperator(cmd.Context(), s.client)
		if operatorErr != nil && !apierrors.IsForbidden(operatorErr) {
			return operatorErr
		}
		system := systemNamespaces(operator, fissionNamespace)
		installation, err := doctor.Read(cmd.Context(), s.client, s.client, system)
		if apierrors.IsForbidden(err) {
			return fmt.Errorf("doctor needs the right to list pods in namespace %s; ask an administrator to run it", system.Fission)
		} else if err != nil {
			return err
		}
		findings := append([]doctor.Finding{checkOperator(operator, operatorErr)}, doctor.Examine(installation)...)
		counts := map[doctor.Result]int{}
		for _, finding := range findings {
			counts[finding.Result]++
		}
		if *output != "" {
			err = output.printData(s.Out, findings)
		} else {
			printFindings(s.Out, findings, counts)
		}
		switch {
		case counts[doctor.Failed] > 0:
			return cmp.Or[error](err, exitCode(exitFailure))
		case counts[doctor.Unknown] > 0:
			return cmp.Or[error](err, exitCode(exitPending))
		}
		return err
	})
	return cmd
}

// checkOperator is the one check that the operator cannot make itself.
func checkOperator(operator *appsv1.Deployment, err error) doctor.Finding {
	finding := doctor.Finding{Check: "operator", Result: doctor.OK}
	switch {
	case err != nil:
		finding.Result, finding.Message = doctor.Unknown, err.Error()
		finding.Cure = "Run this as someone who may list deployments in all namespaces"
	case operator == nil:
		finding.Result, finding.Message = doctor.Warning, fmt.Sprintf("No Deployment has the label %s", fission.OperatorLabels)
		finding.Cure = "Install the operator, unless it runs outside the cluster"
	case operator.Status.AvailableReplicas == 0:
		finding.Result, finding.Message = doctor.Failed, "The operator has no ready pod; apps keep serving, but nothing rolls out"
		finding.Cure = fmt.Sprintf("Find out why with: kubectl describe deployment,pods --namespace %s", operator.Namespace)
	case len(operator.Spec.Template.Spec.ImagePullSecrets) > 0 && operatorFlag(operator, "guard-image")+operatorFlag(operator, "guard-pull-secret") == "":
		finding.Result, finding.Message = doctor.Warning, "The operator's image needs a pull secret, and function pods get none to copy the guard from it"
		finding.Cure = "Put a pull secret into each namespace that has apps and name it in --guard-pull-secret, or name a copy of the image that needs none in --guard-image"
	default:
		finding.Message = fmt.Sprintf("The operator has %s in namespace %s", plural(int(operator.Status.AvailableReplicas), "ready pod"), operator.Namespace)
	}
	return finding
}

func printFindings(out io.Writer, findings []doctor.Finding, counts map[doctor.Result]int) {
	const row = "%-8s %-14s %s\n"
	for _, finding := range findings {
		fmt.Fprintf(out, row, finding.Result, finding.Check, oneLine(finding.Message))
		if finding.Cure != "" {
			fmt.Fprintf(out, row, "", "", "Cure: "+oneLine(finding.Cure))
		}
	}
	fmt.Fprintf(out, "%s: %d failed, %s, %d unknown\n",
		plural(len(findings), "check"), counts[doctor.Failed], plural(counts[doctor.Warning], "warning"), counts[doctor.Unknown])
}
