package fission

import (
	"path"
	"slices"
	"sync"
	"time"

	fv1 "github.com/fission/fission/pkg/apis/core/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"functionapp.dev/operator/internal/guard"
)

const (
	// GuardName names the init container that installs the guard, and the volume that it is installed in.
	GuardName = "functionapp-guard"
	// guardProgram is where the guard's image has it.
	guardProgram = "/guard"

	// probeTimeout is long, so that a pod which is short of CPU stays on the route.
	probeTimeout   = 15 * time.Second
	livenessPeriod = 5 * time.Second
)

// workerDigests holds the digest of each language's guard, which is too slow to compute in every reconcile.
var workerDigests sync.Map

func (t Template) workerDigest() any {
	worker := t.Language.Worker
	digest, known := workerDigests.Load(worker.Name)
	if !known {
		digest, _ = workerDigests.LoadOrStore(worker.Name, worker.Digest())
	}
	return digest
}

// guardedRuntime returns the runtime of an Environment, with the guard in place of the image's own server.
// The pods get time to finish calls that have the given timeout.
func (t Template) guardedRuntime(environment, image string, timeout time.Duration) fv1.Runtime {
	language, home := t.Language.Worker.Name, []corev1.VolumeMount{{Name: GuardName, MountPath: guard.Home}}
	installer := restrictedContext()
	installer.ReadOnlyRootFilesystem = new(true)
	pod := &corev1.PodSpec{
		InitContainers: []corev1.Container{{
			Name: GuardName, Image: t.GuardImage, Command: []string{guardProgram, "install", language}, VolumeMounts: home,
			// A pod takes the larger of this and the sum of its containers. So the runtime's own add nothing, and suit any LimitRange that it suits.
			Resources:                corev1.ResourceRequirements{Requests: cpuAndMemory(t.Resources.Requests), Limits: cpuAndMemory(t.Resources.Limits)},
			SecurityContext:          installer,
			TerminationMessagePolicy: corev1.TerminationMessageFallbackToLogsOnError,
		}},
		// Fission merges containers by name, and insists on finding the runtime here too.
		Containers:                    []corev1.Container{{Name: environment}},
		Volumes:                       []corev1.Volume{{Name: GuardName, VolumeSource: corev1.VolumeSource{EmptyDir: &corev1.EmptyDirVolumeSource{}}}},
		TerminationGracePeriodSeconds: new(int64(preStopSeconds + seconds(answerTimeout(timeout)+guard.CleanUpTimeout))),
	}
	if t.GuardPullSecret != "" {
		pod.ImagePullSecrets = []corev1.LocalObjectReference{{Name: t.GuardPullSecret}}
	}
	return fv1.Runtime{Image: image, PodSpec: pod, Container: &corev1.Container{
		Name: environment, Command: []string{path.Join(guard.Home, "guard"), "serve", language}, VolumeMounts: slices.Clone(home),
	}}
}

func cpuAndMemory(all corev1.ResourceList) corev1.ResourceList {
	kept := corev1.ResourceList{}
	for _, name := range []corev1.ResourceName{corev1.ResourceCPU, corev1.ResourceMemory} {
		if amount, set := all[name]; set {
			kept[name] = amount
		}
	}
	return kept
}

// GuardImageOf returns the image from which an Environment's pods get their guard, or "". The Environment may be nil.
func GuardImageOf(environment *fv1.Environment) string {
	if environment == nil || environment.Spec.Runtime.PodSpec == nil {
		return ""
	}
	for _, container := range environment.Spec.Runtime.PodSpec.InitContainers {
		if container.Name == GuardName {
			return container.Image
		}
	}
	return ""
}

// addProbes gives a Dedicated runtime its probes. The readiness probe keeps the pod off the route until the code has loaded,
// and while a lost worker is slow to be replaced. The liveness probe has a failed load tried again. A startup probe
// would add a second to each deploy, since the kubelet asks for readiness only in the round after it.
func (t Template) addProbes(runtime *corev1.Container, config guard.Config) {
	loading := t.LoadTimeout
	if config.Concurrency > 1 && !t.Language.Worker.Concurrent {
		loading *= 2 // The first worker loads before the rest.
	}
	runtime.ReadinessProbe = &corev1.Probe{
		ProbeHandler: askGuard(guard.ReadyPath, config.ProbeToken), PeriodSeconds: 1, TimeoutSeconds: int32(probeTimeout / time.Second), FailureThreshold: 3,
	}
	runtime.LivenessProbe = &corev1.Probe{
		ProbeHandler:  askGuard("/", config.ProbeToken),
		PeriodSeconds: int32(livenessPeriod / time.Second), TimeoutSeconds: int32(livenessPeriod / time.Second),
		FailureThreshold: int32((loading+guard.FailureLinger+livenessPeriod-1)/livenessPeriod) + 1,
		// Such a container has no calls that it could finish.
		TerminationGracePeriodSeconds: new(int64(1)),
	}
}

func askGuard(path, token string) corev1.ProbeHandler {
	return corev1.ProbeHandler{HTTPGet: &corev1.HTTPGetAction{
		Path: path, Port: intstr.FromInt32(guard.Port), HTTPHeaders: []corev1.HTTPHeader{{Name: guard.ProbeHeader, Value: token}},
	}}
}

// poolProbe only waits for the port, since a guard gets its token with the code.
func poolProbe() *corev1.Probe {
	return &corev1.Probe{
		ProbeHandler:  corev1.ProbeHandler{TCPSocket: &corev1.TCPSocketAction{Port: intstr.FromInt32(guard.Port)}},
		PeriodSeconds: 1, FailureThreshold: 120,
	}
}
