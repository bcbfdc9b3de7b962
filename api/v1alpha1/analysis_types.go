package v1alpha1

// Analysis sets how a candidate is judged on live traffic.
type Analysis struct {
	// Enabled is true by default.
	// +optional
	Enabled *bool `json:"enabled,omitempty"`

	// OnTooLittleData says what a timed step does when its pause ends without
	// enough calls to judge: Proceed, the default, or Hold.
	// +optional
	OnTooLittleData TooLittleDataPolicy `json:"onTooLittleData,omitempty"`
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
