package rollout

import (
	"cmp"
	"maps"
	"slices"

	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	"functionapp.dev/operator/api/v1alpha1"
)

// recordHistory copies into each revision what the recorded status says of it, before that is overwritten.
func (r *rollout) recordHistory() {
	if r.deleting() {
		return
	}
	r.History = map[string]v1alpha1.FunctionRevisionStatus{}
	r.Revisions = maps.Clone(r.Revisions)
	highest := r.highestNumber()
	for _, name := range slices.Sorted(maps.Keys(r.Revisions)) {
		revision := r.Revisions[name]
		record := revision.Status
		if saved, known := r.savedHistory()[name]; known && record.Number == 0 {
			saved.StoredCode = cmp.Or(record.StoredCode, saved.StoredCode)
			record = saved
		}
		if record = r.recordOf(name, record); record.Phase == "" {
			continue
		}
		if record.Number == 0 {
			highest++
			record.Number = highest
		}
		if !equality.Semantic.DeepEqual(record, revision.Status) {
			revision.Status = record
			r.Revisions[name], r.History[name] = revision, record
		}
	}
}

func (r *rollout) highestNumber() (highest int64) {
	for _, saved := range r.savedHistory() {
		highest = max(highest, saved.Number)
	}
	for _, revision := range r.Revisions {
		highest = max(highest, revision.Status.Number)
	}
	return highest
}

func (r *rollout) recordOf(name string, record v1alpha1.FunctionRevisionStatus) v1alpha1.FunctionRevisionStatus {
	status := &r.Status
	if previous := status.Previous; previous != nil && previous.Revision == name && previous.RolledBack {
		record.RolledBack = true
	}
	switch {
	case status.Stable != nil && status.Stable.Revision == name:
		if record.Phase != v1alpha1.RevisionStable {
			record.PromotedAt = &metav1.Time{Time: r.Now}
		}
		record.Phase, record.Failure = v1alpha1.RevisionStable, nil
	case status.Candidate != nil && status.Candidate.Revision == name:
		record.Phase, record.Failure = v1alpha1.RevisionCandidate, nil
	case status.Rejection != nil && status.Rejection.Revision == name:
		record.Phase, record.Failure = v1alpha1.RevisionRejected, new(status.Rejection.Failure)
	case record.Failure != nil:
		record.Phase = v1alpha1.RevisionRejected
	case r.running(name):
		record.Phase = v1alpha1.RevisionDraining
	case record.Number != 0 || name != r.Source.Revision: // The spec's newest revision has no past yet.
		record.Phase = v1alpha1.RevisionRetired
	}
	return record
}

func (r *rollout) running(revision string) bool {
	return r.firstInstance(func(i *v1alpha1.Instance) bool { return i.Revision == revision }) != nil
}

// pruneHistory drops the oldest of the revisions that nothing needs.
func (r *rollout) pruneHistory() {
	status := &r.Status
	if status.Restoring {
		return // What is needed is not known yet.
	}
	needed := []string{r.Source.Revision, r.spec.PinnedRevision, r.lastNamed()}
	for _, release := range r.releases() {
		needed = append(needed, release.Revision)
	}
	for _, rollback := range []*v1alpha1.Rollback{status.Rollback, ptr.Deref(status.Previous, v1alpha1.Previous{}).Rollback} {
		if rollback != nil {
			needed = append(needed, rollback.Revision)
		}
	}
	spare := slices.DeleteFunc(slices.Sorted(maps.Keys(r.Revisions)), func(name string) bool {
		return slices.Contains(needed, name) || r.running(name)
	})
	// The way back outlasts any number of failed attempts.
	worth := func(name string) int64 {
		if status.Previous != nil && status.Previous.Revision == name {
			return 1 << 62
		}
		return r.Revisions[name].Status.Number
	}
	slices.SortStableFunc(spare, func(a, b string) int { return cmp.Compare(worth(b), worth(a)) })
	if limit := int(ptr.Deref(r.spec.RevisionHistoryLimit, DefaultHistoryLimit)); len(spare) > limit {
		r.Prune = spare[limit:]
	}
}
