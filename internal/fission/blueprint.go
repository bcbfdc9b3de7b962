package fission

import (
	"maps"
	"math"
	"strings"
	"time"

	fv1 "github.com/fission/fission/pkg/apis/core/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/internal/app/inputs"
	"functionapp.dev/operator/internal/digest"
	"functionapp.dev/operator/internal/guard"
	"functionapp.dev/operator/internal/language"
)

const (
	// defaultContainerAnnotation tells kubectl which container is meant, since Fission puts them in a random order.
	defaultContainerAnnotation = "kubectl.kubernetes.io/default-container"

	defaultMaxRequestBytes = 10 << 20
	// preStopSeconds keeps a deleted pod serving until the routers have dropped it.
	preStopSeconds = 5
	// wakeSeconds is how much longer the router waits for a call that may have to start a pod.
	wakeSeconds = 60
	// timeoutSlack lets the guard's 504 come before the router's 500, also for a call that had to queue.
	timeoutSlack = 10 * time.Second
)

// Blueprint is all that an instance's objects are made from.
type Blueprint struct {
	App      *v1alpha1.FunctionApp
	Revision *v1alpha1.FunctionRevision
	Language language.Language
	// NamespaceUID is that of the app's namespace.
	NamespaceUID types.UID

	Timeout, LoadTimeout, ReplyHold time.Duration
	Resources                       corev1.ResourceRequirements
	// PoolSize is the number of warm pods in a pool.
	PoolSize int32
}

// GuardDigest changes whenever the operator would make different pods of the same revision, image and values.
func (b Blueprint) GuardDigest() string {
	var anonymous v1alpha1.Instance
	return digest.Of(16, b.Language.Guard(b.guardConfig(anonymous)), b.Environment(anonymous).Spec)
}

// ProbeToken is known only to those who can read the app.
func ProbeToken(app *v1alpha1.FunctionApp, instance string) string {
	return digest.Of(32, "probe", app.Identity(), instance)
}

func (b Blueprint) guardConfig(instance v1alpha1.Instance) guard.Config {
	settings := b.Revision.Spec.Settings
	config := guard.Config{
		App: b.App.Name, Revision: b.Revision.Name, Version: settings.Version, Entrypoint: settings.Entrypoint,
		ProbeToken:    ProbeToken(b.App, instance.Name),
		TimeoutMillis: b.Timeout.Milliseconds(), LoadTimeoutMillis: b.LoadTimeout.Milliseconds(), ReplyHoldMillis: b.ReplyHold.Milliseconds(),
		MaxRequestBytes: defaultMaxRequestBytes,
	}
	if settings.MaxRequestBody != nil {
		config.MaxRequestBytes = settings.MaxRequestBody.Value()
	}
	if instance.Pooled() {
		b.bringSettings(&config, instance)
	}
	return config
}

// meta has no label that changes with the instance's role: Fission makes them all its pods' selector.
func (b Blueprint) meta(instance v1alpha1.Instance) metav1.ObjectMeta {
	meta := ChildMeta(b.App, instance.Name)
	meta.Labels[v1alpha1.InstanceLabel] = instance.Name
	meta.Labels[v1alpha1.RevisionLabel] = strings.TrimPrefix(b.Revision.Name, b.App.Name+"-")
	meta.OwnerReferences = Owners(b.App, b.NamespaceUID, &meta)
	return meta
}

// Copy is an instance's own, immutable copy of some of its inputs. Fission
// would restart pods unverified at any write to a Secret that a Function names.
func (b Blueprint) Copy(instance v1alpha1.Instance, part inputs.Part, data map[string][]byte) *corev1.Secret {
	secret := &corev1.Secret{ObjectMeta: b.meta(instance), Immutable: new(true), Data: data}
	secret.Name = part.CopyName(instance.Name)
	return secret
}

// Environment holds the pod's settings, and starts no pool.
func (b Blueprint) Environment(instance v1alpha1.Instance) *fv1.Environment {
	container := b.Language.Container(b.guardConfig(instance))
	container.Name = instance.Name // Fission merges containers by name.
	for _, variable := range b.Revision.Spec.Env {
		if variable.ValueFrom == nil {
			container.Env = append(container.Env, literalEnv(variable))
		}
	}
	pod := &corev1.PodSpec{
		Containers:                    []corev1.Container{{Name: instance.Name}}, // Fission insists on finding it here too.
		TerminationGracePeriodSeconds: new(int64(preStopSeconds + seconds(b.Timeout+timeoutSlack))),
	}
	for _, part := range inputs.Parts(b.App.Namespace, b.Revision.Spec.Settings) {
		name := part.CopyName(instance.Name)
		if part.MountPath == "" {
			from := &corev1.SecretEnvSource{LocalObjectReference: corev1.LocalObjectReference{Name: name}}
			container.EnvFrom = append(container.EnvFrom, corev1.EnvFromSource{SecretRef: from})
			continue
		}
		volume := "functionapp-" + part.Name
		pod.Volumes = append(pod.Volumes, corev1.Volume{Name: volume, VolumeSource: corev1.VolumeSource{Secret: &corev1.SecretVolumeSource{SecretName: name}}})
		container.VolumeMounts = append(container.VolumeMounts, corev1.VolumeMount{Name: volume, MountPath: part.MountPath, ReadOnly: true})
	}
	meta := b.meta(instance)
	meta.Annotations = map[string]string{defaultContainerAnnotation: instance.Name} // Pods get these too.
	maps.Copy(meta.Annotations, place(pod, b.Revision.Spec.Pod))
	return sealed(&fv1.Environment{ObjectMeta: meta, Spec: fv1.EnvironmentSpec{
		Version:                3,
		Runtime:                fv1.Runtime{Image: instance.Image, Container: &container, PodSpec: pod},
		Resources:              b.Resources,
		TerminationGracePeriod: preStopSeconds,
	}})
}

// literalEnv keeps a value as it was written: the kubelet would expand $(NAME), and turns $$ into $.
func literalEnv(variable v1alpha1.EnvVar) corev1.EnvVar {
	return corev1.EnvVar{Name: variable.Name, Value: strings.ReplaceAll(variable.Value, "$", "$$")}
}

// GuardFiles go beside the user's. The guard is told the names of the variables that come from Secrets.
func (b Blueprint) GuardFiles(instance v1alpha1.Instance, secretEnv []string) map[string][]byte {
	config := b.guardConfig(instance)
	config.SecretEnv = secretEnv
	// The pool of an older operator may not hold the guard.
	if b.Language.HeldGuard != nil && instance.Pooled() && instance.Pool == b.PoolDigest() {
		return guard.Settings(config)
	}
	return b.Language.Guard(config)
}

// Package holds an archive of the code and its GuardFiles.
func (b Blueprint) Package(instance v1alpha1.Instance, archive fv1.Archive) *fv1.Package {
	return sealed(&fv1.Package{ObjectMeta: b.meta(instance), Spec: fv1.PackageSpec{
		Environment: fv1.EnvironmentReference{Namespace: b.App.Namespace, Name: instance.Name},
		Deployment:  archive,
	}})
}

// Function runs the Package. Only its scale ever changes, which restarts nothing.
func (b Blueprint) Function(instance v1alpha1.Instance, maxReplicas int32) *fv1.Function {
	timeout := seconds(b.Timeout + timeoutSlack)
	least := max(instance.Replicas, 1)
	function := &fv1.Function{ObjectMeta: b.meta(instance), Spec: fv1.FunctionSpec{
		Environment: fv1.EnvironmentReference{Namespace: b.App.Namespace, Name: instance.Name},
		Package: fv1.FunctionPackageRef{
			PackageRef:   fv1.PackageRef{Namespace: b.App.Namespace, Name: instance.Name},
			FunctionName: b.Language.GuardEntrypoint,
		},
		InvokeStrategy: fv1.InvokeStrategy{
			StrategyType: fv1.StrategyTypeExecution,
			ExecutionStrategy: fv1.ExecutionStrategy{
				ExecutorType: fv1.ExecutorTypeNewdeploy,
				MinScale:     int(least), MaxScale: int(max(least, maxReplicas)), TargetCPUPercent: 80,
				// Past this, Fission deletes a Deployment that is still starting.
				SpecializationTimeout: seconds(b.LoadTimeout + 10*time.Minute),
			},
		},
		FunctionTimeout: timeout,
		// Fission's reaper cannot see a running call.
		IdleTimeout: new(timeout + 120),
		Concurrency: 500, RequestsPerPod: 1, // The CRD's defaults; newdeploy ignores both.
	}}
	if instance.Sleeps() {
		function.Spec.InvokeStrategy.ExecutionStrategy.MinScale = 0
		function.Spec.IdleTimeout = new(int(instance.IdleSeconds))
		function.Spec.FunctionTimeout += wakeSeconds
	}
	if instance.Pooled() {
		b.movePooled(function, instance)
	}
	return sealed(function)
}

func seconds(d time.Duration) int { return int(math.Ceil(d.Seconds())) }

// Fetchable reports whether Fission's fetcher would accept a Package.
func Fetchable(pkg *fv1.Package) bool {
	return pkg.Status.BuildStatus == fv1.BuildStatusNone || pkg.Status.BuildStatus == fv1.BuildStatusSucceeded
}
