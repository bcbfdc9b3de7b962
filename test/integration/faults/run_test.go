package faults

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"k8s.io/apimachinery/pkg/types"
)

// fault is what happens at a write.
type fault string

const (
	none fault = "no fault"
	// crash lets the write through, and nothing after it until the operator has been started anew.
	crash fault = "a crash"
	// outage is a crash after which the operator stays away for outageLength.
	outage fault = "a long outage"
	// refusal fails the write.
	refusal fault = "a failed write"
	// lostReply lets the write through, and tells the operator that it failed.
	lostReply fault = "a lost reply"
	// staleCache lets the write through, and keeps it and all later changes of its kind from the operator's cache for some passes.
	staleCache fault = "a stale cache"
)

// write names one by what it does and not by its place, which a fault may shift.
type write struct {
	// action is the method and the resource.
	action string
	// nth counts those of that action that have taken effect in the steps of when, from 1.
	nth int
}

// run is a scenario under a fault.
type run struct {
	place
	scenario *scenario
	fault    fault
	aimsAt   func(write) bool

	// writing gives the writes an order, since two controllers can make them.
	writing sync.Mutex
	lag     lag

	mu                      sync.Mutex
	armed, cutOff, finished bool
	writes, struck          []write
	// answers are the statuses that a caller got, without repeats.
	answers []int
	// controllers says whose each pass is.
	controllers map[types.UID]string
	journal     []string
	err         error
}

var (
	runs      sync.Map
	runsMade  atomic.Int32
	runsPlace = regexp.MustCompile(`run-\d{4}`)
)

func newRun(s *scenario, f fault, aimsAt func(write) bool) *run {
	r := &run{
		place: place(fmt.Sprintf("run-%04d", runsMade.Add(1))), scenario: s, fault: f, aimsAt: aimsAt,
		controllers: map[types.UID]string{},
	}
	runs.Store(r.place, r)
	return r
}

// runNamedIn returns the run whose namespace a path or an object mentions, or nil.
func runNamedIn(text string) *run {
	found, _ := runs.Load(place(runsPlace.FindString(text)))
	r, _ := found.(*run)
	return r
}

func (r *run) locked(do func()) {
	r.mu.Lock()
	defer r.mu.Unlock()
	do()
}

// next names the write that an action would be now. The caller holds mu.
func (r *run) next(action string) write {
	w := write{action, 1}
	for slices.Contains(r.writes, w) {
		w.nth++
	}
	return w
}

func (r *run) play() {
	err := r.take(r.scenario.given)
	if err == nil {
		r.locked(func() { r.armed, r.journal = true, nil })
		err = r.take(r.scenario.when)
	}
	r.writing.Lock() // The last write can show before it is answered.
	defer r.writing.Unlock()
	r.locked(func() { r.armed, r.finished, r.err = false, true, err })
	r.lag.end()
}

func (r *run) take(steps []step) error {
	for _, step := range steps {
		r.call()
		if err := step.change(r.place); err != nil {
			return err
		}
		for start := time.Now(); ; time.Sleep(pollInterval) {
			err := step.awaited(r.place)
			r.call()
			if err == nil {
				break
			} else if time.Since(start) > patience {
				return err
			}
			if r.lag.needsPass() {
				r.poke()
			}
		}
	}
	return nil
}

func (r *run) call() {
	r.locked(func() { r.answers = slices.Compact(append(r.answers, kit.Fission.Get(r.path()).Status)) })
}

// poke makes the controllers look again, as any event beside the held ones would.
func (r *run) poke() {
	label := fmt.Sprintf(`metadata: {labels: {poked: "%d"}}`, time.Now().UnixNano())
	// Either may not exist.
	_, _ = patch(r.namespace(), label), patch(r.tenant(), label)
}

func (r *run) note(format string, args ...any) {
	r.locked(func() { r.journal = append(r.journal, time.Now().Format("04:05.000 ")+fmt.Sprintf(format, args...)) })
}

func (r *run) String() (story string) {
	r.locked(func() {
		story = fmt.Sprintf("%s in %s, with %s:\n  %s\n", r.scenario.name, r.place, r.fault, strings.Join(r.journal, "\n  "))
	})
	return story
}
