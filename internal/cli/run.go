package cli

import (
	"context"
	"fmt"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"functionapp.dev/operator/internal/cli/local"
)

func newRunCommand(s *session) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "run DIR",
		Short: "Serve a folder on this machine, and reload it at each save",
		Long: `Serve a folder on loopback with the guard and the workers of a pod, and this machine's interpreter and libraries.
It needs no cluster. A save takes the calls once it has loaded. After a broken one, the last good code keeps serving.

` + folderHelp,
		Example: "  kubectl fnapp run ./hello --port 3000 --env-file .env",
	}
	folder, flags := addFolderFlags(cmd), cmd.Flags()
	flags.Lookup("env").Usage = "A variable, as NAME=value, or as NAME to take it from your shell; may be repeated"
	port := flags.IntP("port", "p", 8080, "The port on 127.0.0.1; 0 takes a free one")
	envFiles := flags.StringArray("env-file", nil, "A file of NAME=value lines, such as the values of the app's Secrets; may be repeated")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		ctx, stop := untilTerminated(cmd.Context())
		defer stop()
		folder.Namespace, folder.Outputs = *s.flags.Namespace, s.outputFiles()
		return local.Run(ctx, local.Options{
			Folder: args[0], Pack: *folder, EnvFiles: *envFiles, Port: *port,
			Out: s.Out, ErrOut: s.ErrOut, Say: func(line string) { fmt.Fprintln(s.ErrOut, oneLine(line)) },
		})
	}
	return cmd
}

// untilTerminated lets a command end in order at Ctrl-C, SIGTERM or SIGHUP. A second signal ends it at once.
func untilTerminated(ctx context.Context) (context.Context, context.CancelFunc) {
	ctx, stop := signal.NotifyContext(ctx, syscall.SIGINT, syscall.SIGTERM, syscall.SIGHUP)
	context.AfterFunc(ctx, stop)
	return ctx, stop
}
