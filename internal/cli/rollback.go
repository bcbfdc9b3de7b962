package cli

import (
	"context"
	"fmt"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"functionapp.dev/operator/api/v1alpha1"
)

func newRollbackCommand(s *session) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "rollback APP [REVISION]",
		Short: "Serve an earlier revision until new code takes the traffic",
		Long: `Serve an earlier revision until new code takes the traffic, or you run retry.

REVISION is a name, a number or a version from kubectl fnapp history. Without it, a rollout
under way goes back to stable, and a finished one to the last good revision before it.`,
		Example:           "  kubectl fnapp rollback hello\n  kubectl fnapp rollback hello 1.3.2",
		Args:              appArgs(1),
		ValidArgsFunction: s.completeAppThenRevision,
	}
	return s.requestCommand(cmd, func(ctx context.Context, app *v1alpha1.FunctionApp, args []string) (v1alpha1.RequestType, string, error) {
		revisions, err := s.revisions(ctx, app)
		if err != nil {
			return "", "", err
		}
		var revision string
		if len(args) > 0 {
			revision, err = findRevision(app, revisions, args[0])
		} else {
			revision, err = defaultRollbackTarget(app, revisions)
		}
		return v1alpha1.RequestRollback, revision, err
	})
}

func findRevision(app *v1alpha1.FunctionApp, revisions []v1alpha1.FunctionRevision, wanted string) (string, error) {
	var found []string
	for _, r := range revisions {
		if r.Name == wanted || r.Name == app.Name+"-"+wanted {
			return r.Name, nil
		}
		if wanted != "" && r.Spec.Version == wanted || strconv.FormatInt(r.Status.Number, 10) == wanted {
			found = append(found, r.Name)
		}
	}
	switch len(found) {
	case 0:
		return "", fmt.Errorf("%s has no revision %q; kubectl fnapp history %[1]s lists those that it has", app.Name, wanted)
	case 1:
		return found[0], nil
	}
	return "", fmt.Errorf("%q could mean %s; give the revision's name", wanted, strings.Join(found, " or "))
}

// defaultRollbackTarget picks the revision to roll back to. It skips those that failed or
// were rolled back, so that a second rollback does not undo the first.
func defaultRollbackTarget(app *v1alpha1.FunctionApp, revisions []v1alpha1.FunctionRevision) (string, error) {
	stable, previous := app.Status.Stable, app.Status.Previous
	switch {
	case app.Status.Candidate != nil && app.Status.Rollback != nil && app.Status.Rollback.Revision == app.Status.Candidate.Revision:
		return "", fmt.Errorf("a rollback to %s is under way; see kubectl fnapp status %s", app.Status.Rollback.Revision, app.Name)
	case app.Status.Candidate != nil && stable != nil:
		return stable.Revision, nil
	}
	var best *v1alpha1.FunctionRevision
	for _, r := range revisions {
		// The app's status is ahead of the revisions' own.
		isPrevious := previous != nil && previous.Revision == r.Name
		switch {
		case isPrevious && !previous.RolledBack:
			return r.Name, nil
		case isPrevious, stable != nil && stable.Revision == r.Name, r.Status.PromotedAt == nil, r.Status.RolledBack, r.Status.Failure != nil:
		case best == nil || !r.Status.PromotedAt.Before(best.Status.PromotedAt):
			best = &r
		}
	}
	if best == nil {
		return "", fmt.Errorf("%s has no earlier revision that served well; to choose one anyway, see kubectl fnapp history %[1]s", app.Name)
	}
	return best.Name, nil
}

func (s *session) completeAppThenRevision(cmd *cobra.Command, args []string, typed string) (names []cobra.Completion, _ cobra.ShellCompDirective) {
	if len(args) != 1 {
		return s.completeApp(cmd, args, typed)
	}
	if s.connect() != nil {
		return nil, cobra.ShellCompDirectiveNoFileComp
	}
	if app, err := s.app(cmd.Context(), args[0]); err == nil {
		revisions, _ := s.revisions(cmd.Context(), app) // A completion has no way to show an error.
		for _, r := range revisions {
			if strings.HasPrefix(r.Name, typed) {
				names = append(names, cobra.CompletionWithDesc(r.Name, oneLine(r.Spec.Version+" "+string(r.Status.Phase))))
			}
		}
	}
	return names, cobra.ShellCompDirectiveNoFileComp
}
