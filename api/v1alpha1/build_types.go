package v1alpha1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// BuildLabel is the label on a build's Environment and Package that holds the build's key.
const BuildLabel = "functionapp.dev/build"

// Build configures how the code is built.
type Build struct {
	// Command is a shell command that runs in the code's folder, instead of the language's dependency installer. For Go,
	// it runs before the compiler. The app serves the files that the command leaves in that folder or in $DEPLOY_PKG.
	// +kubebuilder:validation:MaxLength=16384
	// +optional
	Command string `json:"command,omitempty"`

	// Env sets environment variables for the build only. A changed value in a Secret or ConfigMap does not start a new
	// build.
	// +kubebuilder:validation:MaxItems=32
	// +listType=map
	// +listMapKey=name
	// +optional
	Env []EnvVar `json:"env,omitempty"`

	// Resources are the requests and limits of the builder, which exists only during a build.
	// +optional
	Resources *Resources `json:"resources,omitempty"`
}

// BuildStage is the stage that a build has reached.
// +kubebuilder:validation:MaxLength=32
type BuildStage string

// The stages of a build, in order.
const (
	// BuildStartingBuilder means that the builder's pod is starting.
	BuildStartingBuilder BuildStage = "StartingBuilder"
	// BuildQueued means that the build is waiting for Fission, which runs five builds at a time.
	BuildQueued BuildStage = "Queued"
	// BuildRunning means that the builder is installing dependencies or compiling.
	BuildRunning BuildStage = "Running"
	// BuildSucceeded means that the build has stored its output.
	BuildSucceeded BuildStage = "Succeeded"
)

// BuildStatus describes one build.
type BuildStatus struct {
	// Name is the name of the build's Environment and Package.
	// +kubebuilder:validation:MaxLength=63
	Name string `json:"name"`

	// Key is a hash of everything that the build's output depends on.
	// +kubebuilder:validation:MaxLength=63
	Key string `json:"key"`

	// Image is the builder image.
	// +kubebuilder:validation:MaxLength=1024
	Image string `json:"image"`

	// Architecture is the processor architecture that the build runs on.
	// +kubebuilder:validation:MaxLength=63
	// +optional
	Architecture string `json:"architecture,omitempty"`

	// Stage is StartingBuilder, Queued, Running or Succeeded.
	Stage BuildStage `json:"stage"`

	// StartedAt is the time from which the build's deadline is counted.
	StartedAt metav1.MicroTime `json:"startedAt"`

	// Elapsed is how long the build has taken. While the build runs, this is updated in steps of five seconds.
	Elapsed Duration `json:"elapsed"`
}

// UnderWay reports whether there is a build that has not succeeded yet, and so needs a builder.
func (b *BuildStatus) UnderWay() bool { return b != nil && b.Stage != BuildSucceeded }
