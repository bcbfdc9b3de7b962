package fission

import (
	"maps"
	"path"
	"strconv"
	"time"

	fv1 "github.com/fission/fission/pkg/apis/core/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/internal/app/inputs"
	"functionapp.dev/operator/internal/guard"
	"functionapp.dev/operator/internal/kube"
	"functionapp.dev/operator/internal/language"
)

const (
	// callsPerPooledPod is set high so that calls queue in a pod. A router that counts
	// all pods as full answers 429, even while another one starts.
	callsPerPooledPod = 1000

	// closedSizeAnnotation holds the size of a pool while it is closed.
	closedSizeAnnotation = "functionapp.dev/closed-pool-size"

	preloadedGuardKey = "guard.json"
)

// PoolName names the Environment that instances of a makeup share, and is empty for Dedicated ones.
func PoolName(makeup v1alpha1.Makeup) string {
	if makeup.Pool == "" {
		return ""
	}
	return "functionapp-pool-" + kube.Digest(10, makeup.Image, makeup.Pool)
}

// PoolDigest identifies a pool's settings. Revisions with the same digest and image share a pool.
func (t Template) PoolDigest() string {
	pool := t.Pool(v1alpha1.Makeup{})
	parts := []any{pool.Annotations, pool.Spec}
	if held := t.Language.PreloadedGuard; held != nil {
		parts = append(parts, guard.SourcesJSON(held))
	}
	return kube.Digest(16, parts...)
}

// Pool returns the Environment that keeps warm pods. Apps share it, so it has no owner.
func (t Template) Pool(makeup v1alpha1.Makeup) *fv1.Environment {
	name := PoolName(makeup)
	container := t.Language.Container(guard.Config{MaxRequestBytes: t.guardConfig(v1alpha1.Instance{}).MaxRequestBytes})
	container.Name = name
	guard.AdaptForPool(&container)
	if t.Language.WarmUp != nil {
		t.Language.WarmUp(&container)
	}
	if t.Language.PreloadedGuard != nil {
		container.Env = append(container.Env, corev1.EnvVar{Name: language.WarmUpVariable, ValueFrom: &corev1.EnvVarSource{
			SecretKeyRef: &corev1.SecretKeySelector{LocalObjectReference: corev1.LocalObjectReference{Name: name}, Key: preloadedGuardKey},
		}})
	}
	// Timeouts are rounded up, so that most apps share one pool.
	longestCall := time.Minute
	for longestCall < t.Timeout {
		longestCall *= 4
	}
	pod := &corev1.PodSpec{
		Containers:                    []corev1.Container{{Name: name}},
		TerminationGracePeriodSeconds: new(int64(preStopSeconds + seconds(longestCall+timeoutSlack))),
	}
	annotations := map[string]string{defaultContainerAnnotation: name}
	maps.Copy(annotations, applyPodSettings(pod, t.Revision.Spec.Pod))
	return withDigest(&fv1.Environment{
		ObjectMeta: metav1.ObjectMeta{Namespace: t.App.Namespace, Name: name, Annotations: annotations, Labels: poolLabels(name)},
		Spec: fv1.EnvironmentSpec{
			Version: 3, Poolsize: int(t.PoolSize),
			Runtime:                fv1.Runtime{Image: makeup.Image, Container: &container, PodSpec: pod},
			Resources:              t.Resources,
			TerminationGracePeriod: preStopSeconds,
		},
	})
}

// PreloadedGuard returns the Secret from which a pool's warm pods read the guard's sources. Nothing in it
// is secret, but its 30 KB in the pod spec would slow every write of a cold start.
func (t Template) PreloadedGuard(pool *fv1.Environment) *corev1.Secret {
	return &corev1.Secret{
		ObjectMeta: metav1.ObjectMeta{
			Namespace: pool.Namespace, Name: pool.Name, Labels: poolLabels(pool.Name),
			OwnerReferences: []metav1.OwnerReference{{APIVersion: fv1.SchemeGroupVersion.String(), Kind: "Environment", Name: pool.Name, UID: pool.UID}},
		},
		Immutable: new(true), Data: map[string][]byte{preloadedGuardKey: guard.SourcesJSON(t.Language.PreloadedGuard)},
	}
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
