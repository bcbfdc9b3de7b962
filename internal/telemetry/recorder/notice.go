// Package notice records events so that the API server takes them, and the right people can read them.
package notice

import (
	"fmt"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/tools/events"

	"functionapp.dev/operator/internal/words"
)

// maxNote is the API server's limit. It refuses a longer event, which a recorder then drops.
const maxNote = 1024

type fitting struct{ events.EventRecorder }

// Fitting returns a recorder that shortens what an event cannot hold.
func Fitting(recorder events.EventRecorder) events.EventRecorder { return fitting{recorder} }

func (f fitting) Eventf(regarding, related runtime.Object, kind, reason, action, format string, args ...any) {
	f.EventRecorder.Eventf(regarding, related, kind, reason, action, "%s", words.Clip(fmt.Sprintf(format, args...), maxNote))
}

// Inside is the subject of an event that goes into the namespace itself. Its users cannot read those of a cluster-scoped object.
func Inside(namespace *corev1.Namespace) *corev1.Namespace {
	inside := namespace.DeepCopy()
	inside.Namespace = inside.Name
	return inside
}
