package fission

import (
	"crypto/rand"
	"maps"
	"net/http"
	"slices"

	fv1 "github.com/fission/fission/pkg/apis/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/internal/app/route"
	"functionapp.dev/operator/internal/guard"
	"functionapp.dev/operator/internal/kube"
)

const (
	// markerLabel identifies the routing state that a marker stands for.
	markerLabel = "functionapp.dev/marker"
	// weightScale multiplies the weights. The router draws from one value more than their sum, which would skew small weights.
	weightScale = 100
	// hostRootPattern matches every path, since Fission refuses the prefix /.
	hostRootPattern = "/{" + guard.RootParameter + ":.*}"
)

// Trigger returns the HTTPTrigger that splits a route's requests between Functions, by weights in percent.
func Trigger(app *v1alpha1.FunctionApp, name string, to v1alpha1.RouteStatus, weights map[string]int32) *fv1.HTTPTrigger {
	trigger := &fv1.HTTPTrigger{ObjectMeta: ChildMeta(app, name), Spec: fv1.HTTPTriggerSpec{
		Host: to.Host, Methods: retyped[string](to.Methods), CorsConfig: corsConfig(to.CORS), RouteConfig: routeConfig(to.Exposure),
	}}
	switch {
	case route.IsHostRoot(to):
		trigger.Spec.RelativeURL = hostRootPattern
	case to.Prefix:
		// With the prefix stripped, <prefix>/v2/specialize reaches the guard, which takes any routed request for a call.
		trigger.Spec.Prefix, trigger.Spec.KeepPrefix = &to.Path, !to.StripPrefix
	default:
		trigger.Spec.RelativeURL = to.Path
	}

	// The router's extra draw can pick a Function of weight 0, so those are left out.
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
	return withDigest(trigger)
}

// Preview returns the trigger that routes one path to one Function, with the host, methods and CORS policy of the app's route.
func Preview(app *v1alpha1.FunctionApp, like v1alpha1.RouteStatus, path, function string) *fv1.HTTPTrigger {
	preview := v1alpha1.RouteStatus{Path: path, Host: like.Host, Methods: like.Methods, Exposure: v1alpha1.Exposure{CORS: like.CORS}}
	if route.IsHostRoot(like) {
		preview.Host = "" // On that host, the older route would take its calls.
	}
	if like.StripPrefix || route.IsHostRoot(like) {
		preview.Prefix, preview.StripPrefix = true, true
	}
	return Trigger(app, route.PreviewName(app), preview, map[string]int32{function: 100})
}

// Marker returns a trigger that shows whether a router has caught up. A router applies triggers in the
// order of their writes, so once a GET of the marker's path turns from 404 to 405, it has all earlier
// ones. No user code runs, but the marker must name a Function that exists.
func Marker(app *v1alpha1.FunctionApp, state, function string) *fv1.HTTPTrigger {
	marker := &fv1.HTTPTrigger{
		ObjectMeta: ChildMeta(app, route.TriggerName(app)+"-"+kube.Digest(8, state, function)),
		Spec: fv1.HTTPTriggerSpec{
			RelativeURL:       route.MarkerRoot + "/marker/" + rand.Text(),
			Methods:           []string{http.MethodTrace},
			FunctionReference: toFunction(function),
		},
	}
	marker.Labels[markerLabel] = state
	// A marker must not block the app's foreground deletion, since the app's finalizer needs one to finish.
	marker.OwnerReferences[0].BlockOwnerDeletion = nil
	return marker
}

// FunctionMarker returns a marker that shows whether a router knows a Function. A router serves no trigger of an unknown Function.
func FunctionMarker(app *v1alpha1.FunctionApp, function *fv1.Function) *fv1.HTTPTrigger {
	return Marker(app, string(function.UID), function.Name)
}

// IsMarker reports whether a trigger was made by Marker.
func IsMarker(trigger *fv1.HTTPTrigger) bool { return trigger.Labels[markerLabel] != "" }

func toFunction(name string) fv1.FunctionReference {
	return fv1.FunctionReference{Type: fv1.FunctionReferenceTypeFunctionName, Name: name}
}

// SameTrigger reports whether a live trigger matches a wanted one. It ignores changes by
// admission, unless they change the Functions or their weights.
func SameTrigger(live, wanted *fv1.HTTPTrigger) bool {
	return equality.Semantic.DeepEqual(live.Spec, wanted.Spec) ||
		admittedAs(live, wanted) && equality.Semantic.DeepEqual(live.Spec.FunctionReference, wanted.Spec.FunctionReference)
}

// FunctionsOf returns the names of the Functions that a trigger calls.
func FunctionsOf(trigger *fv1.HTTPTrigger) []string {
	if ref := trigger.Spec.FunctionReference; ref.Type == fv1.FunctionReferenceTypeFunctionWeights {
		return slices.Sorted(maps.Keys(ref.FunctionWeights))
	}
	return []string{trigger.Spec.FunctionReference.Name}
}

// RouteOf returns the requests that a trigger matches, and how it is exposed.
func RouteOf(trigger *fv1.HTTPTrigger) v1alpha1.RouteStatus {
	held := v1alpha1.RouteStatus{Path: trigger.Spec.RelativeURL, Host: trigger.Spec.Host}
	if prefix := trigger.Spec.Prefix; prefix != nil && *prefix != "" {
		// The router strips the prefix as it is written, so never one with a parameter.
		held.Path, held.Prefix, held.StripPrefix = *prefix, true, !trigger.Spec.KeepPrefix && route.FixedPrefix(*prefix) == *prefix
	}
	if held.Path == hostRootPattern {
		held.Path, held.Prefix = "/", true
	}
	held.Exposure = exposureOf(&trigger.Spec, held.Path)
	for _, method := range append(slices.Clone(trigger.Spec.Methods), trigger.Spec.Method) {
		if method != "" {
			held.Methods = append(held.Methods, v1alpha1.Method(method))
		}
	}
	slices.Sort(held.Methods)
	held.Methods = slices.Compact(held.Methods)
	return held
}

// TableEntry describes a trigger for a route.Table. managed says that it belongs to the table's app.
func TableEntry(trigger *fv1.HTTPTrigger, managed bool) route.Trigger {
	entry, owner := route.Entry{RouteStatus: RouteOf(trigger), Namespace: trigger.Namespace, Since: trigger.CreationTimestamp.Time}, metav1.GetControllerOfNoCopy(trigger)
	if owner != nil {
		entry.Holder = owner.Kind + " " + owner.Name
	} else {
		entry.Holder, entry.Adoptable = "HTTPTrigger "+trigger.Name, trigger.Name
	}
	return route.Trigger{Entry: entry, Name: trigger.Name, Owner: owner, Managed: managed, Marker: IsMarker(trigger), Deleting: trigger.DeletionTimestamp != nil}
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
