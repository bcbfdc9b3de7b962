package fission

import (
	"crypto/rand"
	"maps"
	"net/http"
	"slices"
	"strings"

	fv1 "github.com/fission/fission/pkg/apis/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/internal/app/route"
	"functionapp.dev/operator/internal/digest"
)

const (
	// markerLabel holds what a marker is to prove.
	markerLabel = "functionapp.dev/marker"
	// weightScale hides that the router draws from one value more than the weights' sum.
	weightScale = 100
)

// TriggerName is unique in the cluster, since Fission names Ingresses in its own namespace after triggers.
func TriggerName(app *v1alpha1.FunctionApp) string {
	return app.Name[:min(len(app.Name), 40)] + "-" + digest.Of(8, app.Namespace, app.Name)
}

// NamedFor reports whether a trigger has one of the names that the operator gives to an app's.
func NamedFor(trigger *fv1.HTTPTrigger, app *v1alpha1.FunctionApp) bool {
	return trigger.Namespace == app.Namespace && strings.HasPrefix(trigger.Name, TriggerName(app))
}

// RouteTriggerName names the trigger of an app's route. An additional one is named
// by what it matches and not by its place, so that reordering them moves no path.
func RouteTriggerName(app *v1alpha1.FunctionApp, index int, of v1alpha1.RouteStatus) string {
	switch {
	case of.Adopt != "":
		return string(of.Adopt)
	case index == 0:
		return TriggerName(app)
	}
	return TriggerName(app) + "-" + digest.Of(10, of.Host, of.Path, of.Prefix, of.Methods)
}

// PreviewName names the trigger of an app's preview.
func PreviewName(app *v1alpha1.FunctionApp) string { return TriggerName(app) + "-preview" }

// Trigger routes requests to Functions by their weights in percent. It is the one place where traffic is split.
func Trigger(app *v1alpha1.FunctionApp, name string, to v1alpha1.RouteStatus, weights map[string]int32) *fv1.HTTPTrigger {
	trigger := &fv1.HTTPTrigger{ObjectMeta: ChildMeta(app, name), Spec: fv1.HTTPTriggerSpec{
		Host: to.Host, Methods: retyped[string](to.Methods), CorsConfig: corsConfig(to.CORS), RouteConfig: routeConfig(to.Exposure),
	}}
	if to.Prefix {
		// With the prefix stripped, only the guard keeps <prefix>/v2/specialize from replacing the live handler.
		trigger.Spec.Prefix, trigger.Spec.KeepPrefix = &to.Path, !to.StripPrefix
	} else {
		trigger.Spec.RelativeURL = to.Path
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
	return sealed(trigger)
}

// Preview routes one path, with the host, methods and CORS policy of the app's route, to one Function.
func Preview(app *v1alpha1.FunctionApp, like v1alpha1.RouteStatus, path, function string) *fv1.HTTPTrigger {
	preview := v1alpha1.RouteStatus{Path: path, Host: like.Host, Methods: like.Methods, Exposure: v1alpha1.Exposure{CORS: like.CORS}}
	return Trigger(app, PreviewName(app), preview, map[string]int32{function: 100})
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

// Introduction is the marker that proves a router to have a Function, since it serves no trigger of one that it lacks.
func Introduction(app *v1alpha1.FunctionApp, function *fv1.Function) *fv1.HTTPTrigger {
	return Marker(app, string(function.UID), function.Name)
}

// IsMarker reports whether a trigger was made by Marker.
func IsMarker(trigger *fv1.HTTPTrigger) bool { return trigger.Labels[markerLabel] != "" }

func toFunction(name string) fv1.FunctionReference {
	return fv1.FunctionReference{Type: fv1.FunctionReferenceTypeFunctionName, Name: name}
}

// SameTrigger reports whether a live trigger routes as a wanted one. Admission may have changed all but where its calls go.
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
		held.Path, held.Prefix, held.StripPrefix = *prefix, true, !trigger.Spec.KeepPrefix && route.Stem(*prefix) == *prefix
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

// HeldBy describes a trigger as an entry of the cluster's route table.
func HeldBy(trigger *fv1.HTTPTrigger) route.Held {
	held := route.Held{RouteStatus: RouteOf(trigger), Namespace: trigger.Namespace, Since: trigger.CreationTimestamp.Time}
	if owner := metav1.GetControllerOfNoCopy(trigger); owner != nil {
		held.Holder = owner.Kind + " " + owner.Name
	} else {
		held.Holder, held.Adoptable = "HTTPTrigger "+trigger.Name, trigger.Name
	}
	return held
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
