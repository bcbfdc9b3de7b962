package rollout

import (
	"cmp"
	"time"

	"functionapp.dev/operator/api/v1alpha1"
)

// progress says how far the releases are from running on the instances that they should have.
type progress struct {
	// waiting is what a release without pods waits for, and blocker is what stops it.
	waiting condition
	blocker *v1alpha1.Failure
	// outdated is why a release that has pods keeps its old ones.
	outdated condition
	// upgrading says that the app uses, or waits for, its turn to upgrade.
	upgrading bool
	// polls holds an interval for each wait whose end no watch reports.
	polls []time.Duration
}

// reconcileReleases gives stable and the candidate each an instance of the right makeup.
func reconcileReleases(s state) (all progress, events []Event) {
	for _, release := range Releases(s.status) {
		if release.Build.UnderWay() {
			release.Build = nil // reconcileBuild puts it back if it is still wanted.
		}
		hasPods := release.FunctionName != ""
		if !hasPods && s.suspended() {
			continue
		}
		one, releaseEvents := reconcileRelease(s, release)
		events = append(events, releaseEvents...)
		all.upgrading, all.polls = all.upgrading || one.upgrading, append(all.polls, one.polls...)
		switch blocker := one.blocker; {
		case hasPods && blocker != nil:
			all.outdated = conditionf(blocker.Reason, "Revision %s keeps its old pods: %s", release.Revision, blocker.Describe())
		case hasPods:
			all.outdated = cmp.Or(one.waiting, all.outdated)
		case blocker == nil || blocker.Blocked():
			all.waiting, all.blocker = one.waiting, blocker
		default:
			events = append(events, rejectCandidate(s, *blocker)...)
		}
	}
	return all, events
}

// reconcileRelease finds whether a release needs a new instance, and works towards it.
func reconcileRelease(s state, release *v1alpha1.Release) (progress, []Event) {
	revision, exists := s.Revisions[release.Revision]
	if !exists {
		revision.Failure = revisionNotFound(s.App, release.Revision)
	}
	starting, serving := s.instances().starting(release.Revision), s.instances().named(release.FunctionName)
	if revision.Failure != nil {
		withdraw(s, starting)
		return progress{blocker: revision.Failure}, nil
	}
	for _, instance := range s.instances().ofRevision(release.Revision) {
		if s.Instances[instance.Name].SameInputs {
			instance.Inputs = revision.Makeup.Inputs
		}
	}

	makeup, urgent := desiredMakeup(s, release, serving)
	events := recordBuildSuccess(s, release, makeup.Build)
	if release.Setback != nil && release.Setback.Makeup != makeup {
		release.Setback = nil
	}
	upToDate := serving != nil && serving.Makeup == makeup && !urgent
	needsBuild := makeup.Build != "" && !s.Built(makeup.Build)
	if starting != nil && (starting.Makeup != makeup || upToDate || needsBuild) {
		withdraw(s, starting)
	}
	var result progress
	var more []Event
	switch upgrade := serving != nil && !urgent; {
	case upToDate:
	case needsBuild:
		result, more = reconcileBuild(s, release, makeup, upgrade)
	default:
		result, more = reconcileInstance(s, release, makeup, upgrade)
	}
	return result, append(events, more...)
}

// desiredMakeup returns what a release should run on. urgent says that its serving instance,
// which may be nil, must be replaced now. Any other replacement is an upgrade, and waits for its turn.
func desiredMakeup(s state, release *v1alpha1.Release, serving *v1alpha1.Instance) (makeup v1alpha1.Makeup, urgent bool) {
	revision := s.Revisions[release.Revision]
	makeup = revision.Makeup
	if serving == nil {
		return makeup, false
	}
	keepsPool := !serving.Pooled() || serving.Guard == makeup.Guard && serving.Architecture == makeup.Architecture
	if release == s.status.Stable && s.status.Candidate != nil && s.canary() == nil && keepsPool {
		// The candidate is about to take all traffic, so only it needs the new scaling. But a pool suits only the pods that it was made for.
		makeup.Pool, makeup.MaxPods, makeup.IdleSeconds, makeup.Concurrency = serving.Pool, serving.MaxPods, serving.IdleSeconds, serving.Concurrency
	}
	urgent = serving.Inputs != makeup.Inputs || rescaled(serving.Makeup, makeup) || beyondRepair(s, *serving)
	if urgent {
		// A new image must not hold up new values, new scaling or a repair. The build changes only if the guard needs another.
		makeup.Image, makeup.Builder, makeup.Build = serving.Image, serving.Builder, cmp.Or(revision.Build.Keys[serving.Builder], serving.Build)
	}
	return makeup, urgent
}

// rescaled reports whether two makeups differ in scaling that cannot be changed on a running Function.
func rescaled(from, to v1alpha1.Makeup) bool {
	return from.Pooled() != to.Pooled() || from.MaxPods != to.MaxPods || from.IdleSeconds != to.IdleSeconds || from.Concurrency != to.Concurrency
}

// beyondRepair reports whether only a new instance can mend this one. The operator can write objects only
// for its own guard, and those would not work with the others of an instance that has an earlier one.
func beyondRepair(s state, instance v1alpha1.Instance) bool {
	observed, exists := s.Instances[instance.Name]
	return observed.NeedsReplacement || (observed.Damaged || !exists) && instance.Guard != s.Revisions[instance.Revision].Makeup.Guard
}

// awaitingUpgrade is the progress of a release whose turn to upgrade has not come.
func awaitingUpgrade(turn UpgradeTurn, revision string) progress {
	outdated := "Revision " + revision + " runs an earlier guard, image or defaults; "
	switch turn {
	case UpgradePaused:
		return progress{waiting: condition{v1alpha1.ReasonUpgradePaused, outdated + "the administrator has paused upgrades"}}
	case UpgradeDeferred:
		return progress{waiting: condition{v1alpha1.ReasonUpgradeDeferred, outdated + "the operator's --upgrade-policy leaves that until the app's next change"}}
	}
	return progress{waiting: condition{v1alpha1.ReasonUpgradeQueued, outdated + "apps are upgraded a few at a time"}, upgrading: true}
}
