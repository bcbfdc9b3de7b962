package rollout

import (
	"k8s.io/utils/ptr"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/internal/analysis"
	"functionapp.dev/operator/internal/words"
)

// Comparison is a release that live traffic should judge, and what against.
type Comparison struct {
	Revision string
	// Stable and Candidate are Function names.
	Stable, Candidate string
	// Weight is 100 for a promoted release that is still watched.
	Weight      int32
	PreviewPath string
}

// ComparisonOf returns what an app's recorded status has to be judged, or nil.
func ComparisonOf(obs Observation) *Comparison {
	r := &rollout{Observation: obs, Plan: Plan{Status: obs.App.Status}, spec: &obs.App.Spec}
	return r.comparison()
}

func (r *rollout) comparison() *Comparison {
	stable, c, previous := r.Status.Stable, r.Status.Candidate, r.Status.Previous
	switch {
	case r.analysed():
		// Counting starts with the instance, so that stable's record is known before any traffic moves.
		function := c.FunctionName
		if starting := r.starting(c.Revision); function == "" && starting != nil {
			function = starting.Name
		}
		if function != "" {
			return &Comparison{c.Revision, stable.FunctionName, function, c.Weight, c.PreviewPath}
		}
	case previous != nil && previous.Standby != "" && analysisEnabled(r.spec.Canary):
		return &Comparison{stable.Revision, previous.Standby, stable.FunctionName, 100, ""}
	}
	return nil
}

func (r *rollout) analysed() bool { return analysisEnabled(r.canary()) }

func analysisEnabled(canary *v1alpha1.Canary) bool {
	return canary != nil && (canary.Analysis == nil || ptr.Deref(canary.Analysis.Enabled, true))
}

// verdict returns the analysis if it is about the release that is on trial now.
func (r *rollout) verdict() *analysis.Finding {
	asked, current := ComparisonOf(r.Observation), r.comparison()
	if asked == nil || current == nil || asked.Revision != current.Revision {
		return nil
	}
	return r.Analysis
}

// judge takes the traffic from a release that has proved worse than the one before it.
func (r *rollout) judge() {
	verdict := r.verdict()
	if verdict == nil || verdict.Verdict != v1alpha1.VerdictWorse || r.suspended() {
		return
	}
	failure := v1alpha1.Failure{Reason: v1alpha1.ReasonCanaryRejected, Message: verdict.Message}
	if r.Status.Candidate != nil {
		r.rejectCandidate(failure)
	} else if standby := r.instance(r.Status.Previous.Standby); standby != nil && r.Instances[standby.Name].Ready > 0 {
		r.fallBackTo(standby, failure)
	}
}

// fallBackTo undoes a promotion.
func (r *rollout) fallBackTo(standby *v1alpha1.Instance, failure v1alpha1.Failure) {
	failed := r.Status.Stable.Revision
	r.reject(failed, failure)
	r.withdrawAll(failed)
	r.move(standby, v1alpha1.InstanceServing)
	standby.Warm = false
	r.Status.Stable = &v1alpha1.Release{
		Revision: standby.Revision, Version: r.Revisions[standby.Revision].Version, Weight: 100, FunctionName: standby.Name,
	}
	r.Status.Previous = &v1alpha1.Previous{Revision: failed, RolledBack: true}
}

func (r *rollout) endWatch() {
	if r.Status.Previous != nil {
		r.Status.Previous.Standby = ""
	}
}

// analysisHolds reports whether a timed step must outlast its pause for want of a verdict.
func (r *rollout) analysisHolds() bool {
	if !r.analysed() || r.Status.Candidate.Weight == 0 {
		return false
	}
	verdict, settings := r.verdict(), r.spec.Canary.Analysis
	switch {
	case verdict == nil:
		return true
	case verdict.Verdict == v1alpha1.VerdictTooLittleData:
		return settings != nil && settings.OnTooLittleData == v1alpha1.HoldWithoutData
	}
	return verdict.Verdict != v1alpha1.VerdictNoWorse
}

// publishVerdict shows the running verdict, or the one that rejected a release for as long as that holds.
func (r *rollout) publishVerdict() {
	r.Status.Analysis = nil
	if rejection := r.Status.Rejection; rejection != nil && rejection.Reason == v1alpha1.ReasonCanaryRejected {
		r.Status.Analysis = &v1alpha1.AnalysisStatus{Verdict: v1alpha1.VerdictWorse, Message: rejection.Message}
	} else if verdict := r.verdict(); verdict != nil && verdict.Verdict == "" {
		// The routers have not been read since a restart.
		r.Status.Analysis = r.App.Status.Analysis.DeepCopy()
	} else if verdict != nil {
		r.Status.Analysis = &v1alpha1.AnalysisStatus{Verdict: verdict.Verdict, Message: words.Clip(verdict.Message, maxMessage)}
	}
}
