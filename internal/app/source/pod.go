package source

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	fissionv1 "github.com/fission/fission/pkg/apis/core/v1"
	appsv1 "k8s.io/api/apps/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/util/validation"

	"functionapp.dev/operator/api/v1alpha1"
)

// fissionAnnotations are how Fission's executor finds and adopts its pods.
var fissionAnnotations = []string{fissionv1.EXECUTOR_INSTANCEID_LABEL, fissionv1.ANNOTATION_SVC_HOST, fissionv1.FUNCTION_RESOURCE_VERSION}

// selectedLabels are what Fission, its NetworkPolicies, the operator or a ReplicaSet selects pods on. Where the value is
// not empty, only the values that start with it are taken, since teams use those keys too.
var selectedLabels = map[string]string{
	fissionv1.ENVIRONMENT_NAME: "", fissionv1.ENVIRONMENT_NAMESPACE: "", fissionv1.ENVIRONMENT_UID: "",
	fissionv1.FUNCTION_NAME: "", fissionv1.FUNCTION_NAMESPACE: "", fissionv1.FUNCTION_UID: "", fissionv1.FUNCTION_RESOURCE_VERSION: "",
	fissionv1.EXECUTOR_TYPE: "", fissionv1.EXECUTOR_INSTANCEID_LABEL: "", fissionv1.MANAGED: "", fissionv1.POOL_OCI_IMAGE_HASH: "",
	"envName": "", "envNamespace": "", "envResourceVersion": "", "svc": "", appsv1.DefaultDeploymentUniqueLabelKey: "",
	"owner": "buildermgr", "application": "fission-", "app.kubernetes.io/name": "functionapp-operator",
}

func normalizedPod(pod *v1alpha1.PodSettings) *v1alpha1.PodSettings {
	if pod == nil {
		return nil
	}
	pod.Affinity, pod.SecurityContext = nilIfEmpty(pod.Affinity), nilIfEmpty(pod.SecurityContext)
	return nilIfEmpty(pod)
}

func nilIfEmpty[T any](value *T) *T {
	if equality.Semantic.DeepEqual(value, new(T)) {
		return nil
	}
	return value
}

// checkPod validates the pod settings. The API server would refuse bad ones only in
// Fission's Deployment, where the user would not see the error.
func checkPod(pod *v1alpha1.PodSettings) *v1alpha1.Failure {
	if pod == nil {
		return nil
	}
	return cmp.Or(checkKeys(pod), checkLabels(pod.Labels), checkAffinity(pod.Affinity), checkVolumes(pod))
}

func checkKeys(pod *v1alpha1.PodSettings) *v1alpha1.Failure {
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
	}{
		{"nodeSelector", slices.Sorted(maps.Keys(pod.NodeSelector))}, {"tolerations", tolerated},
		{"labels", slices.Sorted(maps.Keys(pod.Labels))}, {"annotations", annotations},
	} {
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

func checkLabels(labels map[string]v1alpha1.LabelValue) *v1alpha1.Failure {
	for _, key := range slices.Sorted(maps.Keys(labels)) {
		start, selected := selectedLabels[key]
		if selected && strings.HasPrefix(string(labels[key]), start) || strings.HasPrefix(key, v1alpha1.GroupVersion.Group+"/") || strings.HasPrefix(key, "fission.io/") {
			return invalidSettings("Fission, the operator or their policies select pods by the label %s=%s; remove it from pod.labels, or give its key a prefix of your own",
				key, labels[key])
		}
	}
	return nil
}
