package fission

import (
	"context"
	"slices"
	"strings"

	fv1 "github.com/fission/fission/pkg/apis/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"functionapp.dev/operator/api/v1alpha1"
)

// FunctionPods selects the pods that run some Function, also those just taken from a pool.
func FunctionPods() client.HasLabels { return client.HasLabels{fv1.FUNCTION_NAME} }

// FunctionOf names the Function that a pod or Deployment runs.
func FunctionOf(workload client.Object) string { return workload.GetLabels()[fv1.FUNCTION_NAME] }

// Destination is the namespace and app that an HTTPTrigger belongs to.
type Destination struct {
	Namespace string
	// App is empty for a plain Fission function.
	App string
}

// Destinations returns the triggers that match the pattern and method of a router's metric. The
// metric has no host, so several can match. An empty namespace searches all.
func (c *Cluster) Destinations(ctx context.Context, namespace, pattern, method string) (found []Destination, _ error) {
	if !c.Installed() {
		return nil, nil
	}
	var triggers fv1.HTTPTriggerList
	err := c.Reader().List(ctx, &triggers, client.InNamespace(namespace), client.UnsafeDisableDeepCopy)
	for i := range triggers.Items {
		if trigger := &triggers.Items[i]; countedUnder(&trigger.Spec, pattern, method) {
			found = append(found, Destination{Namespace: trigger.Namespace, App: trigger.Labels[v1alpha1.AppLabel]})
		}
	}
	return found, err
}

func countedUnder(trigger *fv1.HTTPTriggerSpec, pattern, method string) bool {
	matches := pattern == trigger.RelativeURL
	if prefix := trigger.Prefix; prefix != nil && *prefix != "" {
		// A router makes two routes of a prefix: itself, and all that is below it.
		matches = pattern == *prefix || pattern == strings.TrimSuffix(*prefix, "/")+"/"
	}
	isMethod := func(allowed string) bool { return strings.EqualFold(allowed, method) }
	return matches && (isMethod(trigger.Method) || slices.ContainsFunc(trigger.Methods, isMethod))
}
