package rollout

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/internal/words"
)

// A request does what was asked of a revision and says so, or says why not.
type request struct {
	kind v1alpha1.RequestType
	do   func(r *rollout, revision string) (string, error)
}

// requests is in rising precedence: of those made at once, the last has the last word.
var requests = []request{
	{v1alpha1.RequestRetry, (*rollout).retry},
	{v1alpha1.RequestPromote, (*rollout).promoteStep},
	{v1alpha1.RequestPromoteFull, (*rollout).promoteFull},
	{v1alpha1.RequestAbort, (*rollout).abort},
	{v1alpha1.RequestRollback, (*rollout).rollback},
}

const maxRequestValue = 512

// HasPendingRequest reports whether status is behind a request, which the generation does not show.
func HasPendingRequest(app *v1alpha1.FunctionApp) bool {
	return slices.ContainsFunc(requests, func(req request) bool { return pendingRequest(app, req.kind) != "" })
}

// pendingRequest returns the value of a request that has not been answered yet, or nothing.
func pendingRequest(app *v1alpha1.FunctionApp, kind v1alpha1.RequestType) string {
	value := words.Clip(app.Annotations[kind.Annotation()], maxRequestValue)
	if last := lastHandled(app.Status.Requests, kind); last >= 0 && app.Status.Requests[last].Value == value {
		return ""
	}
	return value
}

func lastHandled(handled []v1alpha1.HandledRequest, kind v1alpha1.RequestType) int {
	return slices.IndexFunc(handled, func(h v1alpha1.HandledRequest) bool { return h.Type == kind })
}

// handleRequests answers each request that has not been answered yet.
func (r *rollout) handleRequests() {
	for _, req := range requests {
		value := pendingRequest(r.App, req.kind)
		if value == "" {
			continue
		}
		message, err := r.handle(req, value)
		if err != nil {
			message = err.Error()
			r.warn("RequestRefused", "The %s request had no effect: %s", req.kind, message)
		} else {
			r.tell("RequestAccepted", "The %s request was accepted: %s", req.kind, message)
			// A person's word counts for more than the backup's.
			r.Status.Restoring = r.Status.Restoring && req.kind == v1alpha1.RequestRetry
		}
		handled := v1alpha1.HandledRequest{Type: req.kind, Value: value, Accepted: err == nil, Message: message}
		if last := lastHandled(r.Status.Requests, req.kind); last >= 0 {
			r.Status.Requests[last] = handled
		} else {
			r.Status.Requests = append(r.Status.Requests, handled)
		}
	}
}

func (r *rollout) handle(req request, value string) (string, error) {
	revision, token, _ := strings.Cut(value, "/")
	switch {
	case revision == "" || token == "":
		return "", fmt.Errorf("%q is not of the form <revision>/<token>", value)
	case r.suspended():
		return "", errors.New("the app is suspended; remove spec.suspend and ask again")
	case r.spec.PinnedRevision != "" && req.kind != v1alpha1.RequestRetry:
		return "", errors.New("the app is pinned; remove spec.pinnedRevision and ask again")
	}
	return req.do(r, revision)
}

func (r *rollout) requireCandidate(revision string) error {
	switch c, stable := r.Status.Candidate, r.Status.Stable; {
	case c != nil && c.Revision == revision:
		return nil
	case c != nil:
		return fmt.Errorf("the candidate is %s, not %q", c.Revision, revision)
	case stable != nil && stable.Revision == revision:
		return fmt.Errorf("%s is stable already; to leave it, ask for a rollback", revision)
	}
	return errors.New("no rollout is under way")
}

func (r *rollout) promoteStep(revision string) (string, error) {
	if err := r.requireCandidate(revision); err != nil {
		return "", err
	}
	if r.step() == nil {
		return r.promoteFull(revision)
	}
	r.passStep()
	return fmt.Sprintf("%s has passed step %d", revision, r.Status.Candidate.Step), nil
}

func (r *rollout) promoteFull(revision string) (string, error) {
	if err := r.requireCandidate(revision); err != nil {
		return "", err
	}
	r.Status.Candidate.Promoted = true
	return revision + " gets all traffic once it is verified", nil
}

func (r *rollout) abort(revision string) (string, error) {
	if err := r.requireCandidate(revision); err != nil {
		return "", err
	}
	if r.rollingBack() {
		return "", errors.New("a rollback cannot be aborted; to serve the spec's revision again, ask for a retry")
	}
	r.rejectCandidate(v1alpha1.Failure{Reason: v1alpha1.ReasonAborted, Message: "The rollout was aborted on request"})
	return revision + " gets no more traffic", nil
}

func (r *rollout) retry(revision string) (string, error) {
	status, found := &r.Status, false
	if status.Rejection != nil && status.Rejection.Revision == revision {
		status.Rejection, found = nil, true
	}
	if r.avoids(revision) {
		status.Rollback, found = nil, true
	}
	for _, release := range r.releases() {
		if release.Revision == revision && release.Setback != nil {
			release.Setback, found = nil, true
		}
	}
	if !found {
		return "", fmt.Errorf("%q is not rejected or rolled back, so there is nothing to retry", revision)
	}
	return revision + " is tried again", nil
}
