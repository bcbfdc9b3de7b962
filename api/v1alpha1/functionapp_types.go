package v1alpha1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
)

// FunctionAppSpec describes the app's code, how it is released, and how callers reach it.
// +kubebuilder:validation:XValidation:rule="has(self.language) || has(self.server)",fieldPath=".language",reason=FieldValueRequired,message="only an app with a server can leave it out"
// +kubebuilder:validation:XValidation:rule="has(self.code) || has(self.server)",fieldPath=".code",reason=FieldValueRequired,message="only an app with a server can leave it out"
type FunctionAppSpec struct {
	// Language is python, nodejs, go, php, ruby or perl, in any letter case. The aliases node, javascript and golang also
	// work. The administrator can add variants, such as python-ml. An app with a server and its own runtime.image needs
	// no language.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=63
	// +optional
	Language string `json:"language,omitempty"`

	// Code is the app's source code. Any change to it starts a rollout, even if version stays the same. An app
	// with a server needs no code.
	// +optional
	Code Code `json:"code,omitzero"`

	Settings `json:",inline"`

	// Scaling sets the number of pods. Changing it creates no new revision and loses no calls.
	// +optional
	Scaling *Scaling `json:"scaling,omitempty"`

	// Route defines which requests reach the app. By default, the app gets every method on /<namespace>/<name>.
	// +optional
	Route *Route `json:"route,omitempty"`

	// AdditionalRoutes are more routes to the same app. They inherit no settings from route.
	// +kubebuilder:validation:MaxItems=16
	// +kubebuilder:validation:XValidation:rule="self.all(route, has(route.path) || has(route.adopt))",message="each needs a path, or a trigger to adopt"
	// +listType=atomic
	// +optional
	AdditionalRoutes []Route `json:"additionalRoutes,omitempty"`

	// Schedules call the stable revision at set times. They work even if the app has no route.
	// +kubebuilder:validation:MaxItems=16
	// +listType=atomic
	// +optional
	Schedules []Schedule `json:"schedules,omitempty"`

	// Checks are test requests that the revision in this spec must answer correctly before it gets any traffic.
	// +kubebuilder:validation:MaxItems=16
	// +listType=atomic
	// +optional
	Checks []Check `json:"checks,omitempty"`

	// Canary gives a new revision only part of the traffic at first. Without a canary, the new revision gets all traffic
	// as soon as it is verified.
	// +optional
	Canary *Canary `json:"canary,omitempty"`

	// PinnedRevision is the name of a FunctionRevision that gets all traffic, regardless of the code in this spec.
	// +kubebuilder:validation:MaxLength=72
	// +optional
	PinnedRevision string `json:"pinnedRevision,omitempty"`

	// ProgressDeadline is how long a revision may take to start. The default is 10m, plus the app's own loadTimeout. Time
	// does not count while the rollout is paused, or while the app is blocked by something outside it.
	// +kubebuilder:validation:XValidation:rule="self.matches('[1-9]')",message="must be longer than zero"
	// +optional
	ProgressDeadline Duration `json:"progressDeadline,omitempty"`

	// RevisionHistoryLimit is how many retired revisions are kept. The default is 10.
	// +kubebuilder:validation:Minimum=0
	// +kubebuilder:validation:Maximum=100
	// +optional
	RevisionHistoryLimit *int32 `json:"revisionHistoryLimit,omitempty"`

	// Suspend freezes the app's route, its traffic weights and the timers of its rollout. The app keeps serving, and the
	// operator still repairs its objects and drains old pods.
	// +optional
	Suspend *bool `json:"suspend,omitempty"`
}

// Code says where the source code comes from.
// +kubebuilder:validation:XValidation:rule="[has(self.inline), has(self.files), has(self.configMapRef), has(self.archive), has(self.git)].exists_one(set, set)",message="set exactly one of inline, files, configMapRef, archive and git"
type Code struct {
	// Inline is the text of the app's only source file.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=1048576
	// +optional
	Inline string `json:"inline,omitempty"`

	// Files maps relative paths, such as lib/util.py, to the text of each file.
	// +kubebuilder:validation:MinProperties=1
	// +kubebuilder:validation:MaxProperties=512
	// +optional
	Files map[string]FileText `json:"files,omitempty"`

	// ConfigMapRef takes the files from a ConfigMap. Editing the ConfigMap starts a rollout.
	// +optional
	ConfigMapRef *ConfigMapCode `json:"configMapRef,omitempty"`

	// Archive takes the files from a zip or tar.gz file at a URL.
	// +optional
	Archive *ArchiveCode `json:"archive,omitempty"`

	// Git takes the files from a folder in a Git repository, and follows a branch or tag.
	// +optional
	Git *GitCode `json:"git,omitempty"`
}

// FileText is the content of a source file.
// +kubebuilder:validation:MaxLength=1048576
type FileText string

// ConfigMapCode names a ConfigMap that holds source files.
type ConfigMapCode struct {
	// Name is the name of a ConfigMap in the app's namespace.
	Name ObjectName `json:"name"`

	// Items selects keys of the ConfigMap and gives each a file path. Without items, every key becomes a file of that
	// name.
	// +kubebuilder:validation:MaxItems=512
	// +listType=map
	// +listMapKey=path
	// +optional
	Items []KeyToPath `json:"items,omitempty"`
}

// KeyToPath maps one key of a ConfigMap to the path of a source file.
type KeyToPath struct {
	// Key is the key in the ConfigMap.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=253
	Key string `json:"key"`

	// Path is the file's relative path.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=253
	Path string `json:"path"`
}

// FunctionApp is a function that is deployed on Fission and updated without losing a request.
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:resource:shortName=fnapp
// +kubebuilder:validation:XValidation:rule="self.metadata.name.matches('^[a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?$')",message="the name must be a DNS label: at most 63 lower-case letters, digits and hyphens"
// +kubebuilder:printcolumn:name="Language",type=string,JSONPath=".spec.language"
// +kubebuilder:printcolumn:name="Version",type=string,JSONPath=".status.stable.version"
// +kubebuilder:printcolumn:name="Phase",type=string,JSONPath=".status.phase"
// +kubebuilder:printcolumn:name="Ready",type=string,JSONPath=".status.conditions[?(@.type=='Ready')].status"
// +kubebuilder:printcolumn:name="Reason",type=string,JSONPath=".status.conditions[?(@.type=='Ready')].reason"
// +kubebuilder:printcolumn:name="Canary",type=integer,JSONPath=".status.candidate.weight"
// +kubebuilder:printcolumn:name="Path",type=string,JSONPath=".status.path"
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=".metadata.creationTimestamp"
// +kubebuilder:printcolumn:name="Revision",type=string,JSONPath=".status.stable.revision",priority=1
// +kubebuilder:printcolumn:name="Message",type=string,JSONPath=".status.conditions[?(@.type=='Ready')].message",priority=1
type FunctionApp struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitzero"`

	Spec FunctionAppSpec `json:"spec"`

	// +kubebuilder:default={observedGeneration:-1}
	// +optional
	Status FunctionAppStatus `json:"status,omitzero"`
}

// FunctionAppList is a list of FunctionApps.
// +kubebuilder:object:root=true
type FunctionAppList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitzero"`
	Items           []FunctionApp `json:"items"`
}

func init() {
	SchemeBuilder.Register(func(scheme *runtime.Scheme) error {
		scheme.AddKnownTypes(GroupVersion, &FunctionApp{}, &FunctionAppList{})
		return nil
	})
}
