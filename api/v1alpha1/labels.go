package v1alpha1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

const (
	// AppLabel holds the name of the FunctionApp. It is on the app's revisions, Fission objects and pods.
	AppLabel = "functionapp.dev/app"
	// RevisionLabel holds the hash at the end of a revision's name. It is on an instance's objects and pods.
	RevisionLabel = "functionapp.dev/revision"
	// InstanceLabel holds the name of the instance. It is on the instance's objects and pods.
	InstanceLabel = "functionapp.dev/instance"
	// PoolLabel holds the name of the pool. It is on the pool's Environment and on the pods that come from the pool.
	PoolLabel = "functionapp.dev/pool"
	// PlaceholderLabel marks a pod that keeps asking for a node, for a revision whose pods found none.
	PlaceholderLabel = "functionapp.dev/placeholder"

	// EvictionAnnotation holds the time at which a pod's eviction was first refused. The operator writes it, and then
	// replaces the pod.
	EvictionAnnotation = "functionapp.dev/eviction-requested"

	// SkipStaticCheckAnnotation, when set to "true" on an app, turns the static check off. Errors in the code are then
	// found only when it loads.
	SkipStaticCheckAnnotation = "functionapp.dev/skip-static-check"

	// ReleasedAnnotation holds the UID of an app or tenant that is being handed back to plain Fission. The operator
	// ignores such an object.
	ReleasedAnnotation = "functionapp.dev/released"

	// CheckpointAnnotation holds the part of an app's status that must survive a backup and restore. The operator writes
	// it on the app.
	CheckpointAnnotation = "functionapp.dev/checkpoint"
	// OriginAnnotation holds the Identity of the app for which an object was created. It is needed because a backup drops
	// owner references.
	OriginAnnotation = "functionapp.dev/origin"

	// DrainFinalizer keeps a deleted app until its calls have finished.
	DrainFinalizer = "functionapp.dev/drain"
)

// Released reports whether ReleasedAnnotation holds the object's own UID. A copy of a released object has another UID,
// and so does not count as released.
func Released(object metav1.Object) bool {
	uid, annotated := object.GetAnnotations()[ReleasedAnnotation]
	return annotated && uid == string(object.GetUID())
}
