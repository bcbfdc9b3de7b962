package v1alpha1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
)

// FunctionRevisionSpec is exactly what the user asked to run: no defaults and no Secret values.
// +kubebuilder:validation:XValidation:rule="self == oldSelf",message="a revision cannot change; edit the FunctionApp"
type FunctionRevisionSpec struct {
	// App names the FunctionApp.
	// +kubebuilder:validation:MaxLength=63
	App string `json:"app"`

	// Language is in its canonical spelling.
	// +kubebuilder:validation:MaxLength=63
	Language string `json:"language"`

	// Files are the source files that are text.
	// +kubebuilder:validation:MaxProperties=512
	// +optional
	Files map[string]FileText `json:"files,omitempty"`

	// BinaryFiles are the others.
	// +kubebuilder:validation:MaxProperties=512
	// +optional
	BinaryFiles map[string]FileBytes `json:"binaryFiles,omitempty"`

	// Archive takes the place of the files, for code that comes from one.
	// +optional
	Archive *RevisionArchive `json:"archive,omitempty"`

	Settings `json:",inline"`
}

// FileBytes is the content of a file that is not text, in base64. It has no format, since the
// API server's rules read "byte" in another alphabet, and would then refuse every update.
// +kubebuilder:validation:Format=""
// +kubebuilder:validation:MaxLength=1398104
type FileBytes []byte

// RevisionPhase is the part that a revision plays in its app.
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

// FunctionRevisionStatus is a revision's record.
type FunctionRevisionStatus struct {
	// Phase is Candidate, Stable, Draining, Retired or Rejected.
	// +optional
	Phase RevisionPhase `json:"phase,omitempty"`

	// Number counts an app's revisions in the order that they appeared.
	// +optional
	Number int64 `json:"number,omitempty"`

	// PromotedAt is when it last became stable.
	// +optional
	PromotedAt *metav1.Time `json:"promotedAt,omitempty"`

	// RolledBack says that it once gave way to an earlier revision, so it skips no canary step when it returns.
	// +optional
	RolledBack bool `json:"rolledBack,omitempty"`

	// Failure is why it was rejected, the last time that it was tried.
	// +optional
	Failure *Failure `json:"failure,omitempty"`

	// StoredCode is the cluster's own copy of the files of an archive.
	// +optional
	StoredCode *StoredCode `json:"storedCode,omitempty"`
}

// FunctionRevision is an immutable snapshot of a FunctionApp, named by its hash. Only the operator writes it.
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
