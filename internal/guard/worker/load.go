package worker

import (
	"cmp"
	"fmt"
	"io"
	"regexp"
	"strconv"
	"strings"
	"syscall"
	"time"

	"functionapp.dev/operator/internal/guard"
	"functionapp.dev/operator/internal/guard/output"
)

const (
	// startTimeout is the least time that an interpreter gets to import its libraries, which is not the code's time.
	startTimeout = 20 * time.Second
	maxMessage   = 1000
)

// load has a worker load the code. It starts one if it is given none. A worker that fails is ended.
func (p *Pool) load(w *process) (*process, *guard.LoadError) {
	if p.app.Server != nil {
		return p.loadServer()
	}
	var err error
	if w == nil || w.alive.Err() != nil {
		w, err = p.start()
	}
	if err != nil {
		return nil, p.logFailure(report{LoadError: guard.LoadError{
			Message: fmt.Sprintf("the worker cannot start: %v; use a runtime image that can run %s code", err, p.runtime.Name),
		}})
	}
	go func() {
		_, _ = io.WriteString(w.stdin, p.order(w)) // A worker that cannot read it ends, which is reported.
		_ = w.stdin.Close()
	}()

	outcome, inTime := p.awaitLoad(w, max(p.app.LoadTimeout(), startTimeout), "check that the runtime image has the libraries of the stock one")
	if outcome.Event == "started" {
		outcome, inTime = p.awaitLoad(w, p.app.LoadTimeout(), "look for an exit at the top level")
	}
	if outcome.Event == "loaded" {
		w.traits = outcome.traits
		return w, nil
	}
	if !inTime {
		// The worker's answer to this says where it was.
		w.signal(interruptSignal)
		outcome, _ = p.awaitLoad(w, stopTimeout, "")
		if outcome.Reason != guard.LoadTimeout {
			outcome.Reason = guard.LoadTimeout
			outcome.Message = fmt.Sprintf("loading took longer than %s; raise loadTimeout, or move slow work from the top level into the function", p.app.LoadTimeout())
		}
	}
	w.signal(syscall.SIGKILL)
	return nil, p.logFailure(outcome)
}

// order is what a worker reads from its standard input: seven fields and then variables, each ended by a zero byte.
func (p *Pool) order(w *process) string {
	fields := []string{
		w.address, p.app.CodeDir, strings.TrimSpace(strings.ReplaceAll(p.app.Entrypoint, "\x00", "")),
		strconv.FormatInt(p.app.TimeoutMillis, 10), strconv.FormatInt(p.app.LoadTimeoutMillis, 10), strconv.FormatInt(p.app.MaxRequestBytes, 10),
		strconv.Itoa(p.app.Concurrency),
	}
	return strings.Join(append(fields, p.app.Variables...), "\x00") + "\x00"
}

// awaitLoad returns a worker's next report. For a worker that ends without a word, it makes one up that suggests the cure.
func (p *Pool) awaitLoad(w *process, timeout time.Duration, cure string) (_ report, inTime bool) {
	select {
	case r := <-w.progress:
		return r, true
	case <-time.After(timeout):
		return report{}, false
	case <-w.alive.Done():
	}
	lastOutput := w.awaitOutput()
	select {
	case r := <-w.progress:
		return r, true
	default:
		return report{LoadError: p.explainCrash(w.exit, lastOutput, cure)}, true
	}
}

func (p *Pool) explainCrash(exit guard.Restart, lastOutput, cure string) guard.LoadError {
	message := "while it loaded the code, the worker " + exit.Cause()
	if exit.Reason == guard.OutOfMemory {
		return guard.LoadError{Message: message}
	}
	var explained guard.LoadError
	if p.runtime.ExplainCrash != nil {
		explained = p.runtime.ExplainCrash(p.app.CodeDir, lastOutput)
	}
	explained.Message = cmp.Or(explained.Message, message+"; "+cure+quoteOutput(lastOutput))
	return explained
}

// stackFrame matches a line of a trace from Node.js, Java or .NET. Those come after the cause, and would push it out.
var stackFrame = regexp.MustCompile(`(?m)^[ \t]+at .*\n?`)

// quoteOutput continues a message with the end of a worker's output, if it has any.
func quoteOutput(output string) string {
	if output = strings.TrimSpace(stackFrame.ReplaceAllString(output, "")); output == "" {
		return ""
	}
	if cut := len(output) - maxMessage/2; cut > 0 {
		output = output[cut:]
		output = output[strings.Index(output, "\n")+1:]
	}
	return "; its last output was: " + output
}

// logFailure also makes the failure safe to show.
func (p *Pool) logFailure(r report) *guard.LoadError {
	shorten := func(text string) string { return output.Start(p.log.Clean(text), maxMessage) }
	if p.stopping.Err() == nil {
		p.log.Printf("cannot load the code%s: %s\n%s", at(r.LoadError), p.log.Clean(r.Message), p.log.Clean(r.Trace))
	}
	return &guard.LoadError{Reason: shorten(cmp.Or(r.Reason, guard.LoadFailed)), File: shorten(r.File), Line: r.Line, Message: shorten(r.Message)}
}

// at names a place in the user's code, if there is one.
func at(place guard.LoadError) string {
	if place.File == "" || place.Line == 0 {
		return ""
	}
	return fmt.Sprintf(" at %s:%d", place.File, place.Line)
}
