package rollout

import (
	"fmt"
	"slices"
	"strings"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/internal/kube"
)

// request is something that a person asks for in an annotation.
type request struct {
	kind v1alpha1.RequestType
	// handle acts on the revision that the request names.
	handle func(s state, revision string) answer
}

// answer is what became of a request.
type answer struct {
	accepted bool
	message  string
	events   []Event
}

func accepted(format string, args ...any) answer {
	return answer{accepted: true, message: fmt.Sprintf(format, args...)}
}

func refused(format string, args ...any) answer { return answer{message: fmt.Sprintf(format, args...)} }

// requests is in rising precedence: of those made at once, the last one wins.
var requests = []request{
	{v1alpha1.RequestWake, handleWake},
	{v1alpha1.RequestRetry, handleRetry},
	{v1alpha1.RequestPromote, onCandidate(handlePromote)},
	{v1alpha1.RequestPromoteFull, onCandidate(handlePromoteFull)},
	{v1alpha1.RequestAbort, onCandidate(handleAbort)},
	{v1alpha1.RequestRollback, handleRollback},
}

const maxRequestValue = 512

// WakePeriod is how long a wake request keeps a pod, beyond the time that the code may take to load.
const WakePeriod = time.Minute

// HasPendingRequest reports whether a request has not been answered yet. The generation does not show that.
func HasPendingRequest(app *v1alpha1.FunctionApp) bool {
	return slices.ContainsFunc(requests, func(req request) bool { return pendingRequest(app, req.kind) != "" })
}

// pendingRequest returns the value of a request that has not been answered yet, or nothing.
func pendingRequest(app *v1alpha1.FunctionApp, kind v1alpha1.RequestType) string {
	value := kube.Truncate(app.Annotations[kind.Annotation()], maxRequestValue)
	if last := lastHandled(app.Status.Requests, kind); last >= 0 && app.Status.Requests[last].Value == value {
		return ""
	}
	return value
}

func lastHandled(handled []v1alpha1.HandledRequest, kind v1alpha1.RequestType) int {
	return slices.IndexFunc(handled, func(h v1alpha1.HandledRequest) bool { return h.Type == kind })
}

// handleRequests answers each request that has not been answered yet.
func handleRequests(s state) (events []Event) {
	for _, req := range requests {
		value := pendingRequest(s.App, req.kind)
		if value == "" {
			continue
		}
		answer := handleRequest(s, req, value)
		if answer.accepted {
			events = slices.Concat(events, answer.events, normal("RequestAccepted", "The %s request was accepted: %s", req.kind, answer.message))
			// A person's request overrides what a backup says.
			s.status.Restoring = s.status.Restoring && (req.kind == v1alpha1.RequestRetry || req.kind == v1alpha1.RequestWake)
		} else {
			events = append(events, warning("RequestRefused", "The %s request had no effect: %s", req.kind, answer.message)...)
		}
		handled := v1alpha1.HandledRequest{Type: req.kind, Value: value, Accepted: answer.accepted, Message: answer.message}
		if last := lastHandled(s.status.Requests, req.kind); last >= 0 {
			s.status.Requests[last] = handled
		} else {
			s.status.Requests = append(s.status.Requests, handled)
		}
	}
	return events
}

func handleRequest(s state, req request, value string) answer {
	revision, token, _ := strings.Cut(value, "/")
	switch {
	case revision == "" || token == "":
		return refused("%q is not of the form <revision>/<token>", value)
	case req.kind == v1alpha1.RequestWake: // It changes no rollout.
	case s.suspended():
		return refused("the app is suspended; remove spec.suspend and ask again")
	case s.spec.PinnedRevision != "" && req.kind != v1alpha1.RequestRetry:
		return refused("the app is pinned; remove spec.pinnedRevision and ask again")
	}
	return req.handle(s, revision)
}

// onCandidate refuses a request unless it names the candidate.
func onCandidate(handle func(state, string) answer) func(state, string) answer {
	return func(s state, revision string) answer {
		switch c, stable := s.status.Candidate, s.status.Stable; {
		case c != nil && c.Revision == revision:
			return handle(s, revision)
		case c != nil:
			return refused("the candidate is %s, not %q", c.Revision, revision)
		case stable != nil && stable.Revision == revision:
			return refused("%s is stable already; to leave it, ask for a rollback", revision)
		}
		return refused("no rollout is under way")
	}
}

func handlePromote(s state, revision string) answer {
	if mirror := s.status.Mirror; mirror != nil && mirrorPending(s) {
		mirror.Verdict = v1alpha1.VerdictTooLittleData
		return accepted("%s has passed the mirror", revision)
	}
	if currentStep(s) == nil {
		return handlePromoteFull(s, revision)
	}
	finishStep(s.status.Candidate)
	return accepted("%s has passed step %d", revision, s.status.Candidate.Step)
}

func handlePromoteFull(s state, revision string) answer {
	s.status.Candidate.Promoted = true
	return accepted("%s gets all traffic once it is verified", revision)
}

func handleAbort(s state, revision string) answer {
	if s.rollingBack() {
		return refused("a rollback cannot be aborted; to serve the spec's revision again, ask for a retry")
	}
	answer := accepted("%s gets no more traffic", revision)
	answer.events = rejectCandidate(s, v1alpha1.Failure{Reason: v1alpha1.ReasonAborted, Message: "The rollout was aborted on request"})
	return answer
}

func handleRetry(s state, revision string) answer {
	status, found := s.status, false
	if status.Rejection != nil && status.Rejection.Revision == revision {
		status.Rejection, found = nil, true
	}
	if avoids(status.Rollback, revision) {
		status.Rollback, found = nil, true
	}
	for _, release := range Releases(status) {
		if release.Revision == revision && release.Setback != nil {
			release.Setback, found = nil, true
		}
	}
	if !found {
		return refused("%q is not rejected or rolled back, so there is nothing to retry", revision)
	}
	return accepted("%s is tried again", revision)
}

func handleWake(s state, revision string) answer {
	stable := s.status.Stable
	if stable == nil || stable.Revision != revision {
		return refused("%q is not the stable revision", revision)
	}
	if instance := s.instances().named(stable.FunctionName); instance != nil && instance.Sleeps() {
		instance.AwakeUntil = &metav1.MicroTime{Time: s.timestamp().Add(WakePeriod + s.Revisions[revision].LoadTimeout)}
	}
	return accepted("%s gets a pod", revision)
}
