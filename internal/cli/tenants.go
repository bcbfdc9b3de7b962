package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/cli-runtime/pkg/printers"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/internal/tenancy/expiry"
)

// tenantQuota names the ResourceQuota in a tenant's namespace.
const tenantQuota = "functionapp-tenant"

func newTenantsCommand(s *session) *cobra.Command {
	cmd := &cobra.Command{
		Use:               "tenants [TENANT...]",
		Short:             "List tenants with their use of quota and their expiry",
		ValidArgsFunction: s.completeNames(&v1alpha1.FunctionTenantList{}),
	}
	output := addOutputFlag(cmd)
	cmd.RunE = s.connected(func(cmd *cobra.Command, names []string) error {
		list, err := s.readTenants(cmd.Context(), names)
		if err != nil {
			return err
		}
		if printObject := output.printer(s.Out); printObject != nil {
			for i := range list.Items {
				list.Items[i].SetGroupVersionKind(v1alpha1.GroupVersion.WithKind("FunctionTenant"))
			}
			return printObject(list)
		}
		if len(list.Items) == 0 {
			fmt.Fprintln(s.ErrOut, "There are no FunctionTenants.")
			return nil
		}
		return printTenants(s.Out, list.Items, time.Now())
	})
	return cmd
}

func (s *session) readTenants(ctx context.Context, names []string) (*v1alpha1.FunctionTenantList, error) {
	list := &v1alpha1.FunctionTenantList{}
	if len(names) == 0 {
		err := s.client.List(ctx, list)
		if apierrors.IsForbidden(err) {
			err = errors.New("you may not list all tenants; name one that you own: kubectl fnapp tenants NAME, where NAME is its namespace")
		}
		return list, err
	}
	for _, name := range slices.Compact(slices.Sorted(slices.Values(names))) {
		tenant := &v1alpha1.FunctionTenant{}
		err := s.client.Get(ctx, client.ObjectKey{Name: name}, tenant)
		if apierrors.IsForbidden(err) {
			tenant, err = s.tenantFromNamespace(ctx, name)
		}
		switch {
		case apierrors.IsNotFound(err):
			return nil, fmt.Errorf("there is no FunctionTenant %q; a tenant has the name of its namespace", name)
		case apierrors.IsForbidden(err):
			return nil, fmt.Errorf("you may not see a tenant %q; check the name, or ask a cluster administrator to add you to its spec.owners", name)
		case err != nil:
			return nil, err
		}
		list.Items = append(list.Items, *tenant)
	}
	return list, nil
}

// tenantFromNamespace reconstructs a tenant's status for its owners, who may read
// the namespace and its quota, but not the FunctionTenant.
func (s *session) tenantFromNamespace(ctx context.Context, name string) (*v1alpha1.FunctionTenant, error) {
	namespace, quota := &corev1.Namespace{}, &corev1.ResourceQuota{}
	if err := s.client.Get(ctx, client.ObjectKey{Name: name}, namespace); err != nil {
		return nil, err
	}
	if namespace.Labels[v1alpha1.TenantLabel] != name {
		return nil, fmt.Errorf("namespace %s belongs to no FunctionTenant", name)
	}
	if err := s.client.Get(ctx, client.ObjectKey{Namespace: name, Name: tenantQuota}, quota); client.IgnoreNotFound(err) != nil {
		return nil, err
	}
	tenant := &v1alpha1.FunctionTenant{
		ObjectMeta: metav1.ObjectMeta{Name: name},
		Status:     v1alpha1.FunctionTenantStatus{Allowed: quota.Status.Hard, Used: quota.Status.Used},
	}
	if at, err := expiry.Parse(namespace.Annotations[v1alpha1.ExpiresAtAnnotation]); err == nil {
		tenant.Status.ExpiresAt = &metav1.Time{Time: at}
	}
	if namespace.DeletionTimestamp != nil {
		tenant.Status.Phase = v1alpha1.TenantDeleting
	}
	return tenant, nil
}

func printTenants(out io.Writer, tenants []v1alpha1.FunctionTenant, now time.Time) error {
	table := printers.GetNewTabWriter(out)
	fmt.Fprintln(table, "TENANT\tPHASE\tEXPIRES\tLAST ACTIVE\tUSED/ALLOWED\tNOTE")
	for _, tenant := range tenants {
		status := tenant.Status
		phase, expires, active := cmp.Or(string(status.Phase), "-"), "never", "-"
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
