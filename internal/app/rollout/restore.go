package rollout

import (
	"slices"
	"time"

	"functionapp.dev/operator/api/v1alpha1"
)

// A restored app has no status, and its other objects come back in any order, or never.
// The revision that served is rolled out first. Then the rest of the checkpoint applies, and after that the spec.

// RestoreTimeout is how long after the last restored object the operator still waits for more.
const RestoreTimeout = 20 * time.Second

// beginRestore records where a new app comes from, and reports whether that is a backup.
func beginRestore(s state) bool {
	status := s.status
	if status.OriginalUID != "" {
		return false
	}
	if status.OriginalUID = s.App.UID; s.Checkpoint == nil {
		return false
	}
	status.OriginalUID, status.Requests, status.Restoring = s.Checkpoint.UID, slices.Clone(s.Checkpoint.Requests), true
	return true
}

// reviewRestore ends a restore when the saved stable revision is back, or when the spec has changed and that revision is not about to be.
func reviewRestore(s state) []Event {
	switch status, saved := s.status, s.Checkpoint; {
	case !status.Restoring:
	case saved == nil:
		status.Restoring = false
	case saved.Stable == nil || status.Stable != nil && status.Stable.Revision == saved.Stable.Revision:
		return finishRestore(s)
	case s.Source.Revision != "" && s.Source.Revision != saved.specRevision() && (status.Stable != nil || status.Failure != nil):
		status.Restoring = false
	}
	return nil
}

func finishRestore(s state) []Event {
	status, saved := s.status, s.Checkpoint
	status.Restoring, status.Rejection, status.Rollback = false, saved.Rejection.DeepCopy(), saved.Rollback.DeepCopy()
	if saved.Stable == nil {
		return nil
	}
	if previous := saved.Previous; previous != nil && status.Previous == nil {
		status.Previous = &v1alpha1.Previous{Revision: previous.Revision, RolledBack: previous.RolledBack}
	}
	if c := saved.Candidate; c != nil && c.Revision != saved.Stable.Revision {
		if revision, exists := s.Revisions[c.Revision]; exists {
			status.Candidate = &v1alpha1.Candidate{
				Release: v1alpha1.Release{Revision: c.Revision, Version: revision.Version}, Step: max(c.Step, 0), Promoted: c.Promoted,
			}
		}
	}
	return normal("Restored", "Revision %s serves again, as it did at the time of the backup", saved.Stable.Revision)
}

// savedStable names the revision that was stable in the backup, for as long as a restore goes on.
func savedStable(s state) string {
	if !s.status.Restoring || s.Checkpoint == nil || s.Checkpoint.Stable == nil {
		return ""
	}
	return s.Checkpoint.Stable.Revision
}

// restoreTarget is savedStable once that revision has been restored.
func restoreTarget(s state) string {
	if _, exists := s.Revisions[savedStable(s)]; exists {
		return savedStable(s)
	}
	return ""
}

// awaitsBackup reports whether the saved stable revision may still arrive. If it does not, the spec is deployed as if the app were new.
func awaitsBackup(s state) bool {
	return savedStable(s) != "" && restoreTarget(s) == "" && s.status.Stable == nil && s.status.Candidate == nil &&
		!s.timedOut(s.LastRestoredAt, RestoreTimeout)
}

// restoredInstance reports whether an instance came from the backup and may be used again. It may have traffic already.
func restoredInstance(s state, name string) bool {
	_, exists := s.Instances[name]
	stable := s.status.Stable
	return exists && s.App.Status.Restoring && !s.deleting() && s.Checkpoint.namesInstance(name) &&
		(stable == nil || s.Checkpoint.Stable != nil && stable.Revision == s.Checkpoint.Stable.Revision)
}

// savedInstance names the instance from the backup if it is what a release needs, so that a restore makes no second set of objects.
func savedInstance(s state, release *v1alpha1.Release, makeup v1alpha1.Makeup) string {
	saved := s.Checkpoint.releaseOf(release.Revision)
	observed, exists := s.Instances[saved.Instance]
	firstAttempt := s.App.Status.Restoring && release.FunctionName == "" && release.Setback == nil && s.instances().named(saved.Instance) == nil
	if !firstAttempt || saved.Makeup != makeupDigest(makeup) || exists && makeup.Inputs != "" && !observed.SameInputs {
		return ""
	}
	return saved.Instance
}

func describeRestore(s state) condition {
	if stable := savedStable(s); stable != "" {
		return conditionf(v1alpha1.ReasonRestoring, "The app comes from a backup, and waits for revision %s, which served then", stable)
	}
	return condition{v1alpha1.ReasonRestoring, "The app comes from a backup"}
}
