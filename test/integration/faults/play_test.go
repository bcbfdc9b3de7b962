package faults

import (
	"fmt"
	"slices"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
)

// outageLength is more than an app's progressDeadline, and than any patience of the operator's.
const outageLength = 4 * time.Minute

// play takes runs to their ends side by side. Whenever all that are left have been cut off, it replaces the operator.
func play(all []*run) {
	GinkgoHelper()
	for _, r := range all {
		go r.play()
	}
	defer AttachProgressReporter(func() string {
		working, _ := unfinished(all)
		return fmt.Sprint(working)
	})()
	for ; ; time.Sleep(pollInterval / 2) {
		switch working, cutOff := unfinished(all); {
		case len(working) > 0:
			if !slices.ContainsFunc(working, func(r *run) bool { return !r.settling() }) {
				kit.Clock.Step(settlePeriod / 4)
			}
		case len(cutOff) > 0:
			restart(cutOff)
		default:
			return
		}
	}
}

func unfinished(all []*run) (working, cutOff []*run) {
	for _, r := range all {
		r.locked(func() {
			if r.cutOff {
				cutOff = append(cutOff, r)
			} else if !r.finished {
				working = append(working, r)
			}
		})
	}
	return working, cutOff
}

func restart(cutOff []*run) {
	GinkgoHelper()
	Expect(kit.StopOperator()).To(Succeed())
	if cutOff[0].fault == outage {
		kit.Clock.Step(outageLength)
	}
	for _, r := range cutOff {
		r.note("*** the operator starts anew")
		r.locked(func() { r.cutOff = false })
	}
	Expect(kit.StartOperator()).To(Succeed())
}
