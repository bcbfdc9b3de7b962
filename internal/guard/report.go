package guard

import (
	"fmt"
	"syscall"
	"time"
)

// State says whether the user's code has loaded.
type State string

// The states that a guard reports.
const (
	Loading State = "loading"
	Loaded  State = "loaded"
	Failed  State = "failed"
)

// Report is a guard's answer to a probe: status 200 when Loaded, else 503. At ReadyPath, it also takes a worker to get 200.
// Fields are only ever added, because a new operator drains the pods of an old one.
type Report struct {
	State    State  `json:"state"`
	Revision string `json:"revision"`
	// InFlight counts calls that have arrived and are not yet answered. Waiting counts those of them that are in the queue.
	InFlight int `json:"inFlight"`
	Waiting  int `json:"waiting,omitempty"`
	// Workers counts the processes that take calls.
	Workers int `json:"workers,omitempty"`
	// Concurrency is how many calls the pod runs at a time, or 0 for any number.
	Concurrency int `json:"concurrency,omitempty"`
	// WholeApp says that the code routes its own paths, as a function does not.
	WholeApp bool `json:"wholeApp,omitempty"`
	// BusyMillis adds up the time that calls have been in flight. Its rise over that of UptimeMillis is the mean of InFlight.
	BusyMillis   int64 `json:"busyMillis,omitempty"`
	UptimeMillis int64 `json:"uptimeMillis,omitempty"`
	// SinceShedMillis is how long ago a call last got 503 Overloaded, or 0 if none has.
	SinceShedMillis int64 `json:"sinceShedMillis,omitempty"`
	// Error is set when State is Failed.
	Error *LoadError `json:"error,omitempty"`
	// Restart is the latest replacement of a worker.
	Restart *Restart `json:"restart,omitempty"`
	// Details is set at DetailsPath, and Mirror at MirrorPath.
	Details *Details      `json:"details,omitempty"`
	Mirror  *MirrorResult `json:"mirror,omitempty"`
}

// The reasons of a LoadError that the guard gives itself. Workers also give SyntaxError and EntrypointNotFound.
const (
	LoadFailed  = "LoadFailed"
	LoadTimeout = "LoadTimeout"
)

// LoadError says why code cannot be served.
type LoadError struct {
	// Reason is SyntaxError, EntrypointNotFound, LoadFailed or LoadTimeout.
	Reason string `json:"reason"`
	// File is relative to the user's code.
	File    string `json:"file,omitempty"`
	Line    int    `json:"line,omitempty"`
	Message string `json:"message"`
}

// The reasons of a Restart.
const (
	Exit        = "Exit"
	OutOfMemory = "OutOfMemory"
	Hang        = "Hang"
)

// Restart says why a worker ended. It holds no text of the worker's, so that it is safe to show.
type Restart struct {
	At time.Time `json:"at"`
	// Reason is Exit, OutOfMemory or Hang.
	Reason string `json:"reason"`
	// An Exit has the Signal that ended the worker, or else its ExitCode.
	ExitCode int `json:"exitCode,omitempty"`
	Signal   int `json:"signal,omitempty"`
}

// Cause completes a sentence that starts with "the worker".
func (r Restart) Cause() string {
	switch {
	case r.Reason == OutOfMemory:
		return "ran out of memory; use less, lower scaling.concurrency, or raise resources.limits.memory"
	case r.Reason == Hang:
		return "hung past its timeout in code that cannot be interrupted"
	case r.Signal != 0:
		return fmt.Sprintf("was ended by signal %d (%v)", r.Signal, syscall.Signal(r.Signal))
	}
	return fmt.Sprintf("exited with code %d", r.ExitCode)
}
