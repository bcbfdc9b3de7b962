// Package intern lets cached objects share what they have in common. It is only for objects that nothing will change.
package intern

import (
	"sync"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"functionapp.dev/operator/internal/digest"
)

// capacity bounds a pool. It need only span the objects of one app, which arrive close together.
const capacity = 2048

type pool[V any] struct {
	mutex  sync.Mutex
	values map[string]V
}

func (p *pool[V]) share(key string, value V) V {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if known, found := p.values[key]; found {
		return known
	}
	if p.values == nil || len(p.values) >= capacity {
		p.values = map[string]V{}
	}
	p.values[key] = value
	return value
}

var (
	texts     pool[string]
	labelSets pool[map[string]string]
	owners    pool[[]metav1.OwnerReference]
	resources pool[corev1.ResourceRequirements]
)

func text(value string) string { return texts.share(value, value) }

// keyOf is long enough that no two values meet.
func keyOf(value any) string { return digest.Of(32, value) }

// Metadata shares an object's namespace, labels and owners.
func Metadata(object metav1.Object) {
	object.SetNamespace(text(object.GetNamespace()))
	object.SetLabels(Labels(object.GetLabels()))
	if references := object.GetOwnerReferences(); len(references) > 0 {
		shared := make([]metav1.OwnerReference, len(references))
		for i, owner := range references {
			owner.APIVersion, owner.Kind, owner.Name = text(owner.APIVersion), text(owner.Kind), text(owner.Name)
			owner.UID = types.UID(text(string(owner.UID)))
			shared[i] = owner
		}
		object.SetOwnerReferences(owners.share(keyOf(shared), shared))
	}
}

// Labels returns an equal set, which others may hold too.
func Labels(labels map[string]string) map[string]string {
	if len(labels) == 0 {
		return labels
	}
	shared := make(map[string]string, len(labels))
	for key, value := range labels {
		shared[text(key)] = text(value)
	}
	return labelSets.share(keyOf(shared), shared)
}

// Resources returns equal requirements, which others may hold too.
func Resources(requirements corev1.ResourceRequirements) corev1.ResourceRequirements {
	return resources.share(keyOf(requirements), requirements)
}
