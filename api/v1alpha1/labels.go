package v1alpha1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

const (
	// AppLabel names the FunctionApp on its revisions, its Fission objects and its pods.
	AppLabel = "functionapp.dev/app"
	// RevisionLabel holds the hash that ends a revision's name, on an instance's objects and pods.
	RevisionLabel = "functionapp.dev/revision"
	// InstanceLabel names the instance on its objects and pods.
	InstanceLabel = "functionapp.dev/instance"
	// PoolLabel names the pool on its Environment and on the pods that come from it.
	PoolLabel = "functionapp.dev/pool"

	// SkipStaticCheckAnnotation, set to "true" on an app, leaves all judging of its code to the runtime.
	SkipStaticCheckAnnotation = "functionapp.dev/skip-static-check"

	// ReleasedAnnotation holds the UID of an app or tenant that is being handed back to plain Fission. The operator leaves it alone.
	ReleasedAnnotation = "functionapp.dev/released"

	// CheckpointAnnotation holds, on an app, the part of its status that must outlast a backup. The operator writes it.
	CheckpointAnnotation = "functionapp.dev/checkpoint"
	// OriginAnnotation holds the Identity of the app that an object was made for, since a backup drops owner references.
	OriginAnnotation = "functionapp.dev/origin"

	// DrainFinalizer holds a deleted app until its calls have finished.
	DrainFinalizer = "functionapp.dev/drain"
)

// Released reports whether this very object has ReleasedAnnotation. On a copy, it means nothing.
func Released(object metav1.Object) bool {
	uid, annotated := object.GetAnnotations()[ReleasedAnnotation]
	return annotated && uid == string(object.GetUID())
}
