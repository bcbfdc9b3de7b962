// Package disruption decides how long an app may hold up a node drain. It has no client and no clock.
//
// An instance of several pods has a PodDisruptionBudget. A budget on a single pod would keep node autoscalers from ever
// choosing its node, so the eviction of such a pod is refused while the operator replaces its instance.
package disruption

import (
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"

	"functionapp.dev/operator/api/v1alpha1"
)

// Budgeted reports whether an instance whose Deployment asks for this many pods is left to a budget.
func Budgeted(instance v1alpha1.Instance, replicas int32) bool {
	return replicas > 1 && !instance.Pooled()
}

// Patience is how long an app may hold up a drain, given the administrator's timeout.
func Patience(app *v1alpha1.FunctionApp, timeout time.Duration) time.Duration {
	return timeout + app.Spec.LoadTimeout.Or(0)
}

// TakingCalls returns the app's instance of this name if it gets calls, or is about to. Otherwise it returns nil.
func TakingCalls(app *v1alpha1.FunctionApp, name string) *v1alpha1.Instance {
	at := slices.IndexFunc(app.Status.Instances, func(i v1alpha1.Instance) bool {
		return i.Name == name && i.State != v1alpha1.InstanceDraining && i.State != v1alpha1.InstanceRemoving
	})
	if at < 0 || app.DeletionTimestamp != nil || v1alpha1.Released(app) {
		return nil
	}
	return &app.Status.Instances[at]
}

// Replaceable reports whether waiting can bring a new instance. With a full quota, only the old pod's end makes room.
func Replaceable(app *v1alpha1.FunctionApp) bool {
	upToDate := meta.FindStatusCondition(app.Status.Conditions, v1alpha1.ConditionUpToDate)
	return upToDate == nil || upToDate.Reason != v1alpha1.ReasonQuotaExceeded
}

// Hold returns when a pod's eviction was first refused, and whether to refuse it now. A refusal from
// long ago, or the zero time, is of a drain that was given up, so the wait starts again.
func Hold(refusedAt, now time.Time, patience time.Duration) (since time.Time, refuse bool) {
	if now.After(refusedAt.Add(2*patience + time.Minute)) {
		refusedAt = now
	}
	return refusedAt, now.Before(refusedAt.Add(patience))
}
