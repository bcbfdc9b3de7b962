package simulator

import (
	"archive/zip"
	"bytes"
	"context"
	"errors"
	"slices"
	"strings"

	fv1 "github.com/fission/fission/pkg/apis/core/v1"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/internal/app/build"
	"functionapp.dev/operator/internal/fission"
	"functionapp.dev/operator/internal/guard"
	"functionapp.dev/operator/test/testkit/internal/background"
)

// Build scripts a build. The zero value succeeds at once, and outputs the app's files unchanged.
type Build struct {
	// These keep the builder pod from starting.
	Unschedulable  bool
	ImagePullFails bool
	// KeepsRunning keeps the build running until a later script clears it.
	KeepsRunning bool
	// Error, if set, fails the build with this output from the compiler or installer.
	Error string
	// Interrupted fails the build in Fission itself, as when the builder pod is evicted.
	Interrupted bool
	// FetcherMemory is how many bytes Fission's fetcher needs to store the output. With a lower limit, it is OOM-killed.
	FetcherMemory int64
}

type buildScript struct {
	Match
	Build
}

// ScriptBuild sets what the matching builds do from now on. The last matching script wins.
// Here Match.Image is the builder image, and Match.Function is the name of the build.
func (f *Fission) ScriptBuild(match Match, behaviour Build) {
	f.locked(func() { f.buildScripts = append(f.buildScripts, buildScript{match, behaviour}) })
}

// Builds counts the matching builds that have started.
func (f *Fission) Builds(match Match) (count int) {
	f.locked(func() {
		for _, identity := range f.builds {
			if match.matches(identity) {
				count++
			}
		}
	})
	return count
}

// setupBuilders simulates Fission's builder manager. It polls builds that are waiting.
func (f *Fission) setupBuilders(manager ctrl.Manager) error {
	sync := func(ctx context.Context, request ctrl.Request) (ctrl.Result, error) {
		requeue, err := f.syncBuilder(ctx, request)
		result, err := background.Result(err)
		if requeue && err == nil {
			result.RequeueAfter = retryInterval
		}
		return result, err
	}
	toEnvironment := handler.EnqueueRequestsFromMapFunc(func(_ context.Context, pkg client.Object) []ctrl.Request {
		return []ctrl.Request{{NamespacedName: client.ObjectKey{Namespace: pkg.GetNamespace(), Name: pkg.(*fv1.Package).Spec.Environment.Name}}}
	})
	return ctrl.NewControllerManagedBy(manager).Named("builder").For(&fv1.Environment{}).Watches(&fv1.Package{}, toEnvironment).
		Complete(reconcile.Func(sync))
}

// syncBuilder runs an Environment's builder, and builds the Package of the same name.
func (f *Fission) syncBuilder(ctx context.Context, request ctrl.Request) (requeue bool, err error) {
	var environment fv1.Environment
	if err := f.cached.Get(ctx, request.NamespacedName, &environment); err != nil || environment.Spec.Builder.Image == "" {
		return false, client.IgnoreNotFound(err)
	}
	identity := f.identifyBuild(ctx, &environment)
	var behaviour Build
	f.locked(func() {
		for _, s := range f.buildScripts {
			if s.matches(identity) {
				behaviour = s.Build
			}
		}
	})
	deployment, err := f.ensureBuilderDeployment(ctx, &environment)
	ready := false
	if err == nil {
		ready, err = f.runBuilder(ctx, deployment, behaviour)
	}
	switch {
	case apierrors.HasStatusCause(err, corev1.NamespaceTerminatingCause):
		return false, nil
	case err != nil || !ready || deployment.Labels[fission.BuilderVersionLabel] != environment.ResourceVersion:
		return true, err
	}
	var pkg fv1.Package
	if err := f.client.Get(ctx, request.NamespacedName, &pkg); err != nil {
		return false, client.IgnoreNotFound(err)
	}
	if pkg.Status.BuildStatus == fv1.BuildStatusPending {
		pkg.Status.BuildStatus = fv1.BuildStatusRunning
		if err := f.client.Status().Update(ctx, &pkg); err != nil {
			return false, err
		}
		f.locked(func() { f.builds = append(f.builds, identity) })
	}
	if running := pkg.Status.BuildStatus == fv1.BuildStatusRunning; !running || behaviour.KeepsRunning {
		return running, nil
	}
	if killed, err := f.oomKillFetcher(ctx, request.NamespacedName, behaviour.FetcherMemory); killed || err != nil {
		return false, err
	}
	return false, f.finishBuild(ctx, &pkg, behaviour)
}

func (f *Fission) identifyBuild(ctx context.Context, environment *fv1.Environment) Match {
	app := environment.Labels[v1alpha1.AppLabel]
	var revision v1alpha1.FunctionRevision
	name := client.ObjectKey{Namespace: environment.Namespace, Name: app + "-" + environment.Labels[v1alpha1.RevisionLabel]}
	_ = f.client.Get(ctx, name, &revision) // Without a revision, the build has no version.
	return Match{
		Namespace: environment.Namespace, App: app, Version: revision.Spec.Version, Image: environment.Spec.Builder.Image, Function: environment.Name,
	}
}

// ensureBuilderDeployment creates the Deployment and never updates it.
// As in Fission, a later write to the Environment leaves the build stuck.
func (f *Fission) ensureBuilderDeployment(ctx context.Context, environment *fv1.Environment) (*appsv1.Deployment, error) {
	deployment := &appsv1.Deployment{}
	if err := f.client.Get(ctx, client.ObjectKeyFromObject(environment), deployment); !apierrors.IsNotFound(err) {
		return deployment, err
	}
	labels := map[string]string{
		fission.BuilderOwnerLabel: fission.BuilderOwner, fission.BuilderNameLabel: environment.Name, fission.BuilderVersionLabel: environment.ResourceVersion,
	}
	builder := environment.Spec.Builder
	template := podTemplate(&fv1.Function{}, &fv1.Environment{
		ObjectMeta: metav1.ObjectMeta{Name: fv1.BuilderContainerName, Annotations: environment.Annotations},
		Spec:       fv1.EnvironmentSpec{Runtime: fv1.Runtime{Image: builder.Image, Container: builder.Container}},
	})
	template.Labels = labels
	mergeSecurity(&template.Spec, builder.PodSpec, builder.Container)
	if fetcher := fetcherContainer(builder.PodSpec); fetcher != nil {
		fetcherContainer(&template.Spec).Resources.Limits = fetcher.Resources.Limits
	}
	deployment.ObjectMeta = metav1.ObjectMeta{Namespace: environment.Namespace, Name: environment.Name, Labels: labels}
	deployment.Spec = appsv1.DeploymentSpec{Selector: &metav1.LabelSelector{MatchLabels: labels}, Template: template}
	if err := controllerutil.SetControllerReference(environment, deployment, f.client.Scheme()); err != nil {
		return nil, err
	}
	return deployment, f.client.Create(ctx, deployment)
}

// runBuilder advances the builder pod as far as its script allows.
func (f *Fission) runBuilder(ctx context.Context, deployment *appsv1.Deployment, behaviour Build) (ready bool, err error) {
	object := &corev1.Pod{}
	if err = f.client.Get(ctx, client.ObjectKeyFromObject(deployment), object); apierrors.IsNotFound(err) {
		object.ObjectMeta, object.Spec = deployment.Spec.Template.ObjectMeta, deployment.Spec.Template.Spec
		object.Namespace, object.Name, object.Spec.NodeName = deployment.Namespace, deployment.Name, nodeName
		err = errors.Join(controllerutil.SetControllerReference(deployment, object, f.client.Scheme()), f.client.Create(ctx, object))
		if apierrors.IsForbidden(err) || apierrors.IsInvalid(err) {
			return false, f.updateDeploymentStatus(ctx, deployment, 0, 0, err)
		}
	}
	if err != nil {
		return false, err
	}
	p := pod{ip: object.Status.PodIP, stage: loaded}
	switch {
	case fission.PodReady(object):
		return true, nil
	case behaviour.Unschedulable:
		p.stage = unscheduled
	case behaviour.ImagePullFails:
		p.stage = pulling
	}
	if p.ip == "" {
		p.ip = f.network.newIP()
	}
	if status := p.status(object); !equality.Semantic.DeepEqual(status, object.Status) {
		object.Status = status
		err = f.client.Status().Update(ctx, object)
	}
	return p.stage == loaded, errors.Join(err, f.updateDeploymentStatus(ctx, deployment, 1, 0, nil))
}

func fetcherContainer(pod *corev1.PodSpec) *corev1.Container {
	for i := 0; pod != nil && i < len(pod.Containers); i++ {
		if pod.Containers[i].Name == fetcherName {
			return &pod.Containers[i]
		}
	}
	return nil
}

// oomKillFetcher kills the builder's fetcher if its memory limit is too low. Fission then keeps waiting for it.
func (f *Fission) oomKillFetcher(ctx context.Context, name client.ObjectKey, neededBytes int64) (killed bool, err error) {
	var pod corev1.Pod
	if err := f.client.Get(ctx, name, &pod); err != nil {
		return false, err
	}
	fetcher := fetcherContainer(&pod.Spec)
	if limit := fetcher.Resources.Limits.Memory(); limit.IsZero() || limit.Value() >= neededBytes {
		return false, nil
	}
	for i := range pod.Status.ContainerStatuses {
		if status := &pod.Status.ContainerStatuses[i]; status.Name == fetcher.Name {
			status.RestartCount, status.LastTerminationState.Terminated = 1, &corev1.ContainerStateTerminated{Reason: "OOMKilled", ExitCode: 137}
		}
	}
	return true, f.client.Status().Update(ctx, &pod)
}

// finishBuild writes the build result. The operator's build script reports a failure
// only in the log, so Fission marks even a failed build as succeeded.
func (f *Fission) finishBuild(ctx context.Context, pkg *fv1.Package, behaviour Build) error {
	if behaviour.Interrupted {
		pkg.Status.BuildStatus, pkg.Status.BuildLog = fv1.BuildStatusFailed, "Error building deployment package: error sending request: EOF\n"
		return f.client.Status().Update(ctx, pkg)
	}
	source, err := f.Storage.Read(pkg.Spec.Source)
	if err != nil {
		return f.finishBuild(ctx, pkg, Build{Interrupted: true})
	}
	output, err := buildOutput(source)
	if err != nil {
		return err
	}
	pkg.Spec.Deployment = f.Storage.Put(pkg.Namespace, output)
	if err := f.client.Update(ctx, pkg); err != nil {
		return err
	}
	pkg.Status.BuildStatus, pkg.Status.BuildLog = fv1.BuildStatusSucceeded, build.SuccessLine+"\n"
	if behaviour.Error != "" {
		pkg.Status.BuildLog = behaviour.Error + "\n" + build.FailureLine + "\n"
	}
	return f.client.Status().Update(ctx, pkg)
}

func buildOutput(source []byte) ([]byte, error) {
	files, err := zip.NewReader(bytes.NewReader(source), int64(len(source)))
	if err != nil {
		return nil, err
	}
	var output bytes.Buffer
	built := zip.NewWriter(&output)
	for _, file := range slices.DeleteFunc(files.File, func(file *zip.File) bool { return strings.HasPrefix(file.Name, guard.FilePrefix) }) {
		err = errors.Join(err, built.Copy(file))
	}
	_, markerErr := built.Create(guard.FilePrefix + "_built")
	err = errors.Join(err, markerErr, built.Close())
	return output.Bytes(), err
}
