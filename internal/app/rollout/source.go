package rollout

import (
	"fmt"

	"k8s.io/apimachinery/pkg/api/meta"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/internal/app/source"
	"functionapp.dev/operator/internal/kube"
)

// reportSource says which commit was last read, and why no later one can be.
func reportSource(s state, conditions kube.Conditions) (events []Event) {
	if s.spec.Code.Git == nil || s.Source.Commit != nil {
		s.status.Source = s.Source.Commit
	}
	failure := s.Source.Unavailable
	if failure == nil {
		meta.RemoveStatusCondition(conditions.List, v1alpha1.ConditionSourceUnavailable)
		return nil
	}
	// With no commit to go on with, Ready has the failure, and the event for it.
	if s.Source.Commit != nil && !meta.IsStatusConditionTrue(s.status.Conditions, v1alpha1.ConditionSourceUnavailable) {
		events = warning(failure.Reason, "%s", failure.Message)
	}
	conditions.Set(v1alpha1.ConditionSourceUnavailable, true, failure.Reason, failure.Message)
	return events
}

// withCommit returns a revision's name for a message, with its commit if it came from Git.
func (s state) withCommit(revision string) string {
	if commit := s.Revisions[revision].Commit; commit != "" {
		return fmt.Sprintf("%s (commit %s)", revision, source.ShortCommit(commit))
	}
	return revision
}
