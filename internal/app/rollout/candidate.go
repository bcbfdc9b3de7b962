package rollout

import (
	"cmp"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/internal/kube"
)

// target names the revision that should end up serving, or says why there is none.
func (s state) target() (string, *v1alpha1.Failure) {
	name := cmp.Or(restoreTarget(s), s.spec.PinnedRevision)
	if name == "" && s.rollingBack() {
		name = s.status.Rollback.Revision
	}
	if name == "" {
		return s.Source.Revision, s.Source.Failure
	}
	if _, exists := s.Revisions[name]; !exists {
		return "", revisionNotFound(s.App, name)
	}
	return name, nil
}

func revisionNotFound(app *v1alpha1.FunctionApp, name string) *v1alpha1.Failure {
	return v1alpha1.Failuref(v1alpha1.ReasonRevisionNotFound,
		"this app has no revision %q; kubectl fnapp history %s lists those that it has", name, app.Name)
}

// rejectionTerms is a digest of the fields whose change lifts a rejection although the revision stays the same.
func rejectionTerms(spec *v1alpha1.FunctionAppSpec) string {
	if len(spec.Checks) == 0 && spec.PinnedRevision == "" {
		return ""
	}
	return kube.Digest(16, spec.Checks, spec.PinnedRevision)
}

func (s state) rejected(revision string) bool {
	rejection := s.status.Rejection
	return rejection != nil && rejection.Revision == revision && rejection.Terms == rejectionTerms(s.spec)
}

// chooseCandidate makes the target the candidate, unless it is stable or rejected.
func chooseCandidate(s state) []Event {
	if s.suspended() || awaitsBackup(s) {
		return nil
	}
	status := s.status
	reviewRollback(s)
	target, failure := s.target()
	if failure != nil {
		// A ConfigMap that is briefly missing only pauses a canary. Broken code ends it.
		if !failure.Blocked() {
			dropCandidate(s)
		}
		return nil
	}
	if !s.rejected(target) && !fixIsRejected(s) {
		status.Rejection = nil
	}
	if status.Candidate != nil && status.Candidate.Revision == target {
		return nil
	}
	dropCandidate(s)
	unreachable := status.Stable == nil && s.Route.Failure != nil // Its pods would only hold quota.
	if s.rejected(target) || status.Stable != nil && status.Stable.Revision == target || unreachable {
		return nil
	}
	status.Candidate = &v1alpha1.Candidate{Release: v1alpha1.Release{Revision: target, Version: s.Revisions[target].Version}}
	status.Mirror = nil
	endWatch(s)
	return normal("RolloutStarted", "Rolling out revision %s", s.withCommit(target))
}

// dropCandidate gives all traffic back to stable.
func dropCandidate(s state) {
	if s.status.Candidate == nil {
		return
	}
	withdraw(s, s.instances().ofRevision(s.status.Candidate.Revision)...)
	s.status.Candidate = nil
	if s.status.Stable != nil {
		s.status.Stable.Weight = 100
	}
}

func rejectCandidate(s state, failure v1alpha1.Failure) (events []Event) {
	if revision := s.status.Candidate.Revision; s.rollingBack() && s.rejected(s.Source.Revision) {
		// Status holds one rejection. If this one replaced it, the two revisions would be tried in turn for ever.
		s.status.Rollback = nil
		events = warning(failure.Reason, "The rollback to %s has failed: %s", revision, failure.Describe())
	} else {
		events = reject(s, revision, failure)
	}
	dropCandidate(s)
	return events
}

func reject(s state, revision string, failure v1alpha1.Failure) []Event {
	s.status.Rejection = &v1alpha1.Rejection{Failure: truncateFailure(failure), Revision: revision, Terms: rejectionTerms(s.spec)}
	return warning(failure.Reason, "Revision %s is rejected: %s", s.withCommit(revision), failure.Describe())
}

// promoteCandidate makes the candidate stable, and leaves the old stable warm.
func promoteCandidate(s state) []Event {
	status := s.status
	release := status.Candidate.Release
	if old := status.Stable; old != nil {
		arriving, leaving := s.Revisions[release.Revision].Status, s.Revisions[old.Revision].Status
		previous := &v1alpha1.Previous{
			Revision:   old.Revision,
			RolledBack: s.rollingBack() || restoreTarget(s) != "" || arriving.PromotedAt != nil && arriving.Number < leaving.Number,
		}
		if candidateIsAnalysed(s) {
			previous.Standby, previous.Rollback = old.FunctionName, status.Rollback
		}
		status.Previous = previous
		withdrawWarm(s, old)
	}
	release.Weight = 100
	status.Stable, status.Candidate = &release, nil
	reviewRollback(s)
	return normal("Promoted", "Revision %s gets all traffic", s.withCommit(release.Revision))
}
