package rollout

import (
	"cmp"
	"slices"

	"k8s.io/utils/ptr"

	"functionapp.dev/operator/api/v1alpha1"
)

// maxAvoided is the schema's bound on Rollback.Avoids.
const maxAvoided = 16

func handleRollback(s state, revision string) answer {
	if _, exists := s.Revisions[revision]; !exists {
		return refused("%s", revisionNotFound(s.App, revision).Message)
	}
	status, inSpec := s.status, cmp.Or(s.Source.Revision, lastSpecRevision(s.status))
	if revision == inSpec {
		return refused("%s is what the spec names; if it was rejected or rolled back, ask for a retry", revision)
	}
	earlier := ptr.Deref(status.Rollback, v1alpha1.Rollback{})
	var avoided []string
	for _, name := range append([]string{inSpec, ptr.Deref(status.Stable, v1alpha1.Release{}).Revision, earlier.InsteadOf}, earlier.Avoids...) {
		if name != "" && name != revision && !slices.Contains(avoided, name) && len(avoided) < maxAvoided {
			avoided = append(avoided, name)
		}
	}
	status.Rollback, status.Rejection = &v1alpha1.Rollback{Revision: revision, InsteadOf: inSpec, Avoids: avoided}, nil
	if c := status.Candidate; c != nil && c.Revision != revision {
		dropCandidate(s)
	}
	return accepted("%s is served until new code takes the traffic", revision)
}

// lastSpecRevision is the revision that the spec named before its code became unreadable.
func lastSpecRevision(status *v1alpha1.FunctionAppStatus) string {
	switch {
	case status.Rollback != nil:
		return status.Rollback.InsteadOf
	case status.Rejection != nil:
		return status.Rejection.Revision
	case status.Candidate != nil:
		return status.Candidate.Revision
	case status.Stable != nil:
		return status.Stable.Revision
	}
	return ""
}

// avoids reports whether a rollback, which may be nil, keeps a revision from serving.
func avoids(rollback *v1alpha1.Rollback, revision string) bool {
	return rollback != nil && (revision == rollback.InsteadOf || slices.Contains(rollback.Avoids, revision))
}

// rollingBack reports whether the rollback's revision is the one to serve. It is not while a fix is being tried.
func (s state) rollingBack() bool {
	rollback, c := s.status.Rollback, s.status.Candidate
	switch failure := s.Source.Failure; {
	case rollback == nil || s.spec.PinnedRevision != "":
		return false
	case failure != nil:
		// A ConfigMap that is briefly missing pauses the rollout of a fix, as it pauses any other.
		return !failure.Blocked() || c == nil || c.Revision == rollback.Revision
	}
	return avoids(rollback, s.Source.Revision) || s.rejected(s.Source.Revision)
}

// fixIsRejected reports whether the code that was pushed to end a rollback is rejected, and is still in the spec.
func fixIsRejected(s state) bool {
	return s.rollingBack() && s.status.Rejection != nil && s.rejected(cmp.Or(s.Source.Revision, s.status.Rejection.Revision))
}

// reviewRollback ends a rollback once the spec's code has all traffic.
func reviewRollback(s state) {
	switch status, inSpec := s.status, s.Source.Revision; {
	case status.Rollback == nil || inSpec == "":
	case avoids(status.Rollback, inSpec):
		status.Rollback.InsteadOf = inSpec
	case status.Stable != nil && status.Stable.Revision == inSpec:
		status.Rollback = nil
	}
}
