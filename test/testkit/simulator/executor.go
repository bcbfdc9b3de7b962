package simulator

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	fv1 "github.com/fission/fission/pkg/apis/core/v1"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/util/workqueue"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/source"

	"functionapp.dev/operator/test/testkit/internal/background"
)

const (
	functionFinalizer = "fission.io/function-cleanup"
	bundleImage       = "ghcr.io/fission/fission-bundle:v1.27.0"
	fetcherImage      = "ghcr.io/fission/fetcher:v1.27.0"
	functionIndex     = "function"
)

func (f *Fission) setupExecutor(ctx context.Context, manager ctrl.Manager) error {
	functionOf := func(o client.Object) []string { return []string{o.GetLabels()[fv1.FUNCTION_NAME]} }
	toFunction := handler.EnqueueRequestsFromMapFunc(func(_ context.Context, o client.Object) []ctrl.Request {
		return []ctrl.Request{{NamespacedName: types.NamespacedName{Namespace: o.GetNamespace(), Name: functionOf(o)[0]}}}
	})
	captureQueue := source.Func(func(_ context.Context, queue workqueue.TypedRateLimitingInterface[ctrl.Request]) error {
		f.locked(func() { f.functionQueue = queue })
		return nil
	})
	return errors.Join(
		manager.GetFieldIndexer().IndexField(ctx, &corev1.Pod{}, functionIndex, functionOf),
		ctrl.NewControllerManagedBy(manager).For(&fv1.Package{}).Complete(background.Reconciler(f.syncPackage)),
		ctrl.NewControllerManagedBy(manager).For(&fv1.Function{}).WatchesRawSource(captureQueue).
			Watches(&appsv1.Deployment{}, toFunction).Watches(&corev1.Pod{}, toFunction).
			Complete(background.Reconciler(f.syncFunction)))
}

// syncPackage does what Fission's builder manager does for a new Package.
func (f *Fission) syncPackage(ctx context.Context, request ctrl.Request) error {
	var pkg fv1.Package
	if err := f.cached.Get(ctx, request.NamespacedName, &pkg); err != nil || pkg.Status.BuildStatus != "" {
		return client.IgnoreNotFound(err)
	}
	pkg.Status.BuildStatus, pkg.Status.LastUpdateTimestamp = fv1.BuildStatusNone, metav1.Now()
	if pkg.Spec.Deployment.IsEmpty() {
		pkg.Status.BuildStatus = fv1.BuildStatusPending
	}
	return f.client.Status().Update(ctx, &pkg)
}

func (f *Fission) syncFunction(ctx context.Context, request ctrl.Request) error {
	var object fv1.Function
	if err := f.cached.Get(ctx, request.NamespacedName, &object); apierrors.IsNotFound(err) {
		f.locked(func() { delete(f.functions, request.NamespacedName) })
		return nil
	} else if err != nil {
		return err
	}
	if object.DeletionTimestamp != nil {
		return f.finalizeFunction(ctx, &object)
	}
	if controllerutil.AddFinalizer(&object, functionFinalizer) {
		return f.client.Update(ctx, &object)
	}
	fn, err := f.loadFunction(ctx, &object)
	if err != nil {
		return err
	}
	strategy := object.Spec.InvokeStrategy.ExecutionStrategy
	if fn.pooled {
		return f.syncPooledPods(ctx, fn)
	}
	replicas := max(min(f.behaviourOf(fn).Replicas, int32(strategy.MaxScale)), int32(strategy.MinScale), 1)
	deployment, err := f.syncDeployment(ctx, &object, fn, replicas)
	if err == nil {
		err = f.syncPods(ctx, fn, deployment)
	}
	if apierrors.HasStatusCause(err, corev1.NamespaceTerminatingCause) {
		return nil
	}
	return err
}

// finalizeFunction removes Fission's finalizer. The garbage collector deletes the Deployment and the pods.
func (f *Fission) finalizeFunction(ctx context.Context, object *fv1.Function) error {
	if fn := f.function(client.ObjectKeyFromObject(object)); fn != nil && f.behaviourOf(fn).TeardownHangs {
		return nil
	}
	if !controllerutil.RemoveFinalizer(object, functionFinalizer) {
		return nil
	}
	return f.client.Update(ctx, object)
}

func (f *Fission) function(name types.NamespacedName) (fn *function) {
	f.locked(func() { fn = f.functions[name] })
	return fn
}

// loadFunction returns a Function's state. It reads the Environment and Package only once, as the first pod would.
func (f *Fission) loadFunction(ctx context.Context, object *fv1.Function) (*function, error) {
	name := client.ObjectKeyFromObject(object)
	if fn := f.function(name); fn != nil && fn.uid == object.UID {
		return fn, nil
	}
	var environment fv1.Environment
	var pkg fv1.Package
	environmentRef, packageRef := object.Spec.Environment, object.Spec.Package.PackageRef
	if err := errors.Join(
		f.client.Get(ctx, client.ObjectKey{Namespace: environmentRef.Namespace, Name: environmentRef.Name}, &environment),
		f.client.Get(ctx, client.ObjectKey{Namespace: packageRef.Namespace, Name: packageRef.Name}, &pkg),
	); err != nil {
		return nil, err
	}
	if spec := environment.Spec.Runtime.PodSpec; spec != nil &&
		!slices.ContainsFunc(spec.Containers, func(c corev1.Container) bool { return c.Name == environment.Name }) {
		return nil, fmt.Errorf("as Fission would, refusing Environment %s, whose podspec has no container of that name", environment.Name)
	}
	fn := &function{uid: object.UID, pkg: client.ObjectKeyFromObject(&pkg), template: podTemplate(object, &environment), pods: map[types.UID]*pod{}}
	fn.pooled = object.Spec.InvokeStrategy.ExecutionStrategy.ExecutorType == fv1.ExecutorTypePoolmgr
	code, err := f.Storage.Read(pkg.Spec.Deployment)
	if err := errors.Join(err, fn.unpack(code)); err != nil {
		return nil, fmt.Errorf("reading Package %s: %w", pkg.Name, err)
	}
	fn.identity = Match{
		Namespace: name.Namespace, Function: name.Name, App: fn.guard.App, Version: fn.guard.Version, Image: environment.Spec.Runtime.Image,
	}
	f.locked(func() {
		if existing := f.functions[name]; existing != nil && existing.uid == fn.uid {
			fn = existing // An executor request and the controller loaded it concurrently.
		}
		f.functions[name] = fn
	})
	return fn, nil
}

func podTemplate(object *fv1.Function, environment *fv1.Environment) corev1.PodTemplateSpec {
	labels := map[string]string{
		fv1.EXECUTOR_TYPE: string(object.Spec.InvokeStrategy.ExecutionStrategy.ExecutorType),
		fv1.FUNCTION_NAME: object.Name, fv1.FUNCTION_NAMESPACE: object.Namespace, fv1.FUNCTION_UID: string(object.UID),
		fv1.ENVIRONMENT_NAME: environment.Name, fv1.ENVIRONMENT_NAMESPACE: environment.Namespace, fv1.ENVIRONMENT_UID: string(environment.UID),
	}
	maps.Copy(labels, environment.Labels)
	if labels[fv1.EXECUTOR_TYPE] != string(fv1.ExecutorTypePoolmgr) {
		maps.Copy(labels, object.Labels)
	}

	runtime := corev1.Container{
		Name: environment.Name, Image: environment.Spec.Runtime.Image,
		Resources: corev1.ResourceRequirements{Requests: corev1.ResourceList{}, Limits: corev1.ResourceList{}},
	}
	layers := []corev1.ResourceRequirements{environment.Spec.Resources, object.Spec.Resources}
	if container := environment.Spec.Runtime.Container; container != nil {
		runtime.Env, runtime.EnvFrom, layers = container.Env, container.EnvFrom, append(layers, container.Resources)
	}
	for _, layer := range layers {
		maps.Copy(runtime.Resources.Requests, layer.Requests)
		maps.Copy(runtime.Resources.Limits, layer.Limits)
	}
	fetcher := corev1.Container{Name: fetcherName, Image: fetcherImage, Resources: corev1.ResourceRequirements{
		Requests: corev1.ResourceList{corev1.ResourceCPU: resource.MustParse("10m"), corev1.ResourceMemory: resource.MustParse("16Mi")},
	}}
	var installers []corev1.Container
	if pod := environment.Spec.Runtime.PodSpec; pod != nil {
		for _, container := range pod.InitContainers {
			installers = append(installers, corev1.Container{Name: container.Name, Image: container.Image, Resources: container.Resources})
		}
	}
	pod := corev1.PodSpec{InitContainers: installers, Containers: []corev1.Container{runtime, fetcher}}
	mergeSecurity(&pod, environment.Spec.Runtime.PodSpec, environment.Spec.Runtime.Container)
	return corev1.PodTemplateSpec{ObjectMeta: metav1.ObjectMeta{Labels: labels, Annotations: environment.Annotations}, Spec: pod}
}

// mergeSecurity copies what Pod Security judges from an Environment's podspec and main container, either of which may be nil.
func mergeSecurity(pod, from *corev1.PodSpec, main *corev1.Container) {
	from = cmp.Or(from, &corev1.PodSpec{})
	pod.SecurityContext = from.SecurityContext
	for _, given := range slices.Concat(from.InitContainers, from.Containers, []corev1.Container{*cmp.Or(main, &corev1.Container{})}) {
		for _, containers := range [][]corev1.Container{pod.InitContainers, pod.Containers} {
			if at := slices.IndexFunc(containers, func(c corev1.Container) bool { return c.Name == given.Name }); at >= 0 {
				containers[at].SecurityContext = given.SecurityContext
			}
		}
	}
}

func (f *Fission) syncDeployment(ctx context.Context, object *fv1.Function, fn *function, replicas int32) (*appsv1.Deployment, error) {
	deployment := &appsv1.Deployment{}
	name := client.ObjectKey{Namespace: object.Namespace, Name: fmt.Sprintf("newdeploy-%s-%.8s", object.Name, object.UID)}
	switch err := f.cached.Get(ctx, name, deployment); {
	case apierrors.IsNotFound(err):
		template := fn.template.DeepCopy()
		deployment.ObjectMeta = metav1.ObjectMeta{Namespace: name.Namespace, Name: name.Name, Labels: template.Labels}
		deployment.Spec = appsv1.DeploymentSpec{Replicas: &replicas, Selector: &metav1.LabelSelector{MatchLabels: template.Labels}, Template: *template}
		if err := controllerutil.SetControllerReference(object, deployment, f.client.Scheme()); err != nil {
			return nil, err
		}
		return deployment, f.client.Create(ctx, deployment)
	case err == nil && object.Spec.InvokeStrategy.ExecutionStrategy.MinScale == 0:
		return deployment, nil // Tests scale it to zero, in place of Fission's idle reaper.
	case err != nil:
		return nil, err
	}
	// Pods that the operator has added stay, unless the autoscaler's own count falls.
	wanted := min(max(*deployment.Spec.Replicas, replicas), int32(object.Spec.InvokeStrategy.ExecutionStrategy.MaxScale))
	if replicas < fn.autoscaled {
		wanted = replicas
	}
	if *deployment.Spec.Replicas != wanted {
		deployment.Spec.Replicas = &wanted
		if err := f.client.Update(ctx, deployment); err != nil {
			return nil, err
		}
	}
	fn.autoscaled = replicas
	return deployment, nil
}

// updateDeploymentStatus writes a Deployment's status. createErr is the error with which the API server rejected a pod.
func (f *Fission) updateDeploymentStatus(ctx context.Context, deployment *appsv1.Deployment, pods, ready int32, createErr error) error {
	status := appsv1.DeploymentStatus{
		ObservedGeneration: deployment.Generation, Replicas: pods, UpdatedReplicas: pods, ReadyReplicas: ready, AvailableReplicas: ready,
	}
	if createErr != nil {
		status.Conditions = []appsv1.DeploymentCondition{{
			Type: appsv1.DeploymentReplicaFailure, Status: corev1.ConditionTrue, Reason: "FailedCreate", Message: createErr.Error(),
		}}
	}
	if equality.Semantic.DeepEqual(status, deployment.Status) {
		return nil
	}
	deployment.Status = status
	return f.client.Status().Update(ctx, deployment)
}
