package worker

import (
	"os"
	"os/signal"
	"sync"
	"syscall"
)

// children waits for every child of this process. The guard is process 1, so those include the
// orphans that the user's code leaves behind. Nothing else in the program may wait for a child.
var children reaper

type reaper struct {
	mu     sync.Mutex
	onExit map[int]func(syscall.WaitStatus)
}

// start runs a program in a process group of its own, and calls onExit when it has ended.
func (r *reaper) start(path string, command command, files []*os.File, onExit func(syscall.WaitStatus)) (int, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.onExit == nil {
		r.onExit = map[int]func(syscall.WaitStatus){}
		ended := make(chan os.Signal, 1)
		signal.Notify(ended, syscall.SIGCHLD)
		go func() {
			for range ended {
				r.reap()
			}
		}()
	}
	child, err := os.StartProcess(path, command.args, &os.ProcAttr{Dir: command.dir, Env: command.env, Files: files, Sys: &syscall.SysProcAttr{Setpgid: true}})
	if err != nil {
		return 0, err
	}
	pid := child.Pid
	r.onExit[pid] = onExit
	_ = child.Release() // It cannot fail on Unix.
	return pid, nil
}

func (r *reaper) reap() {
	r.mu.Lock()
	defer r.mu.Unlock()
	for {
		var status syscall.WaitStatus
		pid, _ := syscall.Wait4(-1, &status, syscall.WNOHANG, nil)
		if pid <= 0 {
			return
		}
		if onExit := r.onExit[pid]; onExit != nil {
			delete(r.onExit, pid)
			_ = syscall.Kill(-pid, syscall.SIGKILL) // The processes that a worker started end with it.
			onExit(status)
		}
	}
}

// signal does nothing once the child has ended, when its number may be another's.
func (r *reaper) signal(pid int, signal syscall.Signal, wholeGroup bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.onExit[pid] == nil {
		return
	} else if wholeGroup {
		pid = -pid
	}
	_ = syscall.Kill(pid, signal)
}
