package v1alpha1

import "fmt"

// The conditions of a FunctionApp.
const (
	// ConditionReady is True when every router sends traffic as the current generation of the spec asks.
	ConditionReady = "Ready"
	// ConditionServing is True while a verified revision answers calls, even if a later update has failed.
	ConditionServing = "Serving"
	// ConditionUpToDate is True when the app's pods run the current guard, runtime image and Secret values.
	ConditionUpToDate = "UpToDate"
	// ConditionReconciling is True while the operator is working on the app or waiting for something. Otherwise it is
	// absent.
	ConditionReconciling = "Reconciling"
	// ConditionStalled is True when the app cannot progress until someone acts. Otherwise it is absent.
	ConditionStalled = "Stalled"
	// ConditionScalingLimited is True while the app needs more pods than maxReplicas or the quota allows. Otherwise it is
	// absent.
	ConditionScalingLimited = "ScalingLimited"
)

// Reasons for a condition that is True.
const (
	ReasonDeployed   = "Deployed"
	ReasonCanaryHeld = "CanaryHeld"
	ReasonServing    = "Serving"
	ReasonUpToDate   = "UpToDate"
)

// Reasons why an app is not Ready yet.
const (
	ReasonBuilding          = "Building"
	ReasonVerifying         = "Verifying"
	ReasonFetching          = "Fetching" // It counts as Blocked, since the app waits for another host.
	ReasonShifting          = "Shifting"
	ReasonCanaryRunning     = "CanaryRunning"
	ReasonAwaitingPromotion = "AwaitingPromotion"
	ReasonSuspended         = "Suspended"
	ReasonUnavailable       = "Unavailable"
	ReasonDeleting          = "Deleting"
	ReasonAwaitingQuota     = "AwaitingQuota"
	ReasonRestoring         = "Restoring"
)

// Reasons why an app is blocked by something outside it. The app resumes when the cause is gone.
const (
	ReasonReferenceNotFound   = "ReferenceNotFound"
	ReasonQuotaExceeded       = "QuotaExceeded"
	ReasonImagePullFailed     = "ImagePullFailed"
	ReasonUnschedulable       = "Unschedulable"
	ReasonPodRefused          = "PodRefused"
	ReasonClaimNotShared      = "ClaimNotShared"
	ReasonWriteFailed         = "WriteFailed"
	ReasonStorageUnavailable  = "StorageUnavailable"
	ReasonExecutorUnavailable = "ExecutorUnavailable"
	ReasonFetchFailed         = "FetchFailed"
	ReasonRouteConflict       = "RouteConflict"
	ReasonNamespaceNotServed  = "NamespaceNotServed"
	ReasonFissionNotInstalled = "FissionNotInstalled"
)

// Reasons why a build is blocked by something outside the app. The build resumes when the cause is gone.
const (
	ReasonNoBuilder        = "NoBuilder"
	ReasonBuildInterrupted = "BuildInterrupted"
)

// Reasons why a spec or a revision is rejected.
const (
	ReasonSyntaxError        = "SyntaxError"
	ReasonEntrypointNotFound = "EntrypointNotFound"
	ReasonLoadFailed         = "LoadFailed"
	ReasonLoadTimeout        = "LoadTimeout"
	ReasonBuildFailed        = "BuildFailed"
	ReasonCheckFailed        = "CheckFailed"
	ReasonInvalidSource      = "InvalidSource"
	ReasonInvalidSettings    = "InvalidSettings"
	ReasonUnknownLanguage    = "UnknownLanguage"
	ReasonImageNotAllowed    = "ImageNotAllowed"
	ReasonRouteNotAllowed    = "RouteNotAllowed"
	ReasonInvalidRoute       = "InvalidRoute"
	ReasonInvalidSchedule    = "InvalidSchedule"
	ReasonRevisionNotFound   = "RevisionNotFound"
	ReasonCanaryRejected     = "CanaryRejected"
	ReasonReleaseFailing     = "ReleaseFailing"
	ReasonAborted            = "Aborted"
	ReasonRolledBack         = "RolledBack"
	ReasonDeadlineExceeded   = "DeadlineExceeded"
)

// Reasons why an app is not UpToDate. The condition can also have the reason why a new instance failed.
const (
	ReasonReplacing       = "Replacing"
	ReasonUpgradeQueued   = "UpgradeQueued"
	ReasonUpgradePaused   = "UpgradePaused"
	ReasonUpgradeDeferred = "UpgradeDeferred"
)

// ReasonOverloaded says that an app sheds calls although it has maxReplicas. ScalingLimited can also have ReasonQuotaExceeded.
const ReasonOverloaded = "Overloaded"

// Blocked reports whether the cause is outside the app, so that the app resumes when the cause is gone.
func (f Failure) Blocked() bool {
	switch f.Reason {
	case ReasonReferenceNotFound, ReasonQuotaExceeded, ReasonImagePullFailed, ReasonUnschedulable, ReasonPodRefused, ReasonClaimNotShared,
		ReasonFetching, ReasonFetchFailed, ReasonStorageUnavailable, ReasonExecutorUnavailable,
		ReasonWriteFailed, ReasonRouteConflict, ReasonNamespaceNotServed, ReasonFissionNotInstalled:
		return true
	case ReasonNoBuilder, ReasonBuildInterrupted:
		return true
	}
	return false
}

// Describe returns the message, prefixed with the file and line if they are known.
func (f Failure) Describe() string {
	switch {
	case f.File != "" && f.Line > 0:
		return fmt.Sprintf("%s:%d: %s", f.File, f.Line, f.Message)
	case f.File != "":
		return f.File + ": " + f.Message
	}
	return f.Message
}

// Failuref returns a Failure with a formatted message.
func Failuref(reason, format string, args ...any) *Failure {
	return &Failure{Reason: reason, Message: fmt.Sprintf(format, args...)}
}
