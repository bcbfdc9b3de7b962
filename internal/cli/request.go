package cli

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/spf13/cobra"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/rand"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"functionapp.dev/operator/api/v1alpha1"
)

// requestChooser returns the type of a request and its revision, given the arguments after the app's name.
type requestChooser func(ctx context.Context, app *v1alpha1.FunctionApp, args []string) (v1alpha1.RequestType, string, error)

// requestCommand completes a command that makes a request and waits for the operator's answer.
func (s *session) requestCommand(cmd *cobra.Command, choose requestChooser) *cobra.Command {
	if cmd.Args == nil {
		cmd.Args, cmd.ValidArgsFunction = appArgs(0), s.completeApp
	}
	output := addOutputFlag(cmd)
	timeout := cmd.Flags().Duration("timeout", 30*time.Second, "How long to wait for the operator's answer; 0 waits for ever")
	cmd.RunE = s.connected(func(cmd *cobra.Command, args []string) error {
		ctx, cancel := withTimeout(cmd.Context(), *timeout)
		defer cancel()
		app, err := s.app(ctx, args[0])
		if err != nil {
			return err
		}
		kind, revision, err := choose(ctx, app, args[1:])
		if err != nil {
			return err
		}
		answer, err := s.request(ctx, app, kind, revision)
		if err != nil {
			return err
		}
		if !answer.Accepted {
			return fmt.Errorf("the operator refused: %s", oneLine(answer.Message))
		}
		if printObject := output.printer(s.Out); printObject != nil {
			return printObject(app)
		}
		fmt.Fprintln(s.Out, oneLine(answer.Message))
		return nil
	})
	return cmd
}

func (s *session) annotateRequest(ctx context.Context, app *v1alpha1.FunctionApp, kind v1alpha1.RequestType, revision string) (value string, _ error) {
	value, before := revision+"/"+rand.String(10), app.DeepCopy()
	metav1.SetMetaDataAnnotation(&app.ObjectMeta, kind.Annotation(), value)
	return value, s.client.Patch(ctx, app, client.MergeFrom(before), client.FieldOwner("kubectl-fnapp"))
}

// request annotates the app, and returns once the request is answered and the routers have any new weights.
func (s *session) request(ctx context.Context, app *v1alpha1.FunctionApp, kind v1alpha1.RequestType, revision string) (*v1alpha1.HandledRequest, error) {
	value, err := s.annotateRequest(ctx, app, kind, revision)
	if err != nil {
		return nil, err
	}
	var answer *v1alpha1.HandledRequest
	var replaced bool
	err = s.watchUntil(ctx, app, func(app *v1alpha1.FunctionApp) bool {
		if answer == nil {
			answer = answerTo(app, kind, value)
		}
		if answer == nil {
			replaced = app.Annotations[kind.Annotation()] != value
			return replaced
		}
		return !answer.Accepted || progressOf(app).stage != v1alpha1.ReasonShifting
	})
	switch {
	case replaced:
		return nil, fmt.Errorf("someone changed the annotation %s before the operator saw it; see kubectl fnapp status %s", kind.Annotation(), app.Name)
	case ctx.Err() == nil || err == nil:
		return answer, err
	case answer == nil:
		fmt.Fprintf(s.ErrOut, "The operator has not answered; is it running? The request stands, unless you run kubectl annotate fnapp %s -n %s %s-\n",
			app.Name, app.Namespace, kind.Annotation())
	default:
		fmt.Fprintf(s.ErrOut, "The request was accepted, but not every router has followed yet: %s\n", progressOf(app).detail)
	}
	return nil, exitCode(exitPending)
}

func answerTo(app *v1alpha1.FunctionApp, kind v1alpha1.RequestType, value string) *v1alpha1.HandledRequest {
	for _, handled := range app.Status.Requests {
		if handled.Type == kind && handled.Value == value {
			return &handled
		}
	}
	return nil
}

func newPromoteCommand(s *session) *cobra.Command {
	cmd := &cobra.Command{Use: "promote APP", Short: "Pass the canary's current step, or finish its rollout"}
	full := cmd.Flags().Bool("full", false, "Skip all remaining steps")
	return s.requestCommand(cmd, func(_ context.Context, app *v1alpha1.FunctionApp, _ []string) (v1alpha1.RequestType, string, error) {
		revision, err := candidateOf(app)
		if *full {
			return v1alpha1.RequestPromoteFull, revision, err
		}
		return v1alpha1.RequestPromote, revision, err
	})
}

func newAbortCommand(s *session) *cobra.Command {
	cmd := &cobra.Command{Use: "abort APP", Short: "Reject the candidate, and give all traffic back to stable"}
	return s.requestCommand(cmd, func(_ context.Context, app *v1alpha1.FunctionApp, _ []string) (v1alpha1.RequestType, string, error) {
		revision, err := candidateOf(app)
		return v1alpha1.RequestAbort, revision, err
	})
}

func candidateOf(app *v1alpha1.FunctionApp) (string, error) {
	switch status := app.Status; {
	case status.ObservedGeneration != app.Generation:
		return "", fmt.Errorf("the operator has not seen the latest change to %s, so its candidate is not known; see kubectl fnapp status %[1]s", app.Name)
	case status.Candidate != nil:
		return status.Candidate.Revision, nil
	case status.Rejection != nil:
		return "", fmt.Errorf("revision %s is rejected already (%s); to try it again, run kubectl fnapp retry %s",
			status.Rejection.Revision, status.Rejection.Reason, app.Name)
	}
	return "", fmt.Errorf("%s has no rollout under way; to leave its stable revision, run kubectl fnapp rollback %[1]s", app.Name)
}

func newRetryCommand(s *session) *cobra.Command {
	cmd := &cobra.Command{Use: "retry APP", Short: "Try a rejected revision again, or end a rollback"}
	return s.requestCommand(cmd, func(_ context.Context, app *v1alpha1.FunctionApp, _ []string) (v1alpha1.RequestType, string, error) {
		revision, err := retryTarget(&app.Status)
		return v1alpha1.RequestRetry, revision, err
	})
}

func retryTarget(status *v1alpha1.FunctionAppStatus) (string, error) {
	switch {
	case status.Rejection != nil:
		return status.Rejection.Revision, nil
	case status.Rollback != nil:
		return status.Rollback.InsteadOf, nil
	case status.Candidate != nil && status.Candidate.Setback != nil:
		return status.Candidate.Revision, nil
	case status.Stable != nil && status.Stable.Setback != nil:
		return status.Stable.Revision, nil
	case status.Failure != nil:
		return "", fmt.Errorf("a retry cannot fix %s: %s", status.Failure.Reason, oneLine(status.Failure.Describe()))
	}
	return "", errors.New("no revision is rejected or rolled back, so there is nothing to retry")
}
