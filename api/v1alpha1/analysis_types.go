package v1alpha1

import (
	"strconv"
	"strings"
)

// Analysis configures how the operator compares a new revision with the stable revision on live traffic.
type Analysis struct {
	// Enabled turns analysis on or off. It is true by default.
	// +optional
	Enabled *bool `json:"enabled,omitempty"`

	// ErrorTolerance is how much the candidate's rate of 5xx responses may exceed the stable revision's. The default is
	// 0.1%.
	// +optional
	ErrorTolerance Percent `json:"errorTolerance,omitempty"`

	// Latency defines when the candidate counts as too slow.
	// +optional
	Latency *LatencyAnalysis `json:"latency,omitempty"`

	// MinCalls is how many calls the candidate must answer before it can get the verdict NoWorse. The default is 50. The
	// candidate can get the verdict Worse after fewer calls.
	// +kubebuilder:validation:Minimum=1
	// +optional
	MinCalls *int32 `json:"minCalls,omitempty"`

	// OnTooLittleData says what happens when a step's pause ends and there were too few calls for a verdict. Proceed, the
	// default, goes on to the next step. Hold waits for more calls.
	// +optional
	OnTooLittleData TooLittleDataPolicy `json:"onTooLittleData,omitempty"`
}

// LatencyAnalysis defines when a candidate counts as too slow.
type LatencyAnalysis struct {
	// Factor is how many times as long as the stable revision the candidate may take to answer. The default is 2.
	// +kubebuilder:validation:Minimum=1
	// +kubebuilder:validation:Maximum=1000
	// +optional
	Factor *int32 `json:"factor,omitempty"`

	// Floor is the duration below which a call never counts as slow. The default is 100ms. The routers measure only up to
	// 10s, so a higher floor turns the latency test off.
	// +optional
	Floor Duration `json:"floor,omitempty"`

	// Tolerance is the share of the candidate's calls that may be slower than factor and floor allow. The default is 5%.
	// +optional
	Tolerance Percent `json:"tolerance,omitempty"`
}

// Percent is a percentage from 0% to 100%, such as 0.5%.
// +kubebuilder:validation:MaxLength=8
// +kubebuilder:validation:XValidation:rule="self.matches('^(100|[0-9]{1,2}([.][0-9]+)?)%$')",message="must be from 0% to 100%, with the percent sign, such as 0.5%"
type Percent string

// Or returns the percentage as a fraction of 1, or fallback if it is empty or malformed.
func (p Percent) Or(fallback float64) float64 {
	number, hasSign := strings.CutSuffix(string(p), "%")
	if percent, err := strconv.ParseFloat(number, 64); hasSign && err == nil && percent >= 0 && percent <= 100 {
		return percent / 100
	}
	return fallback
}

// TooLittleDataPolicy says whether a timed step moves on without a verdict.
// +kubebuilder:validation:Enum=Proceed;Hold
type TooLittleDataPolicy string

// The policies for a step that ends without a verdict.
const (
	ProceedWithoutData TooLittleDataPolicy = "Proceed"
	HoldWithoutData    TooLittleDataPolicy = "Hold"
)

// Verdict is the result so far of analysing a candidate on live traffic.
// +kubebuilder:validation:MaxLength=32
type Verdict string

// The verdicts.
const (
	// VerdictNoWorse means that the candidate has had enough calls and shows no sign of being worse.
	VerdictNoWorse Verdict = "NoWorse"
	// VerdictWorse means that the candidate is worse than the stable revision. The operator rolls it back.
	VerdictWorse Verdict = "Worse"
	// VerdictTooLittleData means that there have been too few calls to pass or fail the candidate.
	VerdictTooLittleData Verdict = "TooLittleData"
	// VerdictUnavailable means that the operator cannot read the routers' metrics. A timed step waits until it can.
	VerdictUnavailable Verdict = "Unavailable"
)

// AnalysisStatus is the latest result of analysing a revision.
type AnalysisStatus struct {
	// Verdict is NoWorse, Worse, TooLittleData or Unavailable.
	Verdict Verdict `json:"verdict"`

	// Message explains the verdict.
	// +kubebuilder:validation:MaxLength=4096
	// +optional
	Message string `json:"message,omitempty"`
}
