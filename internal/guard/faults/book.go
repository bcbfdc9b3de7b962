// Package faults logs a pod's exceptions, timeouts and crashes, and counts them by kind in bounded memory.
package faults

import (
	"fmt"
	"maps"
	"slices"
	"sync"
	"time"

	"functionapp.dev/operator/internal/guard"
	"functionapp.dev/operator/internal/guard/output"
)

const (
	// Patience is how long the cause of a failed call is waited for.
	Patience = 300 * time.Millisecond
	// maxRemembered is how many failed calls are kept from counting twice.
	maxRemembered = 4096
)

// Fault is one error, in its source's own words.
type Fault struct {
	guard.ErrorKind
	Message, Traceback string
	Call               Call
}

// Book counts each call once, however many reports there are of it.
type Book struct {
	log *output.Log

	mu     sync.Mutex
	groups groups
	// counted holds the last calls that have failed, and order is a ring of their numbers.
	counted map[uint64]verdict
	order   []uint64
	next    int
	// stops holds the calls of which only one of the guard and the worker has yet said that they timed out.
	stops map[uint64]*stop
	// inquiries holds a channel for each cause that is still being looked for.
	inquiries map[chan struct{}]bool
}

type verdict uint8

const (
	final verdict = iota + 1
	// unplaced is a Timeout to which a worker can still give a place.
	unplaced
)

// NewBook returns an empty Book.
func NewBook(log *output.Log) *Book {
	return &Book{log: log, groups: groups{}, counted: map[uint64]verdict{}, stops: map[uint64]*stop{}, inquiries: map[chan struct{}]bool{}}
}

// Exception logs and counts an uncaught exception.
func (b *Book) Exception(fault Fault) {
	last, traceback := b.clean(fault)
	b.log.Entry(fmt.Sprintf("the function failed%s with %s%s", at(last.ErrorKind), last.Type, fault.Call.label(b.log)), traceback)
	b.count(fault.Call, last)
}

// Crash counts the end of a worker, or a call that it has cost.
func (b *Book) Crash(fault Fault) {
	last, _ := b.clean(fault)
	b.count(fault.Call, last)
}

func (b *Book) count(call Call, last guard.ErrorGroup) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if call.Number == 0 || b.claim(call.Number, final) {
		b.groups.add(last)
	}
}

// claim reports whether this is the first that is heard of a call's failure.
func (b *Book) claim(number uint64, v verdict) bool {
	if b.counted[number] != 0 {
		return false
	}
	if len(b.order) < maxRemembered {
		b.order = append(b.order, number)
	} else {
		delete(b.counted, b.order[b.next])
		b.order[b.next], b.next = number, (b.next+1)%maxRemembered
	}
	b.counted[number] = v
	return true
}

// clean returns a fault as it is kept, and its whole traceback for the log.
func (b *Book) clean(fault Fault) (_ guard.ErrorGroup, traceback string) {
	start := func(text string, limit int) string { return output.Start(b.log.Clean(text), limit) }
	traceback = b.log.Clean(fault.Traceback)
	return guard.ErrorGroup{
		ErrorKind: guard.ErrorKind{Type: start(fault.Type, guard.MaxErrorType), File: start(fault.File, guard.MaxErrorFile), Line: max(fault.Line, 0)},
		Message:   start(fault.Message, guard.MaxErrorMessage),
		Traceback: output.Ends(traceback, guard.MaxTraceback),
		RequestID: start(fault.Call.RequestID, MaxRequestID),
	}, traceback
}

func at(kind guard.ErrorKind) string {
	if kind.File == "" {
		return ""
	}
	return fmt.Sprintf(" at %s:%d", kind.File, kind.Line)
}

// Inquire looks for a cause in the background, so that the caller's reply does not wait for it. Groups does.
func (b *Book) Inquire(look func()) {
	done := make(chan struct{})
	b.mu.Lock()
	defer b.mu.Unlock()
	b.inquiries[done] = true
	go func() {
		defer close(done)
		look()
		b.mu.Lock()
		defer b.mu.Unlock()
		delete(b.inquiries, done)
	}()
}

// Groups returns the errors, commonest first, with those of the calls that have just been answered.
func (b *Book) Groups() []guard.ErrorGroup {
	b.mu.Lock()
	open := slices.Collect(maps.Keys(b.inquiries))
	b.mu.Unlock()
	for _, done := range open {
		<-done
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.groups.list()
}
