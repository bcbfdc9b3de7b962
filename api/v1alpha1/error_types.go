package v1alpha1

import (
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// CallError is an uncaught exception, a timeout or a crash. Those of one type and place are one kind of error.
type CallError struct {
	// Type is the exception's class. It is Timeout for a call that was stopped, and Exit, OutOfMemory or Hang for a
	// worker that was replaced.
	// +kubebuilder:validation:MaxLength=128
	Type string `json:"type"`

	// Message is that of one such error, with the values of Secrets redacted.
	// +kubebuilder:validation:MaxLength=512
	// +optional
	Message string `json:"message,omitempty"`

	// File is the innermost of the app's own source files that the error came through.
	// +kubebuilder:validation:MaxLength=256
	// +optional
	File string `json:"file,omitempty"`

	// Line is the number of the line in that file.
	// +optional
	Line int32 `json:"line,omitempty"`
}

// SameKind reports whether two errors have one type and place.
func (e CallError) SameKind(other CallError) bool {
	return e.Type == other.Type && e.File == other.File && e.Line == other.Line
}

// Failure returns the error as a failure with this reason.
func (e CallError) Failure(reason string) Failure {
	return Failure{Reason: reason, File: e.File, Line: e.Line, Message: strings.TrimSuffix(e.Type+": "+e.Message, ": ")}
}

// Describe returns the error's place, type and message.
func (e CallError) Describe() string { return e.Failure("").Describe() }

// ErrorStatus counts one kind of error of one revision.
type ErrorStatus struct {
	// Revision is the name of the FunctionRevision.
	// +kubebuilder:validation:MaxLength=72
	Revision string `json:"revision"`

	CallError `json:",inline"`

	// Count is how often the error has been seen. It is updated at most twice a minute.
	Count int64 `json:"count"`

	// LastSeen is when the last of those errors happened.
	LastSeen metav1.Time `json:"lastSeen"`
}

// ErrorSample is one occurrence of a kind of error.
type ErrorSample struct {
	CallError `json:",inline"`

	// Traceback is the error's stack, as its language prints it.
	// +kubebuilder:validation:MaxLength=8192
	// +optional
	Traceback string `json:"traceback,omitempty"`

	// RequestID is the id of the call, which its reply and the pod's log have too.
	// +kubebuilder:validation:MaxLength=128
	// +optional
	RequestID string `json:"requestID,omitempty"`

	// Time is when the error happened.
	Time metav1.Time `json:"time"`
}

// ScheduleStatus is a schedule that is in effect, with the outcome of its runs.
type ScheduleStatus struct {
	Schedule `json:",inline"`

	// LastStatus is the HTTP status with which the app answered the last run.
	// +optional
	LastStatus int32 `json:"lastStatus,omitempty"`

	// Since is when a run first got that status.
	// +optional
	Since *metav1.Time `json:"since,omitempty"`
}

// Failing reports whether the last run got a status of 400 or more.
func (s ScheduleStatus) Failing() bool { return s.LastStatus >= 400 }
