// Package recorder fits events to the API server's size limit, and puts them where their readers can see them.
package recorder

import (
	"fmt"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/tools/events"

	"functionapp.dev/operator/internal/kube"
)

// maxNote is the API server's limit. It refuses a longer event, which a recorder then drops.
const maxNote = 1024

type truncating struct{ events.EventRecorder }

// Truncating returns a recorder that truncates a message that is too long for an event.
func Truncating(recorder events.EventRecorder) events.EventRecorder { return truncating{recorder} }

func (t truncating) Eventf(regarding, related runtime.Object, kind, reason, action, format string, args ...any) {
	t.EventRecorder.Eventf(regarding, related, kind, reason, action, "%s", kube.Truncate(fmt.Sprintf(format, args...), maxNote))
}

// InNamespace returns a subject for an event that is stored in the namespace itself.
// The namespace's users cannot read the events of a cluster-scoped object.
func InNamespace(namespace *corev1.Namespace) *corev1.Namespace {
	inside := namespace.DeepCopy()
	inside.Namespace = inside.Name
	return inside
}
