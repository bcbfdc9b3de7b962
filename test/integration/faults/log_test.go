package faults

import (
	"errors"

	"github.com/go-logr/logr"
	"k8s.io/apimachinery/pkg/types"
)

// operatorLog sorts the operator's log into the runs' journals. It also tells a run of
// each pass, which shows nowhere else if it reads only caches and finds nothing to do.
type operatorLog struct {
	run        *run
	controller string
	pass       types.UID
}

func (operatorLog) Init(logr.RuntimeInfo) {}

func (l operatorLog) Enabled(int) bool { return l.run != nil }

func (l operatorLog) WithName(string) logr.LogSink { return l }

func (l operatorLog) WithValues(pairs ...any) logr.LogSink {
	for i := 0; i+1 < len(pairs); i += 2 {
		switch text, _ := pairs[i+1].(string); pairs[i] {
		case "controller":
			l.controller = text
		case "reconcileID":
			l.pass, _ = pairs[i+1].(types.UID)
		case "namespace", "name":
			if l.run == nil && (l.controller == "functionapp" || l.controller == "functiontenant") {
				l.run = runNamedIn(text)
			}
		}
	}
	return l
}

func (l operatorLog) Info(level int, message string, _ ...any) {
	if message == "Reconciling" {
		l.run.locked(func() { l.run.controllers[l.pass] = l.controller })
		l.run.lag.notePass(l.controller)
	} else if level == 0 {
		l.run.note("%s", message)
	}
}

func (l operatorLog) Error(err error, message string, _ ...any) {
	if l.run != nil && !errors.Is(err, errCutOff) {
		l.run.note("%s: %v", message, err)
	}
}
