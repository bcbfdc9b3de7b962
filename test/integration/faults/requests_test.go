package faults

import (
	"errors"
	"net/http"
	"regexp"
	"slices"

	"sigs.k8s.io/controller-runtime/pkg/controller"
)

var (
	errCutOff  = errors.New("the operator has crashed")
	errRefused = errors.New("the request was lost")
	errUnheard = errors.New("the reply was lost")
)

// faultyTransport stands between the operator and the API server.
type faultyTransport struct{ next http.RoundTripper }

func withFaults(next http.RoundTripper) http.RoundTripper { return faultyTransport{next} }

var resourcePath = regexp.MustCompile(`^/(?:api|apis/[^/]+)/[^/]+(?:/namespaces/[^/]+)?/([^/]+)(?:/[^/]+)?(/[^/]+)?$`)

func (t faultyTransport) RoundTrip(request *http.Request) (*http.Response, error) {
	r, parts := runNamedIn(request.URL.Path), resourcePath.FindStringSubmatch(request.URL.Path)
	switch {
	case parts != nil && request.URL.Query().Get("watch") == "true":
		return relayWatch(t.next, request, parts[1])
	case parts == nil || r == nil || request.Method == http.MethodGet,
		parts[1] == "events": // They are sent on the side, and the operator never reads them.
		return t.next.RoundTrip(request)
	}
	return r.write(t.next, request, parts[1], parts[2])
}

// write passes on a write, and strikes it if the run aims at it.
func (r *run) write(next http.RoundTripper, request *http.Request, resource, subresource string) (*http.Response, error) {
	r.writing.Lock()
	defer r.writing.Unlock()
	defer r.call()
	var armed, cutOff bool
	var w write
	var writer string
	due := none
	r.locked(func() {
		armed, cutOff, w = r.armed, r.cutOff, r.next(request.Method+" "+resource+subresource)
		writer = r.controllers[controller.ReconcileIDFromContext(request.Context())]
		if armed && r.aimsAt(w) && !slices.Contains(r.struck, w) {
			due = r.fault
		}
	})
	switch {
	case cutOff:
		return nil, errCutOff
	case !armed:
		return next.RoundTrip(request)
	case due == refusal:
		r.strike(w)
		return nil, errRefused
	case due == staleCache:
		r.lag.begin(resource, writer) // The event can overtake the reply.
	}

	response, err := next.RoundTrip(request)
	if err != nil {
		return nil, err
	}
	r.note("%s %s: %s", request.Method, request.URL.Path, response.Status)
	// The garbage collector races with the operator for a Function's pods.
	alreadyGone := resource == "pods" && response.StatusCode == http.StatusNotFound
	if response.StatusCode >= http.StatusMultipleChoices && !alreadyGone {
		return response, nil
	}
	r.locked(func() { r.writes = append(r.writes, w) })
	if due != none {
		r.strike(w)
	}
	if due == none || due == staleCache {
		return response, nil
	}
	return nil, errors.Join(errUnheard, response.Body.Close())
}

func (r *run) strike(w write) {
	r.note("*** %s at %v", r.fault, w)
	r.locked(func() { r.struck, r.cutOff = append(r.struck, w), r.fault == crash || r.fault == outage })
}
