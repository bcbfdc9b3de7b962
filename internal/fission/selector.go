package fission

import (
	"maps"
	"slices"
	"strings"

	fv1 "github.com/fission/fission/pkg/apis/core/v1"
	appsv1 "k8s.io/api/apps/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// Fission selects a Function's pods by the Environment's UID and by all labels of both objects.
// When its executor restarts, it updates the Service's selector but not the pods. A change to
// any of these therefore causes an outage at the next restart.

// EnvironmentReplaced reports whether a Deployment was made for an earlier Environment of the same name. Only a new Function fixes that.
func EnvironmentReplaced(deployment *appsv1.Deployment, environment *fv1.Environment) bool {
	return deployment != nil && environment != nil && deployment.Labels[fv1.ENVIRONMENT_UID] != string(environment.UID)
}

// admittedLabelsAnnotation lists the labels that admission adds to an object, and would add again if they were taken off.
const admittedLabelsAnnotation = "functionapp.dev/admitted-labels"

// LabelsMissingFromSelector returns the keys of the labels that someone has given a Function or Environment, and that its pods lack.
func LabelsMissingFromSelector(object client.Object, deployment *appsv1.Deployment) (late []string) {
	if deployment == nil || deployment.Spec.Selector == nil {
		return nil
	}
	for key := range object.GetLabels() {
		_, selected := deployment.Spec.Selector.MatchLabels[key]
		if !selected && !strings.HasPrefix(key, "functionapp.dev/") && !slices.Contains(admittedLabels(object), key) {
			late = append(late, key)
		}
	}
	return late
}

func admittedLabels(object client.Object) []string {
	return strings.Fields(object.GetAnnotations()[admittedLabelsAnnotation])
}

func recordAddedLabels(object client.Object, sent map[string]string) (recorded bool) {
	admitted := admittedLabels(object)
	for _, key := range slices.Sorted(maps.Keys(object.GetLabels())) {
		if _, ours := sent[key]; !ours && !slices.Contains(admitted, key) {
			admitted, recorded = append(admitted, key), true
		}
	}
	if recorded {
		annotate(object, admittedLabelsAnnotation, strings.Join(admitted, " "))
	}
	return recorded
}
