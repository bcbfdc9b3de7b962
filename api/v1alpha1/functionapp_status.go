package v1alpha1

import (
	"cmp"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
)

// Phase sums up an app for people. Programs should read the conditions.
// +kubebuilder:validation:MaxLength=32
type Phase string

// The phases of a FunctionApp.
const (
	PhasePending   Phase = "Pending"
	PhaseBuilding  Phase = "Building"
	PhaseVerifying Phase = "Verifying"
	PhaseCanary    Phase = "Canary"
	PhaseReady     Phase = "Ready"
	PhaseFailed    Phase = "Failed"
	PhaseSuspended Phase = "Suspended"
	PhaseDeleting  Phase = "Deleting"
)

// FunctionAppStatus is what an app is doing, and all that the operator needs to carry on after a restart.
type FunctionAppStatus struct {
	// ObservedGeneration is the generation that this status describes.
	// +optional
	ObservedGeneration int64 `json:"observedGeneration,omitempty"`

	// Phase is Pending, Building, Verifying, Canary, Ready, Failed, Suspended or Deleting.
	// +optional
	Phase Phase `json:"phase,omitempty"`

	// Path is where the app answers on Fission's router.
	// +kubebuilder:validation:MaxLength=512
	// +optional
	Path string `json:"path,omitempty"`

	// URL is set when the operator knows the router's public address.
	// +kubebuilder:validation:MaxLength=2048
	// +optional
	URL string `json:"url,omitempty"`

	// SourceDigest identifies the code last read. A ConfigMap edit changes this, not the generation.
	// +kubebuilder:validation:MaxLength=71
	// +optional
	SourceDigest string `json:"sourceDigest,omitempty"`

	// Stable is the revision that has all traffic but the candidate's.
	// +optional
	Stable *Release `json:"stable,omitempty"`

	// Candidate is the revision on its way to replace stable.
	// +optional
	Candidate *Candidate `json:"candidate,omitempty"`

	// Previous is the revision that stable replaced.
	// +optional
	Previous *Previous `json:"previous,omitempty"`

	// Rollout is the rollout under way, or the last one.
	// +optional
	Rollout *RolloutStatus `json:"rollout,omitempty"`

	// Analysis is the verdict on the candidate, or on a promoted release that is still watched.
	// +optional
	Analysis *AnalysisStatus `json:"analysis,omitempty"`

	// Failure says why the app is Stalled.
	// +optional
	Failure *Failure `json:"failure,omitempty"`

	// Rejection keeps a failed revision from being tried again unasked.
	// +optional
	Rejection *Rejection `json:"rejection,omitempty"`

	// Rollback is set from a rollback request until other code has taken the traffic, or a retry.
	// +optional
	Rollback *Rollback `json:"rollback,omitempty"`

	// Requests acknowledges the latest request of each type.
	// +kubebuilder:validation:MaxItems=16
	// +listType=map
	// +listMapKey=type
	// +optional
	Requests []HandledRequest `json:"requests,omitempty"`

	// Route is the route that the app holds.
	// +optional
	Route *RouteStatus `json:"route,omitempty"`

	// AdditionalRoutes are the other routes that it holds.
	// +kubebuilder:validation:MaxItems=16
	// +listType=atomic
	// +optional
	AdditionalRoutes []RouteStatus `json:"additionalRoutes,omitempty"`

	// Schedules are those in force, with their defaults filled in.
	// +kubebuilder:validation:MaxItems=16
	// +listType=atomic
	// +optional
	Schedules []Schedule `json:"schedules,omitempty"`

	// ConfirmedRouting identifies the state of the app's triggers that every router was last seen to have.
	// +kubebuilder:validation:MaxLength=64
	// +optional
	ConfirmedRouting string `json:"confirmedRouting,omitempty"`

	// Instances lists each Function that is starting, serving or on its way out.
	// +kubebuilder:validation:MaxItems=256
	// +listType=map
	// +listMapKey=name
	// +optional
	Instances []Instance `json:"instances,omitempty"`

	// InstancesStarted counts instances, so that no two get the same name.
	// +optional
	InstancesStarted int64 `json:"instancesStarted,omitempty"`

	// OriginalUID is the UID that the app had before it was first restored from a backup.
	// +kubebuilder:validation:MaxLength=64
	// +kubebuilder:validation:Type=string
	// +optional
	OriginalUID types.UID `json:"originalUID,omitempty"`

	// Restoring says that the app came from a backup, and that the revision that served then is not back yet.
	// +optional
	Restoring bool `json:"restoring,omitempty"`

	// BlockedAt is when the app began to wait on something outside itself.
	// +optional
	BlockedAt *metav1.MicroTime `json:"blockedAt,omitempty"`

	// SuspendedAt is when the timers were frozen.
	// +optional
	SuspendedAt *metav1.MicroTime `json:"suspendedAt,omitempty"`

	// Conditions are Ready, Serving, UpToDate, Reconciling and Stalled.
	// +kubebuilder:validation:MaxItems=16
	// +listType=map
	// +listMapKey=type
	// +optional
	Conditions []metav1.Condition `json:"conditions,omitempty"`
}

// Identity is the app's UID, except that it outlasts a restore from backup.
func (a *FunctionApp) Identity() types.UID { return cmp.Or(a.Status.OriginalUID, a.UID) }

// Release is a live revision and its share of the traffic.
type Release struct {
	// Revision names the FunctionRevision.
	// +kubebuilder:validation:MaxLength=72
	Revision string `json:"revision"`

	// Version is the revision's spec.version.
	// +kubebuilder:validation:MaxLength=128
	// +optional
	Version string `json:"version,omitempty"`

	// Weight is the share in percent. Every router has it once Ready's reason is no longer Shifting.
	Weight int32 `json:"weight"`

	// FunctionName is the verified Fission Function that serves the revision.
	// +kubebuilder:validation:MaxLength=63
	// +optional
	FunctionName string `json:"functionName,omitempty"`

	// Build is the build that is under way for the revision, or that was made for it.
	// +optional
	Build *BuildStatus `json:"build,omitempty"`

	// Setback is the last attempt to start an instance, if it failed.
	// +optional
	Setback *Setback `json:"setback,omitempty"`
}

// Candidate is a release that has not yet replaced stable.
type Candidate struct {
	Release `json:",inline"`

	// PreviewPath reaches the candidate alone.
	// +kubebuilder:validation:MaxLength=512
	// +optional
	PreviewPath string `json:"previewPath,omitempty"`

	// Step is the number of canary steps passed.
	// +optional
	Step int32 `json:"step,omitempty"`

	// StepStartedAt is when every router had the current step's weight.
	// +optional
	StepStartedAt *metav1.MicroTime `json:"stepStartedAt,omitempty"`

	// Promoted is set by a request that finishes the rollout.
	// +optional
	Promoted bool `json:"promoted,omitempty"`
}

// Previous is the release that was stable before the present one.
type Previous struct {
	// Revision names the FunctionRevision.
	// +kubebuilder:validation:MaxLength=72
	Revision string `json:"revision"`

	// Standby is its Function, while that is warm and takes traffic back if analysis rejects stable.
	// +kubebuilder:validation:MaxLength=63
	// +optional
	Standby string `json:"standby,omitempty"`

	// RolledBack says that it gave way to an earlier revision.
	// +optional
	RolledBack bool `json:"rolledBack,omitempty"`

	// MayReturn says that it lost its traffic for failing, and gets it back if stable fails alike.
	// +optional
	MayReturn bool `json:"mayReturn,omitempty"`

	// Rollback is the one that stable ended. It holds again if stable is rejected while it is watched.
	// +optional
	Rollback *Rollback `json:"rollback,omitempty"`
}

// Failure is why something cannot go on.
type Failure struct {
	// Reason is one of the reasons of the Ready condition.
	// +kubebuilder:validation:MaxLength=64
	Reason string `json:"reason"`

	// File is the source file at fault.
	// +kubebuilder:validation:MaxLength=512
	// +optional
	File string `json:"file,omitempty"`

	// Line is the line at fault.
	// +optional
	Line int32 `json:"line,omitempty"`

	// Message gives the cause.
	// +kubebuilder:validation:MaxLength=4096
	Message string `json:"message"`
}

// Rejection is the verdict on a revision that must not be tried again unasked.
type Rejection struct {
	Failure `json:",inline"`

	// Revision names the FunctionRevision.
	// +kubebuilder:validation:MaxLength=72
	Revision string `json:"revision"`

	// Terms identifies the checks and the pin that it was judged under. Changing them lifts the rejection.
	// +kubebuilder:validation:MaxLength=64
	// +optional
	Terms string `json:"terms,omitempty"`
}

// Rollback is an accepted rollback request.
type Rollback struct {
	// Revision is served in place of the spec's.
	// +kubebuilder:validation:MaxLength=72
	Revision string `json:"revision"`

	// InsteadOf is the revision that the spec names, or named before it came to name new code.
	// +kubebuilder:validation:MaxLength=72
	// +optional
	InsteadOf string `json:"insteadOf,omitempty"`

	// Avoids lists the revisions that were rolled back from. None of them returns because the spec names it again.
	// +kubebuilder:validation:MaxItems=16
	// +kubebuilder:validation:items:MaxLength=72
	// +listType=atomic
	// +optional
	Avoids []string `json:"avoids,omitempty"`
}
