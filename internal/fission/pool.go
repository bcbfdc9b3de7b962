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
	"k8s.io/apimachinery/pkg/util/intstr"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/internal/digest"
	"functionapp.dev/operator/internal/guard"
	"functionapp.dev/operator/internal/inputs"
)

const (
	// PoolIndex finds pods and Deployments by PoolLabel.
	PoolIndex = "pool"

	// callsPerPooledPod is so high that calls queue in a pod. A router that
	// counts all pods as full answers 429, even while another one starts.
	callsPerPooledPod = 1000

	// closedSizeAnnotation holds the size of a pool while it is closed.
	closedSizeAnnotation = "functionapp.dev/closed-pool-size"

	// managedLabel is "true" on a pool's warm pods, and "false" once a Function has taken one.
	managedLabel = "managed"
)

// IndexByPool is the function of PoolIndex.
func IndexByPool(o client.Object) []string {
	if pool := o.GetLabels()[v1alpha1.PoolLabel]; pool != "" {
		return []string{pool}
	}
	return nil
}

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
	return digest.Of(16, pool.Annotations, pool.Spec)
}

// Pool is an Environment that keeps warm pods. They know nothing of any app, so it has no owner.
func (b Blueprint) Pool(makeup v1alpha1.Makeup) *fv1.Environment {
	name := PoolName(makeup)
	container := b.Language.Container(guard.Config{MaxRequestBytes: b.guardConfig(v1alpha1.Instance{}).MaxRequestBytes})
	container.Name = name
	if b.Language.WarmUp != nil {
		b.Language.WarmUp(&container)
	}
	// Until a Function takes the pod, there is no guard to answer the usual probes.
	container.LivenessProbe, container.ReadinessProbe = nil, nil
	container.StartupProbe = &corev1.Probe{
		ProbeHandler:  corev1.ProbeHandler{TCPSocket: &corev1.TCPSocketAction{Port: intstr.FromInt32(guard.Port)}},
		PeriodSeconds: 1, FailureThreshold: 120,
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
		ObjectMeta: metav1.ObjectMeta{
			Namespace: b.App.Namespace, Name: name, Annotations: annotations,
			// The empty AppLabel brings the pool and its pods into the operator's cache.
			Labels: map[string]string{v1alpha1.AppLabel: "", v1alpha1.PoolLabel: name},
		},
		Spec: fv1.EnvironmentSpec{
			Version: 3, Poolsize: int(b.PoolSize),
			Runtime:                fv1.Runtime{Image: makeup.Image, Container: &container, PodSpec: pod},
			Resources:              b.Resources,
			TerminationGracePeriod: preStopSeconds,
		},
	})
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
		pool.Annotations[specDigestAnnotation] = specDigest(pool)
	}
}

// bringSettings has the guard set up what a Dedicated pod is born with. Fission's fetcher brings the copies.
func (b Blueprint) bringSettings(config *guard.Config, instance v1alpha1.Instance) {
	config.Env, config.Links = map[string]string{}, map[string]string{}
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

// Warm reports whether a pod waits in its pool.
func Warm(pod *corev1.Pod) bool {
	return pod.Labels[managedLabel] == "true" && pod.DeletionTimestamp == nil
}

// Specializing reports whether a Function has taken a pod from its pool, which does not have the code yet.
func Specializing(pod *corev1.Pod) bool {
	return pod.Labels[managedLabel] == "false" && pod.Annotations[fv1.ANNOTATION_SVC_HOST] == ""
}

// Released reports whether Fission has taken an idle pooled pod off the route. It would keep it for minutes more.
func Released(pod *corev1.Pod) bool {
	return pod.Annotations[fv1.ANNOTATION_SVC_HOST] != "" && pod.Labels[fv1.SERVED_LABEL] == ""
}

// Enrol gives a pod from a pool the labels and the owner that a Dedicated one has, and reports whether it lacked them.
func Enrol(pod *corev1.Pod, function *fv1.Function) bool {
	if pod.Labels[v1alpha1.InstanceLabel] != "" || Specializing(pod) {
		return false
	}
	for _, key := range []string{v1alpha1.AppLabel, v1alpha1.RevisionLabel, v1alpha1.InstanceLabel} {
		pod.Labels[key] = function.Labels[key]
	}
	pod.OwnerReferences = append(pod.OwnerReferences,
		metav1.OwnerReference{APIVersion: fv1.SchemeGroupVersion.String(), Kind: "Function", Name: function.Name, UID: function.UID})
	return true
}
