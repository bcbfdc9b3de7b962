package rollout

import (
	"slices"
	"time"

	"functionapp.dev/operator/api/v1alpha1"
)

// A restored app has no status, and its other objects come back in any order, or never.
// The revision that served is rolled out first. Then the rest of the checkpoint applies, and the spec has its say again.

// RestorePatience is how long after the last restored object more are still awaited.
const RestorePatience = 20 * time.Second

// beginRestore reports whether this is the first sight of a restored app, whose objects the observation could not know yet.
func (r *rollout) beginRestore() bool {
	status := &r.Status
	if status.OriginalUID != "" {
		return false
	}
	if status.OriginalUID = r.App.UID; r.Saved == nil {
		return false
	}
	status.OriginalUID, status.Requests, status.Restoring = r.Saved.UID, slices.Clone(r.Saved.Requests), true
	return true
}

// reviewRestore ends a restore when stable is back, or when the spec has moved on and stable is not about to be.
func (r *rollout) reviewRestore() {
	status, saved := &r.Status, r.Saved
	switch {
	case !status.Restoring:
	case saved == nil:
		status.Restoring = false
	case saved.Stable == nil || status.Stable != nil && status.Stable.Revision == saved.Stable.Revision:
		r.finishRestore()
	case r.Source.Revision != "" && r.Source.Revision != saved.named() && (status.Stable != nil || status.Failure != nil):
		status.Restoring = false
	}
}

func (r *rollout) finishRestore() {
	status, saved := &r.Status, r.Saved
	status.Restoring, status.Rejection, status.Rollback = false, saved.Rejection.DeepCopy(), saved.Rollback.DeepCopy()
	if saved.Stable == nil {
		return
	}
	if previous := saved.Previous; previous != nil && status.Previous == nil {
		status.Previous = &v1alpha1.Previous{Revision: previous.Revision, RolledBack: previous.RolledBack}
	}
	if c := saved.Candidate; c != nil && c.Revision != saved.Stable.Revision {
		if revision, exists := r.Revisions[c.Revision]; exists {
			status.Candidate = &v1alpha1.Candidate{
				Release: v1alpha1.Release{Revision: c.Revision, Version: revision.Version}, Step: max(c.Step, 0), Promoted: c.Promoted,
			}
		}
	}
	r.tell("Restored", "Revision %s serves again, as it did at the time of the backup", saved.Stable.Revision)
}

func (r *rollout) savedStable() string {
	if !r.Status.Restoring || r.Saved == nil || r.Saved.Stable == nil {
		return ""
	}
	return r.Saved.Stable.Revision
}

// comingBack names the revision that a restore rolls out, once that revision is there.
func (r *rollout) comingBack() string {
	if _, exists := r.Revisions[r.savedStable()]; exists {
		return r.savedStable()
	}
	return ""
}

// awaitsBackup reports whether it is too early to take that revision for lost, and to deploy the spec as if it were new.
func (r *rollout) awaitsBackup() bool {
	return r.savedStable() != "" && r.comingBack() == "" && r.Status.Stable == nil && r.Status.Candidate == nil &&
		!r.waited(r.LastRestoredAt, RestorePatience)
}

// cameBack reports whether an instance is one from the backup that may be taken up again. It may have traffic already.
func (r *rollout) cameBack(instance string) bool {
	_, exists := r.Instances[instance]
	stable := r.Status.Stable
	return exists && r.App.Status.Restoring && !r.deleting() && r.Saved.namesInstance(instance) &&
		(stable == nil || r.Saved.Stable != nil && stable.Revision == r.Saved.Stable.Revision)
}

// savedInstance names the instance from the backup if it is what a release needs, so that a restore makes no second set of objects.
func (r *rollout) savedInstance(release *v1alpha1.Release, makeup v1alpha1.Makeup) string {
	saved := r.Saved.releaseOf(release.Revision)
	facts, exists := r.Instances[saved.Instance]
	first := r.App.Status.Restoring && release.FunctionName == "" && release.Setback == nil && r.instance(saved.Instance) == nil
	if !first || saved.Makeup != savedMakeup(makeup) || exists && makeup.Inputs != "" && !facts.SameInputs {
		return ""
	}
	return saved.Instance
}

func (r *rollout) describeRestore() state {
	if stable := r.savedStable(); stable != "" {
		return statef(v1alpha1.ReasonRestoring, "The app comes from a backup, and waits for revision %s, which served then", stable)
	}
	return state{v1alpha1.ReasonRestoring, "The app comes from a backup"}
}
