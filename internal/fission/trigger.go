package fission

import (
	"cmp"
	"crypto/rand"
	"maps"
	"net/http"
	"slices"

	fv1 "github.com/fission/fission/pkg/apis/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/internal/digest"
	"functionapp.dev/operator/internal/route"
)

const (
	// markerLabel holds the state of the app's triggers that a marker follows.
	markerLabel = "functionapp.dev/marker"
	// weightScale hides that the router draws from one value more than the weights' sum.
	weightScale = 100
)

// TriggerName is unique in the cluster, since Fission names Ingresses in its own namespace after triggers.
func TriggerName(app *v1alpha1.FunctionApp) string {
	return app.Name[:min(len(app.Name), 40)] + "-" + digest.Of(8, app.Namespace, app.Name)
}

// Trigger routes requests to Functions by their weights in percent. It is the one place where traffic is split.
func Trigger(app *v1alpha1.FunctionApp, to v1alpha1.RouteStatus, weights map[string]int32) *fv1.HTTPTrigger {
	trigger := &fv1.HTTPTrigger{ObjectMeta: ChildMeta(app, TriggerName(app)), Spec: fv1.HTTPTriggerSpec{Host: to.Host}}
	if to.Prefix {
		// With the prefix stripped, <prefix>/v2/specialize would replace the live handler.
		trigger.Spec.Prefix, trigger.Spec.KeepPrefix = &to.Path, true
	} else {
		trigger.Spec.RelativeURL = to.Path
	}
	for _, method := range to.Methods {
		trigger.Spec.Methods = append(trigger.Spec.Methods, string(method))
	}

	// Even a weight of 0 gets the router's spare draw, so those are left out.
	scaled := map[string]int{}
	for name, weight := range weights {
		if weight > 0 {
			scaled[name] = int(weight) * weightScale
		}
	}
	trigger.Spec.FunctionReference = fv1.FunctionReference{Type: fv1.FunctionReferenceTypeFunctionWeights, FunctionWeights: scaled}
	if len(scaled) == 1 {
		trigger.Spec.FunctionReference = toFunction(slices.Collect(maps.Keys(scaled))[0])
	}
	return trigger
}

// Preview routes one path, with the host and methods of the app's route, to one Function.
func Preview(app *v1alpha1.FunctionApp, like v1alpha1.RouteStatus, path, function string) *fv1.HTTPTrigger {
	like.Path, like.Prefix = path, false
	trigger := Trigger(app, like, map[string]int32{function: 100})
	trigger.Name += "-preview"
	return trigger
}

// Marker is a trigger that proves how far a router is. A router applies triggers
// in the order of their writes, so once a GET of the marker's path turns from
// 404 to 405, it has all earlier ones. No user code runs, but the marker must
// name a Function that exists.
func Marker(app *v1alpha1.FunctionApp, state, function string) *fv1.HTTPTrigger {
	marker := &fv1.HTTPTrigger{
		ObjectMeta: ChildMeta(app, TriggerName(app)+"-"+digest.Of(8, state, function)),
		Spec: fv1.HTTPTriggerSpec{
			RelativeURL:       route.MarkerRoot + "/marker/" + rand.Text(),
			Methods:           []string{http.MethodTrace},
			FunctionReference: toFunction(function),
		},
	}
	marker.Labels[markerLabel] = state
	// Foreground deletion collects markers until nothing blocks it, and one is needed to finish it.
	marker.OwnerReferences[0].BlockOwnerDeletion = nil
	return marker
}

// IsMarker reports whether a trigger was made by Marker.
func IsMarker(trigger *fv1.HTTPTrigger) bool { return trigger.Labels[markerLabel] != "" }

func toFunction(name string) fv1.FunctionReference {
	return fv1.FunctionReference{Type: fv1.FunctionReferenceTypeFunctionName, Name: name}
}

// SameTrigger reports whether two triggers route alike.
func SameTrigger(a, b *fv1.HTTPTrigger) bool { return equality.Semantic.DeepEqual(a.Spec, b.Spec) }

// FunctionsOf returns the names of the Functions that a trigger calls.
func FunctionsOf(trigger *fv1.HTTPTrigger) []string {
	if ref := trigger.Spec.FunctionReference; ref.Type == fv1.FunctionReferenceTypeFunctionWeights {
		return slices.Sorted(maps.Keys(ref.FunctionWeights))
	}
	return []string{trigger.Spec.FunctionReference.Name}
}

// RouteOf returns the requests that a trigger matches.
func RouteOf(trigger *fv1.HTTPTrigger) v1alpha1.RouteStatus {
	held := v1alpha1.RouteStatus{Path: trigger.Spec.RelativeURL, Host: trigger.Spec.Host}
	if prefix := trigger.Spec.Prefix; prefix != nil && *prefix != "" {
		held.Path, held.Prefix = *prefix, true
	}
	for _, method := range append(slices.Clone(trigger.Spec.Methods), trigger.Spec.Method) {
		if method != "" {
			held.Methods = append(held.Methods, v1alpha1.Method(method))
		}
	}
	slices.Sort(held.Methods)
	held.Methods = slices.Compact(held.Methods)
	return held
}

// HeldBy describes a trigger as an entry of the cluster's route table.
func HeldBy(trigger *fv1.HTTPTrigger) route.Held {
	app := trigger.Labels[v1alpha1.AppLabel]
	kind := "HTTPTrigger "
	if app != "" {
		kind = "FunctionApp "
	}
	return route.Held{RouteStatus: RouteOf(trigger), Namespace: trigger.Namespace, Holder: kind + cmp.Or(app, trigger.Name)}
}

// ChildMeta is the metadata of an object that an app owns. None of the app's
// own labels are passed on, since GitOps tools track objects by them.
func ChildMeta(app *v1alpha1.FunctionApp, name string) metav1.ObjectMeta {
	return metav1.ObjectMeta{
		Namespace:       app.Namespace,
		Name:            name,
		Labels:          map[string]string{v1alpha1.AppLabel: app.Name},
		OwnerReferences: []metav1.OwnerReference{*metav1.NewControllerRef(app, v1alpha1.GroupVersion.WithKind("FunctionApp"))},
	}
}
