package worker

import (
	"cmp"
	"encoding/json"
	"errors"
	"strings"

	"functionapp.dev/operator/internal/guard"
	"functionapp.dev/operator/internal/guard/faults"
)

// maxReport holds five texts of 8,000 characters, which is where workers cut them, however they are escaped.
const maxReport = 512 << 10

// report is one line that a worker writes to its file descriptor 3.
type report struct {
	// Event is started, loaded, failed, exception or stopped.
	Event string `json:"event"`
	guard.LoadError
	Type  string `json:"type"`
	Trace string `json:"trace"`
	// Call is the header that came with the call: four fields for the worker, and then the call's tag.
	Call string `json:"call"`
	traits
}

func (r report) fault() faults.Fault {
	fault := faults.Fault{ErrorKind: guard.ErrorKind{Type: cmp.Or(r.Type, "Error"), File: r.File, Line: r.Line}, Message: r.Message, Traceback: r.Trace}
	if fields := strings.SplitN(r.Call, " ", 5); len(fields) == 5 {
		fault.Call = faults.ParseTag(fields[4])
	}
	return fault
}

func (p *Pool) handleReport(w *process, line []byte) error {
	var r report
	if err := json.Unmarshal(line, &r); err != nil {
		return err
	}
	switch r.Event {
	case "started", "loaded", "failed":
		select {
		case w.progress <- r:
		default: // Nobody waits for these once the load is over.
		}
	case "exception":
		p.faults.Exception(r.fault())
	case "stopped":
		p.mu.Lock() // A warm worker reports from before Load.
		timeout := p.app.Timeout()
		p.mu.Unlock()
		p.faults.Stopped(r.fault(), timeout)
	default:
		return errors.New("unknown event")
	}
	return nil
}
