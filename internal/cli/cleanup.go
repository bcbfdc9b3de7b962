package cli

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/cli-runtime/pkg/printers"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/internal/fission"
	"functionapp.dev/operator/internal/tenancy/expiry"
	"functionapp.dev/operator/internal/tenancy/teardown"
)

// planEntry is one row of a cleanup plan.
type planEntry struct {
	Namespace string        `json:"namespace"`
	Action    expiry.Action `json:"action"`
	ExpiresAt time.Time     `json:"expiresAt,omitzero"`
	DeleteAt  time.Time     `json:"deleteAt,omitzero"`
	Policies  []string      `json:"policies"`
	Reason    string        `json:"reason"`
}

func newCleanupCommand(s *session) *cobra.Command {
	plan := &cobra.Command{
		Use:               "plan [POLICY]",
		Short:             "List each namespace that a cleanup policy matches, with what becomes of it and why",
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: s.completeNames(&v1alpha1.NamespaceCleanupPolicyList{}),
	}
	output := addOutputFlag(plan)
	plan.RunE = s.connected(func(cmd *cobra.Command, args []string) error {
		entries, err := s.cleanupPlan(cmd.Context(), strings.Join(args, ""))
		switch {
		case err != nil:
			return err
		case *output != "":
			return output.printData(s.Out, entries)
		case len(entries) == 0:
			fmt.Fprintln(s.ErrOut, "No NamespaceCleanupPolicy matches a namespace.")
			return nil
		}
		return printPlan(s.Out, entries, time.Now())
	})
	cleanup := &cobra.Command{
		Use:   "cleanup",
		Short: "Look at what the cleanup policies will do",
		Args:  cobra.NoArgs,
		RunE:  func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	cleanup.AddCommand(plan)
	return cleanup
}

// cleanupPlan applies the policies as the operator does, to the activity that it last recorded. only names a policy, or is empty for all.
func (s *session) cleanupPlan(ctx context.Context, only string) ([]planEntry, error) {
	var (
		policies   v1alpha1.NamespaceCleanupPolicyList
		tenants    v1alpha1.FunctionTenantList
		namespaces corev1.NamespaceList
	)
	for _, list := range []client.ObjectList{&policies, &tenants, &namespaces} {
		if err := s.client.List(ctx, list); err != nil {
			return nil, err
		}
	}
	if only != "" && !slices.ContainsFunc(policies.Items, func(policy v1alpha1.NamespaceCleanupPolicy) bool { return policy.Name == only }) {
		return nil, fmt.Errorf("there is no NamespaceCleanupPolicy %q; kubectl get nscleanup lists all", only)
	}
	reserved, err := teardown.Reserved(ctx, s.client, fission.SystemNamespaces{})
	if err != nil {
		return nil, err
	}

	rules, now := expiry.NewRules(policies.Items, tenants.Items, reserved), time.Now()
	entries := []planEntry{}
	for _, namespace := range namespaces.Items {
		verdict := rules.Judge(&namespace, expiry.RecordedActivity(namespace.Annotations), now)
		if verdict.Action == expiry.Unmatched || (only != "" && !slices.Contains(verdict.Policies, only)) {
			continue
		}
		entry := planEntry{namespace.Name, verdict.Action, verdict.ExpiresAt.UTC(), verdict.DeleteAt.UTC(), verdict.Policies, verdict.Reason}
		if blockers := teardown.Blockers(&namespace, now); blockers != "" {
			entry.Reason = "stuck in Terminating: " + blockers
		}
		entries = append(entries, entry)
	}
	slices.SortFunc(entries, func(a, b planEntry) int {
		return cmp.Or(a.ExpiresAt.Compare(b.ExpiresAt), cmp.Compare(a.Namespace, b.Namespace))
	})
	return entries, nil
}

func printPlan(out io.Writer, entries []planEntry, now time.Time) error {
	when := func(at time.Time) string {
		if at.IsZero() {
			return "-"
		}
		return relative(at, now)
	}
	table := printers.GetNewTabWriter(out)
	fmt.Fprintln(table, "NAMESPACE\tACTION\tEXPIRES\tDELETION\tPOLICIES\tREASON")
	for _, entry := range entries {
		fmt.Fprintf(table, "%s\t%s\t%s\t%s\t%s\t%s\n", entry.Namespace, entry.Action, when(entry.ExpiresAt), when(entry.DeleteAt),
			strings.Join(entry.Policies, ","), oneLine(entry.Reason))
	}
	return table.Flush()
}
