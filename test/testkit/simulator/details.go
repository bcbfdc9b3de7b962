package simulator

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"time"

	"functionapp.dev/operator/internal/guard"
)

// details is what a pod's guard knows of its calls. Fission.mu guards it.
type details struct {
	calls  int
	errors map[guard.ErrorKind]seen[guard.ErrorGroup]

	order  seen[guard.MirrorOrder]
	mirror guard.MirrorResult
}

type seen[T any] struct {
	last T
	at   time.Time
}

// run gives a call its id, and decides whether it fails.
func (d *details) run(behaviour Behaviour, random *rand.Rand) (id string, fails bool) {
	d.calls++
	id, fails = fmt.Sprint("call-", d.calls), random.Float64() < behaviour.ErrorRate
	if raised := behaviour.Raises; fails && raised != nil {
		if d.errors == nil {
			d.errors = map[guard.ErrorKind]seen[guard.ErrorGroup]{}
		}
		kind := guard.ErrorKind{Type: raised.Type, File: raised.File, Line: raised.Line}
		d.errors[kind] = seen[guard.ErrorGroup]{guard.ErrorGroup{
			ErrorKind: kind, Message: raised.Message, Traceback: raised.Traceback, RequestID: id, Count: d.errors[kind].last.Count + 1,
		}, time.Now()}
	}
	return id, fails
}

func (d *details) report() *guard.Details {
	report := &guard.Details{}
	for _, group := range d.errors {
		group.last.SinceMillis = time.Since(group.at).Milliseconds()
		report.Errors = append(report.Errors, group.last)
	}
	return report
}

func (d *details) takeOrder(order guard.MirrorOrder) *guard.MirrorResult {
	if d.order = (seen[guard.MirrorOrder]{order, time.Now()}); d.mirror.ID != order.ID {
		d.mirror = guard.MirrorResult{ID: order.ID}
	}
	return new(d.mirror)
}

// copyCall runs a call at the candidate too, if a pod has the order to. It compares only whether the two fail.
func (f *Fission) copyCall(from *pod, method string, stableFailed bool) {
	var candidate *function
	var target *pod
	f.locked(func() {
		order := from.order.last
		if time.Since(from.order.at) > guard.MirrorLease || from.mirror.Calls >= order.Calls || !slices.Contains(order.Methods, method) {
			return
		}
		for _, fn := range f.functions {
			for _, p := range fn.pods {
				if fn.guard.ProbeToken == order.Token && slices.Contains(order.Targets, fmt.Sprint(p.ip, ":", guard.Port)) {
					candidate, target = fn, p
				}
			}
		}
	})
	if target == nil {
		return
	}
	behaviour := f.behaviourOf(candidate)
	f.locked(func() {
		from.mirror.Calls++
		if _, failed := target.run(behaviour, f.random); failed && !stableFailed {
			from.mirror.Failed++
		} else if stableFailed && !failed {
			from.mirror.StableFailed++
		}
	})
}
