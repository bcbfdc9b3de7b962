package testkit

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"regexp"
	"slices"
	"sync"

	fv1 "github.com/fission/fission/pkg/apis/core/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"functionapp.dev/operator/internal/fission"
	"functionapp.dev/operator/test/testkit/simulator"
)

// Write is a request by which the operator tried to change something.
type Write struct {
	Method string
	// Namespace is empty for an object outside any. Name is empty for a create.
	Namespace, Resource, Name, Subresource string
}

// Writes returns the operator's writes so far, in order, over all its runs.
func (k *Kit) Writes() []Write {
	k.audit.mu.Lock()
	defer k.audit.mu.Unlock()
	return slices.Clone(k.audit.writes)
}

// Violations describes each write since the last call by which the operator routed
// to a Function that was unverified or that it had deleted, or deleted one that was routed.
func (k *Kit) Violations() []string {
	k.audit.mu.Lock()
	defer k.audit.mu.Unlock()
	found := k.audit.violations
	k.audit.violations = nil
	return found
}

// audit sits between the operator and the API server. Judging each write as it
// happens misses no short-lived state, and does not blame the operator for a test's sabotage.
type audit struct {
	kit *Kit

	mu         sync.Mutex
	writes     []Write
	deleted    map[types.NamespacedName]bool
	violations []string
}

var resourcePath = regexp.MustCompile(`^/(?:api|apis/[^/]+)/[^/]+(?:/namespaces/([^/]+))?/([^/]+)(?:/([^/]+))?(?:/([^/]+))?$`)

type roundTripper func(*http.Request) (*http.Response, error)

func (f roundTripper) RoundTrip(request *http.Request) (*http.Response, error) { return f(request) }

func (a *audit) wrap(next http.RoundTripper) http.RoundTripper {
	return roundTripper(func(request *http.Request) (*http.Response, error) {
		parts := resourcePath.FindStringSubmatch(request.URL.Path)
		if request.Method == http.MethodGet || parts == nil || request.URL.Query().Has("dryRun") {
			return next.RoundTrip(request)
		}
		write := Write{request.Method, parts[1], parts[2], parts[3], parts[4]}
		a.mu.Lock()
		a.writes = append(a.writes, write)
		a.mu.Unlock()
		if write.Resource == "functions" && write.Method == http.MethodDelete {
			a.checkRemoval(request, types.NamespacedName{Namespace: write.Namespace, Name: write.Name})
		}
		response, err := next.RoundTrip(request)
		if err != nil || write.Method == http.MethodDelete || response.StatusCode >= http.StatusMultipleChoices {
			return response, err
		}
		return response, a.checkWritten(write, response)
	})
}

func (a *audit) checkWritten(write Write, response *http.Response) error {
	if write.Resource != "httptriggers" && write.Resource != "functions" {
		return nil
	}
	body, err := io.ReadAll(response.Body)
	_ = response.Body.Close()
	if err != nil {
		return err
	}
	response.Body = io.NopCloser(bytes.NewReader(body))
	var written fv1.HTTPTrigger // Of a Function, only the name is read.
	if err := json.Unmarshal(body, &written); err != nil {
		return err
	}

	a.mu.Lock()
	defer a.mu.Unlock()
	if write.Resource == "functions" {
		if written.DeletionTimestamp == nil {
			delete(a.deleted, client.ObjectKeyFromObject(&written))
		}
		return nil
	}
	for _, function := range simulator.FunctionsOf(&written) {
		switch {
		case written.DeletionTimestamp != nil, write.Method == http.MethodPut && written.Generation == 1: // Its spec is as it was.
		case a.deleted[function] && !a.exists(response.Request.Context(), function):
			a.violate("trigger %s was given Function %s, which had been deleted", written.Name, function)
		case !a.kit.Fission.Verified(function):
			a.violate("trigger %s was given Function %s, which was never verified", written.Name, function)
		}
	}
	return nil
}

// exists tells of a Function that someone else has made again, as a restore from backup does.
func (a *audit) exists(ctx context.Context, name types.NamespacedName) bool {
	var function fv1.Function
	return a.kit.Client.Get(ctx, name, &function) == nil && function.DeletionTimestamp == nil
}

func (a *audit) checkRemoval(request *http.Request, function types.NamespacedName) {
	routes := a.kit.Fission.RoutesTo(function)
	var stored fv1.HTTPTriggerList
	_ = a.kit.Client.List(request.Context(), &stored, client.InNamespace(function.Namespace)) // The routers' view is checked regardless.
	for _, trigger := range stored.Items {
		if trigger.DeletionTimestamp == nil && slices.Contains(simulator.FunctionsOf(&trigger), function) {
			routes = append(routes, &trigger)
		}
	}
	// A marker takes no calls.
	routes = slices.DeleteFunc(routes, fission.IsMarker)

	a.mu.Lock()
	defer a.mu.Unlock()
	if a.deleted == nil {
		a.deleted = map[types.NamespacedName]bool{}
	}
	a.deleted[function] = true
	if len(routes) > 0 {
		a.violate("Function %s was deleted while trigger %s led to it", function, routes[0].Name)
	}
}

func (a *audit) violate(format string, args ...any) {
	a.violations = append(a.violations, fmt.Sprintf(format, args...))
}
