package simulator

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"time"

	fv1 "github.com/fission/fission/pkg/apis/core/v1"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"

	"functionapp.dev/operator/internal/guard"
)

const (
	nodeName = "simulated"
	// retryInterval is the delay before retrying a rejected pod or a waiting build.
	retryInterval = 200 * time.Millisecond
)

// stage is how far a pod's startup has progressed.
type stage int

const (
	unscheduled stage = iota
	pullingGuard
	pulling
	loading
	loaded
)

// pod is the kubelet's state for a function pod.
type pod struct {
	meter
	name, ip        string
	fetcher         fetcher
	stage           stage
	inFlight        int
	restarts        int32
	lastTermination *corev1.ContainerStateTerminated
	workerRestart   *WorkerRestart
}

// syncPods reconciles a Deployment's pods. Their names are fixed, so a stale cache cannot cause duplicates.
func (f *Fission) syncPods(ctx context.Context, fn *function, deployment *appsv1.Deployment) error {
	existing, err := f.listPods(ctx, fn)
	if err != nil {
		return err
	}
	missing := map[string]bool{}
	for index := range *deployment.Spec.Replicas {
		missing[fmt.Sprintf("%s-%d", deployment.Name, index)] = true
	}
	var pods, ready int32
	var syncErr, createErr error
	for _, object := range existing {
		wanted := missing[object.Name]
		delete(missing, object.Name)
		switch {
		case object.DeletionTimestamp != nil || !metav1.IsControlledBy(&object, deployment):
		case !wanted:
			syncErr = errors.Join(syncErr, f.client.Delete(ctx, &object))
		default:
			syncErr = errors.Join(syncErr, f.runPod(ctx, fn, &object))
			pods++
			if len(object.Status.ContainerStatuses) > 0 && object.Status.ContainerStatuses[0].Ready {
				ready++
			}
		}
	}
	for name := range missing {
		err := f.createPod(ctx, fn, deployment, name)
		if apierrors.IsForbidden(err) || apierrors.IsInvalid(err) {
			createErr = err
			f.functionQueue.AddAfter(ctrl.Request{NamespacedName: fn.name()}, retryInterval)
			break
		}
		syncErr = errors.Join(syncErr, err)
	}
	if syncErr != nil || len(missing) > 0 && createErr == nil {
		return syncErr // A new pod triggers another reconcile, which writes the status.
	}
	return f.updateDeploymentStatus(ctx, deployment, pods, ready, createErr)
}

func (f *Fission) listPods(ctx context.Context, fn *function) ([]corev1.Pod, error) {
	var list corev1.PodList
	err := f.cached.List(ctx, &list, client.InNamespace(fn.identity.Namespace), client.MatchingFields{functionIndex: fn.identity.Function})
	return list.Items, err
}

func (f *Fission) createPod(ctx context.Context, fn *function, deployment *appsv1.Deployment, name string) error {
	// Bypass the cache: quota admission charges for a pod even if the create fails with AlreadyExists.
	if err := f.client.Get(ctx, client.ObjectKey{Namespace: deployment.Namespace, Name: name}, &corev1.Pod{}); !apierrors.IsNotFound(err) {
		return err
	}
	template := fn.template.DeepCopy()
	object := &corev1.Pod{ObjectMeta: template.ObjectMeta, Spec: template.Spec}
	object.Namespace, object.Name = deployment.Namespace, name
	if !f.behaviourOf(fn).Unschedulable {
		object.Spec.NodeName = nodeName
	}
	if err := controllerutil.SetControllerReference(deployment, object, f.client.Scheme()); err != nil {
		return err
	}
	return f.client.Create(ctx, object)
}

// runPod advances a pod as far as its script allows, and writes its status.
func (f *Fission) runPod(ctx context.Context, fn *function, object *corev1.Pod) error {
	behaviour := f.behaviourOf(fn)
	if object.Spec.NodeName == "" && !behaviour.Unschedulable {
		return f.bind(ctx, object)
	}
	target := loaded
	switch {
	case object.Spec.NodeName == "":
		target = unscheduled
		f.locked(func() { f.unscheduled[object.UID] = fn })
	case !fn.pooled && f.lacksGuardImage(object):
		target = pullingGuard
	case behaviour.ImagePullFails:
		target = pulling
	case behaviour.KeepsLoading || behaviour.LoadError != nil:
		target = loading
	}
	// A pooled pod fetched its code when it was specialized.
	var fetchErr error
	if !fn.pooled {
		fetchErr = f.fetch(ctx, fn)
	}
	var status corev1.PodStatus
	f.locked(func() {
		p := fn.pods[object.UID]
		if p == nil {
			p = &pod{name: object.Name, ip: f.network.newIP()}
			fn.pods[object.UID] = p
		}
		if target >= loading && !p.fetcher.tried {
			p.fetcher.tried, p.fetcher.err = true, fetchErr
		}
		if p.fetcher.err != nil {
			p.stage = loading // The guard's token is part of the Package, so no probe gets a report.
		} else if p.stage = max(p.stage, target); p.stage >= loading {
			p.fetcher.ready = p.fetcher.ready || p.stage == loaded
			f.network.listen(p.ip, guard.Port, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { f.serve(fn, p, w, r) }))
		}
		status = p.status(object)
	})
	if equality.Semantic.DeepEqual(status, object.Status) {
		return nil
	}
	object.Status = status
	return f.client.Status().Update(ctx, object)
}

func (p *pod) status(object *corev1.Pod) corev1.PodStatus {
	status := corev1.PodStatus{Phase: corev1.PodPending, QOSClass: object.Status.QOSClass}
	if p.stage == unscheduled {
		status.Conditions = []corev1.PodCondition{{
			Type: corev1.PodScheduled, Status: corev1.ConditionFalse, Reason: corev1.PodReasonUnschedulable,
			Message: "0/1 nodes are available: 1 Insufficient cpu.",
		}}
		return status
	}
	status.PodIP, status.PodIPs = p.ip, []corev1.PodIP{{IP: p.ip}}
	status.Conditions = []corev1.PodCondition{
		{Type: corev1.PodScheduled, Status: corev1.ConditionTrue}, {Type: corev1.PodReady, Status: corev1.ConditionFalse},
	}
	for _, container := range object.Spec.Containers {
		status.ContainerStatuses = append(status.ContainerStatuses, corev1.ContainerStatus{
			Name: container.Name, Image: container.Image, Ready: p.stage == loaded, Started: new(p.stage == loaded),
			State: corev1.ContainerState{Running: &corev1.ContainerStateRunning{StartedAt: object.CreationTimestamp}},
		})
	}
	if sidecar := &status.ContainerStatuses[len(status.ContainerStatuses)-1]; sidecar.Name == fetcherName {
		sidecar.Ready = sidecar.Ready || p.fetcher.ready
		sidecar.RestartCount, sidecar.LastTerminationState.Terminated = p.fetcher.restarts, p.fetcher.lastTermination
	}
	runtime := &status.ContainerStatuses[0]
	runtime.RestartCount, runtime.LastTerminationState.Terminated = p.restarts, p.lastTermination
	for _, container := range object.Spec.InitContainers {
		state := corev1.ContainerState{Terminated: &corev1.ContainerStateTerminated{Reason: "Completed"}}
		if p.stage == pullingGuard {
			state = pullBackOff(container.Image)
		}
		status.InitContainerStatuses = append(status.InitContainerStatuses, corev1.ContainerStatus{Name: container.Name, Image: container.Image, State: state})
	}
	switch p.stage {
	case pullingGuard:
		for i := range status.ContainerStatuses {
			status.ContainerStatuses[i].State = corev1.ContainerState{Waiting: &corev1.ContainerStateWaiting{Reason: "PodInitializing"}}
		}
		return status
	case pulling:
		runtime.State = pullBackOff(runtime.Image)
		return status
	}
	status.Phase = corev1.PodRunning
	if p.stage == loaded {
		status.Conditions[1].Status = corev1.ConditionTrue
	}
	return status
}

func pullBackOff(image string) corev1.ContainerState {
	return corev1.ContainerState{Waiting: &corev1.ContainerStateWaiting{Reason: "ImagePullBackOff", Message: fmt.Sprintf("Back-off pulling image %q", image)}}
}

// onPodEvent takes a deleted pod off the network.
func (f *Fission) onPodEvent(object *corev1.Pod, deleted bool) {
	if !deleted && object.DeletionTimestamp == nil {
		return
	}
	f.locked(func() {
		if fn := f.functions[types.NamespacedName{Namespace: object.Namespace, Name: object.Labels[fv1.FUNCTION_NAME]}]; fn != nil {
			delete(fn.pods, object.UID)
		}
	})
	f.network.listen(object.Status.PodIP, guard.Port, nil)
}
