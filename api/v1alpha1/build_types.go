package v1alpha1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// BuildLabel holds a build's key, on its Environment and Package.
const BuildLabel = "functionapp.dev/build"

// Build says how the code is built.
type Build struct {
	// Command runs under sh in the folder of the code, in place of the language's installer.
	// For Go, it runs before the compiler. What it leaves there, or in $DEPLOY_PKG, is served.
	// +kubebuilder:validation:MaxLength=16384
	// +optional
	Command string `json:"command,omitempty"`

	// Env sets variables for the build alone. A new value in a Secret or ConfigMap does not build again.
	// +kubebuilder:validation:MaxItems=32
	// +listType=map
	// +listMapKey=name
	// +optional
	Env []EnvVar `json:"env,omitempty"`

	// Resources are those of the builder, which exists only during a build.
	// +optional
	Resources *Resources `json:"resources,omitempty"`
}

// BuildStage is how far a build has come.
// +kubebuilder:validation:MaxLength=32
type BuildStage string

// The stages of a build, in order.
const (
	// BuildStartingBuilder waits for the builder's pod.
	BuildStartingBuilder BuildStage = "StartingBuilder"
	// BuildQueued waits for Fission, which runs five builds at a time.
	BuildQueued BuildStage = "Queued"
	// BuildRunning installs or compiles.
	BuildRunning BuildStage = "Running"
	// BuildSucceeded has stored its output.
	BuildSucceeded BuildStage = "Succeeded"
)

// BuildStatus is one run of a builder.
type BuildStatus struct {
	// Name is that of its Environment and Package.
	// +kubebuilder:validation:MaxLength=63
	Name string `json:"name"`

	// Key identifies all that its output depends on.
	// +kubebuilder:validation:MaxLength=63
	Key string `json:"key"`

	// Image is the builder image.
	// +kubebuilder:validation:MaxLength=1024
	Image string `json:"image"`

	// Stage is StartingBuilder, Queued, Running or Succeeded.
	Stage BuildStage `json:"stage"`

	// StartedAt is when its deadline began to run.
	StartedAt metav1.MicroTime `json:"startedAt"`

	// Elapsed is how long it has taken. Until it ends, this moves in steps of five seconds.
	Elapsed Duration `json:"elapsed"`
}

// UnderWay reports whether there is a build, and it needs a builder.
func (b *BuildStatus) UnderWay() bool { return b != nil && b.Stage != BuildSucceeded }
