package rollout

import (
	"fmt"
	"strings"

	"k8s.io/apimachinery/pkg/api/meta"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/internal/condition"
	"functionapp.dev/operator/internal/words"
)

// The bounds of the schema.
const maxMessage, maxFile = condition.MaxMessage, 500

// summary is the one story that the phase and the conditions tell.
type summary struct {
	phase v1alpha1.Phase
	state
	ready bool
	// failure is set if the app is blocked or rejected.
	failure *v1alpha1.Failure
}

func failed(failure *v1alpha1.Failure) summary {
	return summary{phase: v1alpha1.PhaseFailed, state: state{failure.Reason, failure.Describe()}, failure: failure}
}

func (r *rollout) summarise() {
	status := &r.Status
	r.awaitRouters()
	r.publishAddress()
	r.publishVerdict()
	status.ObservedGeneration = r.App.Generation
	if r.Source.Digest != "" {
		status.SourceDigest = r.Source.Digest
	}

	s := r.summary()
	blocked := s.failure != nil && s.failure.Blocked()
	stalled := s.failure != nil
	if r.timeBlock(blocked) {
		s.phase, stalled = v1alpha1.PhasePending, false
	}
	status.Phase, status.Failure = s.phase, nil
	if r.suspended() && !r.deleting() {
		status.Phase = v1alpha1.PhaseSuspended
	}
	if stalled {
		status.Failure = new(clipFailure(*s.failure))
	}
	r.announce(s)
	r.setCondition(v1alpha1.ConditionReady, s.ready, s.state)
	r.setServing()
	r.setUpToDate()
	r.conditions().SetWhile(v1alpha1.ConditionReconciling, !s.ready && !stalled, s.reason, s.message)
	r.conditions().SetWhile(v1alpha1.ConditionStalled, stalled, s.reason, s.message)
}

// summary picks the most pressing thing to say.
func (r *rollout) summary() summary {
	status := &r.Status
	target, sourceFailure := r.target()
	switch {
	case r.deleting():
		return summary{phase: v1alpha1.PhaseDeleting, state: state{v1alpha1.ReasonDeleting, "Closing the route and letting calls finish"}}
	case r.Platform != nil:
		return failed(r.Platform)
	case r.Executor != nil:
		return failed(r.Executor)
	case r.Status.Restoring && (!r.App.Status.Restoring || r.awaitsBackup()):
		return summary{phase: v1alpha1.PhasePending, state: r.describeRestore()}
	case r.WriteFailure != nil && !r.onlyReplacementUnwritten():
		return failed(r.WriteFailure)
	case r.shifting():
		// Before any verdict: whoever reads "aborted" may count on the traffic having moved.
		return summary{phase: r.workPhase(), state: state{v1alpha1.ReasonShifting, r.describeShift()}}
	case sourceFailure != nil:
		return failed(sourceFailure)
	case r.Route.Failure != nil:
		return failed(r.Route.Failure)
	case status.Rejection != nil && status.Rejection.Revision == target:
		return r.rejectionSummary()
	case r.suspended() && r.frozenShort(target):
		return summary{state: state{v1alpha1.ReasonSuspended, "Changes wait until spec.suspend is removed"}}
	case r.obstacle != nil:
		return failed(r.obstacle)
	}
	return r.releaseSummary()
}

// onlyReplacementUnwritten reports whether the write that failed was for new pods of a release that has old ones.
func (r *rollout) onlyReplacementUnwritten() bool {
	c, instance := r.Status.Candidate, r.instance(r.Unwritten)
	switch first := c != nil && c.FunctionName == ""; {
	case r.Unwritten == "", first && c.Build != nil && c.Build.Name == r.Unwritten:
		return false
	case instance != nil:
		return instance.State != v1alpha1.InstanceServing && (!first || instance.Revision != c.Revision)
	}
	return true
}

// also adds a sentence to the message.
func (s summary) also(format string, args ...any) summary {
	s.message = strings.TrimSuffix(words.Clip(s.message, maxMessage-600), ".") + ". " + fmt.Sprintf(format, args...)
	return s
}

func (r *rollout) rejectionSummary() summary {
	rejection := r.Status.Rejection
	s := failed(&rejection.Failure)
	if standby := r.standby(); standby != nil && standby.Revision == rejection.Revision {
		s = s.also("While its pods are warm, see kubectl fnapp logs %s --revision %s", r.App.Name, rejection.Revision)
	}
	return s.also("Revision %s is not tried again until the spec changes, or you run kubectl fnapp retry %s", rejection.Revision, r.App.Name)
}

// rollbackSummary puts a fault of the spec's code first, since mending that is the way out.
func (r *rollout) rollbackSummary() summary {
	const meanwhile = "Meanwhile the rollback to revision %s holds"
	rollback := r.Status.Rollback
	switch {
	case r.Source.Failure != nil:
		return failed(r.Source.Failure).also(meanwhile, rollback.Revision)
	case r.rejected(r.Source.Revision):
		return r.rejectionSummary().also(meanwhile, rollback.Revision)
	}
	return failed(v1alpha1.Failuref(v1alpha1.ReasonRolledBack,
		"The app was rolled back to revision %s, which serves in place of %s until new code takes the traffic or you run kubectl fnapp retry %s",
		rollback.Revision, rollback.InsteadOf, r.App.Name))
}

// releaseSummary describes an app that nothing holds back.
func (r *rollout) releaseSummary() summary {
	status := &r.Status
	for _, release := range r.releases() {
		facts := r.Instances[release.FunctionName]
		switch {
		case facts.Failure != nil && facts.Failure.Blocked():
			return failed(facts.Failure)
		case release.Weight > 0 && !r.answers(release.FunctionName):
			return summary{phase: v1alpha1.PhasePending, state: r.unavailable(release)}
		}
	}
	switch {
	case status.Candidate != nil && r.suspended():
		return summary{ready: true, state: r.held()}
	case status.Candidate != nil:
		return summary{phase: r.workPhase(), state: r.waiting, ready: r.waiting.reason == v1alpha1.ReasonCanaryHeld}
	case r.rollingBack():
		return r.rollbackSummary()
	case r.comingBack() != "":
		return summary{phase: v1alpha1.PhasePending, state: r.describeRestore()}
	}
	deployed := summary{phase: v1alpha1.PhaseReady, ready: true, state: statef(v1alpha1.ReasonDeployed, "Revision %s has all traffic", status.Stable.Revision)}
	if failure := r.Source.Failure; failure != nil && !failure.Blocked() {
		return deployed.also("It is pinned, and the spec's own code could not run: %s", failure.Describe())
	}
	return deployed
}

// frozenShort reports whether a suspended app is anywhere else than where its spec wants it.
func (r *rollout) frozenShort(target string) bool {
	status := &r.Status
	if !r.hasWantedEntrances() || status.Stable == nil {
		return true
	}
	if c := status.Candidate; c != nil {
		return c.Revision != target || c.FunctionName == "" || r.step() != nil || c.Weight != r.goal()
	}
	return status.Stable.Revision != target
}

func (r *rollout) workPhase() v1alpha1.Phase {
	if r.waiting.reason == v1alpha1.ReasonBuilding {
		return v1alpha1.PhaseBuilding
	}
	if r.canary() != nil && r.Status.Candidate.FunctionName != "" {
		return v1alpha1.PhaseCanary
	}
	return v1alpha1.PhaseVerifying
}

func (r *rollout) unavailable(release *v1alpha1.Release) state {
	s := statef(v1alpha1.ReasonUnavailable, "Revision %s has no ready pod", release.Revision)
	if restart := r.Instances[release.FunctionName].Restart; restart != nil {
		s.message += ". " + restart.Message
	}
	return s
}

// timeBlock keeps the start of a block, and reports whether the app is blocked and still within its deadline.
func (r *rollout) timeBlock(blocked bool) bool {
	switch since := r.Status.BlockedAt; {
	case blocked && since == nil:
		r.Status.BlockedAt = r.stamp()
	case !blocked && since != nil:
		r.Status.BlockedAt = nil
		r.restartDeadlines()
	}
	return blocked && !r.reached(r.Status.BlockedAt.Add(r.progressDeadline()))
}

// announce tells of a new failure, unless it is a rejection, which was told when it was made.
func (r *rollout) announce(s summary) {
	if s.failure == nil || s.reason == v1alpha1.ReasonFetching || r.Status.Rejection != nil && s.failure == &r.Status.Rejection.Failure {
		return
	}
	was := meta.FindStatusCondition(r.Status.Conditions, v1alpha1.ConditionReady)
	if was == nil || was.Reason != s.reason || !s.failure.Blocked() && was.Message != words.Clip(s.message, maxMessage) {
		r.warn(s.reason, "%s", s.message)
	}
}

func (r *rollout) setServing() {
	stable := r.Status.Stable
	switch {
	case stable == nil:
		r.setCondition(v1alpha1.ConditionServing, false, state{v1alpha1.ReasonUnavailable, "No revision is live"})
	case r.Executor != nil:
		r.setCondition(v1alpha1.ConditionServing, false, failed(r.Executor).state)
	case !r.answers(stable.FunctionName):
		r.setCondition(v1alpha1.ConditionServing, false, r.unavailable(stable))
	case r.shifting() && !meta.IsStatusConditionTrue(r.Status.Conditions, v1alpha1.ConditionServing):
		r.setCondition(v1alpha1.ConditionServing, false, state{v1alpha1.ReasonShifting, r.describeShift()})
	default:
		r.setCondition(v1alpha1.ConditionServing, true, statef(v1alpha1.ReasonServing, "Revision %s answers", stable.Revision))
	}
}

func (r *rollout) setUpToDate() {
	wasReplacing := meta.IsStatusConditionFalse(r.Status.Conditions, v1alpha1.ConditionUpToDate)
	switch {
	case r.Status.Stable == nil:
		meta.RemoveStatusCondition(&r.Status.Conditions, v1alpha1.ConditionUpToDate)
	case r.behind != nil:
		r.setCondition(v1alpha1.ConditionUpToDate, false, *r.behind)
	case r.Platform != nil, wasReplacing && r.shifting(): // Unknown, or not yet so on every router.
	default:
		r.setCondition(v1alpha1.ConditionUpToDate, true, state{v1alpha1.ReasonUpToDate, "The live revisions run today's guard, image and values"})
	}
}

func (r *rollout) conditions() condition.Writer {
	return condition.Writer{Conditions: &r.Status.Conditions, Generation: r.App.Generation, Now: r.Now}
}

func (r *rollout) setCondition(kind string, holds bool, s state) {
	r.conditions().Set(kind, holds, s.reason, s.message)
}

func clipFailure(failure v1alpha1.Failure) v1alpha1.Failure {
	failure.Message, failure.File = words.Clip(failure.Message, maxMessage), words.Clip(failure.File, maxFile)
	return failure
}
