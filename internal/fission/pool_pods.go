package fission

import (
	"context"
	"errors"
	"slices"

	fv1 "github.com/fission/fission/pkg/apis/core/v1"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"functionapp.dev/operator/api/v1alpha1"
)

const (
	// PoolIndex finds pods and Deployments by PoolLabel.
	PoolIndex = "pool"

	// managedLabel is "true" on a pool's warm pods, and "false" once a Function has taken one.
	managedLabel = "managed"
)

// IndexByPool is the indexer for PoolIndex.
func IndexByPool(o client.Object) []string {
	if pool := o.GetLabels()[v1alpha1.PoolLabel]; pool != "" {
		return []string{pool}
	}
	return nil
}

// PoolWorkloads holds a pool's Deployments and pods. They belong to the cache, so do not change them.
type PoolWorkloads struct {
	Deployments []appsv1.Deployment
	// Pods holds the warm ones, and those that Functions have taken.
	Pods []corev1.Pod
}

// ReadPoolWorkloads lists a pool's Deployments and pods. The cache must have PoolIndex.
func ReadPoolWorkloads(ctx context.Context, cache client.Reader, pool client.ObjectKey) (PoolWorkloads, error) {
	var (
		deployments appsv1.DeploymentList
		pods        corev1.PodList
	)
	ofPool := []client.ListOption{client.InNamespace(pool.Namespace), client.MatchingFields{PoolIndex: pool.Name}, client.UnsafeDisableDeepCopy}
	err := errors.Join(cache.List(ctx, &deployments, ofPool...), cache.List(ctx, &pods, ofPool...))
	return PoolWorkloads{deployments.Items, pods.Items}, err
}

// Exist reports whether the executor keeps the pool, or did a moment ago.
func (w PoolWorkloads) Exist() bool {
	return len(w.Deployments) > 0 || slices.ContainsFunc(w.Pods, func(pod corev1.Pod) bool { return Warm(&pod) })
}

// Blocker returns why the pool has no ready pod and cannot get one, or nil.
func (w PoolWorkloads) Blocker() *v1alpha1.Failure {
	if w.HasReadyPod() {
		return nil
	}
	for i := range w.Pods {
		if blocker := PodBlocker(&w.Pods[i]); blocker != nil && Warm(&w.Pods[i]) {
			return blocker
		}
	}
	for i := range w.Deployments {
		if blocker := DeploymentBlocker(&w.Deployments[i]); blocker != nil && !w.Filling() {
			return blocker
		}
	}
	return nil
}

// HasReadyPod reports whether a Function could take a pod now.
func (w PoolWorkloads) HasReadyPod() bool {
	return slices.ContainsFunc(w.Pods, func(pod corev1.Pod) bool { return Warm(&pod) && PodReady(&pod) })
}

// Filling reports whether a warm pod is on its way.
func (w PoolWorkloads) Filling() bool {
	return slices.ContainsFunc(w.Pods, func(pod corev1.Pod) bool { return Warm(&pod) && !PodReady(&pod) })
}

// Warm reports whether a pod waits in its pool.
func Warm(pod *corev1.Pod) bool {
	return pod.Labels[managedLabel] == "true" && pod.DeletionTimestamp == nil
}

// Specializing reports whether a Function has taken a pod from its pool, but the pod has not loaded the code yet.
func Specializing(pod *corev1.Pod) bool {
	return pod.Labels[managedLabel] == "false" && pod.Annotations[fv1.ANNOTATION_SVC_HOST] == ""
}

// Released reports whether Fission has taken an idle pooled pod off the route. It would keep it for minutes more.
func Released(pod *corev1.Pod) bool {
	return pod.Annotations[fv1.ANNOTATION_SVC_HOST] != "" && pod.Labels[fv1.SERVED_LABEL] == ""
}

// AdoptPod gives a pod from a pool the labels that a Dedicated one has, and reports whether that changed it.
// It also makes the Function the pod's controller, since kubectl drain refuses a pod that has none.
func AdoptPod(pod *corev1.Pod, function *fv1.Function) (changed bool) {
	if pod.Labels[v1alpha1.InstanceLabel] == "" && !Specializing(pod) {
		for _, key := range []string{v1alpha1.AppLabel, v1alpha1.RevisionLabel, v1alpha1.InstanceLabel} {
			pod.Labels[key] = function.Labels[key]
		}
		changed = true
	}
	if metav1.GetControllerOf(pod) != nil { // The pool's ReplicaSet may not have let go yet.
		return changed
	}
	pod.OwnerReferences = slices.DeleteFunc(pod.OwnerReferences, func(owner metav1.OwnerReference) bool { return owner.UID == function.UID })
	pod.OwnerReferences = append(pod.OwnerReferences,
		metav1.OwnerReference{APIVersion: fv1.SchemeGroupVersion.String(), Kind: "Function", Name: function.Name, UID: function.UID, Controller: new(true)})
	return true
}
