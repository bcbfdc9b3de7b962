package pool

import (
	"time"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/internal/fission"
	"functionapp.dev/operator/internal/guard"
)

// fissionReaperLead lets Fission's own reaper come first, since it also updates the executor's records.
const fissionReaperLead = 20 * time.Second

// inspection is what is remembered of a serving pod. The zero value is that of a pod not seen before.
type inspection struct {
	// due is when to look at the pod again.
	due time.Time
	// calls identifies the routers' counts at the last probe.
	calls string
	// specializing says that the pod had no code yet.
	specializing bool
}

// probeDue reports whether the verdict on a pod needs its guard's report and the routers' counts.
func (i inspection) probeDue(now time.Time) bool {
	return !i.due.IsZero() && !i.specializing && !now.Before(i.due)
}

type observedPod struct {
	// specializing says that Fission has taken the pod from its pool, and has not given it the code yet.
	specializing bool
	// released says that Fission has taken the pod off the route.
	released, restarted bool
	last                inspection

	// These are set if last.probeDue. report is nil if the guard did not answer.
	report *guard.Report
	calls  string
}

// cause says why a pod is deleted.
type cause string

const (
	idle        cause = "it is idle"
	restarted   cause = "its runtime restarted"
	surplus     cause = "there are more than maxReplicas"
	loadFailed  cause = "it could not load the code"
	neverLoaded cause = "it never got the code"
)

// verdict has no cause if the pod stays.
type verdict struct {
	cause cause
	next  inspection
}

// judgePods returns a verdict on each pod of a serving instance. The pods come oldest first.
func judgePods(instance v1alpha1.Instance, pods []observedPod, now time.Time) []verdict {
	verdicts := make([]verdict, len(pods))
	var kept int32
	for i, pod := range pods {
		if verdicts[i] = judgePod(instance, pod, kept, now); verdicts[i].cause == "" && !pod.specializing {
			kept++
		}
	}
	return verdicts
}

func judgePod(instance v1alpha1.Instance, pod observedPod, olderKept int32, now time.Time) verdict {
	switch last := pod.last; {
	case pod.specializing && last.due.IsZero():
		return verdict{next: inspection{due: now.Add(fission.SpecializeTimeout), specializing: true}}
	case pod.specializing && now.Before(last.due):
		return verdict{next: last}
	case pod.specializing: // The request that took it from the pool was cut off.
		return verdict{cause: neverLoaded}
	case pod.released:
		return verdict{cause: idle}
	case pod.restarted:
		return verdict{cause: restarted}
	case olderKept >= instance.MaxPods:
		return verdict{cause: surplus}
	case last.due.IsZero() || last.specializing:
		return verdict{next: inspection{due: now.Add(guard.FailureLinger)}}
	case !last.probeDue(now):
		return verdict{next: last}
	}
	result := verdict{next: inspection{due: now.Add(time.Duration(instance.IdleSeconds)*time.Second + fissionReaperLead), calls: pod.calls}}
	switch {
	case pod.report == nil:
	case pod.report.State == guard.Failed:
		result.cause = loadFailed
	case pod.report.InFlight == 0 && pod.calls != "" && pod.calls == pod.last.calls && instance.Replicas == 0:
		result.cause = idle
	}
	return result
}
