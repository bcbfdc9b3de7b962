package rollout

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"k8s.io/utils/ptr"

	"functionapp.dev/operator/api/v1alpha1"
)

// maxAvoided is the schema's bound on Rollback.Avoids.
const maxAvoided = 16

// rollback answers the request of that name.
func (r *rollout) rollback(revision string) (string, error) {
	if _, exists := r.Revisions[revision]; !exists {
		return "", errors.New(r.revisionNotFound(revision).Message)
	}
	status, named := &r.Status, cmp.Or(r.Source.Revision, r.lastNamed())
	if revision == named {
		return "", fmt.Errorf("%s is what the spec names; if it was rejected or rolled back, ask for a retry", revision)
	}
	earlier := ptr.Deref(status.Rollback, v1alpha1.Rollback{})
	var avoids []string
	for _, left := range append([]string{named, ptr.Deref(status.Stable, v1alpha1.Release{}).Revision, earlier.InsteadOf}, earlier.Avoids...) {
		if left != "" && left != revision && !slices.Contains(avoids, left) && len(avoids) < maxAvoided {
			avoids = append(avoids, left)
		}
	}
	status.Rollback, status.Rejection = &v1alpha1.Rollback{Revision: revision, InsteadOf: named, Avoids: avoids}, nil
	if c := status.Candidate; c != nil && c.Revision != revision {
		r.dropCandidate()
	}
	return revision + " is served until new code takes the traffic", nil
}

// lastNamed is the revision that the spec named before its code became unreadable.
func (r *rollout) lastNamed() string {
	switch status := &r.Status; {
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

// avoids reports whether a rollback keeps a revision from serving.
func (r *rollout) avoids(revision string) bool {
	rollback := r.Status.Rollback
	return rollback != nil && (revision == rollback.InsteadOf || slices.Contains(rollback.Avoids, revision))
}

// rollingBack reports whether the rollback's revision is the one to serve. While new code is tried, it is not.
func (r *rollout) rollingBack() bool {
	rollback, c := r.Status.Rollback, r.Status.Candidate
	switch failure := r.Source.Failure; {
	case rollback == nil || r.spec.PinnedRevision != "":
		return false
	case failure != nil:
		// A ConfigMap that is briefly missing holds the rollout of a fix, as it holds any other.
		return !failure.Blocked() || c == nil || c.Revision == rollback.Revision
	}
	return r.avoids(r.Source.Revision) || r.rejected(r.Source.Revision)
}

// rollbackOutlastsRejection reports whether the rejection is that of a fix, which the spec has not given up.
func (r *rollout) rollbackOutlastsRejection() bool {
	return r.rollingBack() && r.Status.Rejection != nil && r.rejected(cmp.Or(r.Source.Revision, r.Status.Rejection.Revision))
}

// reviewRollback ends a rollback once the spec's code has all traffic.
func (r *rollout) reviewRollback() {
	switch status, named := &r.Status, r.Source.Revision; {
	case status.Rollback == nil || named == "":
	case r.avoids(named):
		status.Rollback.InsteadOf = named
	case status.Stable != nil && status.Stable.Revision == named:
		status.Rollback = nil
	}
}
