package cli

import (
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/cli-runtime/pkg/printers"

	"functionapp.dev/operator/api/v1alpha1"
)

func newTenantsCommand(s *session) *cobra.Command {
	cmd := &cobra.Command{
		Use:               "tenants [TENANT...]",
		Short:             "List tenants with their use of quota and their expiry",
		ValidArgsFunction: s.completeNames(&v1alpha1.FunctionTenantList{}),
	}
	output := addOutputFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, names []string) error {
		c, _, err := s.connect()
		if err != nil {
			return err
		}
		var list v1alpha1.FunctionTenantList
		if err := c.List(cmd.Context(), &list); err != nil {
			return err
		}
		for _, name := range names {
			if !slices.ContainsFunc(list.Items, func(tenant v1alpha1.FunctionTenant) bool { return tenant.Name == name }) {
				return fmt.Errorf("there is no FunctionTenant %q; kubectl fnapp tenants lists all", name)
			}
		}
		list.Items = slices.DeleteFunc(list.Items, func(tenant v1alpha1.FunctionTenant) bool {
			return len(names) > 0 && !slices.Contains(names, tenant.Name)
		})
		if printObject := output.printer(s.Out); printObject != nil {
			for i := range list.Items {
				list.Items[i].SetGroupVersionKind(v1alpha1.GroupVersion.WithKind("FunctionTenant"))
			}
			return printObject(&list)
		}
		if len(list.Items) == 0 {
			fmt.Fprintln(s.ErrOut, "There are no FunctionTenants.")
			return nil
		}
		return printTenants(s.Out, list.Items, s.clock.Now())
	}
	return cmd
}

func printTenants(out io.Writer, tenants []v1alpha1.FunctionTenant, now time.Time) error {
	table := printers.GetNewTabWriter(out)
	fmt.Fprintln(table, "TENANT\tPHASE\tEXPIRES\tLAST ACTIVE\tUSED/ALLOWED\tNOTE")
	for _, tenant := range tenants {
		status := tenant.Status
		phase, expires, active := string(status.Phase), "never", "-"
		if status.ObservedGeneration != tenant.Generation {
			phase, expires = "Pending", "-"
		} else if status.ExpiresAt != nil {
			expires = relative(status.ExpiresAt.Time, now)
		}
		if status.LastActiveAt != nil {
			active = relative(status.LastActiveAt.Time, now)
		}
		fmt.Fprintf(table, "%s\t%s\t%s\t%s\t%s\t%s\n", tenant.Name, phase, expires, active, usage(status), tenantNote(status))
	}
	return table.Flush()
}

func usage(status v1alpha1.FunctionTenantStatus) string {
	var entries []string
	for _, name := range slices.Sorted(maps.Keys(status.Allowed)) {
		label := name
		if name == corev1.ResourceName("count/functionapps."+v1alpha1.GroupVersion.Group) {
			label = "apps"
		}
		entries = append(entries, fmt.Sprintf("%s %s/%s", label, new(status.Used[name]), new(status.Allowed[name])))
	}
	if len(entries) == 0 {
		return "-"
	}
	return strings.Join(entries, ", ")
}

// tenantNote explains a tenant that is not Ready, or whose expiry cannot take effect.
func tenantNote(status v1alpha1.FunctionTenantStatus) string {
	if ready := meta.FindStatusCondition(status.Conditions, v1alpha1.ConditionReady); ready != nil && ready.Status != metav1.ConditionTrue {
		return oneLine(ready.Message)
	}
	if expiring := meta.FindStatusCondition(status.Conditions, v1alpha1.ConditionExpiring); expiring != nil && status.ExpiresAt == nil {
		return oneLine(expiring.Message)
	}
	return "-"
}
