// Package cli is the kubectl plugin: one file per command, each registered in newRoot.
package cli

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"
	corev1 "k8s.io/api/core/v1"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"
	"k8s.io/cli-runtime/pkg/genericiooptions"
)

// The exit codes.
const (
	exitFailure = 1
	// exitPending says that a rollout has neither succeeded nor failed yet.
	exitPending = 2
)

// exitCode ends the program without a further message.
type exitCode int

func (c exitCode) Error() string { return fmt.Sprintf("exit code %d", int(c)) }

// Run runs the plugin with a program's arguments, its name included, and returns the exit code.
func Run(ctx context.Context, args []string, streams genericiooptions.IOStreams) int {
	return run(ctx, newSession(streams), args)
}

func run(ctx context.Context, s *session, args []string) int {
	program, args := filepath.Base(args[0]), args[1:]
	// kubectl asks a program of this name for a plugin's completions.
	if strings.HasPrefix(program, "kubectl_complete-") {
		args = append([]string{cobra.ShellCompRequestCmd}, args...)
	}
	root := newRoot(s)
	root.SetArgs(args)
	err := root.ExecuteContext(ctx)
	if code, silent := errors.AsType[exitCode](err); silent || err == nil {
		return int(code)
	}
	fmt.Fprintln(s.ErrOut, "error:", explain(err))
	return exitFailure
}

func newRoot(s *session) *cobra.Command {
	root := &cobra.Command{
		Use:           "kubectl-fnapp",
		Short:         "Watch and steer FunctionApps",
		Annotations:   map[string]string{cobra.CommandDisplayNameAnnotation: "kubectl fnapp"},
		SilenceUsage:  true,
		SilenceErrors: true,
	}
	root.SetIn(s.In)
	root.SetOut(s.Out)
	root.SetErr(s.ErrOut)
	s.flags.AddFlags(root.PersistentFlags())
	utilruntime.Must(root.RegisterFlagCompletionFunc("namespace", s.completeNames(&corev1.NamespaceList{})))
	root.AddCommand(
		newStatusCommand(s),
		newHistoryCommand(s),
		newPromoteCommand(s),
		newAbortCommand(s),
		newRollbackCommand(s),
		newRetryCommand(s),
		newTenantsCommand(s),
		newRenewCommand(s),
		newCleanupCommand(s),
		newValidateCommand(s),
		newImportCommand(s),
		newReleaseCommand(s),
		newNewCommand(s),
		newRunCommand(s),
		newPackCommand(s),
		newDeployCommand(s),
		newInvokeCommand(s),
		newLogsCommand(s),
		newErrorsCommand(s),
		newDoctorCommand(s),
	)
	return root
}
