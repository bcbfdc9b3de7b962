package rollout

import (
	"strings"
	"time"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/internal/app/quota"
)

const (
	// quotaLag is how long a ResourceQuota may go on counting a pod that is gone.
	quotaLag = 5 * time.Second
	// maxLeavingNamed keeps the message short in a busy namespace.
	maxLeavingNamed = 3
)

func quotaNeed(s state, release *v1alpha1.Release, makeup v1alpha1.Makeup) quota.Need {
	revision := s.Revisions[release.Revision]
	return quota.Need{Resources: revision.Resources, Pods: replicasToStart(s, release), Pooled: makeup.Pooled(), PoolPods: revision.PoolPods}
}

// blockedOrAwaitingQuota is the progress of a release that cannot start an instance.
// A lack of quota is only a wait, and no failure, while pods that are on their way out hold that quota.
func blockedOrAwaitingQuota(s state, release *v1alpha1.Release, makeup v1alpha1.Makeup, blocker *v1alpha1.Failure) progress {
	need, recorded := quotaNeed(s, release, makeup), recordedQuotaWait(&s.App.Status)
	switch {
	case blocker.Reason != v1alpha1.ReasonQuotaExceeded:
	case release.Build != nil && !s.reached(builderQuotaFreedAt(s, release.Build)):
		return progress{
			waiting: conditionf(v1alpha1.ReasonBuilding, "Revision %s is built, and waits for its builder to free its quota", release.Revision),
			polls:   []time.Duration{500 * time.Millisecond},
		}
	case s.Budget.FitInstance(need) == nil:
	case len(s.LeavingInstances) > 0 && s.Budget.Without(s.LeavingInstances...).FitInstance(need) == nil:
		return progress{waiting: conditionf(v1alpha1.ReasonAwaitingQuota,
			"Revision %s waits for quota, which the old pods of %s hold until their calls have ended",
			release.Revision, strings.Join(s.LeavingInstances[:min(len(s.LeavingInstances), maxLeavingNamed)], ", "))}
	case recorded.reason != "" && !s.reached(s.QuotaFreedAt.Add(quotaLag)):
		return progress{waiting: recorded}
	}
	return progress{blocker: blocker}
}

// builderQuotaFreedAt is when the builder of a finished build must have given its quota back.
func builderQuotaFreedAt(s state, build *v1alpha1.BuildStatus) time.Time {
	ended := build.StartedAt.Add(build.Elapsed.Or(0))
	if s.Builds[build.Name].Pods > 0 {
		return ended.Add(teardownTimeout)
	}
	return ended.Add(quotaLag)
}

// recordedQuotaWait returns what a status says of a wait for quota, if anything.
func recordedQuotaWait(status *v1alpha1.FunctionAppStatus) condition {
	for _, c := range status.Conditions {
		if c.Reason == v1alpha1.ReasonAwaitingQuota {
			return condition{c.Reason, c.Message}
		}
	}
	return condition{}
}
