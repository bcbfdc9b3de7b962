package rollout

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	"functionapp.dev/operator/api/v1alpha1"
)

// updateHistory copies into each revision's status what the app's status says of it, before later steps overwrite that.
func updateHistory(s state) {
	highest := highestNumber(s)
	for _, name := range slices.Sorted(maps.Keys(s.Revisions)) {
		revision := s.Revisions[name]
		history := revision.Status
		if saved, known := s.Checkpoint.history()[name]; known && history.Number == 0 {
			saved.StoredCode, saved.Errors = cmp.Or(history.StoredCode, saved.StoredCode), history.Errors
			history = saved
		}
		if history = revisionStatus(s, name, history); history.Phase == "" {
			continue
		}
		if history.Number == 0 {
			highest++
			history.Number = highest
		}
		revision.Status = history
		s.Revisions[name] = revision
	}
}

func changedHistory(before, after map[string]Revision) map[string]v1alpha1.FunctionRevisionStatus {
	changed := map[string]v1alpha1.FunctionRevisionStatus{}
	for name, revision := range after {
		if !equality.Semantic.DeepEqual(revision.Status, before[name].Status) {
			changed[name] = revision.Status
		}
	}
	return changed
}

func highestNumber(s state) (highest int64) {
	for _, saved := range s.Checkpoint.history() {
		highest = max(highest, saved.Number)
	}
	for _, revision := range s.Revisions {
		highest = max(highest, revision.Status.Number)
	}
	return highest
}

// revisionStatus returns a revision's status, brought up to date with the app's.
func revisionStatus(s state, name string, history v1alpha1.FunctionRevisionStatus) v1alpha1.FunctionRevisionStatus {
	status := s.status
	if previous := status.Previous; previous != nil && previous.Revision == name && previous.RolledBack {
		history.RolledBack = true
	}
	switch {
	case status.Stable != nil && status.Stable.Revision == name:
		if history.Phase != v1alpha1.RevisionStable {
			history.PromotedAt = &metav1.Time{Time: s.Now}
		}
		history.Phase, history.Failure = v1alpha1.RevisionStable, nil
	case status.Candidate != nil && status.Candidate.Revision == name:
		history.Phase, history.Failure = v1alpha1.RevisionCandidate, nil
	case status.Rejection != nil && status.Rejection.Revision == name:
		history.Phase, history.Failure = v1alpha1.RevisionRejected, new(status.Rejection.Failure)
	case history.Failure != nil:
		history.Phase = v1alpha1.RevisionRejected
	case len(s.instances().ofRevision(name)) > 0:
		history.Phase = v1alpha1.RevisionDraining
	case history.Number != 0 || name != s.Source.Revision: // The spec's newest revision has no past yet.
		history.Phase = v1alpha1.RevisionRetired
	}
	return history
}

// revisionsToPrune returns the oldest of the revisions that nothing needs, beyond the history limit.
func revisionsToPrune(s state) []string {
	status := s.status
	if status.Restoring {
		return nil // What is needed is not known yet.
	}
	needed := []string{s.Source.Revision, s.spec.PinnedRevision, lastSpecRevision(status)}
	for _, release := range Releases(status) {
		needed = append(needed, release.Revision)
	}
	for _, rollback := range []*v1alpha1.Rollback{status.Rollback, ptr.Deref(status.Previous, v1alpha1.Previous{}).Rollback} {
		if rollback != nil {
			needed = append(needed, rollback.Revision)
		}
	}
	unused := slices.DeleteFunc(slices.Sorted(maps.Keys(s.Revisions)), func(name string) bool {
		return slices.Contains(needed, name) || len(s.instances().ofRevision(name)) > 0
	})
	// The previous stable revision is kept longest, so that failed attempts cannot push out the way back.
	rank := func(name string) int64 {
		if status.Previous != nil && status.Previous.Revision == name {
			return math.MaxInt64
		}
		return s.Revisions[name].Status.Number
	}
	slices.SortStableFunc(unused, func(a, b string) int { return cmp.Compare(rank(b), rank(a)) })
	if limit := int(ptr.Deref(s.spec.RevisionHistoryLimit, DefaultHistoryLimit)); len(unused) > limit {
		return unused[limit:]
	}
	return nil
}
