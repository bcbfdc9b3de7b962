package rollout

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/internal/guard"
)

const (
	// errorsPerRevision and maxErrors bound status.errors.
	errorsPerRevision, maxErrors = 5, 15
	// countPause bounds the writes for an app that keeps failing.
	countPause = 30 * time.Second
)

// Error is one kind of error that a revision's guards have seen. Its Time is that of the last.
type Error struct {
	Revision string
	v1alpha1.ErrorSample
	Count int64
}

func (e Error) listedAs(listed v1alpha1.ErrorStatus) bool {
	return listed.Revision == e.Revision && listed.SameKind(e.CallError)
}

// reportErrors keeps the commonest errors in status. A new kind enters at once while there is room, and all else waits for countPause.
func reportErrors(s state) (events []Event) {
	status := s.status
	status.Errors = slices.DeleteFunc(status.Errors, func(listed v1alpha1.ErrorStatus) bool {
		_, exists := s.Revisions[listed.Revision]
		return !exists || s.reached(errorExpiry(listed))
	})
	due := s.reached(countsDue(s))
	for _, seen := range commonestFirst(s.Errors) {
		_, exists := s.Revisions[seen.Revision]
		switch at := slices.IndexFunc(status.Errors, seen.listedAs); {
		case !exists || s.reached(seen.Time.Add(guard.ErrorLifetime)):
		case at < 0:
			events = append(events, listError(s, seen, due)...)
		case due && seen.Count > status.Errors[at].Count:
			status.Errors[at].Count, status.Errors[at].LastSeen = seen.Count, seen.Time
		}
	}
	slices.SortStableFunc(status.Errors, func(a, b v1alpha1.ErrorStatus) int { return cmp.Compare(b.Count, a.Count) })
	return events
}

func commonestFirst(errors []Error) []Error {
	return slices.SortedStableFunc(slices.Values(errors), func(a, b Error) int { return cmp.Compare(b.Count, a.Count) })
}

func errorExpiry(listed v1alpha1.ErrorStatus) time.Time {
	return listed.LastSeen.Add(guard.ErrorLifetime)
}

// countsDue is when status may next change for a count. The time of the newest error in it stands for that of the last write.
func countsDue(s state) (due time.Time) {
	for _, listed := range s.status.Errors {
		due = later(due, listed.LastSeen.Add(countPause))
	}
	return due
}

// listError adds a new kind of error to status, if there is room or it may push out another.
func listError(s state, seen Error, mayPushOut bool) []Event {
	status := s.status
	own := slices.DeleteFunc(slices.Clone(status.Errors), func(listed v1alpha1.ErrorStatus) bool { return listed.Revision != seen.Revision })
	var leaving v1alpha1.ErrorStatus
	switch {
	case len(own) >= errorsPerRevision:
		// The margin keeps two kinds from taking turns, with an event each time.
		if leaving = slices.MinFunc(own, func(a, b v1alpha1.ErrorStatus) int { return cmp.Compare(a.Count, b.Count) }); !mayPushOut || seen.Count <= 2*leaving.Count {
			return nil
		}
	case len(status.Errors) >= maxErrors:
		// Stable and the candidate cannot fill the list, so it has errors of revisions that no longer serve.
		past := slices.DeleteFunc(slices.Clone(status.Errors), func(listed v1alpha1.ErrorStatus) bool { return released(status, listed.Revision) })
		if leaving = slices.MinFunc(past, func(a, b v1alpha1.ErrorStatus) int { return a.LastSeen.Compare(b.LastSeen.Time) }); !released(status, seen.Revision) {
			return nil
		}
	}
	status.Errors = append(slices.DeleteFunc(status.Errors, func(listed v1alpha1.ErrorStatus) bool { return listed == leaving }),
		v1alpha1.ErrorStatus{Revision: seen.Revision, CallError: seen.CallError, Count: seen.Count, LastSeen: seen.Time})
	keepSample(s, seen)
	return warning("NewError", "Revision %s fails calls with %s", seen.Revision, seen.Describe())
}

func released(status *v1alpha1.FunctionAppStatus, revision string) bool {
	return slices.ContainsFunc(Releases(status), func(release *v1alpha1.Release) bool { return release.Revision == revision })
}

// keepSample stores a traceback in its revision, which outlasts the pods and status.errors. The oldest makes room.
func keepSample(s state, seen Error) {
	revision := s.Revisions[seen.Revision]
	others := slices.DeleteFunc(slices.Clone(revision.Status.Errors), func(kept v1alpha1.ErrorSample) bool { return kept.SameKind(seen.CallError) })
	if len(others) >= errorsPerRevision {
		unlisted := slices.IndexFunc(others, func(kept v1alpha1.ErrorSample) bool {
			return !slices.ContainsFunc(s.status.Errors, Error{Revision: seen.Revision, ErrorSample: kept}.listedAs)
		})
		others = slices.Delete(others, max(unlisted, 0), max(unlisted, 0)+1)
	}
	others = append(others, seen.ErrorSample)
	revision.Status.Errors = others
	s.Revisions[seen.Revision] = revision
}

// newError returns the commonest error that a revision has and an earlier one has not, or nil.
func newError(s state, revision, earlier string) *Error {
	known := slices.Clone(s.Revisions[earlier].Status.Errors)
	for _, seen := range s.Errors {
		if seen.Revision == earlier {
			known = append(known, seen.ErrorSample)
		}
	}
	for _, seen := range commonestFirst(s.Errors) {
		// An edit moves the lines below it, so an old error may come from a new line.
		old := slices.ContainsFunc(known, func(old v1alpha1.ErrorSample) bool {
			return old.Type == seen.Type && old.File == seen.File && (old.Line == seen.Line || old.Message == seen.Message)
		})
		if seen.Revision == revision && !old {
			return &seen
		}
	}
	return nil
}

// blame puts in front of a failure the error that a revision has and an earlier one has not, and keeps its traceback.
func blame(s state, failure v1alpha1.Failure, revision, earlier string) v1alpha1.Failure {
	cause := newError(s, revision, earlier)
	if cause == nil {
		return failure
	}
	keepSample(s, *cause)
	named := cause.Failure(failure.Reason)
	named.Message = strings.TrimSuffix(named.Message, ".") + ". " + failure.Message
	return named
}

// MayBlame reports whether the decision may reject a revision for its calls, and so needs the latest of its errors.
func (o *Observation) MayBlame() bool {
	for _, instance := range o.Instances {
		if instance.Failure != nil && instance.Failure.Reason == v1alpha1.ReasonCheckFailed {
			return true
		}
	}
	return o.Analysis != nil && o.Analysis.Verdict == v1alpha1.VerdictWorse || o.Mirror != nil && o.Mirror.Failed > 0
}

func errorTimers(s state) (all []time.Time) {
	for _, listed := range s.status.Errors {
		all = append(all, errorExpiry(listed))
	}
	if len(s.Errors) > 0 {
		all = append(all, countsDue(s))
	}
	return all
}
