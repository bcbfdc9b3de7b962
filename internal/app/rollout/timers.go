package rollout

import (
	"slices"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"functionapp.dev/operator/api/v1alpha1"
)

// timestamp is the present, at the precision that survives being stored.
func (o *Observation) timestamp() *metav1.MicroTime {
	return &metav1.MicroTime{Time: o.Now.Truncate(time.Microsecond)}
}

// reached reports whether a time has come. Each time that a step asks about must also be listed in timers.
func (o *Observation) reached(at time.Time) bool { return !o.Now.Before(at) }

// timeoutAt returns when a timeout ends. It starts again with the operator, since nothing may have moved while that was down.
func (o *Observation) timeoutAt(since time.Time, timeout time.Duration) time.Time {
	return later(since, o.FirstSeen).Add(timeout)
}

func (o *Observation) timedOut(since time.Time, timeout time.Duration) bool {
	return o.reached(o.timeoutAt(since, timeout))
}

func later(a, b time.Time) time.Time {
	if b.After(a) {
		return b
	}
	return a
}

func progressDeadline(app *v1alpha1.FunctionApp) time.Duration {
	return app.Spec.ProgressDeadline.Or(DefaultProgressDeadline)
}

// startTimeout is how long an instance may take to be verified. Unless the spec says, it allows for a long load.
func startTimeout(s state, instance v1alpha1.Instance) time.Duration {
	return s.spec.ProgressDeadline.Or(DefaultProgressDeadline + s.Revisions[instance.Revision].LoadTimeout)
}

// nextTimer returns the first time at which the decision could change although nothing else has, or zero.
func nextTimer(s state) time.Time {
	pending := slices.DeleteFunc(timers(s), s.reached)
	if len(pending) == 0 {
		return time.Time{}
	}
	return slices.MinFunc(pending, time.Time.Compare)
}

func timers(s state) (all []time.Time) {
	if since := s.status.BlockedAt; since != nil {
		all = append(all, since.Add(progressDeadline(s.App)))
	}
	if awaitsBackup(s) {
		all = append(all, s.timeoutAt(s.LastRestoredAt, RestoreTimeout))
	}
	if recordedQuotaWait(s.status).reason != "" {
		all = append(all, s.QuotaFreedAt.Add(quotaLag))
	}
	if !s.suspended() {
		all = append(all, pauseEnd(s))
	}
	for _, release := range Releases(s.status) {
		if setback := release.Setback; setback != nil && setback.RetryAt != nil {
			all = append(all, setback.RetryAt.Time)
		}
		all = append(all, buildTimers(s, release.Build)...)
	}
	for _, instance := range s.status.Instances {
		all = append(all, instanceTimers(s, instance)...)
	}
	return all
}

func buildTimers(s state, build *v1alpha1.BuildStatus) []time.Time {
	if build == nil {
		return nil
	} else if !build.UnderWay() {
		return []time.Time{builderQuotaFreedAt(s, build)}
	}
	start := build.StartedAt.Time
	return []time.Time{
		start.Add(build.Elapsed.Or(0) + elapsedInterval), start.Add(autoscalerTimeout(s.App)), buildCutoff(s.App, build),
		s.timeoutAt(start, writeTimeout), s.timeoutAt(start, firstPodTimeout),
	}
}

func instanceTimers(s state, instance v1alpha1.Instance) []time.Time {
	since := instance.Since.Time
	switch instance.State {
	case v1alpha1.InstanceStarting:
		return []time.Time{
			s.timeoutAt(since, writeTimeout), nodeDeadline(s, instance), firstPodDeadline(s, instance), s.timeoutAt(since, startTimeout(s, instance)),
		}
	case v1alpha1.InstanceServing:
		return []time.Time{workerRestartDue(s, instance), overloadEnd(s, instance)}
	case v1alpha1.InstanceLeaving, v1alpha1.InstanceRemoving:
		return []time.Time{s.timeoutAt(since, teardownTimeout)}
	case v1alpha1.InstanceDraining:
		earliest := s.earliestRemoval(instance)
		return []time.Time{earliest.Add(-callCountLead), earliest, drainDeadline(s, instance), since.Add(eventTriggerTimeout)}
	}
	return nil
}

const longestPoll = 5 * time.Second

// pollAfter returns the interval for a wait, which grows with the time that it has lasted.
func pollAfter(waited, shortest time.Duration) time.Duration {
	return min(max(waited/10, shortest), longestPoll)
}

// pollInterval returns how soon to look again at what no watch reports, or zero for never.
func pollInterval(s state, progress progress) time.Duration {
	polls := slices.Clone(progress.polls)
	if s.PlatformFailure == nil && (s.shifting() || s.deleting() && s.Routers.Confirmed == "") {
		polls = append(polls, pollAfter(s.Routers.Waited, 20*time.Millisecond))
	}
	if failure := s.Route.Failure; failure != nil && failure.Blocked() {
		polls = append(polls, longestPoll) // Not everything that a route may lack is watched.
	}
	for _, instance := range s.instances().inState(v1alpha1.InstanceDraining) {
		if earliest := s.earliestRemoval(*instance); s.reached(earliest) && !awaitsEventTriggers(s, *instance) && (s.PlatformFailure == nil || s.deleting()) {
			polls = append(polls, pollAfter(s.Now.Sub(earliest), 250*time.Millisecond))
		}
	}
	if len(polls) == 0 {
		return 0
	}
	return slices.Min(polls)
}
