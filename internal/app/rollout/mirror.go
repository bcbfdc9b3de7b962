package rollout

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"k8s.io/utils/ptr"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/internal/app/analysis"
	"functionapp.dev/operator/internal/guard"
	"functionapp.dev/operator/internal/kube"
)

// The defaults of a mirror.
const (
	defaultMirrorCalls   = 100
	defaultMirrorTimeout = 2 * time.Minute
)

// mirrorPoll renews the guards' order well within its lease.
const mirrorPoll = guard.MirrorLease / 5

// MirrorResult is the sum of what stable's guards have reported.
type MirrorResult struct {
	guard.MirrorResult
	// Closed says that they were told to start no more copies.
	Closed bool
	// Unable says that one of them is too old to mirror.
	Unable bool
}

// MirrorOrderOf returns what the written status asks of stable's guards, apart from the candidate's addresses and token, or nil.
func MirrorOrderOf(obs Observation) *guard.MirrorOrder {
	s := obs.recorded()
	if !mirrorPending(s) || s.status.Mirror == nil || s.suspended() || s.deleting() {
		return nil
	}
	settings := s.spec.Canary.Mirror
	order := &guard.MirrorOrder{
		ID: mirrorID(s), Methods: mirrorMethods(settings), CompareBody: settings.Compare == v1alpha1.CompareBody, Ignore: settings.Ignore,
		TimeoutMillis: longestCall(s, s.status.Candidate.Revision).Milliseconds() + settlePeriod.Milliseconds(),
	}
	if enoughCalls(s) || s.reached(mirrorDeadline(s)) && !holdsWithoutData(s) {
		return order
	}
	order.Calls = int(mirrorCalls(settings))
	return order
}

// mirrorID changes with whatever makes earlier counts meaningless.
func mirrorID(s state) string {
	settings := s.spec.Canary.Mirror
	return kube.Digest(16, s.App.UID, s.status.Mirror.Revision, s.status.Mirror.StartedAt.UnixMicro(), settings.Methods, settings.Compare, settings.Ignore)
}

func mirrorCalls(settings *v1alpha1.Mirror) int32 {
	return ptr.Deref(settings.Calls, defaultMirrorCalls)
}

func mirrorMethods(settings *v1alpha1.Mirror) (methods []string) {
	for _, method := range settings.Methods {
		methods = append(methods, string(method))
	}
	if methods == nil {
		return []string{http.MethodGet, http.MethodHead}
	}
	return methods
}

// mirrorPending reports whether the candidate has yet to pass a mirror. One that has had traffic needs none.
func mirrorPending(s state) bool {
	canary, c := s.canary(), s.status.Candidate
	return canary != nil && canary.Mirror != nil && !c.Promoted && c.Step == 0 && c.Weight == 0 && (s.status.Mirror == nil || s.status.Mirror.Verdict == "")
}

func enoughCalls(s state) bool { return s.status.Mirror.Calls >= mirrorCalls(s.spec.Canary.Mirror) }

func mirrorDeadline(s state) time.Time {
	return s.timeoutAt(s.status.Mirror.StartedAt.Time, s.spec.Canary.Mirror.Timeout.Or(defaultMirrorTimeout))
}

// runMirror starts or follows the mirror of a verified candidate, and returns what the rollout waits for while it runs.
func runMirror(s state) (waiting condition, events []Event) {
	c := s.status.Candidate
	if s.status.Mirror == nil {
		s.status.Mirror = &v1alpha1.MirrorStatus{Revision: c.Revision, StartedAt: *s.timestamp()}
		events = normal("MirrorStarted", "Revision %s gets copies of the %s calls to revision %s",
			c.Revision, strings.Join(mirrorMethods(s.spec.Canary.Mirror), " and "), s.status.Stable.Revision)
	}
	status, result := s.status.Mirror, s.Mirror
	if result == nil || result.ID != mirrorID(s) {
		return describeMirror(s), events
	}
	//nolint:gosec // The observation bounds the counts.
	status.Calls, status.Failed, status.Different, status.Differences = int32(result.Calls), int32(result.Failed), int32(result.Different), result.Differences
	switch status.Verdict = judgeMirror(s, *result); status.Verdict {
	case "":
		return describeMirror(s), events
	case v1alpha1.VerdictWorse:
		failure := v1alpha1.Failuref(v1alpha1.ReasonMirrorRejected,
			"Of %d copied calls, it failed %d that revision %s answered. No caller got its answers", status.Calls, status.Failed, s.status.Stable.Revision)
		return waiting, rejectCandidate(s, blame(s, *failure, c.Revision, s.status.Stable.Revision))
	case v1alpha1.VerdictTooLittleData:
		events = warning("MirrorIncomplete", "Revision %s goes on after only %d copied calls%s", c.Revision, status.Calls, mirrorTrouble(s))
	default:
		events = normal("MirrorPassed", "Revision %s has passed the mirror, with %d copied calls", c.Revision, status.Calls)
	}
	if status.Different > 0 {
		events = append(events, warning("MirrorDiffers", "Revision %s answered %d of %d copied calls differently, at %s",
			c.Revision, status.Different, status.Calls, strings.Join(status.Differences, ", "))...)
	}
	return waiting, events
}

// judgeMirror returns no verdict while the mirror must go on. It waits for the last copies, since those may be the ones that hang.
func judgeMirror(s state, result MirrorResult) v1alpha1.Verdict {
	pairs := analysis.Pairs{Calls: result.Calls, CandidateFailed: result.Failed, StableFailed: result.StableFailed}
	tolerance := analysis.RulesFor(s.spec.Canary.Analysis).ErrorTolerance
	switch ended := result.Closed && result.InFlight == 0; {
	case pairs.ClearlyWorse(tolerance), ended && pairs.OnlyCandidateFails(tolerance) && !onlyOldErrors(s):
		return v1alpha1.VerdictWorse
	case ended && enoughCalls(s):
		return v1alpha1.VerdictNoWorse
	case ended && !holdsWithoutData(s):
		return v1alpha1.VerdictTooLittleData
	}
	return ""
}

// onlyOldErrors reports whether the candidate has errors, and stable has had every one of them too.
func onlyOldErrors(s state) bool {
	revision := s.status.Candidate.Revision
	return newError(s, revision, s.status.Stable.Revision) == nil && slices.ContainsFunc(s.Errors, func(seen Error) bool { return seen.Revision == revision })
}

func describeMirror(s state) condition {
	c, status := s.status.Candidate, s.status.Mirror
	waiting := conditionf(v1alpha1.ReasonMirroring, "Revision %s has had %d of %d copied calls%s", c.Revision, status.Calls, mirrorCalls(s.spec.Canary.Mirror), mirrorTrouble(s))
	if s.reached(mirrorDeadline(s)) && holdsWithoutData(s) {
		waiting.message += fmt.Sprintf("; it waits for the rest, or go on with kubectl fnapp promote %s", s.App.Name)
	}
	return waiting
}

// mirrorTrouble continues a sentence with what keeps copies from the candidate, if anything does.
func mirrorTrouble(s state) string {
	switch result := s.Mirror; {
	case result != nil && result.Unable:
		return ", since the stable revision's guard is too old to copy calls; let the operator upgrade it"
	case result != nil && result.Undelivered > result.Calls:
		return ", since most copies do not reach it; see that no NetworkPolicy stands between the app's own pods"
	}
	return ""
}
