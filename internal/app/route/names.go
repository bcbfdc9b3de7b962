package route

import (
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/internal/kube"
)

// TriggerName names the trigger of an app's main route, and starts the names of its other triggers.
// It is unique in the cluster, since Fission names Ingresses in its own namespace after triggers.
func TriggerName(app *v1alpha1.FunctionApp) string {
	return app.Name[:min(len(app.Name), 40)] + "-" + kube.Digest(8, app.Namespace, app.Name)
}

// NamedAfterApp reports whether a trigger has one of the names that the operator gives to an app's.
func NamedAfterApp(trigger metav1.Object, app *v1alpha1.FunctionApp) bool {
	return trigger.GetNamespace() == app.Namespace && strings.HasPrefix(trigger.GetName(), TriggerName(app))
}

// TriggerNameAt names the trigger of an app's route. An additional route is named
// by what it matches and not by its index, so that reordering the routes moves no path.
func TriggerNameAt(app *v1alpha1.FunctionApp, index int, route v1alpha1.RouteStatus) string {
	switch {
	case route.Adopt != "":
		return string(route.Adopt)
	case index == 0:
		return TriggerName(app)
	}
	return TriggerName(app) + "-" + kube.Digest(10, route.Host, route.Path, route.Prefix, route.Methods)
}

// PreviewName names the trigger of an app's preview.
func PreviewName(app *v1alpha1.FunctionApp) string { return TriggerName(app) + "-preview" }
