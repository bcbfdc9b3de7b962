package guards

import (
	"cmp"
	"maps"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/internal/app/rollout"
	"functionapp.dev/operator/internal/fission"
	"functionapp.dev/operator/internal/guard"
	"functionapp.dev/operator/internal/guard/probe"
)

const (
	// errorsPerRevision leaves room for those that may yet become the commonest.
	errorsPerRevision = 10
	// maxErrorTypes bounds the series that an app has in the metrics. Further types count as otherType.
	maxErrorTypes, otherType = 10, "other"
	// overlapMillis is longer than a probe may take.
	overlapMillis = 1000
)

// record adds up the reports of an app's pods. A copy can be changed without changing the original.
type record struct {
	probe.Findings
	// counted holds what each pod had counted at its last report.
	counted map[types.UID]podCounts
}

type podCounts struct {
	uptime, shed int64
	errors       map[guard.ErrorKind]int64
}

func (r record) clone() record {
	r.Instances, r.Timers, r.Raised, r.counted = cloneMap(r.Instances), cloneMap(r.Timers), cloneMap(r.Raised), cloneMap(r.counted)
	r.Errors = slices.Clone(r.Errors)
	return r
}

func cloneMap[K comparable, V any](from map[K]V) map[K]V {
	to := make(map[K]V, len(from))
	maps.Copy(to, from)
	return to
}

// empty reports whether there is nothing to remember, as for most apps.
func (r record) empty() bool {
	return len(r.Instances)+len(r.Errors)+len(r.Timers)+len(r.Raised)+r.Waiting == 0 && r.Shed == 0
}

// add returns whether a pod's report has news for its app.
func (r *record) add(instance v1alpha1.Instance, pod *corev1.Pod, report guard.Report, now time.Time) (news bool) {
	if instance.State == v1alpha1.InstanceServing {
		news = r.addHealth(instance.Name, pod.Name, report, now)
	}
	// Two probes of one pod can overlap, and the earlier answer would look like a restart.
	if overtaken := r.counted[pod.UID].uptime - report.UptimeMillis; report.Details != nil && (overtaken <= 0 || overtaken > overlapMillis) {
		news = r.addDetails(instance.Revision, pod.UID, report, now) || news
	}
	return news
}

// addHealth returns whether the app must hear of it at once. For an overload that goes on, the app has its own timer.
func (r *record) addHealth(instance, pod string, report guard.Report, now time.Time) (news bool) {
	found := r.Instances[instance]
	if report.Restart != nil && report.Restart.At.After(found.Restart.At) {
		found.Restart, news = probe.Restart{Restart: *report.Restart, Pod: pod}, true
	}
	if shedAt := probe.Ago(report.SinceShedMillis, now); report.SinceShedMillis > 0 && now.Sub(shedAt) < rollout.OverloadPeriod && shedAt.After(found.ShedAt) {
		found.ShedAt, news = shedAt, news || now.Sub(found.ShedAt) >= rollout.OverloadPeriod
	}
	if r.Waiting += report.Waiting; found != (probe.InstanceFindings{}) {
		r.Instances[instance] = found
	}
	return news
}

// addDetails adds what a pod has counted since its last report, and returns whether that is news to the app.
func (r *record) addDetails(revision string, pod types.UID, report guard.Report, now time.Time) (news bool) {
	details := report.Details
	before, counts := r.counted[pod], podCounts{uptime: report.UptimeMillis, shed: details.Shed, errors: map[guard.ErrorKind]int64{}}
	r.Shed += rise(before.shed, details.Shed)
	for _, group := range details.Errors[:min(len(details.Errors), guard.MaxErrorGroups)] {
		counts.errors[group.ErrorKind] = group.Count
		if more := rise(before.errors[group.ErrorKind], group.Count); more > 0 {
			r.addError(probe.Error{Revision: revision, ErrorSample: probe.Sample(group, now), Count: more})
			news = true
		}
	}
	r.counted[pod] = counts
	for name, call := range details.Timers {
		last, known := r.Timers[name]
		if run := (probe.TimerCall{Status: probe.Bounded(call.Status), At: probe.Ago(call.SinceMillis, now)}); run.At.After(last.At) && (known || len(r.Timers) < guard.MaxTimers) {
			r.Timers[name], news = run, news || run.Status != last.Status
		}
	}
	return news
}

// rise allows for a count that has started again, with its container.
func rise(from, to int64) int64 {
	if to < from {
		return max(to, 0)
	}
	return to - from
}

func (r *record) addError(seen probe.Error) {
	if _, known := r.Raised[seen.Type]; known || len(r.Raised) < maxErrorTypes {
		r.Raised[seen.Type] += seen.Count
	} else {
		r.Raised[otherType] += seen.Count
	}
	at := slices.IndexFunc(r.Errors, func(known probe.Error) bool { return known.Revision == seen.Revision && known.SameKind(seen.CallError) })
	if at < 0 {
		r.Errors = append(r.Errors, seen)
		return
	}
	if r.Errors[at].Count += seen.Count; !seen.Time.Before(&r.Errors[at].Time) {
		r.Errors[at].ErrorSample = seen.ErrorSample
	}
}

// settle ends a round. It takes over the counts that status has from an earlier operator, and keeps the commonest errors.
func (r *record) settle(app *v1alpha1.FunctionApp, now time.Time) {
	status := &app.Status
	maps.DeleteFunc(r.Timers, func(name string, _ probe.TimerCall) bool {
		return !slices.ContainsFunc(status.Schedules, func(s v1alpha1.ScheduleStatus) bool { return fission.TimerName(app, s.Schedule) == name })
	})
	for i, seen := range r.Errors {
		for _, listed := range status.Errors {
			if listed.Revision == seen.Revision && listed.SameKind(seen.CallError) {
				r.Errors[i].Count = max(seen.Count, listed.Count)
			}
		}
	}
	slices.SortStableFunc(r.Errors, func(a, b probe.Error) int { return cmp.Compare(b.Count, a.Count) })
	kept := map[string]int{}
	r.Errors = slices.DeleteFunc(r.Errors, func(seen probe.Error) bool {
		runs := slices.ContainsFunc(status.Instances, func(i v1alpha1.Instance) bool { return i.Revision == seen.Revision })
		kept[seen.Revision]++
		return !runs || kept[seen.Revision] > errorsPerRevision || now.Sub(seen.Time.Time) > guard.ErrorLifetime
	})
}
