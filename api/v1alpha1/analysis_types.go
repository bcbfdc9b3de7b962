package v1alpha1

import (
	"strconv"
	"strings"
)

// Analysis sets how a candidate is judged on live traffic.
type Analysis struct {
	// Enabled is true by default.
	// +optional
	Enabled *bool `json:"enabled,omitempty"`

	// ErrorTolerance is how far the candidate's share of 5xx answers may lie above stable's; 0.1% by default.
	// +optional
	ErrorTolerance Percent `json:"errorTolerance,omitempty"`

	// Latency says when the candidate is too slow.
	// +optional
	Latency *LatencyAnalysis `json:"latency,omitempty"`

	// MinCalls is how many calls the candidate must have answered to be found NoWorse; 50 by default.
	// It can be found Worse on fewer.
	// +kubebuilder:validation:Minimum=1
	// +optional
	MinCalls *int32 `json:"minCalls,omitempty"`

	// OnTooLittleData says what a timed step does when its pause ends without
	// enough calls to judge: Proceed, the default, or Hold.
	// +optional
	OnTooLittleData TooLittleDataPolicy `json:"onTooLittleData,omitempty"`
}

// LatencyAnalysis says when a candidate is too slow.
type LatencyAnalysis struct {
	// Factor is how many times as long as stable the candidate may take; 2 by default.
	// +kubebuilder:validation:Minimum=1
	// +kubebuilder:validation:Maximum=1000
	// +optional
	Factor *int32 `json:"factor,omitempty"`

	// Floor is the time within which no call counts as slow; 100ms by default.
	// The routers measure up to 10s, so a higher floor turns the latency test off.
	// +optional
	Floor Duration `json:"floor,omitempty"`

	// Tolerance is the share of the candidate's calls that may be slower still; 5% by default.
	// +optional
	Tolerance Percent `json:"tolerance,omitempty"`
}

// Percent is a share from 0% to 100%, such as 0.5%.
// +kubebuilder:validation:MaxLength=8
// +kubebuilder:validation:XValidation:rule="self.matches('^(100|[0-9]{1,2}([.][0-9]+)?)%$')",message="must be from 0% to 100%, with the percent sign, such as 0.5%"
type Percent string

// Or returns the share as a fraction of 1, or fallback if it is empty or malformed.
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

// Verdict is what live traffic says about a candidate so far.
// +kubebuilder:validation:MaxLength=32
type Verdict string

// The verdicts.
const (
	// VerdictNoWorse means that there are enough calls and no sign of harm.
	VerdictNoWorse Verdict = "NoWorse"
	// VerdictWorse rolls the candidate back.
	VerdictWorse Verdict = "Worse"
	// VerdictTooLittleData is neither a pass nor a failure.
	VerdictTooLittleData Verdict = "TooLittleData"
	// VerdictUnavailable means that the routers' figures cannot be read. A timed step waits.
	VerdictUnavailable Verdict = "Unavailable"
)

// AnalysisStatus is the latest verdict on a release.
type AnalysisStatus struct {
	// Verdict is NoWorse, Worse, TooLittleData or Unavailable.
	Verdict Verdict `json:"verdict"`

	// Message gives the grounds in plain words.
	// +kubebuilder:validation:MaxLength=4096
	// +optional
	Message string `json:"message,omitempty"`
}
