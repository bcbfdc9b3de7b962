package source

import (
	"maps"
	"slices"
	"strings"

	fissionv1 "github.com/fission/fission/pkg/apis/core/v1"
	"k8s.io/apimachinery/pkg/util/validation"

	"functionapp.dev/operator/api/v1alpha1"
)

// fissionAnnotations are how Fission's executor finds and adopts its pods.
var fissionAnnotations = []string{fissionv1.EXECUTOR_INSTANCEID_LABEL, fissionv1.ANNOTATION_SVC_HOST, fissionv1.FUNCTION_RESOURCE_VERSION}

// checkPod validates the pod settings. The API server would refuse bad ones only in
// Fission's Deployment, where the user would not see the error.
func checkPod(pod *v1alpha1.PodSettings) *v1alpha1.Failure {
	if pod == nil {
		return nil
	}
	var tolerated []string
	for _, toleration := range pod.Tolerations {
		if toleration.Key != "" {
			tolerated = append(tolerated, toleration.Key)
		}
	}
	annotations := slices.Sorted(maps.Keys(pod.Annotations))
	for _, field := range []struct {
		name string
		keys []string
	}{{"nodeSelector", slices.Sorted(maps.Keys(pod.NodeSelector))}, {"tolerations", tolerated}, {"annotations", annotations}} {
		for _, key := range field.keys {
			if len(validation.IsQualifiedName(key)) > 0 {
				return invalidSettings("pod.%s has the key %.100q; a key is a name of up to 63 letters, digits and ._-, "+
					"with an optional prefix such as example.com/", field.name, key)
			}
		}
	}
	for _, key := range annotations {
		if strings.HasPrefix(key, v1alpha1.GroupVersion.Group+"/") || slices.Contains(fissionAnnotations, key) {
			return invalidSettings("the annotation %s belongs to the operator or to Fission; remove it from pod.annotations", key)
		}
	}
	return nil
}
