package cli

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"k8s.io/apimachinery/pkg/util/duration"

	"functionapp.dev/operator/api/v1alpha1"
)

func newErrorsCommand(s *session) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "errors APP",
		Short: "Show an app's exceptions, timeouts and crashes, with their tracebacks",
		Long: `Show one traceback for each kind of error that an app's calls have met, newest revision first.
A revision keeps them after its pods have gone.`,
		Args:              appArgs(0),
		ValidArgsFunction: s.completeApp,
	}
	only := cmd.Flags().String("revision", "", "Show only this revision's errors")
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
		if *only != "" {
			if revisions = slices.DeleteFunc(revisions, func(r v1alpha1.FunctionRevision) bool { return r.Name != *only }); len(revisions) == 0 {
				return fmt.Errorf("%s has no revision %q; kubectl fnapp history %[1]s lists those that it has", app.Name, *only)
			}
		}
		revisions = slices.DeleteFunc(revisions, func(r v1alpha1.FunctionRevision) bool { return len(r.Status.Errors) == 0 })
		slices.Reverse(revisions)
		if printObject := output.printer(s.Out); printObject != nil {
			return printObject(&v1alpha1.FunctionRevisionList{Items: revisions})
		}
		if len(revisions) == 0 {
			fmt.Fprintf(s.ErrOut, "No call to %s is known to have raised, timed out or crashed. For code that did not load, see kubectl fnapp status %[1]s\n", app.Name)
		}
		for i := range revisions {
			printErrors(s.Out, app, &revisions[i], time.Now())
		}
		return nil
	})
	return cmd
}

func printErrors(out io.Writer, app *v1alpha1.FunctionApp, revision *v1alpha1.FunctionRevision, now time.Time) {
	for _, sample := range revision.Status.Errors {
		fmt.Fprintln(out, oneLine(sample.Describe()))
		seen := "seen " + duration.HumanDuration(now.Sub(sample.Time.Time)) + " ago"
		for _, listed := range app.Status.Errors {
			if listed.Revision == revision.Name && listed.SameKind(sample.CallError) {
				seen = describeCount(listed, now)
			}
		}
		fmt.Fprintf(out, "  Revision %s (%s), %s\n", revision.Name, revision.Status.Phase, seen)
		if sample.RequestID != "" {
			fmt.Fprintf(out, "  Request %s\n", oneLine(sample.RequestID))
		}
		for line := range strings.Lines(sample.Traceback) {
			indented := strings.ReplaceAll(line, "\t", "    ")
			text := strings.TrimLeft(indented, " ")
			fmt.Fprintf(out, "    %s%s\n", indented[:len(indented)-len(text)], oneLine(text))
		}
		fmt.Fprintln(out)
	}
}

func describeCount(listed v1alpha1.ErrorStatus, now time.Time) string {
	ago := duration.HumanDuration(now.Sub(listed.LastSeen.Time))
	if listed.Count == 1 {
		return "seen once, " + ago + " ago"
	}
	return fmt.Sprintf("seen %d times, last %s ago", listed.Count, ago)
}
