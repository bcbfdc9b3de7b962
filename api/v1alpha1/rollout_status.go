package v1alpha1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// RolloutOutcome is how a rollout ended.
// +kubebuilder:validation:MaxLength=32
type RolloutOutcome string

// The outcomes of a rollout.
const (
	// RolloutPromoted says that the revision got all traffic, and kept it.
	RolloutPromoted RolloutOutcome = "Promoted"
	// RolloutRejected says that it failed to build, to load or to pass checks or analysis.
	RolloutRejected RolloutOutcome = "Rejected"
	// RolloutAborted says that someone asked for its end.
	RolloutAborted RolloutOutcome = "Aborted"
	// RolloutSuperseded says that the app was deleted, or came to want another revision.
	RolloutSuperseded RolloutOutcome = "Superseded"
)

// RolloutStatus times a rollout, so that its trace outlasts a restart of the operator. No decision rests on it.
type RolloutStatus struct {
	// Revision names the FunctionRevision that is rolled out.
	// +kubebuilder:validation:MaxLength=72
	Revision string `json:"revision"`

	// TraceID finds the rollout in the operator's log and among its OpenTelemetry traces.
	// +kubebuilder:validation:MaxLength=32
	TraceID string `json:"traceID"`

	// StartedAt is when the revision became the candidate.
	StartedAt metav1.MicroTime `json:"startedAt"`

	// Stage is the reason on Ready or, once the revision has all traffic, Watching or Draining. It is empty after the end.
	// +kubebuilder:validation:MaxLength=64
	// +optional
	Stage string `json:"stage,omitempty"`

	// Since is when that stage began, or when the rollout ended.
	Since metav1.MicroTime `json:"since"`

	// Outcome is set at the end: Promoted, Rejected, Aborted or Superseded.
	// +optional
	Outcome RolloutOutcome `json:"outcome,omitempty"`
}
