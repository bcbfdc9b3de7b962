package cli

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"functionapp.dev/operator/internal/cli/starter"
	"functionapp.dev/operator/internal/language/catalogue"
)

func newNewCommand(s *session) *cobra.Command {
	return &cobra.Command{
		Use:     "new LANGUAGE DIR",
		Short:   "Write a folder with a first function",
		Long:    "Write a folder that run and deploy can serve, in one of " + strings.Join(catalogue.Names(), ", ") + " and typescript. It overwrites no file.",
		Example: "  kubectl fnapp new python hello",
		Args: func(cmd *cobra.Command, args []string) error {
			if len(args) != 2 || args[1] == "" {
				return fmt.Errorf("name a language and a folder, as in: %s python hello", cmd.CommandPath())
			}
			return nil
		},
		ValidArgsFunction: func(_ *cobra.Command, args []string, _ string) ([]cobra.Completion, cobra.ShellCompDirective) {
			if len(args) == 0 {
				return append(catalogue.Names(), "typescript"), cobra.ShellCompDirectiveNoFileComp
			}
			return nil, cobra.ShellCompDirectiveFilterDirs
		},
		RunE: func(_ *cobra.Command, args []string) error {
			names, err := starter.Write(args[0], args[1])
			if err == nil {
				fmt.Fprintf(s.Out, "Wrote %s in %s. Try: kubectl fnapp run %[2]s\n", strings.Join(names, ", "), oneLine(args[1]))
			}
			return err
		},
	}
}
