package faults

import (
	"time"

	"functionapp.dev/operator/internal/guard"
)

// maxStops bounds the tracebacks that wait for the guard's word.
const maxStops = 64

var unplacedTimeout = guard.ErrorKind{Type: guard.Timeout}

// stop joins the guard's word that a call has timed out to the worker's word of where it was. Either may come first.
type stop struct {
	// reported is closed when where is set.
	reported chan struct{}
	where    *guard.ErrorGroup
}

// Timeout logs and counts a call that has run past its limit. It gives the worker a moment to say where.
func (b *Book) Timeout(call Call, limit time.Duration) {
	last, _ := b.clean(timeoutOf(Fault{Call: call}, limit))
	call.Log(b.log, "a call ran past its timeout of %s", limit)
	b.mu.Lock()
	first, s := b.claim(call.Number, unplaced), b.stops[call.Number]
	if first && s == nil {
		s = &stop{reported: make(chan struct{})}
		b.stops[call.Number] = s
	}
	b.mu.Unlock()
	if !first {
		return
	}
	b.Inquire(func() {
		select {
		case <-s.reported:
		case <-time.After(Patience):
		}
		b.mu.Lock()
		defer b.mu.Unlock()
		delete(b.stops, call.Number)
		if s.where != nil {
			last = *s.where
			b.settle(call.Number)
		}
		b.groups.add(last)
	})
}

// Stopped logs where a worker has stopped code. That counts only as the place of a Timeout, since a worker also stops what a caller has left.
func (b *Book) Stopped(fault Fault, limit time.Duration) {
	where, traceback := b.clean(timeoutOf(fault, limit))
	b.log.Entry("stopped a call"+at(where.ErrorKind)+fault.Call.label(b.log), traceback)
	number := fault.Call.Number
	b.mu.Lock()
	defer b.mu.Unlock()
	switch s := b.stops[number]; {
	case s != nil && s.where == nil:
		s.where = &where
		close(s.reported)
	case s != nil:
	case b.counted[number] == unplaced:
		b.settle(number)
		b.groups.takeBack(unplacedTimeout)
		b.groups.add(where)
	case number != 0 && b.counted[number] == 0 && len(b.stops) < maxStops:
		s = &stop{reported: make(chan struct{}), where: &where}
		close(s.reported)
		b.stops[number] = s
		time.AfterFunc(Patience, func() {
			b.mu.Lock()
			defer b.mu.Unlock()
			delete(b.stops, number)
		})
	}
}

func (b *Book) settle(number uint64) {
	if b.counted[number] == unplaced {
		b.counted[number] = final
	}
}

func timeoutOf(fault Fault, limit time.Duration) Fault {
	fault.Type, fault.Message = guard.Timeout, "the call ran past its timeout of "+limit.String()
	return fault
}
