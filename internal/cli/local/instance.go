//go:build unix

package local

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"sync"
	"syscall"
	"time"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/internal/fission"
	"functionapp.dev/operator/internal/guard"
	"functionapp.dev/operator/internal/guard/probe"
)

// instance is a guard that serves one save.
type instance struct {
	revision  string
	routes    []v1alpha1.RouteStatus
	address   string
	transport *http.Transport
	guard     *os.Process
	// lifeline is the guard's standard input, at whose end it stops at once.
	lifeline io.Closer
	// ended is closed when the guard and its sandbox are gone.
	ended chan struct{}
	// unanswered counts the calls that the router has given it, and whose replies have not begun.
	unanswered sync.WaitGroup
}

// start returns an instance that has loaded the app. Otherwise it leaves nothing behind.
func start(ctx context.Context, a *app, revision string, out, errOut io.Writer) (*instance, error) {
	box, err := newSandbox()
	if err != nil {
		return nil, err
	}
	i := &instance{
		revision: revision, routes: routesOf(&a.FunctionApp), ended: make(chan struct{}),
		transport: &http.Transport{DisableCompression: true, MaxIdleConnsPerHost: 64, ExpectContinueTimeout: time.Second},
	}
	s := &setup{app: a, box: box, env: machineEnv(box)}
	if err = s.prepare(ctx, revision); err == nil {
		err = i.startGuard(s, out, errOut)
	}
	if err != nil {
		return nil, errors.Join(err, box.remove())
	}
	failure, err := i.awaitLoad(ctx, fission.ProbeToken(&a.FunctionApp, revision))
	if failure == nil && err == nil {
		return i, nil
	}
	if failure != nil {
		err = s.explain(ctx, failure)
	}
	_ = i.lifeline.Close()
	<-i.ended
	return nil, err
}

func (i *instance) startGuard(s *setup, out, errOut io.Writer) error {
	program, err := os.Executable()
	if err != nil {
		return err
	}
	listener, err := listen(0)
	if err != nil {
		return err
	}
	defer listener.Close()
	socket, err := listener.(*net.TCPListener).File()
	if err != nil {
		return err
	}
	defer socket.Close()
	command := &exec.Cmd{
		Path: program, Args: []string{guardName, s.language.Worker.Name, string(s.box)}, Dir: s.box.image(), Env: s.environ(),
		Stdout: out, Stderr: errOut, ExtraFiles: []*os.File{socket},
		// The terminal's Ctrl-C must not reach it before its calls have.
		SysProcAttr: &syscall.SysProcAttr{Setsid: true},
	}
	if i.lifeline, err = command.StdinPipe(); err != nil {
		return err
	}
	if err := command.Start(); err != nil {
		return fmt.Errorf("the guard cannot start: %w", err)
	}
	i.guard, i.address = command.Process, listener.Addr().String()
	go func() {
		defer close(i.ended)
		_ = command.Wait() // It has logged why it ended.
		i.transport.CloseIdleConnections()
		_ = s.box.remove() // A guard that was killed has not.
	}()
	return nil
}

// awaitLoad has the guard load the code, and returns why it could not.
func (i *instance) awaitLoad(ctx context.Context, token string) (*v1alpha1.Failure, error) {
	client, url := probe.NewClient((&net.Dialer{}).DialContext), "http://"+i.address
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, url+"/v2/specialize", nil)
	if err != nil {
		return nil, err
	}
	if response, err := client.Do(request); err == nil {
		_ = response.Body.Close() // The probe shows the outcome.
	}
	for {
		// While the code loads, the guard holds each probe for a moment.
		switch report := probe.DetailsAt(ctx, client, url, token); {
		case report == nil:
			return nil, errors.New("the guard ended before the code had loaded")
		case report.State == guard.Loaded:
			return nil, nil
		case report.Error != nil:
			e := report.Error
			return &v1alpha1.Failure{Reason: e.Reason, File: e.File, Line: int32(e.Line), Message: e.Message}, nil
		}
	}
}

// stop returns at once. The guard finishes its calls first.
func (i *instance) stop() { _ = i.guard.Signal(syscall.SIGTERM) }
