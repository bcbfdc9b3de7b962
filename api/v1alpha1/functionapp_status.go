package v1alpha1

import (
	"cmp"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
)

// Phase summarises the state of an app for people. Programs should read the conditions instead.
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

// FunctionAppStatus is the observed state of an app. It also holds what the operator needs to resume a rollout after a
// restart.
type FunctionAppStatus struct {
	// ObservedGeneration is the generation that this status describes.
	// +optional
	ObservedGeneration int64 `json:"observedGeneration,omitempty"`

	// Phase is Pending, Building, Verifying, Canary, Ready, Failed, Suspended or Deleting.
	// +optional
	Phase Phase `json:"phase,omitempty"`

	// Path is the app's path on Fission's router.
	// +kubebuilder:validation:MaxLength=512
	// +optional
	Path string `json:"path,omitempty"`

	// URL is the app's public address. It is set only if the operator knows the router's public address.
	// +kubebuilder:validation:MaxLength=2048
	// +optional
	URL string `json:"url,omitempty"`

	// SourceDigest is a hash of the code that the operator last read. Editing code in a ConfigMap changes this field, but
	// not the app's generation.
	// +kubebuilder:validation:MaxLength=71
	// +optional
	SourceDigest string `json:"sourceDigest,omitempty"`

	// Stable is the revision that gets all traffic, except for the candidate's share.
	// +optional
	Stable *Release `json:"stable,omitempty"`

	// Candidate is the new revision that is being rolled out to replace the stable revision.
	// +optional
	Candidate *Candidate `json:"candidate,omitempty"`

	// Previous is the revision that the stable revision replaced.
	// +optional
	Previous *Previous `json:"previous,omitempty"`

	// Rollout describes the current rollout or, if there is none, the last one.
	// +optional
	Rollout *RolloutStatus `json:"rollout,omitempty"`

	// Analysis is the latest verdict on the candidate, or on a newly promoted revision that the operator is still
	// watching.
	// +optional
	Analysis *AnalysisStatus `json:"analysis,omitempty"`

	// Failure says why the app is Stalled.
	// +optional
	Failure *Failure `json:"failure,omitempty"`

	// Rejection records a revision that failed, so that the operator does not try it again on its own.
	// +optional
	Rejection *Rejection `json:"rejection,omitempty"`

	// Rollback records an accepted rollback request. It stays set until other code has taken the traffic, or until you
	// request a retry.
	// +optional
	Rollback *Rollback `json:"rollback,omitempty"`

	// Requests holds the operator's answer to the latest request of each type.
	// +kubebuilder:validation:MaxItems=16
	// +listType=map
	// +listMapKey=type
	// +optional
	Requests []HandledRequest `json:"requests,omitempty"`

	// Route is the app's main route, as it is currently in effect.
	// +optional
	Route *RouteStatus `json:"route,omitempty"`

	// AdditionalRoutes are the app's other routes, as they are currently in effect.
	// +kubebuilder:validation:MaxItems=16
	// +listType=atomic
	// +optional
	AdditionalRoutes []RouteStatus `json:"additionalRoutes,omitempty"`

	// Schedules are the schedules that are currently in effect, with their defaults filled in.
	// +kubebuilder:validation:MaxItems=16
	// +listType=atomic
	// +optional
	Schedules []Schedule `json:"schedules,omitempty"`

	// ConfirmedRouting identifies the last state of the app's triggers that every router is known to have applied.
	// +kubebuilder:validation:MaxLength=64
	// +optional
	ConfirmedRouting string `json:"confirmedRouting,omitempty"`

	// Instances lists the app's Fission Functions that are starting, serving or being removed.
	// +kubebuilder:validation:MaxItems=256
	// +listType=map
	// +listMapKey=name
	// +optional
	Instances []Instance `json:"instances,omitempty"`

	// InstancesStarted counts the instances that the app has ever started, so that each gets a unique name.
	// +optional
	InstancesStarted int64 `json:"instancesStarted,omitempty"`

	// OriginalUID is the UID that the app had before it was first restored from a backup.
	// +kubebuilder:validation:MaxLength=64
	// +kubebuilder:validation:Type=string
	// +optional
	OriginalUID types.UID `json:"originalUID,omitempty"`

	// Restoring is true if the app was restored from a backup and the revision that was serving then is not back yet.
	// +optional
	Restoring bool `json:"restoring,omitempty"`

	// RestrictedByDefault is true once the cluster has refused one of the app's pods under the restricted Pod Security
	// level, although the namespace has no label that says so. The app's pods then meet that level.
	// +optional
	RestrictedByDefault bool `json:"restrictedByDefault,omitempty"`

	// BlockedAt is when the app became blocked by something outside it, such as a missing Secret or a full quota.
	// +optional
	BlockedAt *metav1.MicroTime `json:"blockedAt,omitempty"`

	// SuspendedAt is when spec.suspend stopped the rollout's timers.
	// +optional
	SuspendedAt *metav1.MicroTime `json:"suspendedAt,omitempty"`

	// Conditions are Ready, Serving, UpToDate, Reconciling, Stalled and ScalingLimited.
	// +kubebuilder:validation:MaxItems=16
	// +listType=map
	// +listMapKey=type
	// +optional
	Conditions []metav1.Condition `json:"conditions,omitempty"`
}

// Identity returns the app's UID or, if the app was restored from a backup, its original UID.
func (a *FunctionApp) Identity() types.UID { return cmp.Or(a.Status.OriginalUID, a.UID) }

// Release is a running revision and its share of the traffic.
type Release struct {
	// Revision is the name of the FunctionRevision.
	// +kubebuilder:validation:MaxLength=72
	Revision string `json:"revision"`

	// Version is the revision's spec.version.
	// +kubebuilder:validation:MaxLength=128
	// +optional
	Version string `json:"version,omitempty"`

	// Weight is the percentage of traffic that the revision gets. While the reason of the Ready condition is Shifting,
	// some routers may not have applied it yet.
	Weight int32 `json:"weight"`

	// FunctionName is the name of the verified Fission Function that serves the revision.
	// +kubebuilder:validation:MaxLength=63
	// +optional
	FunctionName string `json:"functionName,omitempty"`

	// Build describes the revision's build, whether it is running or finished.
	// +optional
	Build *BuildStatus `json:"build,omitempty"`

	// Setback describes the last attempt to start an instance of the revision, if that attempt failed.
	// +optional
	Setback *Setback `json:"setback,omitempty"`
}

// Candidate is a new revision that has not yet replaced the stable revision.
type Candidate struct {
	Release `json:",inline"`

	// PreviewPath is a path that reaches only the candidate. It is set if spec.canary.preview is true.
	// +kubebuilder:validation:MaxLength=512
	// +optional
	PreviewPath string `json:"previewPath,omitempty"`

	// Step is the number of canary steps that the candidate has passed.
	// +optional
	Step int32 `json:"step,omitempty"`

	// StepStartedAt is when all routers had applied the weight of the current step.
	// +optional
	StepStartedAt *metav1.MicroTime `json:"stepStartedAt,omitempty"`

	// Promoted is true if a request has told the operator to finish the rollout.
	// +optional
	Promoted bool `json:"promoted,omitempty"`
}

// Previous is the revision that was stable before the current one.
type Previous struct {
	// Revision is the name of the FunctionRevision.
	// +kubebuilder:validation:MaxLength=72
	Revision string `json:"revision"`

	// Standby is the name of the previous revision's Function, while its pods are kept warm. That Function gets the
	// traffic back if analysis rejects the stable revision.
	// +kubebuilder:validation:MaxLength=63
	// +optional
	Standby string `json:"standby,omitempty"`

	// RolledBack is true if this revision was replaced by going back to an earlier revision.
	// +optional
	RolledBack bool `json:"rolledBack,omitempty"`

	// MayReturn is true if this revision lost its traffic because its calls failed. It gets the traffic back if the stable
	// revision fails in the same way.
	// +optional
	MayReturn bool `json:"mayReturn,omitempty"`

	// Rollback is the rollback that ended when the stable revision took the traffic. It takes effect again if the stable
	// revision is rejected while the operator is still watching it.
	// +optional
	Rollback *Rollback `json:"rollback,omitempty"`
}

// Failure describes why an app or a revision cannot progress.
type Failure struct {
	// Reason is one of the reasons of the Ready condition.
	// +kubebuilder:validation:MaxLength=64
	Reason string `json:"reason"`

	// File is the source file that contains the error.
	// +kubebuilder:validation:MaxLength=512
	// +optional
	File string `json:"file,omitempty"`

	// Line is the number of the line that contains the error.
	// +optional
	Line int32 `json:"line,omitempty"`

	// Message describes the cause.
	// +kubebuilder:validation:MaxLength=4096
	Message string `json:"message"`
}

// Rejection records a revision that failed, so that the operator does not try it again on its own.
type Rejection struct {
	Failure `json:",inline"`

	// Revision is the name of the FunctionRevision.
	// +kubebuilder:validation:MaxLength=72
	Revision string `json:"revision"`

	// Terms is a hash of spec.checks and spec.pinnedRevision at the time of the rejection. Changing either field lifts the
	// rejection.
	// +kubebuilder:validation:MaxLength=64
	// +optional
	Terms string `json:"terms,omitempty"`
}

// Rollback is an accepted rollback request.
type Rollback struct {
	// Revision is the revision that the app serves instead of the one that the spec describes.
	// +kubebuilder:validation:MaxLength=72
	Revision string `json:"revision"`

	// InsteadOf is the revision that the rollback overrides. The spec describes that revision, unless it has since been
	// changed to new code.
	// +kubebuilder:validation:MaxLength=72
	// +optional
	InsteadOf string `json:"insteadOf,omitempty"`

	// Avoids lists the revisions that were rolled back. While this rollback lasts, none of them is deployed again, even if
	// the spec describes it.
	// +kubebuilder:validation:MaxItems=16
	// +kubebuilder:validation:items:MaxLength=72
	// +listType=atomic
	// +optional
	Avoids []string `json:"avoids,omitempty"`
}
