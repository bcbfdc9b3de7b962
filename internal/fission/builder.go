package fission

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	fv1 "github.com/fission/fission/pkg/apis/core/v1"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/intstr"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/internal/app/build"
	"functionapp.dev/operator/internal/app/quota"
)

// The labels that Fission gives a builder's Deployment and pod. It copies none of the Environment's.
const (
	BuilderNameLabel    = "envName"
	BuilderVersionLabel = "envResourceVersion"
	BuilderOwnerLabel   = "owner"
	BuilderOwner        = "buildermgr"
)

const (
	builderPort       = 8001
	buildSecretsPath  = "/var/run/functionapp/build"
	buildSecretsMount = "functionapp-build"
	// deliveryAnnotation keeps the output in the storage service where Fission would push it to a registry.
	deliveryAnnotation = "fission.io/package-delivery"
)

func (t Template) buildMeta(of *v1alpha1.BuildStatus) metav1.ObjectMeta {
	meta := ChildMeta(t.App, of.Name)
	meta.Labels[v1alpha1.BuildLabel] = of.Key
	meta.Labels[v1alpha1.RevisionLabel] = strings.TrimPrefix(t.Revision.Name, t.App.Name+"-")
	return meta
}

// BuildEnvironment returns the Environment for which Fission runs a builder. It must never be
// updated, since Fission finds the builder by the Environment's resource version.
func (t Template) BuildEnvironment(of *v1alpha1.BuildStatus, resources, fetcher corev1.ResourceRequirements) *fv1.Environment {
	container := &corev1.Container{
		Name: fv1.BuilderContainerName, Resources: resources,
		// Fission's own probe waits five seconds before its first try.
		ReadinessProbe: &corev1.Probe{InitialDelaySeconds: 1, PeriodSeconds: 1, TimeoutSeconds: 5, ProbeHandler: corev1.ProbeHandler{
			HTTPGet: &corev1.HTTPGetAction{Path: "/healthz", Port: intstr.FromInt32(builderPort)},
		}},
	}
	pod := &corev1.PodSpec{
		Containers:                    []corev1.Container{{Name: fetcherName, Resources: fetcher}}, // Fission merges containers by name.
		TerminationGracePeriodSeconds: new(int64(1)),
	}
	if settings := t.Revision.Spec.Build; settings != nil {
		addBuildEnv(pod, container, settings.Env)
	}
	meta := t.buildMeta(of)
	meta.Annotations = map[string]string{defaultContainerAnnotation: fv1.BuilderContainerName, v1alpha1.AppLabel: t.App.Name}
	maps.Copy(meta.Annotations, retypedValues[string](t.podSettings().Annotations))
	t.place(pod, of.Architecture)
	t.secure(pod, container)
	return &fv1.Environment{ObjectMeta: meta, Spec: fv1.EnvironmentSpec{
		Version: 3,
		Runtime: fv1.Runtime{Image: of.Image}, // It is required, but with no pool it never runs.
		Builder: fv1.Builder{Image: of.Image, Container: container, PodSpec: pod},
	}}
}

func addBuildEnv(pod *corev1.PodSpec, container *corev1.Container, env []v1alpha1.EnvVar) {
	var secrets []corev1.VolumeProjection
	for _, variable := range env {
		switch from := variable.ValueFrom; {
		case from == nil:
			container.Env = append(container.Env, literalEnv(variable))
		case from.ConfigMapKeyRef != nil:
			ref := from.ConfigMapKeyRef
			container.Env = append(container.Env, corev1.EnvVar{Name: variable.Name, ValueFrom: &corev1.EnvVarSource{
				ConfigMapKeyRef: &corev1.ConfigMapKeySelector{
					LocalObjectReference: corev1.LocalObjectReference{Name: string(ref.Name)}, Key: ref.Key, Optional: new(ref.Optional),
				},
			}})
		default:
			ref := from.SecretKeyRef
			secrets = append(secrets, corev1.VolumeProjection{Secret: &corev1.SecretProjection{
				LocalObjectReference: corev1.LocalObjectReference{Name: string(ref.Name)}, Optional: new(ref.Optional),
				Items: []corev1.KeyToPath{{Key: ref.Key, Path: variable.Name}},
			}})
		}
	}
	if len(secrets) > 0 {
		pod.Volumes = []corev1.Volume{{Name: buildSecretsMount, VolumeSource: corev1.VolumeSource{Projected: &corev1.ProjectedVolumeSource{Sources: secrets}}}}
		container.VolumeMounts = []corev1.VolumeMount{{Name: buildSecretsMount, MountPath: buildSecretsPath, ReadOnly: true}}
		container.Env = append(container.Env, corev1.EnvVar{Name: build.SecretsVariable, Value: buildSecretsPath})
	}
}

// BuildPackage returns the Package that starts the build. Fission writes the output into its spec. No Function ever names it.
func (t Template) BuildPackage(of *v1alpha1.BuildStatus, source fv1.Archive, command string) *fv1.Package {
	meta := t.buildMeta(of)
	meta.Annotations = map[string]string{deliveryAnnotation: "tarball"}
	return &fv1.Package{ObjectMeta: meta, Spec: fv1.PackageSpec{
		Environment: fv1.EnvironmentReference{Namespace: t.App.Namespace, Name: of.Name},
		Source:      source, BuildCommand: command,
	}}
}

// BuildEnded reports whether a Package's build has succeeded or failed. pkg may be nil.
func BuildEnded(pkg *fv1.Package) bool {
	return pkg != nil && !slices.Contains([]fv1.BuildStatus{"", fv1.BuildStatusPending, fv1.BuildStatusRunning}, pkg.Status.BuildStatus)
}

// BuildSucceeded reports whether a Package, which may be nil, holds the output of a build that worked.
func BuildSucceeded(pkg *fv1.Package) bool {
	return pkg != nil && pkg.Status.BuildStatus == fv1.BuildStatusSucceeded && pkg.Spec.Deployment.URL != "" && build.Succeeded(pkg.Status.BuildLog)
}

// BuildRestored reports whether a Package, which may be nil, has an output but no record of the build, as after a restore from backup.
func BuildRestored(pkg *fv1.Package) bool {
	return pkg != nil && pkg.Spec.Deployment.URL != "" && (pkg.Status.BuildStatus == "" || pkg.Status.BuildStatus == fv1.BuildStatusNone)
}

// BuilderReady reports whether Fission would send a build to a pod.
func BuilderReady(pod *corev1.Pod) bool { return pod.DeletionTimestamp == nil && PodReady(pod) }

var builderWording = strings.NewReplacer("spec.resources", "spec.build.resources", "--runtime-image", "--builder-image", "the pod", "the builder's pod")

// BuilderBlocker says what keeps a builder from starting, or from ever getting its build. Any argument may be nil.
func BuilderBlocker(environment *fv1.Environment, deployment *appsv1.Deployment, pods []corev1.Pod) (failure *v1alpha1.Failure) {
	if failure = BuilderOutOfMemory(pods); failure != nil {
		return failure
	}
	if deployment != nil {
		if environment != nil && deployment.Labels[BuilderVersionLabel] != environment.ResourceVersion {
			return v1alpha1.Failuref(v1alpha1.ReasonBuildInterrupted,
				"something wrote to the build's Environment, after which Fission cannot find its builder; do not edit Environments with the label %s", v1alpha1.BuildLabel)
		}
		failure = DeploymentBlocker(deployment)
	}
	for i := range pods {
		if ended := builderTerminated(&pods[i]); ended != nil {
			return ended
		}
		if blocker := PodBlocker(&pods[i]); blocker != nil {
			failure = blocker
		}
	}
	if failure != nil {
		failure.Message = builderWording.Replace(failure.Message)
	}
	return failure
}

// builderTerminated returns a failure if a builder's pod or container has terminated.
// Fission would otherwise run the build again in the restarted container.
func builderTerminated(pod *corev1.Pod) *v1alpha1.Failure {
	if pod.Status.Phase == corev1.PodFailed {
		return v1alpha1.Failuref(v1alpha1.ReasonBuildInterrupted, "the builder's pod ended: %s", strings.TrimSpace(pod.Status.Reason+" "+pod.Status.Message))
	}
	for _, status := range pod.Status.ContainerStatuses {
		if end := lastTermination(status); end != nil && status.Name == fv1.BuilderContainerName {
			return v1alpha1.Failuref(v1alpha1.ReasonBuildInterrupted, "the builder ended with status %d: %s", end.ExitCode, strings.TrimSpace(end.Reason+" "+end.Message))
		}
	}
	return nil
}

// BuilderOutOfMemory names a container of a builder's pods that was killed for memory.
func BuilderOutOfMemory(pods []corev1.Pod) *v1alpha1.Failure {
	for _, pod := range pods {
		for _, status := range slices.Concat(pod.Status.InitContainerStatuses, pod.Status.ContainerStatuses) {
			if end := lastTermination(status); end != nil && end.Reason == "OOMKilled" {
				return outOfMemory(pod.Spec.Containers, status.Name)
			}
		}
	}
	return nil
}

func outOfMemory(containers []corev1.Container, name string) *v1alpha1.Failure {
	switch name {
	case fv1.BuilderContainerName:
		return v1alpha1.Failuref(v1alpha1.ReasonBuildFailed, "the builder ran out of memory; %s", build.MemoryCure)
	case fetcherName:
		var limit resource.Quantity
		if i := slices.IndexFunc(containers, func(c corev1.Container) bool { return c.Name == name }); i >= 0 {
			limit = *containers[i].Resources.Limits.Memory()
		}
		return cmp.Or(quota.FetcherOutOfMemory(limit),
			v1alpha1.Failuref(v1alpha1.ReasonBuildFailed, "Fission's fetcher ran out of memory while it stored the build's output; %s", build.SizeCure))
	}
	return v1alpha1.Failuref(v1alpha1.ReasonBuildFailed,
		"container %s, which the cluster adds to the builder's pod, ran out of memory; raise its limit where it is added, or in the LimitRange", name)
}

func lastTermination(status corev1.ContainerStatus) *corev1.ContainerStateTerminated {
	return cmp.Or(status.State.Terminated, status.LastTerminationState.Terminated)
}

// builderCacheOptions selects builders' pods or Deployments for the cache. They get AppLabel
// only as an annotation, so the transform copies it to their labels.
func builderCacheOptions() cache.ByObject {
	return cache.ByObject{
		Label: labels.SelectorFromSet(labels.Set{BuilderOwnerLabel: BuilderOwner}),
		Transform: func(cached any) (any, error) {
			object, ok := cached.(client.Object)
			if !ok {
				return cached, nil
			}
			annotations := object.GetAnnotations()
			if deployment, ok := object.(*appsv1.Deployment); ok {
				annotations = deployment.Spec.Template.Annotations
			}
			object.SetLabels(labels.Merge(object.GetLabels(), labels.Set{v1alpha1.AppLabel: annotations[v1alpha1.AppLabel]}))
			object.SetManagedFields(nil)
			return object, nil
		},
	}
}
