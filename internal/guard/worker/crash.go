package worker

import (
	"context"
	"errors"
	"strings"
	"time"

	"functionapp.dev/operator/internal/guard"
	"functionapp.dev/operator/internal/guard/faults"
)

// lastWordsTimeout is how long a crash waits for the rest of its worker's output and reports.
const lastWordsTimeout = 100 * time.Millisecond

// suspectCrash follows a connection that broke. If that was the worker's end, the call counts as a crash.
func (c *Call) suspectCrash() {
	w := c.worker
	w.running.Add(1)
	c.pool.faults.Inquire(func() {
		defer w.running.Done()
		select {
		case <-w.alive.Done():
			c.pool.countCrash(w, c.about)
		case <-time.After(faults.Patience):
		}
	})
}

// countIdleCrash counts the end of a worker that no call has been counted for.
func (p *Pool) countIdleCrash(w *process) {
	<-w.alive.Done()
	w.running.Wait()
	if !w.blamed.Load() {
		p.countCrash(w, faults.Call{})
	}
}

// countCrash is for a worker that has ended.
func (p *Pool) countCrash(w *process, call faults.Call) {
	w.blamed.Store(true)
	output, restart := w.outputWithin(lastWordsTimeout), w.exit
	if errors.Is(context.Cause(w.trusted), errHung) {
		restart = guard.Restart{Reason: guard.Hang}
	}
	fault := faults.Fault{ErrorKind: guard.ErrorKind{Type: restart.Reason}, Message: "the worker " + restart.Cause(), Call: call}
	if restart.Reason == guard.Exit {
		if p.runtime.ExplainCrash != nil {
			place := p.runtime.ExplainCrash(p.app.CodeDir, output)
			fault.File, fault.Line = place.File, place.Line
		}
		// Older output has least to do with the crash. It was redacted as it came, so it can be cut.
		if cut := len(output) - guard.MaxTraceback; cut > 0 {
			output = output[cut+strings.Index(output[cut:], "\n")+1:]
		}
		fault.Traceback = output
	}
	p.faults.Crash(fault)
}
