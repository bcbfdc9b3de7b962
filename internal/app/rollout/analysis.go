package rollout

import (
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/utils/ptr"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/internal/app/analysis"
	"functionapp.dev/operator/internal/kube"
)

// Comparison names a release that live traffic should judge, and the one that it is compared with.
type Comparison struct {
	Revision string
	// Stable and Candidate are Function names.
	Stable, Candidate string
	// Weight is 100 for a promoted release that is still watched.
	Weight      int32
	PreviewPath string
	// RolledBack says that the release was rejected after its promotion, and that stable has the traffic on trial.
	RolledBack bool
	Rules      analysis.Rules
}

// ComparisonOf returns the comparison that an app's written status calls for, or nil.
func ComparisonOf(obs Observation) *Comparison { return comparison(obs.recorded()) }

func comparison(s state) *Comparison {
	stable, c, previous := s.status.Stable, s.status.Candidate, s.status.Previous
	rules := analysis.WatchRules
	if canary := s.spec.Canary; canary != nil {
		rules = analysis.RulesFor(canary.Analysis)
	}
	switch {
	case candidateIsAnalysed(s):
		// Counting starts with the instance, so that stable's error rate is known before any traffic moves.
		function := c.FunctionName
		if starting := s.instances().starting(c.Revision); function == "" && starting != nil {
			function = starting.Name
		}
		if function == "" {
			return nil
		}
		return &Comparison{Revision: c.Revision, Stable: stable.FunctionName, Candidate: function, Weight: c.Weight, PreviewPath: c.PreviewPath, Rules: rules}
	case s.standby() == nil || !analysisEnabled(s.spec):
		return nil
	case previous.MayReturn:
		return &Comparison{Revision: previous.Revision, Stable: stable.FunctionName, Candidate: previous.Standby, Weight: 100, RolledBack: true, Rules: rules}
	}
	return &Comparison{Revision: stable.Revision, Stable: previous.Standby, Candidate: stable.FunctionName, Weight: 100, Rules: rules}
}

// candidateIsAnalysed reports whether live traffic can reject the candidate, before its promotion or after.
func candidateIsAnalysed(s state) bool { return isUpdate(s) && analysisEnabled(s.spec) }

func analysisEnabled(spec *v1alpha1.FunctionAppSpec) bool {
	return spec.Canary == nil || spec.Canary.Analysis == nil || ptr.Deref(spec.Canary.Analysis.Enabled, true)
}

// finding returns the observed analysis, or nil if earlier steps have changed which release is on trial.
func (s state) finding() *analysis.Finding {
	asked, current := comparison(s.recorded()), comparison(s)
	if asked == nil || current == nil || asked.Revision != current.Revision || asked.RolledBack != current.RolledBack {
		return nil
	}
	return s.Analysis
}

// applyVerdict takes the traffic from a release that has proved worse than the one before it.
func applyVerdict(s state) []Event {
	reviewWatch(s)
	finding := s.finding()
	if finding == nil || s.suspended() {
		return nil
	}
	failure := v1alpha1.Failure{Reason: v1alpha1.ReasonCanaryRejected, Message: finding.Message}
	if s.spec.Canary == nil {
		failure.Reason = v1alpha1.ReasonReleaseFailing
	}
	switch worse, previous := finding.Verdict == v1alpha1.VerdictWorse, s.status.Previous; {
	case s.status.Candidate != nil:
		if worse {
			return rejectCandidate(s, blame(s, failure, s.status.Candidate.Revision, s.status.Stable.Revision))
		}
	case !canServe(s, previous.Standby):
	case previous.MayReturn && finding.Verdict == v1alpha1.VerdictNoWorse:
		return reinstate(s, finding.Message)
	case !previous.MayReturn && worse:
		return fallBack(s, blame(s, failure, s.status.Stable.Revision, previous.Revision))
	}
	return nil
}

// awaitsVerdict reports whether a timed step must outlast its pause, because the analysis has not cleared the candidate.
func awaitsVerdict(s state) bool {
	if !candidateIsAnalysed(s) || s.status.Candidate.Weight == 0 {
		return false
	}
	switch finding := s.finding(); {
	case finding == nil:
		return true
	case finding.Verdict == v1alpha1.VerdictTooLittleData:
		return holdsWithoutData(s)
	default:
		return finding.Verdict != v1alpha1.VerdictNoWorse
	}
}

func holdsWithoutData(s state) bool {
	settings := s.spec.Canary.Analysis
	return settings != nil && settings.OnTooLittleData == v1alpha1.HoldWithoutData
}

// analysisStatus returns the running verdict, or the one that rejected a release for as long as the rejection holds.
func analysisStatus(s state) *v1alpha1.AnalysisStatus {
	switch rejection, finding := s.status.Rejection, s.finding(); {
	case rejection != nil && (rejection.Reason == v1alpha1.ReasonCanaryRejected || rejection.Reason == v1alpha1.ReasonReleaseFailing):
		return &v1alpha1.AnalysisStatus{Verdict: v1alpha1.VerdictWorse, Message: rejection.Message}
	case finding == nil:
		return nil
	case finding.Verdict == "" && promotionJustConfirmed(s):
		// The plugin reads Ready with no analysis as "nobody calls the app", which is not known yet.
		return &v1alpha1.AnalysisStatus{Verdict: v1alpha1.VerdictTooLittleData, Message: "The routers' counters have yet to be read."}
	case finding.Verdict == "": // The routers have not been read since the operator started.
		return s.App.Status.Analysis.DeepCopy()
	case s.spec.Canary == nil && (s.status.Candidate != nil || finding.Verdict == v1alpha1.VerdictTooLittleData && !finding.InUse):
		return nil // Nobody asked for a verdict, and none is on its way.
	default:
		return &v1alpha1.AnalysisStatus{Verdict: finding.Verdict, Message: kube.Truncate(finding.Message, maxMessage)}
	}
}

// promotionJustConfirmed reports whether the routers have just confirmed a promotion that has had no verdict.
func promotionJustConfirmed(s state) bool {
	ready := meta.FindStatusCondition(s.App.Status.Conditions, v1alpha1.ConditionReady)
	return ready != nil && ready.Reason == v1alpha1.ReasonShifting && !s.shifting() && s.standby() != nil && s.App.Status.Analysis == nil
}
