package v1alpha1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// Mirror tries a candidate on copies of real calls, before it gets any traffic. A copy runs the candidate's code with
// all its side effects.
// +kubebuilder:validation:XValidation:rule="!has(self.ignore) || has(self.compare) && self.compare == 'Body'",message="ignore needs compare: Body"
type Mirror struct {
	// Calls is how many calls are compared. The default is 100.
	// +kubebuilder:validation:Minimum=1
	// +kubebuilder:validation:Maximum=1000000
	// +optional
	Calls *int32 `json:"calls,omitempty"`

	// Methods are those of the calls that are copied. The default is GET and HEAD.
	// +kubebuilder:validation:MinItems=1
	// +kubebuilder:validation:MaxItems=9
	// +listType=set
	// +optional
	Methods []Method `json:"methods,omitempty"`

	// Compare is Status, the default, or Body. With Body, status.mirror also says where the two answers differ.
	// +optional
	Compare MirrorComparison `json:"compare,omitempty"`

	// Ignore lists the JSON paths of fields that differ anyway, such as $.generatedAt or $.items[*].id.
	// +kubebuilder:validation:MaxItems=32
	// +kubebuilder:validation:items:MaxLength=200
	// +kubebuilder:validation:items:XValidation:rule=`self != '' && self != '$' && self.matches(r'^[\pL\pN_$@:-]*([.][\pL\pN_$@:-]+|[.][*]|\[[*]\]|\["([^"\\\n]|\\["\\])*"\])*$')`,message=`must be a path such as $.items[*].id or $["a key"], with * for any key or index`
	// +listType=atomic
	// +optional
	Ignore []string `json:"ignore,omitempty"`

	// Timeout is how long the mirror waits for that many calls. The default is 2m. After that,
	// analysis.onTooLittleData says whether the rollout goes on.
	// +optional
	Timeout Duration `json:"timeout,omitempty"`
}

// MirrorComparison is what a mirror compares of two answers.
// +kubebuilder:validation:Enum=Status;Body
type MirrorComparison string

// The comparisons.
const (
	CompareStatus MirrorComparison = "Status"
	CompareBody   MirrorComparison = "Body"
)

// MirrorStatus is what the copies of real calls have shown of a revision.
type MirrorStatus struct {
	// Revision is the name of the FunctionRevision that gets the copies.
	// +kubebuilder:validation:MaxLength=72
	Revision string `json:"revision"`

	// StartedAt is when the mirror began.
	StartedAt metav1.MicroTime `json:"startedAt"`

	// Calls counts the calls whose two answers were compared.
	Calls int32 `json:"calls"`

	// Failed counts the calls that the candidate failed and the stable revision answered.
	Failed int32 `json:"failed"`

	// Different counts the calls that both answered, but differently.
	Different int32 `json:"different"`

	// Differences says where the answers differed: in the status, in a body that is not JSON, or at a JSON path. It
	// never holds a value.
	// +kubebuilder:validation:MaxItems=10
	// +kubebuilder:validation:items:MaxLength=200
	// +listType=atomic
	// +optional
	Differences []string `json:"differences,omitempty"`

	// Verdict is set when the mirror ends. It is NoWorse, Worse or TooLittleData.
	// +optional
	Verdict Verdict `json:"verdict,omitempty"`
}
