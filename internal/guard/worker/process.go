package worker

import (
	"context"
	"errors"
	"net"
	"os"
	"os/exec"
	"sync"
	"sync/atomic"
	"syscall"
	"time"

	"functionapp.dev/operator/internal/guard"
	"functionapp.dev/operator/internal/guard/output"
)

const (
	// interruptSignal asks a worker to stop its call or its load. SIGALRM is left to the user's code.
	interruptSignal = syscall.SIGXCPU
	// maxLastOutput is how much of a worker's standard error is kept, to explain a crash.
	maxLastOutput = 32 << 10
	// outputTimeout ends the wait for the rest of a worker's output, whose pipes a fork may keep open.
	outputTimeout = time.Second
	maxIdleConns  = 32
)

var errHung = errors.New("the worker hangs")

// traits are what a worker knows only once it has loaded the code.
type traits struct {
	WholeApp bool `json:"wholeApp"`
	// Concurrent says that it takes many calls at once: Threads of them, or any number if that is 0.
	Concurrent bool `json:"concurrent"`
	Threads    int  `json:"threads"`
	// Plain says that an ordinary HTTP server takes the calls, which does not say when one begins or ends.
	Plain bool `json:"plain"`
}

// command says how to start a worker, and where it will listen.
type command struct {
	args, env []string
	dir       string
	// network is unix, or tcp for an app's own server.
	network, address string
}

// process is one worker.
type process struct {
	command
	traits
	pid   int
	log   *output.Log
	stdin *os.File
	// progress carries the reports of the load.
	progress chan report
	// outputEnded is closed when all its pipes are.
	outputEnded chan struct{}

	// alive ends with the process, and exit is set by then.
	alive context.Context
	exit  guard.Restart
	// trusted ends with the process too, or earlier with errHung as its cause.
	trusted     context.Context
	cancelTrust context.CancelCauseFunc

	// lastBegun is when it last began a call, and interrupted says that it was asked to stop one since.
	lastBegun   atomic.Pointer[time.Time]
	interrupted atomic.Bool
	replies     atomic.Int64
	// blamed says that its end is counted among the errors already.
	blamed atomic.Bool

	mu         sync.Mutex
	idle       []*conn
	lastOutput []byte

	// These belong to the queue. offered says that it has been sent a call which it has not begun.
	calls   int
	offered bool
	// running counts the same calls, for those who wait for their end.
	running sync.WaitGroup
}

// startProcess starts a worker, which then waits for its order.
func startProcess(command command, log *output.Log, onReport func(*process, []byte) error) (*process, error) {
	path, err := exec.LookPath(command.args[0])
	if err != nil {
		return nil, err
	}
	// The worker's file descriptors 0 to 3, and the guard's ends of them.
	var theirs, ours [4]*os.File
	defer closeAll(&theirs)
	for fd := range theirs {
		if ours[fd], theirs[fd], err = os.Pipe(); err != nil {
			closeAll(&ours)
			return nil, err
		}
	}
	ours[0], theirs[0] = theirs[0], ours[0]

	p := &process{command: command, log: log, stdin: ours[0], progress: make(chan report, 2), outputEnded: make(chan struct{})}
	var exited context.CancelFunc
	p.alive, exited = context.WithCancel(context.Background())
	p.trusted, p.cancelTrust = context.WithCancelCause(p.alive)
	oomKillsBefore := oomKills()
	p.pid, err = children.start(path, command, theirs[:], func(status syscall.WaitStatus) {
		p.exit = explainExit(status, oomKills() > oomKillsBefore)
		exited()
	})
	if err != nil {
		exited()
		closeAll(&ours)
		return nil, err
	}
	context.AfterFunc(p.alive, p.cleanUp)
	go p.readOutput(ours[1], ours[2], ours[3], onReport)
	return p, nil
}

func closeAll(files *[4]*os.File) {
	for _, file := range files {
		_ = file.Close()
	}
}

func explainExit(status syscall.WaitStatus, oomKilled bool) guard.Restart {
	exit := guard.Restart{At: time.Now(), Reason: guard.Exit}
	switch {
	case !status.Signaled():
		exit.ExitCode = status.ExitStatus()
	case status.Signal() == syscall.SIGKILL && oomKilled:
		exit.Reason = guard.OutOfMemory
	default:
		exit.Signal = int(status.Signal())
	}
	return exit
}

func (p *process) isServer() bool { return p.network == "tcp" }

// signal reaches all of a server's processes, since its command may be a shell that passes none on.
func (p *process) signal(signal syscall.Signal) { children.signal(p.pid, signal, p.isServer()) }

// distrust has a worker that hangs replaced.
func (p *process) distrust() { p.cancelTrust(errHung) }

// kill ends a worker that hangs, and returns when it has ended.
func (p *process) kill() {
	p.distrust()
	p.signal(syscall.SIGKILL)
	<-p.alive.Done()
}

func (p *process) cleanUp() {
	_ = p.stdin.Close()
	if !p.isServer() {
		_ = os.Remove(p.address)
	}
	p.closeIdleConns()
}

func (p *process) readOutput(stdout, stderr, reports *os.File, onReport func(*process, []byte) error) {
	var reading sync.WaitGroup
	read := func(pipe *os.File, handle func([]byte)) {
		reading.Go(func() {
			defer pipe.Close()
			p.log.ReadLines(pipe, handle)
		})
	}
	read(stdout, func(line []byte) {
		if line = p.log.Write(p.log.Stdout, line); p.isServer() {
			p.remember(line) // Many servers log their errors there.
		}
	})
	read(stderr, func(line []byte) { p.remember(p.log.Write(p.log.Stderr, line)) })
	warn := sync.OnceFunc(func() { p.log.Printf("worker %d writes garbage to file descriptor 3, which is ignored", p.pid) })
	reading.Go(func() {
		defer reports.Close()
		p.log.ReadLinesUpTo(maxReport, reports, func(line []byte) {
			if err := onReport(p, line); err != nil {
				warn()
			}
		})
	})
	reading.Wait()
	close(p.outputEnded)
}

func (p *process) remember(line []byte) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.lastOutput = append(p.lastOutput, line...)
	p.lastOutput = p.lastOutput[max(0, len(p.lastOutput)-maxLastOutput):]
}

// awaitOutput is for a process that has ended. It returns the end of its standard error.
func (p *process) awaitOutput() string { return p.outputWithin(outputTimeout) }

func (p *process) outputWithin(timeout time.Duration) string {
	select {
	case <-p.outputEnded:
	case <-time.After(timeout):
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	return string(p.lastOutput)
}

// connect returns a connection on which no call is under way.
func (p *process) connect(timeout time.Duration) (*conn, error) {
	for c := p.takeIdle(); c != nil; c = p.takeIdle() {
		if !p.Plain || c.usable() {
			return c, nil
		}
		c.close()
	}
	dialed, err := net.DialTimeout(p.network, p.address, timeout)
	if err != nil {
		return nil, err
	}
	return newConn(p.alive, dialed.(socket)), nil
}

func (p *process) takeIdle() (c *conn) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if last := len(p.idle) - 1; last >= 0 {
		c, p.idle = p.idle[last], p.idle[:last]
	}
	return c
}

// reuse keeps a connection for a later call.
func (p *process) reuse(c *conn) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if len(p.idle) >= maxIdleConns || p.alive.Err() != nil {
		c.close()
		return
	}
	c.idleSince = time.Now()
	p.idle = append(p.idle, c)
}

func (p *process) closeIdleConns() {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, c := range p.idle {
		c.close()
	}
	p.idle = nil
}
