//go:build unix

package local

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"slices"
	"strconv"
	"sync"
	"syscall"
	"time"

	"functionapp.dev/operator/internal/cli/watcher"
)

// runner loads each save, and moves the calls to it.
type runner struct {
	Options
	url    string
	router *router
	// attempts counts the saves that were tried, and loads those that have served.
	attempts, loads int
	// notes are those of the last save. Each is shown once.
	notes []string
	// instances waits for every guard to end.
	instances sync.WaitGroup
}

// Run serves the folder until ctx ends, and then until its calls are done.
func Run(ctx context.Context, options Options) error {
	if err := watcher.CheckFolder(options.Folder); err != nil {
		return err
	}
	if _, err := readVariables(options.EnvFiles, options.Pack.Env); err != nil {
		return err
	}
	listener, err := listen(options.Port)
	if err != nil {
		return err
	}
	r := &runner{Options: options, url: "http://" + listener.Addr().String(), router: newRouter()}
	front := &http.Server{Handler: r.router, ReadHeaderTimeout: time.Minute, ErrorLog: log.New(io.Discard, "", 0)}
	go func() { _ = front.Serve(listener) }() // It returns only at the Shutdown below.

	err = watcher.Watcher{Folder: r.Folder, Files: r.EnvFiles, Outputs: r.Pack.Outputs}.Run(ctx, r.reload)
	r.router.fail("kubectl fnapp run is stopping")
	r.router.switchTo(nil)
	defer time.AfterFunc(time.Second, func() { r.Say("Waiting for the app's calls to end. Press Ctrl-C again to stop at once.") }).Stop()
	closing, cancel := context.WithCancel(context.WithoutCancel(ctx))
	go func() {
		r.instances.Wait()
		time.AfterFunc(time.Second, cancel) // A caller who reads no more must not keep the command.
	}()
	_ = front.Shutdown(closing)
	r.instances.Wait()
	return err
}

func listen(port int) (net.Listener, error) {
	if port < 0 || port > 65535 {
		return nil, fmt.Errorf("--port is %d; choose one from 1 to 65535, or 0 for any free port", port)
	}
	listener, err := net.Listen("tcp", net.JoinHostPort("127.0.0.1", strconv.Itoa(port)))
	switch {
	case errors.Is(err, syscall.EADDRINUSE):
		return nil, fmt.Errorf("port %d is in use by another program; stop that, or choose another port with --port, or any free one with --port 0", port)
	case errors.Is(err, syscall.EACCES):
		return nil, fmt.Errorf("only root may listen on port %d; choose one above 1023 with --port", port)
	}
	return listener, err
}

// reload returns an error only if the machine cannot run the app at all, which no save would change.
func (r *runner) reload(ctx context.Context) error {
	r.attempts++
	began := time.Now()
	loaded, err := r.load(ctx)
	if err == nil {
		r.loads++
		r.router.switchTo(loaded)
		r.instances.Go(func() { r.awaitEnd(loaded) })
		r.Say(fmt.Sprintf("Serving %s at %s%s (loaded in %.1fs)", loaded.revision, r.url, loaded.routes[0].Path, time.Since(began).Seconds()))
		return nil
	}
	if ctx.Err() != nil {
		return nil //nolint:nilerr // The load was abandoned.
	}
	if _, isMissing := errors.AsType[missingTool](err); isMissing && r.attempts == 1 {
		return err
	}
	r.router.fail(err.Error())
	r.Say("error: " + err.Error())
	if serving := r.router.serving(); serving != nil {
		r.Say(serving.revision + " keeps serving. Save to try again.")
	} else {
		r.Say("Nothing is served at " + r.url + " yet. Save to try again.")
	}
	return nil
}

func (r *runner) load(ctx context.Context) (*instance, error) {
	app, notes, err := readApp(ctx, r.Options)
	for _, note := range notes {
		if !slices.Contains(r.notes, note) {
			r.Say(note)
		}
	}
	if err != nil {
		r.notes = append(r.notes, notes...)
		return nil, err
	}
	r.notes = notes
	return start(ctx, app, fmt.Sprint(app.Name, "-", r.loads+1), r.Out, r.ErrOut)
}

// awaitEnd also notices a guard that gives up. In a cluster, the kubelet would restart it.
func (r *runner) awaitEnd(i *instance) {
	<-i.ended
	if message := i.revision + " has ended, and its log says why"; r.router.drop(i, message) {
		r.Say("error: " + message + ". Save to load the code again.")
	}
}
