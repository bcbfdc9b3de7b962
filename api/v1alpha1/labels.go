package v1alpha1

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

	// DrainFinalizer holds a deleted app until its calls have finished.
	DrainFinalizer = "functionapp.dev/drain"
)
