// Package worker runs the processes that hold the user's code, and hands calls to them.
package worker

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"
	"syscall"
	"time"

	"functionapp.dev/operator/internal/guard"
	"functionapp.dev/operator/internal/guard/faults"
	"functionapp.dev/operator/internal/guard/output"
)

const (
	// A worker that ends sooner than steadyAfter, and not in a call, is replaced only after a back-off.
	steadyAfter            = 10 * time.Second
	minBackoff, maxBackoff = 100 * time.Millisecond, 10 * time.Second
	// maxFailedLoads is how many loads in a row may fail before a pool that has no worker left gives up.
	maxFailedLoads = 3
)

// App is the code that a Pool serves.
type App struct {
	guard.Config
	CodeDir string
	// Variables are added to the container's own, as NAME=value.
	Variables []string
}

// Pool keeps an app's workers running. It is warm until Load is called.
type Pool struct {
	runtime guard.Runtime
	// filesDir holds the runtime's files, and socketDir the workers' sockets.
	filesDir, socketDir string
	log                 *output.Log
	app                 App
	queue               *queue
	faults              *faults.Book

	stopping context.Context
	stop     context.CancelFunc
	// lost is closed if the pool fails after it has loaded.
	lost    chan struct{}
	restart atomic.Pointer[guard.Restart]

	mu        sync.Mutex
	warm      *process
	processes map[*process]bool
	started   int
}

// NewPool starts an interpreter, so that it imports its libraries while the pod waits for its code.
func NewPool(runtime guard.Runtime, filesDir, socketDir string, log *output.Log) *Pool {
	p := &Pool{
		runtime: runtime, filesDir: filesDir, socketDir: socketDir, log: log,
		queue: newQueue(), faults: faults.NewBook(log), lost: make(chan struct{}), processes: map[*process]bool{},
	}
	p.stopping, p.stop = context.WithCancel(context.Background())
	if runtime.Interpreter != nil {
		p.warm, _ = p.start() // Load tries again, and reports the error.
	}
	return p
}

func (p *Pool) start() (*process, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.stopping.Err() != nil {
		return nil, errors.New("the pod is stopping")
	}
	p.started++
	command, err := p.command()
	if err != nil {
		return nil, err
	}
	w, err := startProcess(command, p.log, p.handleReport)
	if err != nil {
		return nil, err
	}
	p.processes[w] = true
	go func() {
		<-w.alive.Done()
		w.awaitOutput()
		p.mu.Lock()
		defer p.mu.Unlock()
		delete(p.processes, w)
	}()
	return w, nil
}

func (p *Pool) command() (command, error) {
	if p.app.Server != nil {
		return p.app.serverCommand()
	}
	c := command{env: os.Environ(), network: "unix", address: filepath.Join(p.socketDir, fmt.Sprint(p.started))}
	if p.runtime.Interpreter == nil {
		// Go reads the first variable of a name.
		c.args, c.env = []string{filepath.Join(p.app.CodeDir, p.runtime.Main)}, slices.Concat(p.app.Variables, c.env)
		return c, nil
	}
	// An interpreter gets the app's variables only with its order, so that a warm one is like all others.
	c.args = append(slices.Clone(p.runtime.Interpreter), filepath.Join(p.filesDir, p.runtime.Main))
	if p.restart.Load() != nil {
		c.args = append(c.args, "replacement")
	}
	return c, nil
}

// Load starts to load an app, and returns at once. It may be called once, before any call.
func (p *Pool) Load(app App) {
	p.mu.Lock()
	p.app = app
	p.mu.Unlock()
	go func() {
		// The first loads alone, so that a waiting call need not share the CPU, and broken code fails once.
		first := p.launch(p.warm)
		if first == nil {
			return
		}
		workers, callsEach := max(app.Concurrency, 1), 1
		if p.runtime.Concurrent || first.Concurrent {
			workers, callsEach = 1, cmp.Or(app.Concurrency, max(first.Threads, 0))
		}
		p.queue.describe(callsEach, workers*callsEach, first.WholeApp)
		var rest sync.WaitGroup
		for range workers - 1 {
			rest.Go(func() { p.launch(nil) })
		}
		rest.Wait()
		p.queue.markLoaded()
	}()
}

// launch loads one of the pool's first workers, or returns nil. If any of them fails, the app does: it may not fit in the pod's memory, say.
func (p *Pool) launch(warm *process) *process {
	w, failure := p.load(warm)
	if failure != nil {
		p.queue.fail(failure)
		return nil
	}
	p.queue.add(w)
	go p.supervise(w)
	return w
}

// Fail stands in for Load, for an app that cannot be set up.
func (p *Pool) Fail(message string) {
	p.queue.fail(p.logFailure(report{LoadError: guard.LoadError{Message: message}}))
}

// supervise replaces a worker whenever it ends or hangs.
func (p *Pool) supervise(w *process) {
	var backoff time.Duration
	for w != nil {
		loadedAt := time.Now()
		<-w.trusted.Done()
		p.queue.remove(w)
		if p.stopping.Err() != nil || p.queue.failure() != nil {
			return
		}
		p.retire(w)
		// Callers limit how often their calls can end a worker, and a back-off would let one of them hold up all others.
		if w.lastBegun.Load() != nil || time.Since(loadedAt) > steadyAfter {
			backoff = 0
		} else {
			backoff = longer(backoff)
		}
		w = p.replace(backoff)
	}
}

func longer(backoff time.Duration) time.Duration { return min(max(2*backoff, minBackoff), maxBackoff) }

// retire records why a worker is replaced.
func (p *Pool) retire(w *process) {
	restart := guard.Restart{At: time.Now(), Reason: guard.Hang}
	switch {
	case errors.Is(context.Cause(w.trusted), errHung) && w.isServer():
		w.kill() // Its replacement needs the port.
	case errors.Is(context.Cause(w.trusted), errHung):
		go p.endHung(w)
	case w.interrupted.Load() && w.exit.Reason == guard.Exit && w.exit.ExitCode == 0 && w.exit.Signal == 0:
		return // That is one way to stop a call.
	default:
		restart = w.exit
	}
	p.restart.Store(&restart)
	go p.countIdleCrash(w)
	p.log.Printf("replacing worker %d, which %s", w.pid, restart.Cause())
}

// endHung kills a worker once its other calls are done. It does not wait for a WebSocket, nor for a worker that begins no call.
func (p *Pool) endHung(w *process) {
	defer time.AfterFunc(p.app.Timeout()+stopTimeout, w.kill).Stop()
	defer time.AfterFunc(reactionTimeout, func() {
		if p.queue.isOffered(w) {
			w.kill()
		}
	}).Stop()
	w.running.Wait()
	w.kill()
}

// replace returns a worker that takes calls, or nil if the pool has stopped or given up.
func (p *Pool) replace(backoff time.Duration) *process {
	for failed := 1; ; failed++ {
		select {
		case <-time.After(backoff):
		case <-p.stopping.Done():
			return nil
		}
		w, failure := p.load(nil)
		if failure == nil {
			p.queue.add(w)
			return w
		}
		if failed >= maxFailedLoads && p.stopping.Err() == nil && p.queue.failIfEmpty(failure) {
			close(p.lost)
			return nil
		}
		backoff = longer(backoff)
	}
}

// Settled is closed when the state is no longer Loading.
func (p *Pool) Settled() <-chan struct{} { return p.queue.settled }

// Lost is closed if the last worker has ended and no other can load the code.
func (p *Pool) Lost() <-chan struct{} { return p.lost }

// Report fills in what the pool knows.
func (p *Pool) Report() guard.Report {
	report := p.queue.report()
	report.Restart = p.restart.Load()
	return report
}

// Errors returns the exceptions, timeouts and crashes of the last hour.
func (p *Pool) Errors() []guard.ErrorGroup { return p.faults.Groups() }

// Stop ends all workers, and returns when their output is in the log. Those that have loaded may clean up first.
func (p *Pool) Stop() {
	p.mu.Lock()
	p.stop()
	all := slices.Collect(maps.Keys(p.processes))
	p.mu.Unlock()

	var ending sync.WaitGroup
	for _, w := range all {
		ending.Go(func() {
			w.closeIdleConns()
			w.signal(syscall.SIGTERM)
			select {
			case <-w.alive.Done():
			case <-time.After(guard.CleanUpTimeout):
				w.signal(syscall.SIGKILL)
			}
			w.awaitOutput()
		})
	}
	ending.Wait()
}
