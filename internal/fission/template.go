package fission

import (
	"encoding/json"
	"math"
	"strings"
	"time"

	fv1 "github.com/fission/fission/pkg/apis/core/v1"
	autoscalingv2 "k8s.io/api/autoscaling/v2"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/internal/app/inputs"
	"functionapp.dev/operator/internal/app/source"
	"functionapp.dev/operator/internal/guard"
	"functionapp.dev/operator/internal/kube"
	"functionapp.dev/operator/internal/language"
)

const (
	defaultMaxRequestBytes = 10 << 20
	// preStopSeconds keeps a deleted pod serving until the routers have dropped it.
	preStopSeconds = 5
	// coldStartSeconds is how much longer the router waits for a call that may have to start a pod.
	coldStartSeconds = 60
	// timeoutSlack lets the guard's answer come before the router's 500.
	timeoutSlack = 10 * time.Second
)

// Template holds everything that an instance's Fission objects are built from.
type Template struct {
	App      *v1alpha1.FunctionApp
	Revision *v1alpha1.FunctionRevision
	Language language.Language
	// NamespaceUID is that of the app's namespace.
	NamespaceUID types.UID
	Security     PodSecurity

	Timeout, LoadTimeout, ReplyHold time.Duration
	Resources                       corev1.ResourceRequirements
	// PoolSize is the number of warm pods in a pool.
	PoolSize int32
	// GuardImage holds the guard. GuardPullSecret may name a Secret in the app's namespace that pulls it.
	GuardImage, GuardPullSecret string
}

// answerTimeout is how long to wait for the guard's answer to a call that has the given timeout, and may have to queue.
func answerTimeout(timeout time.Duration) time.Duration {
	return guard.LongestCall(timeout) + timeoutSlack
}

// GuardDigest changes when this operator would build different pods than another from the same revision, image and values.
// It leaves out the name of the guard's image, so that a release with the same guard restarts no app.
func (t Template) GuardDigest() string {
	t.GuardImage = ""
	var anonymous v1alpha1.Instance
	return kube.Digest(16, t.workerDigest(), t.guardConfig(anonymous), t.Environment(anonymous).Spec)
}

// ProbeToken returns the token that probes an instance's guard. Only those who can read the app can derive it.
func ProbeToken(app *v1alpha1.FunctionApp, instance string) string {
	return kube.Digest(32, "probe", app.Identity(), instance)
}

func (t Template) guardConfig(instance v1alpha1.Instance) guard.Config {
	settings := t.Revision.Spec.Settings
	config := guard.Config{
		App: t.App.Name, Revision: t.Revision.Name, Version: settings.Version, Entrypoint: settings.Entrypoint,
		ProbeToken:    ProbeToken(t.App, instance.Name),
		TimeoutMillis: t.Timeout.Milliseconds(), LoadTimeoutMillis: t.LoadTimeout.Milliseconds(), ReplyHoldMillis: t.ReplyHold.Milliseconds(),
		MaxRequestBytes: defaultMaxRequestBytes, Concurrency: int(instance.Concurrency), SecretMounts: source.SecretMounts(settings.Pod),
	}
	if settings.MaxRequestBody != nil {
		config.MaxRequestBytes = settings.MaxRequestBody.Value()
	}
	if server, spec := settings.Server, &t.Revision.Spec; server != nil {
		config.Server = &guard.Server{
			Command: server.Command, ReadyPath: server.ReadyPath, SearchPaths: t.Language.Server.SearchPaths,
			HasCode: spec.Archive != nil || len(spec.Files)+len(spec.BinaryFiles) > 0,
		}
		if len(server.Command) == 0 {
			config.Server.Command = t.Language.Server.Command
		}
	}
	if instance.Pooled() {
		t.addPooledSettings(&config, instance)
	}
	return config
}

// meta returns the metadata of an instance's objects. No label may change later, since Fission puts them all in its pod selector.
func (t Template) meta(instance v1alpha1.Instance) metav1.ObjectMeta {
	meta := ChildMeta(t.App, instance.Name)
	meta.Labels[v1alpha1.InstanceLabel] = instance.Name
	meta.Labels[v1alpha1.RevisionLabel] = strings.TrimPrefix(t.Revision.Name, t.App.Name+"-")
	meta.OwnerReferences = OwnerReferences(t.App, t.NamespaceUID, &meta)
	return meta
}

// InputSecret returns an instance's own, immutable copy of some of its inputs. Fission restarts pods
// on any write to a Secret that a Function names, which would skip verification.
func (t Template) InputSecret(instance v1alpha1.Instance, part inputs.Part, data map[string][]byte) *corev1.Secret {
	secret := &corev1.Secret{ObjectMeta: t.meta(instance), Immutable: new(true), Data: data}
	secret.Name = part.CopyName(instance.Name)
	return secret
}

// Environment returns the Environment with an instance's pod settings. It starts no pool.
func (t Template) Environment(instance v1alpha1.Instance) *fv1.Environment {
	runtime := t.guardedRuntime(instance.Name, instance.Image, t.Timeout)
	container, pod := runtime.Container, runtime.PodSpec
	t.addProbes(container, t.guardConfig(instance))
	for _, variable := range t.Revision.Spec.Env {
		if variable.ValueFrom == nil {
			container.Env = append(container.Env, literalEnv(variable))
		}
	}
	for _, part := range inputs.Parts(t.App.Namespace, t.Revision.Spec.Settings) {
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
	meta := t.meta(instance)
	t.applyPodSettings(&meta, container, pod, instance.Architecture, v1alpha1.InstanceLabel)
	return withDigest(&fv1.Environment{ObjectMeta: meta, Spec: fv1.EnvironmentSpec{
		Version:                3,
		Runtime:                runtime,
		Resources:              t.Resources,
		TerminationGracePeriod: preStopSeconds,
	}})
}

// literalEnv keeps a value as it was written: the kubelet would expand $(NAME), and turns $$ into $.
func literalEnv(variable v1alpha1.EnvVar) corev1.EnvVar {
	return corev1.EnvVar{Name: variable.Name, Value: strings.ReplaceAll(variable.Value, "$", "$$")}
}

// GuardFiles returns what is added to the user's code: the guard's configuration. secretEnv names the variables that come from Secrets.
func (t Template) GuardFiles(instance v1alpha1.Instance, secretEnv []string) map[string][]byte {
	config := t.guardConfig(instance)
	config.SecretEnv = secretEnv
	content, _ := json.Marshal(config) // It has only plain fields.
	return map[string][]byte{guard.ConfigFile: content}
}

// Package returns the Package for an archive of the code and its GuardFiles.
func (t Template) Package(instance v1alpha1.Instance, archive fv1.Archive) *fv1.Package {
	return withDigest(&fv1.Package{ObjectMeta: t.meta(instance), Spec: fv1.PackageSpec{
		Environment: fv1.EnvironmentReference{Namespace: t.App.Namespace, Name: instance.Name},
		Deployment:  archive,
	}})
}

// Function returns the Function that runs the Package. Only its scale ever changes, which restarts nothing.
func (t Template) Function(instance v1alpha1.Instance, maxReplicas int32) *fv1.Function {
	timeout := seconds(answerTimeout(t.Timeout))
	least := max(instance.Replicas, 1)
	function := &fv1.Function{ObjectMeta: t.meta(instance), Spec: fv1.FunctionSpec{
		Environment: fv1.EnvironmentReference{Namespace: t.App.Namespace, Name: instance.Name},
		Package:     fv1.FunctionPackageRef{PackageRef: fv1.PackageRef{Namespace: t.App.Namespace, Name: instance.Name}},
		InvokeStrategy: fv1.InvokeStrategy{
			StrategyType: fv1.StrategyTypeExecution,
			ExecutionStrategy: fv1.ExecutionStrategy{
				ExecutorType: fv1.ExecutorTypeNewdeploy,
				MinScale:     int(least), MaxScale: int(max(least, maxReplicas)), TargetCPUPercent: 80,
				// The HorizontalPodAutoscaler knows nothing of calls, so only the operator removes pods.
				Behavior: &autoscalingv2.HorizontalPodAutoscalerBehavior{
					ScaleDown: &autoscalingv2.HPAScalingRules{SelectPolicy: new(autoscalingv2.DisabledPolicySelect)},
				},
				// Past this, Fission deletes a Deployment that is still starting.
				SpecializationTimeout: seconds(t.LoadTimeout + 10*time.Minute),
			},
		},
		FunctionTimeout: timeout,
		// Fission's reaper does not see running calls, so this must outlast the longest one.
		IdleTimeout: new(timeout + 120),
		Concurrency: 500, RequestsPerPod: 1, // The CRD's defaults; newdeploy ignores both.
	}}
	if instance.Sleeps() {
		function.Spec.InvokeStrategy.ExecutionStrategy.MinScale = 0
		function.Spec.IdleTimeout = new(int(instance.IdleSeconds))
		function.Spec.FunctionTimeout += max(coldStartSeconds, seconds(t.Revision.Spec.LoadTimeout.Or(0)))
	}
	// The router then counts its timeout from the last byte, and leaves it to the guard which replies may go on.
	function.Spec.Streaming = &fv1.StreamingConfig{Protocol: fv1.StreamingAuto, IdleTimeoutSeconds: function.Spec.FunctionTimeout}
	if instance.Pooled() {
		t.usePool(function, instance)
	}
	return withDigest(function)
}

func seconds(d time.Duration) int { return int(math.Ceil(d.Seconds())) }

// Fetchable reports whether Fission's fetcher would accept a Package.
func Fetchable(pkg *fv1.Package) bool {
	return pkg.Status.BuildStatus == fv1.BuildStatusNone || pkg.Status.BuildStatus == fv1.BuildStatusSucceeded
}
