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
	"functionapp.dev/operator/internal/digest"
	"functionapp.dev/operator/internal/guard"
	"functionapp.dev/operator/internal/language"
)

const (
	// callsPerPooledPod is so high that calls queue in a pod. A router that
	// counts all pods as full answers 429, even while another one starts.
	callsPerPooledPod = 1000

	// closedSizeAnnotation holds the size of a pool while it is closed.
	closedSizeAnnotation = "functionapp.dev/closed-pool-size"

	heldGuardKey = "guard.json"
)

// PoolName names the Environment that instances of a makeup share, and is empty for Dedicated ones.
func PoolName(makeup v1alpha1.Makeup) string {
	if makeup.Pool == "" {
		return ""
	}
	return "functionapp-pool-" + digest.Of(10, makeup.Image, makeup.Pool)
}

// PoolDigest is the same for all revisions that can run in each other's pods, given the same image.
func (b Blueprint) PoolDigest() string {
	pool := b.Pool(v1alpha1.Makeup{})
	parts := []any{pool.Annotations, pool.Spec}
	if held := b.Language.HeldGuard; held != nil {
		parts = append(parts, guard.SourcesJSON(held))
	}
	return digest.Of(16, parts...)
}

// Pool is an Environment that keeps warm pods. They know nothing of any app, so it has no owner.
func (b Blueprint) Pool(makeup v1alpha1.Makeup) *fv1.Environment {
	name := PoolName(makeup)
	container := b.Language.Container(guard.Config{MaxRequestBytes: b.guardConfig(v1alpha1.Instance{}).MaxRequestBytes})
	container.Name = name
	guard.FitToPool(&container)
	if b.Language.WarmUp != nil {
		b.Language.WarmUp(&container)
	}
	if b.Language.HeldGuard != nil {
		container.Env = append(container.Env, corev1.EnvVar{Name: language.WarmUpVariable, ValueFrom: &corev1.EnvVarSource{
			SecretKeyRef: &corev1.SecretKeySelector{LocalObjectReference: corev1.LocalObjectReference{Name: name}, Key: heldGuardKey},
		}})
	}
	// Timeouts are rounded up, so that most apps share one pool.
	longestCall := time.Minute
	for longestCall < b.Timeout {
		longestCall *= 4
	}
	pod := &corev1.PodSpec{
		Containers:                    []corev1.Container{{Name: name}},
		TerminationGracePeriodSeconds: new(int64(preStopSeconds + seconds(longestCall+timeoutSlack))),
	}
	annotations := map[string]string{defaultContainerAnnotation: name}
	maps.Copy(annotations, place(pod, b.Revision.Spec.Pod))
	return sealed(&fv1.Environment{
		ObjectMeta: metav1.ObjectMeta{Namespace: b.App.Namespace, Name: name, Annotations: annotations, Labels: poolLabels(name)},
		Spec: fv1.EnvironmentSpec{
			Version: 3, Poolsize: int(b.PoolSize),
			Runtime:                fv1.Runtime{Image: makeup.Image, Container: &container, PodSpec: pod},
			Resources:              b.Resources,
			TerminationGracePeriod: preStopSeconds,
		},
	})
}

// HeldGuard is the Secret, named as its pool, from which the warm pods get the guard. Nothing in it is secret.
// In their spec, its 30 KB would slow every write of a cold start.
func (b Blueprint) HeldGuard(pool *fv1.Environment) *corev1.Secret {
	return &corev1.Secret{
		ObjectMeta: metav1.ObjectMeta{
			Namespace: pool.Namespace, Name: pool.Name, Labels: poolLabels(pool.Name),
			OwnerReferences: []metav1.OwnerReference{{APIVersion: fv1.SchemeGroupVersion.String(), Kind: "Environment", Name: pool.Name, UID: pool.UID}},
		},
		Immutable: new(true), Data: map[string][]byte{heldGuardKey: guard.SourcesJSON(b.Language.HeldGuard)},
	}
}

// poolLabels has an empty AppLabel, which brings the pool and its pods into the operator's cache.
func poolLabels(pool string) map[string]string {
	return map[string]string{v1alpha1.AppLabel: "", v1alpha1.PoolLabel: pool}
}

// ClosePool sets a pool's size to zero, on which the executor forgets it. The pods that Functions have taken stay.
func ClosePool(pool *fv1.Environment) {
	metav1.SetMetaDataAnnotation(&pool.ObjectMeta, closedSizeAnnotation, strconv.Itoa(pool.Spec.Poolsize))
	resize(pool, 0)
}

// PoolClosed reports whether a pool awaits ReopenPool.
func PoolClosed(pool *fv1.Environment) bool {
	return metav1.HasAnnotation(pool.ObjectMeta, closedSizeAnnotation)
}

// ReopenPool undoes ClosePool.
func ReopenPool(pool *fv1.Environment) {
	size, _ := strconv.Atoi(pool.Annotations[closedSizeAnnotation]) // A pool has at least one pod, whatever was written here.
	delete(pool.Annotations, closedSizeAnnotation)
	resize(pool, max(size, 1))
}

// resize is no edit, and hides none.
func resize(pool *fv1.Environment, size int) {
	edited := Edited(pool)
	if pool.Spec.Poolsize = size; !edited {
		reseal(pool, specDigest(pool))
	}
}

// bringSettings has the guard set up what a Dedicated pod is born with. Fission's fetcher brings the copies.
func (b Blueprint) bringSettings(config *guard.Config, instance v1alpha1.Instance) {
	config.Pooled, config.Env, config.Links = true, map[string]string{}, map[string]string{}
	for _, variable := range b.Revision.Spec.Env {
		if variable.ValueFrom == nil {
			config.Env[variable.Name] = variable.Value
		}
	}
	for _, part := range inputs.Parts(b.App.Namespace, b.Revision.Spec.Settings) {
		fetched := path.Join("/secrets", b.App.Namespace, part.CopyName(instance.Name))
		if part.MountPath == "" {
			config.EnvDirs = append(config.EnvDirs, fetched)
		} else {
			config.Links[part.MountPath] = fetched
		}
	}
}

// movePooled turns a Function into one that runs in its pool's pods. Any later change to its spec would delete them all.
func (b Blueprint) movePooled(function *fv1.Function, instance v1alpha1.Instance) {
	function.Finalizers = []string{FunctionFinalizer} // See Settle.
	spec := &function.Spec
	spec.Environment.Name = PoolName(instance.Makeup)
	spec.InvokeStrategy.ExecutionStrategy = fv1.ExecutionStrategy{
		ExecutorType: fv1.ExecutorTypePoolmgr, SpecializationTimeout: fv1.DefaultSpecializationTimeOut,
	}
	spec.Concurrency, spec.RequestsPerPod = int(instance.MaxPods), callsPerPooledPod
	for _, part := range inputs.Parts(b.App.Namespace, b.Revision.Spec.Settings) {
		spec.Secrets = append(spec.Secrets, fv1.SecretReference{Namespace: b.App.Namespace, Name: part.CopyName(instance.Name)})
	}
}

// Settle gives a pooled Function the status that Fission would write after its
// first pod, and reports whether it lacked it. Fission counts pods by the
// Function's resource version, so that write would hide the pod from the cap.
func Settle(function *fv1.Function) bool {
	ready := meta.FindStatusCondition(function.Status.Conditions, fv1.FunctionConditionReady)
	if ready != nil && ready.Status == metav1.ConditionTrue && ready.Reason == fv1.FunctionReasonReady && ready.ObservedGeneration == function.Generation {
		return false
	}
	return meta.SetStatusCondition(&function.Status.Conditions, metav1.Condition{
		Type: fv1.FunctionConditionReady, Status: metav1.ConditionTrue, Reason: fv1.FunctionReasonReady,
		ObservedGeneration: function.Generation, Message: "function takes pods from its pool when it is called",
	})
}
