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

// Build is what a build does. With the zero value, it succeeds at once, and its output is the app's files as they are.
type Build struct {
	// These stop the builder's pod on its way up.
	Unschedulable  bool
	ImagePullFails bool
	// KeepsRunning makes it slow: it ends only once a later script lets it.
	KeepsRunning bool
	// Error, if set, is what the compiler or installer prints as it fails.
	Error string
	// Interrupted makes Fission itself fail, as when the builder's pod is evicted.
	Interrupted bool
	// FetcherMemory is how many bytes Fission's fetcher needs to store the output. Under a lower limit it is killed.
	FetcherMemory int64
}

type buildScript struct {
	Match
	Build
}

// ScriptBuild sets what the matching builds do from now on. Of the scripts that match one, the latest counts.
// A Match's Image is the builder image here, and its Function the name of the build.
func (f *Fission) ScriptBuild(match Match, does Build) {
	f.locked(func() { f.buildScripts = append(f.buildScripts, buildScript{match, does}) })
}

// Builds counts the matching builds that have begun to run.
func (f *Fission) Builds(match Match) (count int) {
	f.locked(func() {
		for _, identity := range f.builds {
			if match.covers(identity) {
				count++
			}
		}
	})
	return count
}

// setupBuilders plays Fission's builder manager. A build that waits for something is looked at again shortly.
func (f *Fission) setupBuilders(manager ctrl.Manager) error {
	sync := func(ctx context.Context, request ctrl.Request) (result ctrl.Result, err error) {
		waits := false
		result, err = background.Reconciler(func(ctx context.Context, request ctrl.Request) (err error) {
			waits, err = f.syncBuilder(ctx, request)
			return err
		}).Reconcile(ctx, request)
		if waits && err == nil {
			result.RequeueAfter = refusalRetry
		}
		return result, err
	}
	toEnvironment := handler.EnqueueRequestsFromMapFunc(func(_ context.Context, pkg client.Object) []ctrl.Request {
		return []ctrl.Request{{NamespacedName: client.ObjectKey{Namespace: pkg.GetNamespace(), Name: pkg.(*fv1.Package).Spec.Environment.Name}}}
	})
	return ctrl.NewControllerManagedBy(manager).Named("builder").For(&fv1.Environment{}).Watches(&fv1.Package{}, toEnvironment).
		Complete(reconcile.Func(sync))
}

// syncBuilder runs an Environment's builder, and in it the Package of the same name.
func (f *Fission) syncBuilder(ctx context.Context, request ctrl.Request) (waits bool, err error) {
	var environment fv1.Environment
	if err := f.cached.Get(ctx, request.NamespacedName, &environment); err != nil || environment.Spec.Builder.Image == "" {
		return false, client.IgnoreNotFound(err)
	}
	identity := f.identifyBuild(ctx, &environment)
	var does Build
	f.locked(func() {
		for _, s := range f.buildScripts {
			if s.covers(identity) {
				does = s.Build
			}
		}
	})
	deployment, err := f.builderDeployment(ctx, &environment)
	ready := false
	if err == nil {
		ready, err = f.runBuilder(ctx, deployment, does)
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
	if running := pkg.Status.BuildStatus == fv1.BuildStatusRunning; !running || does.KeepsRunning {
		return running, nil
	}
	if killed, err := f.starveFetcher(ctx, request.NamespacedName, does.FetcherMemory); killed || err != nil {
		return false, err
	}
	return false, f.finishBuild(ctx, &pkg, does)
}

func (f *Fission) identifyBuild(ctx context.Context, environment *fv1.Environment) Match {
	app := environment.Labels[v1alpha1.AppLabel]
	var revision v1alpha1.FunctionRevision
	name := client.ObjectKey{Namespace: environment.Namespace, Name: app + "-" + environment.Labels[v1alpha1.RevisionLabel]}
	_ = f.client.Get(ctx, name, &revision) // Without one, the build has no version.
	return Match{
		Namespace: environment.Namespace, App: app, Version: revision.Spec.Version, Image: environment.Spec.Builder.Image, Function: environment.Name,
	}
}

// builderDeployment is made once, so that a later write to the Environment strands the build, as it does in Fission.
func (f *Fission) builderDeployment(ctx context.Context, environment *fv1.Environment) (*appsv1.Deployment, error) {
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
	if fetcher := fetcherIn(builder.PodSpec); fetcher != nil {
		fetcherIn(&template.Spec).Resources.Limits = fetcher.Resources.Limits
	}
	deployment.ObjectMeta = metav1.ObjectMeta{Namespace: environment.Namespace, Name: environment.Name, Labels: labels}
	deployment.Spec = appsv1.DeploymentSpec{Selector: &metav1.LabelSelector{MatchLabels: labels}, Template: template}
	if err := controllerutil.SetControllerReference(environment, deployment, f.client.Scheme()); err != nil {
		return nil, err
	}
	return deployment, f.client.Create(ctx, deployment)
}

// runBuilder takes a builder's pod as far as its script allows.
func (f *Fission) runBuilder(ctx context.Context, deployment *appsv1.Deployment, does Build) (ready bool, err error) {
	object := &corev1.Pod{}
	if err = f.client.Get(ctx, client.ObjectKeyFromObject(deployment), object); apierrors.IsNotFound(err) {
		object.ObjectMeta, object.Spec = deployment.Spec.Template.ObjectMeta, deployment.Spec.Template.Spec
		object.Namespace, object.Name, object.Spec.NodeName = deployment.Namespace, deployment.Name, nodeName
		err = errors.Join(controllerutil.SetControllerReference(deployment, object, f.client.Scheme()), f.client.Create(ctx, object))
		if apierrors.IsForbidden(err) || apierrors.IsInvalid(err) {
			return false, f.report(ctx, deployment, 0, 0, err)
		}
	}
	if err != nil {
		return false, err
	}
	p := pod{ip: object.Status.PodIP, stage: loaded}
	switch {
	case fission.PodReady(object):
		return true, nil
	case does.Unschedulable:
		p.stage = unscheduled
	case does.ImagePullFails:
		p.stage = pulling
	}
	if p.ip == "" {
		p.ip = f.network.newIP()
	}
	if status := p.status(object); !equality.Semantic.DeepEqual(status, object.Status) {
		object.Status = status
		err = f.client.Status().Update(ctx, object)
	}
	return p.stage == loaded, errors.Join(err, f.report(ctx, deployment, 1, 0, nil))
}

func fetcherIn(pod *corev1.PodSpec) *corev1.Container {
	for i := 0; pod != nil && i < len(pod.Containers); i++ {
		if pod.Containers[i].Name == "fetcher" {
			return &pod.Containers[i]
		}
	}
	return nil
}

// starveFetcher kills a builder's fetcher that may not have so much memory. Fission then goes on waiting for it.
func (f *Fission) starveFetcher(ctx context.Context, name client.ObjectKey, needs int64) (killed bool, err error) {
	var pod corev1.Pod
	if err := f.client.Get(ctx, name, &pod); err != nil {
		return false, err
	}
	fetcher := fetcherIn(&pod.Spec)
	if limit := fetcher.Resources.Limits.Memory(); limit.IsZero() || limit.Value() >= needs {
		return false, nil
	}
	for i := range pod.Status.ContainerStatuses {
		if status := &pod.Status.ContainerStatuses[i]; status.Name == fetcher.Name {
			status.RestartCount, status.LastTerminationState.Terminated = 1, &corev1.ContainerStateTerminated{Reason: "OOMKilled", ExitCode: 137}
		}
	}
	return true, f.client.Status().Update(ctx, &pod)
}

// finishBuild writes what Fission would after the operator's script, which tells of a failure only in the log.
func (f *Fission) finishBuild(ctx context.Context, pkg *fv1.Package, does Build) error {
	if does.Interrupted {
		pkg.Status.BuildStatus, pkg.Status.BuildLog = fv1.BuildStatusFailed, "Error building deployment package: error sending request: EOF\n"
		return f.client.Status().Update(ctx, pkg)
	}
	source, err := f.Storage.Read(pkg.Spec.Source)
	if err != nil {
		return f.finishBuild(ctx, pkg, Build{Interrupted: true})
	}
	output, err := builtFrom(source)
	if err != nil {
		return err
	}
	pkg.Spec.Deployment = f.Storage.Put(pkg.Namespace, output)
	if err := f.client.Update(ctx, pkg); err != nil {
		return err
	}
	pkg.Status.BuildStatus, pkg.Status.BuildLog = fv1.BuildStatusSucceeded, build.SuccessLine+"\n"
	if does.Error != "" {
		pkg.Status.BuildLog = does.Error + "\n" + build.FailureLine + "\n"
	}
	return f.client.Status().Update(ctx, pkg)
}

func builtFrom(source []byte) ([]byte, error) {
	files, err := zip.NewReader(bytes.NewReader(source), int64(len(source)))
	if err != nil {
		return nil, err
	}
	var output bytes.Buffer
	built := zip.NewWriter(&output)
	for _, file := range slices.DeleteFunc(files.File, func(file *zip.File) bool { return strings.HasPrefix(file.Name, guard.FilePrefix) }) {
		err = errors.Join(err, built.Copy(file))
	}
	_, unmarked := built.Create(guard.FilePrefix + "_built")
	err = errors.Join(err, unmarked, built.Close())
	return output.Bytes(), err
}
