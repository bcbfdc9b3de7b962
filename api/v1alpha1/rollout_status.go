package v1alpha1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// RolloutOutcome is how a rollout ended.
// +kubebuilder:validation:MaxLength=32
type RolloutOutcome string

// The outcomes of a rollout.
const (
	// RolloutPromoted means that the revision got all traffic and kept it.
	RolloutPromoted RolloutOutcome = "Promoted"
	// RolloutRejected means that the revision failed to build, to load, or to pass its checks or analysis.
	RolloutRejected RolloutOutcome = "Rejected"
	// RolloutAborted means that someone asked to end the rollout.
	RolloutAborted RolloutOutcome = "Aborted"
	// RolloutSuperseded means that another revision took this one's place, or that the app was deleted.
	RolloutSuperseded RolloutOutcome = "Superseded"
)

// RolloutStatus records the timing of a rollout, so that its trace survives a restart of the operator. The operator
// bases no decision on it.
type RolloutStatus struct {
	// Revision is the name of the FunctionRevision that is rolled out.
	// +kubebuilder:validation:MaxLength=72
	Revision string `json:"revision"`

	// TraceID identifies the rollout in the operator's log and in its OpenTelemetry traces.
	// +kubebuilder:validation:MaxLength=32
	TraceID string `json:"traceID"`

	// StartedAt is when the revision became the candidate.
	StartedAt metav1.MicroTime `json:"startedAt"`

	// Stage is the current stage of the rollout. It is the reason of the Ready condition until the revision has all
	// traffic, and then Watching or Draining. It is empty after the rollout has ended.
	// +kubebuilder:validation:MaxLength=64
	// +optional
	Stage string `json:"stage,omitempty"`

	// Since is when the current stage began, or when the rollout ended.
	Since metav1.MicroTime `json:"since"`

	// Outcome is set when the rollout ends. It is Promoted, Rejected, Aborted or Superseded.
	// +optional
	Outcome RolloutOutcome `json:"outcome,omitempty"`
}
