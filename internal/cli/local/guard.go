//go:build unix

package local

import (
	"context"
	"errors"
	"io"
	"net"
	"os"
	"os/signal"
	"syscall"

	"functionapp.dev/operator/internal/guard/output"
	"functionapp.dev/operator/internal/guard/server"
	"functionapp.dev/operator/internal/language/workers"
)

// guardName is the name under which the program starts a copy of itself, with a worker's name and a sandbox as its arguments.
// A guard needs its own process, since it waits for all children, and hands its variables and its folder on to the workers.
const guardName = "functionapp-guard"

// init turns the process into a guard if it was started as one. Unlike a call from main, this also works in test binaries.
func init() {
	if len(os.Args) != 3 || os.Args[0] != guardName {
		return
	}
	log, box := &output.Log{Stdout: os.Stdout, Stderr: os.Stderr}, sandbox(os.Args[2])
	if err := errors.Join(serveGuard(os.Args[1], box, log), box.remove()); err != nil {
		log.Printf("%v", err)
		os.Exit(1)
	}
	os.Exit(0)
}

// serveGuard serves on file descriptor 3. At SIGTERM it finishes its calls, as in a pod.
// When standard input ends, it does not wait for them. That also happens if the parent is killed, so nothing is left behind.
func serveGuard(worker string, box sandbox, log *output.Log) error {
	// The log's reader may go first.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	abandoned, abandon := context.WithCancel(context.Background())
	go func() {
		defer abandon()
		_, _ = io.Copy(io.Discard, os.Stdin)
	}()
	ctx, stop := signal.NotifyContext(abandoned, syscall.SIGTERM, syscall.SIGINT, syscall.SIGHUP)
	defer stop()

	inherited := os.NewFile(3, "listener")
	listener, err := net.FileListener(inherited)
	if err != nil {
		return err
	}
	_ = inherited.Close() // The listener has its own copy, which no worker inherits.
	runtime, _ := workers.Find(worker)
	if err := server.InstallWorker(box.home(), runtime); err != nil {
		return err
	}
	return server.Serve(ctx, listener, server.Options{
		Runtime: runtime, Home: box.home(), CodeDir: box.code(), TerminationLog: os.DevNull, Log: log, Abort: abandoned,
	})
}
