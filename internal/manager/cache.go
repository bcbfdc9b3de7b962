package manager

import (
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	policyv1 "k8s.io/api/policy/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/internal/fission"
	"functionapp.dev/operator/internal/kube/paged"
)

// cacheOptions limits the cache to the objects that the operator made, and to Fission's own pods and Deployments.
func cacheOptions(options Options) cache.Options {
	ofAppsAndFission := cache.ByObject{Namespaces: map[string]cache.Config{
		cache.AllNamespaces:      {LabelSelector: fission.AppSelector()},
		options.FissionNamespace: {LabelSelector: labels.Everything()},
	}}
	return cache.Options{
		DefaultTransform: dropUnusedFields, NewInformer: paged.NewInformer,
		ByObject: map[client.Object]cache.ByObject{
			&corev1.Pod{}: ofAppsAndFission, &appsv1.Deployment{}: ofAppsAndFission,
			&policyv1.PodDisruptionBudget{}: {Label: fission.AppSelector()},
			&rbacv1.RoleBinding{}:           ofTenants(), &networkingv1.NetworkPolicy{}: ofTenants(),
		},
	}
}

// dropUnusedFields is the cache's transform. Objects that are cached as metadata lose their
// annotations, because kubectl apply copies a Secret's values into one.
func dropUnusedFields(object any) (any, error) {
	if metadata, ok := object.(*metav1.PartialObjectMetadata); ok {
		origin, ofApp := metadata.Annotations[v1alpha1.OriginAnnotation]
		if metadata.Annotations = nil; ofApp {
			metadata.Annotations = map[string]string{v1alpha1.OriginAnnotation: origin}
		}
	}
	return fission.Compact(object)
}
