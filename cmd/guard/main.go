// Command guard runs in every function pod, in front of the user's code.
//
//	guard install [FLAGS] LANGUAGE   copies the guard and a worker into the pod
//	guard serve [FLAGS] LANGUAGE     serves the code that Fission's fetcher brings
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"net"
	"os"
	"os/signal"
	"runtime"
	"runtime/debug"
	"syscall"

	"functionapp.dev/operator/internal/guard"
	"functionapp.dev/operator/internal/guard/output"
	"functionapp.dev/operator/internal/guard/server"
	"functionapp.dev/operator/internal/language/workers"
)

var errUsage = errors.New("usage: guard install|serve [FLAGS] LANGUAGE")

func main() {
	log := &output.Log{Stdout: os.Stdout, Stderr: os.Stderr}
	if err := run(os.Args[1:], log); err != nil {
		log.Printf("%v", err)
		os.Exit(1)
	}
}

func run(args []string, log *output.Log) error {
	if len(args) == 0 || args[0] != "install" && args[0] != "serve" {
		return errUsage
	}
	options := server.Options{Log: log}
	flags := flag.NewFlagSet("guard "+args[0], flag.ExitOnError)
	address := flags.String("address", fmt.Sprint(":", guard.Port), "Where to listen.")
	flags.StringVar(&options.Home, "home", guard.Home, "The guard's own folder.")
	flags.StringVar(&options.CodeDir, "code", "/userfunc/deployarchive", "The folder of the app's package.")
	flags.StringVar(&options.SecretsDir, "secrets", "/secrets", "The folder whose files are kept out of the log.")
	flags.StringVar(&options.TerminationLog, "termination-log", "/dev/termination-log", "The file that tells the kubelet why the guard ended.")
	_ = flags.Parse(args[1:]) // It exits on an error.
	var known bool
	if options.Runtime, known = workers.Find(flags.Arg(0)); !known {
		return fmt.Errorf("unknown language %q; %w", flags.Arg(0), errUsage)
	}
	if args[0] == "install" {
		return server.Install(options.Home, options.Runtime)
	}

	// One thread passes calls on fastest, since none has to wake another. An app's GOGC is meant for its own code.
	runtime.GOMAXPROCS(1)
	debug.SetGCPercent(50)
	ctx, stop := signal.NotifyContext(context.Background(), syscall.SIGTERM, syscall.SIGINT)
	defer stop()
	listener, err := net.Listen("tcp", *address)
	if err != nil {
		return err
	}
	return server.Serve(ctx, listener, options)
}
