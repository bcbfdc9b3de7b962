package fission

import (
	"maps"
	"strings"

	fv1 "github.com/fission/fission/pkg/apis/core/v1"
	appsv1 "k8s.io/api/apps/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// Fission selects a Function's pods by the Environment's UID and by all labels of
// both. When its executor restarts, it gives the Service today's selector but leaves
// the pods as they are. So a change to any of these is an outage that waits to happen.

// Stranded reports whether a Deployment was made for an earlier Environment of the same name. Only a new Function mends that.
func Stranded(deployment *appsv1.Deployment, environment *fv1.Environment) bool {
	return deployment != nil && environment != nil && deployment.Labels[fv1.ENVIRONMENT_UID] != string(environment.UID)
}

// DropLateLabels takes the labels that its pods lack off a Function or Environment, and reports whether there were any.
func DropLateLabels(object client.Object, deployment *appsv1.Deployment) bool {
	if deployment == nil || deployment.Spec.Selector == nil {
		return false
	}
	labels := object.GetLabels()
	before := len(labels)
	maps.DeleteFunc(labels, func(key, _ string) bool {
		_, selected := deployment.Spec.Selector.MatchLabels[key]
		return !selected && !strings.HasPrefix(key, "functionapp.dev/")
	})
	return len(labels) < before
}
