package rollout

import (
	"cmp"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/internal/digest"
)

// target names the revision that should end up serving, or says why there is none.
func (r *rollout) target() (string, *v1alpha1.Failure) {
	name := cmp.Or(r.comingBack(), r.spec.PinnedRevision)
	if name == "" && r.rollingBack() {
		name = r.Status.Rollback.Revision
	}
	if name == "" {
		return r.Source.Revision, r.Source.Failure
	}
	if _, exists := r.Revisions[name]; !exists {
		return "", r.revisionNotFound(name)
	}
	return name, nil
}

func (r *rollout) revisionNotFound(name string) *v1alpha1.Failure {
	return v1alpha1.Failuref(v1alpha1.ReasonRevisionNotFound,
		"this app has no revision %q; kubectl fnapp history %s lists those that it has", name, r.App.Name)
}

// terms identifies what, beside the revision itself, a rejection depends on.
func (r *rollout) terms() string {
	if len(r.spec.Checks) == 0 && r.spec.PinnedRevision == "" {
		return ""
	}
	return digest.Of(16, r.spec.Checks, r.spec.PinnedRevision)
}

func (r *rollout) rejected(revision string) bool {
	rejection := r.Status.Rejection
	return rejection != nil && rejection.Revision == revision && rejection.Terms == r.terms()
}

// chooseCandidate makes the target the candidate, unless it is stable or rejected.
func (r *rollout) chooseCandidate() {
	if r.suspended() || r.awaitsBackup() {
		return
	}
	status := &r.Status
	r.reviewRollback()
	target, failure := r.target()
	if failure != nil {
		// A ConfigMap that is briefly missing holds a canary; broken code replaces it.
		if !failure.Blocked() {
			r.dropCandidate()
		}
		return
	}
	if !r.rejected(target) && !r.rollbackOutlastsRejection() {
		status.Rejection = nil
	}
	if status.Candidate != nil && status.Candidate.Revision == target {
		return
	}
	r.dropCandidate()
	switch {
	case r.rejected(target), status.Stable != nil && status.Stable.Revision == target:
	case status.Stable == nil && r.Route.Failure != nil: // Pods that nothing can reach would only hold quota.
	default:
		status.Candidate = &v1alpha1.Candidate{Release: v1alpha1.Release{Revision: target, Version: r.Revisions[target].Version}}
		r.endWatch()
		r.tell("RolloutStarted", "Rolling out revision %s", target)
	}
}

// dropCandidate gives all traffic back to stable.
func (r *rollout) dropCandidate() {
	if r.Status.Candidate == nil {
		return
	}
	r.withdrawAll(r.Status.Candidate.Revision)
	r.Status.Candidate = nil
	if r.Status.Stable != nil {
		r.Status.Stable.Weight = 100
	}
}

func (r *rollout) rejectCandidate(failure v1alpha1.Failure) {
	if revision := r.Status.Candidate.Revision; r.rollingBack() && r.rejected(r.Source.Revision) {
		// Status holds one rejection. If each lifted the other's, the two would be tried in turn for ever.
		r.Status.Rollback = nil
		r.warn(failure.Reason, "The rollback to %s is given up: %s", revision, failure.Describe())
	} else {
		r.reject(revision, failure)
	}
	r.dropCandidate()
}

func (r *rollout) reject(revision string, failure v1alpha1.Failure) {
	r.Status.Rejection = &v1alpha1.Rejection{Failure: clipFailure(failure), Revision: revision, Terms: r.terms()}
	r.warn(failure.Reason, "Revision %s is rejected: %s", revision, failure.Describe())
}

// promote makes the candidate stable, and leaves the old stable warm.
func (r *rollout) promote() {
	status := &r.Status
	release := status.Candidate.Release
	if old := status.Stable; old != nil {
		arriving, leaving := r.Revisions[release.Revision].Status, r.Revisions[old.Revision].Status
		previous := &v1alpha1.Previous{
			Revision:   old.Revision,
			RolledBack: r.rollingBack() || r.comingBack() != "" || arriving.PromotedAt != nil && arriving.Number < leaving.Number,
		}
		if r.judged() {
			previous.Standby, previous.Rollback = old.FunctionName, status.Rollback
		}
		status.Previous = previous
		r.leaveWarm(old)
	}
	release.Weight = 100
	status.Stable, status.Candidate = &release, nil
	r.reviewRollback()
	r.tell("Promoted", "Revision %s gets all traffic", release.Revision)
}
