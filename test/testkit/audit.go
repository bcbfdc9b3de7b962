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
	"github.com/prometheus/client_golang/prometheus/promhttp"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"functionapp.dev/operator/internal/fission"
	"functionapp.dev/operator/test/testkit/simulator"
)

// Write is a mutating request from the operator to the API server.
type Write struct {
	Method string
	// Namespace is empty for a cluster-scoped object. Name is empty for a create.
	Namespace, Resource, Name, Subresource string
}

// Writes returns the operator's writes so far, in order, across restarts.
func (k *Kit) Writes() []Write {
	k.audit.mu.Lock()
	defer k.audit.mu.Unlock()
	return slices.Clone(k.audit.writes)
}

// Violations describes the operator's unsafe writes since the last call: routing to
// an unverified or deleted Function, or deleting a Function that still has a route.
func (k *Kit) Violations() []string {
	k.audit.mu.Lock()
	defer k.audit.mu.Unlock()
	found := k.audit.violations
	k.audit.violations = nil
	return found
}

// audit checks the operator's writes on their way to the API server. Unlike polling,
// this misses no short-lived state and does not blame the operator for a test's own writes.
type audit struct {
	kit *Kit

	mu         sync.Mutex
	writes     []Write
	deleted    map[types.NamespacedName]bool
	violations []string
}

var resourcePath = regexp.MustCompile(`^/(?:api|apis/[^/]+)/[^/]+(?:/namespaces/([^/]+))?/([^/]+)(?:/([^/]+))?(?:/([^/]+))?$`)

func (a *audit) wrap(next http.RoundTripper) http.RoundTripper {
	return promhttp.RoundTripperFunc(func(request *http.Request) (*http.Response, error) {
		parts := resourcePath.FindStringSubmatch(request.URL.Path)
		if request.Method == http.MethodGet || parts == nil || request.URL.Query().Has("dryRun") {
			return next.RoundTrip(request)
		}
		write := Write{request.Method, parts[1], parts[2], parts[3], parts[4]}
		a.mu.Lock()
		a.writes = append(a.writes, write)
		a.mu.Unlock()
		if write.Resource == "functions" && write.Method == http.MethodDelete {
			a.checkDelete(request, types.NamespacedName{Namespace: write.Namespace, Name: write.Name})
		}
		response, err := next.RoundTrip(request)
		if err != nil || write.Method == http.MethodDelete || response.StatusCode >= http.StatusMultipleChoices {
			return response, err
		}
		return response, a.checkResponse(write, response)
	})
}

func (a *audit) checkResponse(write Write, response *http.Response) error {
	if write.Resource != "httptriggers" && write.Resource != "functions" {
		return nil
	}
	body, err := io.ReadAll(response.Body)
	_ = response.Body.Close()
	if err != nil {
		return err
	}
	response.Body = io.NopCloser(bytes.NewReader(body))
	var written fv1.HTTPTrigger // For a Function, only the metadata is read.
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
		case written.DeletionTimestamp != nil, write.Method == http.MethodPut && written.Generation == 1: // The spec did not change.
		case a.deleted[function] && !a.exists(response.Request.Context(), function):
			a.addViolation("trigger %s was given Function %s, which had been deleted", written.Name, function)
		case !a.kit.Fission.Verified(function):
			a.addViolation("trigger %s was given Function %s, which was never verified", written.Name, function)
		}
	}
	return nil
}

// exists reports whether the Function exists. A restore from backup can recreate a deleted one.
func (a *audit) exists(ctx context.Context, name types.NamespacedName) bool {
	var function fv1.Function
	return a.kit.Client.Get(ctx, name, &function) == nil && function.DeletionTimestamp == nil
}

func (a *audit) checkDelete(request *http.Request, function types.NamespacedName) {
	routes := a.kit.Fission.RoutesTo(function)
	var stored fv1.HTTPTriggerList
	_ = a.kit.Client.List(request.Context(), &stored, client.InNamespace(function.Namespace)) // The routers' view is checked regardless.
	for _, trigger := range stored.Items {
		if trigger.DeletionTimestamp == nil && slices.Contains(simulator.FunctionsOf(&trigger), function) {
			routes = append(routes, &trigger)
		}
	}
	// A marker trigger gets no traffic.
	routes = slices.DeleteFunc(routes, fission.IsMarker)

	a.mu.Lock()
	defer a.mu.Unlock()
	if a.deleted == nil {
		a.deleted = map[types.NamespacedName]bool{}
	}
	a.deleted[function] = true
	if len(routes) > 0 {
		a.addViolation("Function %s was deleted while trigger %s led to it", function, routes[0].Name)
	}
}

func (a *audit) addViolation(format string, args ...any) {
	a.violations = append(a.violations, fmt.Sprintf(format, args...))
}
