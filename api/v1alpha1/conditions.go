package v1alpha1

import "fmt"

// The conditions of a FunctionApp.
const (
	// ConditionReady is True when this generation has the traffic that the spec asks for, on every router.
	ConditionReady = "Ready"
	// ConditionServing is True while some verified revision answers, also through a failed update.
	ConditionServing = "Serving"
	// ConditionUpToDate is True when the live revisions run today's guard, image and Secret values.
	ConditionUpToDate = "UpToDate"
	// ConditionReconciling is present, and True, while the operator is at work or waiting.
	ConditionReconciling = "Reconciling"
	// ConditionStalled is present, and True, when the app needs someone to act.
	ConditionStalled = "Stalled"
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
	ReasonFetching          = "Fetching"
	ReasonShifting          = "Shifting"
	ReasonCanaryRunning     = "CanaryRunning"
	ReasonAwaitingPromotion = "AwaitingPromotion"
	ReasonSuspended         = "Suspended"
	ReasonUnavailable       = "Unavailable"
	ReasonDeleting          = "Deleting"
	ReasonAwaitingQuota     = "AwaitingQuota"
	ReasonRestoring         = "Restoring"
)

// Reasons why an app is blocked from outside. It resumes by itself.
const (
	ReasonReferenceNotFound   = "ReferenceNotFound"
	ReasonQuotaExceeded       = "QuotaExceeded"
	ReasonImagePullFailed     = "ImagePullFailed"
	ReasonUnschedulable       = "Unschedulable"
	ReasonPodRefused          = "PodRefused"
	ReasonWriteFailed         = "WriteFailed"
	ReasonStorageUnavailable  = "StorageUnavailable"
	ReasonExecutorUnavailable = "ExecutorUnavailable"
	ReasonFetchFailed         = "FetchFailed"
	ReasonRouteConflict       = "RouteConflict"
	ReasonNamespaceNotServed  = "NamespaceNotServed"
	ReasonFissionNotInstalled = "FissionNotInstalled"
)

// Reasons why a build is blocked from outside. It resumes by itself too.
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

// Reasons why an app is not UpToDate, beside those of a failed instance.
const (
	ReasonReplacing       = "Replacing"
	ReasonUpgradeQueued   = "UpgradeQueued"
	ReasonUpgradePaused   = "UpgradePaused"
	ReasonUpgradeDeferred = "UpgradeDeferred"
)

// Blocked reports whether the cause lies outside the app, which resumes by itself once it is gone.
func (f Failure) Blocked() bool {
	switch f.Reason {
	case ReasonReferenceNotFound, ReasonQuotaExceeded, ReasonImagePullFailed, ReasonUnschedulable, ReasonPodRefused,
		ReasonFetching, ReasonFetchFailed, ReasonStorageUnavailable, ReasonExecutorUnavailable,
		ReasonWriteFailed, ReasonRouteConflict, ReasonNamespaceNotServed, ReasonFissionNotInstalled:
		return true
	case ReasonNoBuilder, ReasonBuildInterrupted:
		return true
	}
	return false
}

// Describe gives the message, after the file and line if they are known.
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
