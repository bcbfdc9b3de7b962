package cli

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"slices"
	"time"

	"github.com/spf13/cobra"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/duration"
	"k8s.io/cli-runtime/pkg/printers"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/internal/app/source"
)

func newHistoryCommand(s *session) *cobra.Command {
	cmd := &cobra.Command{
		Use:               "history APP",
		Short:             "List an app's revisions, oldest first",
		Args:              appArgs(0),
		ValidArgsFunction: s.completeApp,
	}
	output := addOutputFlag(cmd)
	cmd.RunE = s.connected(func(cmd *cobra.Command, args []string) error {
		app, err := s.app(cmd.Context(), args[0])
		if err != nil {
			return err
		}
		revisions, err := s.revisions(cmd.Context(), app)
		if err != nil {
			return err
		}
		if printObject := output.printer(s.Out); printObject != nil {
			return printObject(&v1alpha1.FunctionRevisionList{Items: revisions})
		}
		if len(revisions) == 0 {
			fmt.Fprintf(s.ErrOut, "App %s has no revision yet; see kubectl fnapp status %[1]s\n", app.Name)
			return nil
		}
		return printHistory(s.Out, app, revisions, time.Now())
	})
	return cmd
}

// revisions returns an app's revisions, oldest first.
func (s *session) revisions(ctx context.Context, app *v1alpha1.FunctionApp) ([]v1alpha1.FunctionRevision, error) {
	var list v1alpha1.FunctionRevisionList
	if err := s.client.List(ctx, &list, client.InNamespace(app.Namespace), client.MatchingLabels{v1alpha1.AppLabel: app.Name}); err != nil {
		return nil, err
	}
	revisions := slices.DeleteFunc(list.Items, func(r v1alpha1.FunctionRevision) bool { return !metav1.IsControlledBy(&r, app) })
	for i := range revisions {
		revisions[i].SetGroupVersionKind(v1alpha1.GroupVersion.WithKind("FunctionRevision"))
	}
	// A revision has no number for its first moment, so 0 wraps round to the end.
	slices.SortStableFunc(revisions, func(a, b v1alpha1.FunctionRevision) int {
		return cmp.Compare(uint64(a.Status.Number-1), uint64(b.Status.Number-1))
	})
	return revisions, nil
}

func printHistory(out io.Writer, app *v1alpha1.FunctionApp, revisions []v1alpha1.FunctionRevision, now time.Time) error {
	traffic := map[string]string{}
	if stable := app.Status.Stable; stable != nil {
		traffic[stable.Revision] = fmt.Sprintf("%d%%", stable.Weight)
	}
	if c := app.Status.Candidate; c != nil {
		traffic[c.Revision] = fmt.Sprintf("%d%%", c.Weight)
	}
	table := printers.GetNewTabWriter(out)
	fromGit := slices.ContainsFunc(revisions, func(r v1alpha1.FunctionRevision) bool { return r.Spec.Git != nil })
	commitColumn := func(text string) string {
		if !fromGit {
			return ""
		}
		return cmp.Or(text, "-") + "\t"
	}
	fmt.Fprintf(table, "NUMBER\tREVISION\t%sVERSION\tPHASE\tTRAFFIC\tAGE\tNOTE\n", commitColumn("COMMIT"))
	for _, r := range revisions {
		note := "-"
		if failure := r.Status.Failure; failure != nil {
			note = oneLine(failure.Reason + ": " + failure.Describe())
		} else if r.Status.RolledBack {
			note = "was rolled back"
		}
		fmt.Fprintf(table, "%d\t%s\t%s%s\t%s\t%s\t%s\t%s\n", r.Status.Number, r.Name,
			commitColumn(source.ShortCommit(source.CommitOf(r.Spec))), cmp.Or(oneLine(r.Spec.Version), "-"),
			cmp.Or(r.Status.Phase, "-"), cmp.Or(traffic[r.Name], "-"), duration.HumanDuration(now.Sub(r.CreationTimestamp.Time)), note)
	}
	return table.Flush()
}
