package rollout

import (
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/utils/ptr"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/internal/app/analysis"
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
	// WentBack says that it was rejected after its promotion, and that stable has the traffic on trial.
	WentBack bool
	Rules    analysis.Rules
}

// ComparisonOf returns what an app's recorded status has to be judged, or nil.
func ComparisonOf(obs Observation) *Comparison { return asRecorded(obs).comparison() }

func (r *rollout) comparison() *Comparison {
	stable, c, previous := r.Status.Stable, r.Status.Candidate, r.Status.Previous
	comparison := &Comparison{Weight: 100, Rules: analysis.WatchRules}
	if canary := r.spec.Canary; canary != nil {
		comparison.Rules = analysis.RulesFor(canary.Analysis)
	}
	switch {
	case r.judged():
		// Counting starts with the instance, so that stable's record is known before any traffic moves.
		function := c.FunctionName
		if starting := r.starting(c.Revision); function == "" && starting != nil {
			function = starting.Name
		}
		if function == "" {
			return nil
		}
		comparison.Revision, comparison.Stable, comparison.Candidate = c.Revision, stable.FunctionName, function
		comparison.Weight, comparison.PreviewPath = c.Weight, c.PreviewPath
	case r.standby() == nil || !r.analysisEnabled():
		return nil
	case previous.MayReturn:
		comparison.Revision, comparison.Stable, comparison.Candidate = previous.Revision, stable.FunctionName, previous.Standby
		comparison.WentBack = true
	default:
		comparison.Revision, comparison.Stable, comparison.Candidate = stable.Revision, previous.Standby, stable.FunctionName
	}
	return comparison
}

// judged reports whether live traffic has a say about the candidate, before its promotion or after.
func (r *rollout) judged() bool { return r.updating() && r.analysisEnabled() }

func (r *rollout) analysisEnabled() bool {
	canary := r.spec.Canary
	return canary == nil || canary.Analysis == nil || ptr.Deref(canary.Analysis.Enabled, true)
}

// verdict returns the analysis if it is about the release that is on trial now.
func (r *rollout) verdict() *analysis.Finding {
	asked, current := ComparisonOf(r.Observation), r.comparison()
	if asked == nil || current == nil || asked.Revision != current.Revision || asked.WentBack != current.WentBack {
		return nil
	}
	return r.Analysis
}

// judge takes the traffic from a release that has proved worse than the one before it.
func (r *rollout) judge() {
	r.reviewWatch()
	verdict := r.verdict()
	if verdict == nil || r.suspended() {
		return
	}
	failure := v1alpha1.Failure{Reason: v1alpha1.ReasonCanaryRejected, Message: verdict.Message}
	if r.spec.Canary == nil {
		failure.Reason = v1alpha1.ReasonReleaseFailing
	}
	switch worse := verdict.Verdict == v1alpha1.VerdictWorse; {
	case r.Status.Candidate != nil:
		if worse {
			r.rejectCandidate(failure)
		}
	case !r.answers(r.Status.Previous.Standby):
	case r.Status.Previous.MayReturn && verdict.Verdict == v1alpha1.VerdictNoWorse:
		r.reinstate(verdict.Message)
	case !r.Status.Previous.MayReturn && worse:
		r.fallBack(failure)
	}
}

// analysisHolds reports whether a timed step must outlast its pause for want of a verdict.
func (r *rollout) analysisHolds() bool {
	if !r.judged() || r.Status.Candidate.Weight == 0 {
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
	switch rejection, verdict := r.Status.Rejection, r.verdict(); {
	case rejection != nil && (rejection.Reason == v1alpha1.ReasonCanaryRejected || rejection.Reason == v1alpha1.ReasonReleaseFailing):
		r.Status.Analysis = &v1alpha1.AnalysisStatus{Verdict: v1alpha1.VerdictWorse, Message: rejection.Message}
	case verdict == nil:
	case verdict.Verdict == "" && r.finishingShift():
		// Ready with no analysis would say that nobody calls the app, which is not known yet.
		r.Status.Analysis = &v1alpha1.AnalysisStatus{Verdict: v1alpha1.VerdictTooLittleData, Message: "The routers' counters have yet to be read."}
	case verdict.Verdict == "": // The routers have not been read since a restart.
		r.Status.Analysis = r.App.Status.Analysis.DeepCopy()
	case r.spec.Canary == nil && (r.Status.Candidate != nil || verdict.Verdict == v1alpha1.VerdictTooLittleData && !verdict.InUse):
		// Nobody asked for a verdict, and none is on its way.
	default:
		r.Status.Analysis = &v1alpha1.AnalysisStatus{Verdict: verdict.Verdict, Message: words.Clip(verdict.Message, maxMessage)}
	}
}

// finishingShift reports whether the routers have just confirmed a promotion that has had no verdict.
func (r *rollout) finishingShift() bool {
	ready := meta.FindStatusCondition(r.App.Status.Conditions, v1alpha1.ConditionReady)
	return ready != nil && ready.Reason == v1alpha1.ReasonShifting && !r.shifting() && r.standby() != nil && r.App.Status.Analysis == nil
}
