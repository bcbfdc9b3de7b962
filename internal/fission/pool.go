package fission

import (
	"path"
	"strconv"
	"time"

	fv1 "github.com/fission/fission/pkg/apis/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/internal/app/inputs"
	"functionapp.dev/operator/internal/guard"
	"functionapp.dev/operator/internal/kube"
)

const (
	// callsPerPooledPod is set high so that calls queue in a pod. A router that counts
	// all pods as full answers 429, even while another one starts.
	callsPerPooledPod = 1000

	// closedSizeAnnotation holds the size of a pool while it is closed.
	closedSizeAnnotation = "functionapp.dev/closed-pool-size"
)

// PoolName names the Environment that instances of a makeup share, and is empty for Dedicated ones.
func PoolName(makeup v1alpha1.Makeup) string {
	if makeup.Pool == "" {
		return ""
	}
	return "functionapp-pool-" + kube.Digest(10, makeup.Image, makeup.Pool)
}

// PoolDigest identifies a pool's settings. Revisions with the same digest and image share a pool.
// Like GuardDigest, it covers the guard's code and not the name of its image.
func (t Template) PoolDigest(architecture string) string {
	t.GuardImage = ""
	pool := t.Pool(v1alpha1.Makeup{Architecture: architecture})
	return kube.Digest(16, t.workerDigest(), pool.Labels, pool.Annotations, pool.Spec)
}

// Pool returns the Environment that keeps warm pods. Apps share it, so it has no owner.
func (t Template) Pool(makeup v1alpha1.Makeup) *fv1.Environment {
	name := PoolName(makeup)
	// Timeouts are rounded up, so that most apps share one pool.
	timeout := time.Minute
	for timeout < t.Timeout {
		timeout *= 4
	}
	runtime := t.guardedRuntime(name, makeup.Image, timeout)
	runtime.Container.StartupProbe = poolProbe()
	metadata := metav1.ObjectMeta{Namespace: t.App.Namespace, Name: name, Labels: poolLabels(name)}
	t.applyPodSettings(&metadata, runtime.Container, runtime.PodSpec, makeup.Architecture, v1alpha1.PoolLabel)
	return withDigest(&fv1.Environment{
		ObjectMeta: metadata,
		Spec: fv1.EnvironmentSpec{
			Version: 3, Poolsize: int(t.PoolSize),
			Runtime:                runtime,
			Resources:              t.Resources,
			TerminationGracePeriod: preStopSeconds,
		},
	})
}

// poolLabels has an empty AppLabel, which brings the pool and its pods into the operator's cache.
func poolLabels(pool string) map[string]string {
	return map[string]string{v1alpha1.AppLabel: "", v1alpha1.PoolLabel: pool}
}

// ClosePool sets a pool's size to zero, which makes the executor forget it. The pods that Functions have taken stay.
func ClosePool(pool *fv1.Environment) {
	metav1.SetMetaDataAnnotation(&pool.ObjectMeta, closedSizeAnnotation, strconv.Itoa(pool.Spec.Poolsize))
	resize(pool, 0)
}

// PoolClosed reports whether ClosePool has closed a pool.
func PoolClosed(pool *fv1.Environment) bool {
	return metav1.HasAnnotation(pool.ObjectMeta, closedSizeAnnotation)
}

// ReopenPool undoes ClosePool.
func ReopenPool(pool *fv1.Environment) {
	size, _ := strconv.Atoi(pool.Annotations[closedSizeAnnotation]) // A pool has at least one pod, whatever was written here.
	delete(pool.Annotations, closedSizeAnnotation)
	resize(pool, max(size, 1))
}

// resize changes a pool's size without changing what Edited reports.
func resize(pool *fv1.Environment, size int) {
	edited := Edited(pool)
	if pool.Spec.Poolsize = size; !edited {
		recordUpdate(pool, specDigest(pool))
	}
}

// addPooledSettings tells the guard to set up the variables and mounts that a Dedicated
// pod has in its spec. Fission's fetcher downloads the input Secrets.
func (t Template) addPooledSettings(config *guard.Config, instance v1alpha1.Instance) {
	config.Pooled, config.Env, config.Links = true, map[string]string{}, map[string]string{}
	for _, variable := range t.Revision.Spec.Env {
		if variable.ValueFrom == nil {
			config.Env[variable.Name] = variable.Value
		}
	}
	for _, part := range inputs.Parts(t.App.Namespace, t.Revision.Spec.Settings) {
		fetched := path.Join("/secrets", t.App.Namespace, part.CopyName(instance.Name))
		if !part.Secret {
			config.PublicDirs = append(config.PublicDirs, fetched)
		}
		if part.MountPath == "" {
			config.EnvDirs = append(config.EnvDirs, fetched)
		} else {
			config.Links[part.MountPath] = fetched
		}
	}
}

// usePool changes a Function to run in its pool's pods. Any later change to its spec would delete all its pods.
func (t Template) usePool(function *fv1.Function, instance v1alpha1.Instance) {
	function.Finalizers = []string{FunctionFinalizer} // See SetReadyCondition.
	spec := &function.Spec
	spec.Environment.Name = PoolName(instance.Makeup)
	spec.InvokeStrategy.ExecutionStrategy = fv1.ExecutionStrategy{
		ExecutorType: fv1.ExecutorTypePoolmgr, SpecializationTimeout: fv1.DefaultSpecializationTimeOut,
	}
	spec.Concurrency, spec.RequestsPerPod = int(instance.MaxPods), callsPerPooledPod
	for _, part := range inputs.Parts(t.App.Namespace, t.Revision.Spec.Settings) {
		spec.Secrets = append(spec.Secrets, fv1.SecretReference{Namespace: t.App.Namespace, Name: part.CopyName(instance.Name)})
	}
}

// SetReadyCondition gives a pooled Function the status that Fission would write after its first
// pod, and reports whether that changed it. Fission counts pods by the Function's resource
// version, so its own write would make it lose count of that pod.
func SetReadyCondition(function *fv1.Function) bool {
	ready := meta.FindStatusCondition(function.Status.Conditions, fv1.FunctionConditionReady)
	if ready != nil && ready.Status == metav1.ConditionTrue && ready.Reason == fv1.FunctionReasonReady && ready.ObservedGeneration == function.Generation {
		return false
	}
	return meta.SetStatusCondition(&function.Status.Conditions, metav1.Condition{
		Type: fv1.FunctionConditionReady, Status: metav1.ConditionTrue, Reason: fv1.FunctionReasonReady,
		ObservedGeneration: function.Generation, Message: "function takes pods from its pool when it is called",
	})
}
