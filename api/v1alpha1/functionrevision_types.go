package v1alpha1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
)

// FunctionRevisionSpec is the code and the settings exactly as the user gave them. It contains no defaults and no
// Secret values.
// +kubebuilder:validation:XValidation:rule="self == oldSelf",message="a revision cannot change; edit the FunctionApp"
type FunctionRevisionSpec struct {
	// App is the name of the FunctionApp that this revision belongs to.
	// +kubebuilder:validation:MaxLength=63
	App string `json:"app"`

	// Language is the app's language, in its canonical spelling. It is empty for a server that has none.
	// +kubebuilder:validation:MaxLength=63
	Language string `json:"language"`

	// Files maps the path of each text file to its content.
	// +kubebuilder:validation:MaxProperties=512
	// +optional
	Files map[string]FileText `json:"files,omitempty"`

	// BinaryFiles maps the path of each binary file to its content, in base64.
	// +kubebuilder:validation:MaxProperties=512
	// +optional
	BinaryFiles map[string]FileBytes `json:"binaryFiles,omitempty"`

	// Archive is set instead of the files if the code comes from an archive.
	// +optional
	Archive *RevisionArchive `json:"archive,omitempty"`

	// Git is set instead of the files if the code comes from a Git repository.
	// +optional
	Git *RevisionGit `json:"git,omitempty"`

	Settings `json:",inline"`
}

// FileBytes is the content of a binary file, in base64. Its schema has no format, because the API server's validation
// rules decode the format "byte" with another base64 alphabet and would then refuse every update.
// +kubebuilder:validation:Format=""
// +kubebuilder:validation:MaxLength=1398104
type FileBytes []byte

// RevisionPhase is the current role of a revision in its app.
// +kubebuilder:validation:MaxLength=32
type RevisionPhase string

// The phases of a FunctionRevision.
const (
	RevisionCandidate RevisionPhase = "Candidate"
	RevisionStable    RevisionPhase = "Stable"
	RevisionDraining  RevisionPhase = "Draining"
	RevisionRetired   RevisionPhase = "Retired"
	RevisionRejected  RevisionPhase = "Rejected"
)

// FunctionRevisionStatus is the state and history of a revision.
type FunctionRevisionStatus struct {
	// Phase is Candidate, Stable, Draining, Retired or Rejected.
	// +optional
	Phase RevisionPhase `json:"phase,omitempty"`

	// Number is the revision's position among the app's revisions, in order of creation.
	// +optional
	Number int64 `json:"number,omitempty"`

	// PromotedAt is when the revision last became stable.
	// +optional
	PromotedAt *metav1.Time `json:"promotedAt,omitempty"`

	// RolledBack is true if the app once went back from this revision to an earlier one. If this revision is deployed
	// again, it must pass every canary step.
	// +optional
	RolledBack bool `json:"rolledBack,omitempty"`

	// Failure says why the revision was rejected the last time that it was tried.
	// +optional
	Failure *Failure `json:"failure,omitempty"`

	// Errors holds one traceback for each of the last kinds of error that the revision's calls have met.
	// +kubebuilder:validation:MaxItems=5
	// +listType=atomic
	// +optional
	Errors []ErrorSample `json:"errors,omitempty"`

	// StoredCode is the cluster's own copy of the files of an archive or a commit.
	// +optional
	StoredCode *StoredCode `json:"storedCode,omitempty"`
}

// FunctionRevision is an immutable snapshot of a FunctionApp's code and settings. Its name ends in a hash of them.
// Only the operator writes FunctionRevisions.
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:resource:shortName=fnrev
// +kubebuilder:selectablefield:JSONPath=".spec.app"
// +kubebuilder:printcolumn:name="App",type=string,JSONPath=".spec.app"
// +kubebuilder:printcolumn:name="Number",type=integer,JSONPath=".status.number"
// +kubebuilder:printcolumn:name="Version",type=string,JSONPath=".spec.version"
// +kubebuilder:printcolumn:name="Phase",type=string,JSONPath=".status.phase"
// +kubebuilder:printcolumn:name="Reason",type=string,JSONPath=".status.failure.reason"
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=".metadata.creationTimestamp"
// +kubebuilder:printcolumn:name="Commit",type=string,JSONPath=".spec.git.commit",priority=1
type FunctionRevision struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitzero"`

	Spec FunctionRevisionSpec `json:"spec"`

	// +optional
	Status FunctionRevisionStatus `json:"status,omitzero"`
}

// FunctionRevisionList is a list of FunctionRevisions.
// +kubebuilder:object:root=true
type FunctionRevisionList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitzero"`
	Items           []FunctionRevision `json:"items"`
}

func init() {
	SchemeBuilder.Register(func(scheme *runtime.Scheme) error {
		scheme.AddKnownTypes(GroupVersion, &FunctionRevision{}, &FunctionRevisionList{})
		return nil
	})
}
