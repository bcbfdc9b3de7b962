package quota

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"

	"functionapp.dev/operator/api/v1alpha1"
)

const builderContainer = "builder"

// These are the objects that come with pods, by a quota's names for them.
// A Pooled instance's Service is left out, since Fission does without it if it is refused.
// Fission makes a pool for every Environment, so a Dedicated instance and a builder each bring an empty one.
var (
	pooledObjects     = oneEach("count/functions.fission.io", "count/packages.fission.io")
	deploymentObjects = oneEach("count/deployments.apps", "count/replicasets.apps")
	poolObjects       = sum(deploymentObjects, oneEach("count/environments.fission.io"))
	serviceObjects    = oneEach(corev1.ResourceServices, "count/services", "count/endpointslices.discovery.k8s.io")
	dedicatedObjects  = sum(pooledObjects, poolObjects, deploymentObjects, serviceObjects, oneEach("count/horizontalpodautoscalers.autoscaling"))
	builderObjects    = sum(poolObjects, deploymentObjects, serviceObjects, oneEach("count/packages.fission.io"))
)

func oneEach(names ...corev1.ResourceName) corev1.ResourceList {
	list := corev1.ResourceList{}
	for _, name := range names {
		list[name] = *resource.NewQuantity(1, resource.DecimalSI)
	}
	return list
}

// objectsOfPod returns the objects that come with a pod, and a key that is the same for all pods that share them.
func objectsOfPod(pod corev1.Pod) (owner string, objects corev1.ResourceList) {
	instance := pod.Labels[v1alpha1.InstanceLabel]
	switch {
	case isBuilder(pod):
		return pod.Name, builderObjects
	case instance == "":
		return "", nil
	case pod.Labels[v1alpha1.PoolLabel] != "":
		return instance, pooledObjects
	}
	return instance, dedicatedObjects
}

func isBuilder(pod corev1.Pod) bool {
	return slices.ContainsFunc(pod.Spec.Containers, func(c corev1.Container) bool { return c.Name == builderContainer })
}
