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
	// refusalRetry is how soon a pod that the API server refused is tried again.
	refusalRetry = 200 * time.Millisecond
)

// stage is how far a pod has come.
type stage int

const (
	unscheduled stage = iota
	pulling
	loading
	loaded
)

// pod is what a node would know about a function's pod.
type pod struct {
	name, ip string
	fetcher  fetcher
	stage    stage
	inFlight int
	restarts int32
	lastEnd  *corev1.ContainerStateTerminated
}

// syncPods keeps a Deployment's pods. Their names are fixed, so a lagging cache cannot double them.
func (f *Fission) syncPods(ctx context.Context, fn *function, deployment *appsv1.Deployment) error {
	var list corev1.PodList
	if err := f.cached.List(ctx, &list, client.InNamespace(deployment.Namespace), client.MatchingFields{functionIndex: fn.identity.Function}); err != nil {
		return err
	}
	missing := map[string]bool{}
	for index := range *deployment.Spec.Replicas {
		missing[fmt.Sprintf("%s-%d", deployment.Name, index)] = true
	}
	var pods, ready int32
	var failure, refusal error
	for _, object := range list.Items {
		wanted := missing[object.Name]
		delete(missing, object.Name)
		switch {
		case object.DeletionTimestamp != nil || !metav1.IsControlledBy(&object, deployment):
		case !wanted:
			failure = errors.Join(failure, f.client.Delete(ctx, &object))
		default:
			failure = errors.Join(failure, f.runPod(ctx, fn, &object))
			pods++
			if len(object.Status.ContainerStatuses) > 0 && object.Status.ContainerStatuses[0].Ready {
				ready++
			}
		}
	}
	for name := range missing {
		err := f.createPod(ctx, fn, deployment, name)
		if apierrors.IsForbidden(err) || apierrors.IsInvalid(err) {
			refusal = err
			f.functionWork.AddAfter(ctrl.Request{NamespacedName: fn.name()}, refusalRetry)
			break
		}
		failure = errors.Join(failure, err)
	}
	if failure != nil || len(missing) > 0 && refusal == nil {
		return failure // A new pod brings another pass, which has more to report.
	}
	return f.report(ctx, deployment, pods, ready, refusal)
}

func (f *Fission) createPod(ctx context.Context, fn *function, deployment *appsv1.Deployment, name string) error {
	// The cache may lag, and a quota is charged for a pod before the API server notices that it exists.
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

// runPod takes a pod as far as its script allows, and writes its status.
func (f *Fission) runPod(ctx context.Context, fn *function, object *corev1.Pod) error {
	behaviour := f.behaviourOf(fn)
	if object.Spec.NodeName == "" && !behaviour.Unschedulable {
		return f.client.SubResource("binding").Create(ctx, object, &corev1.Binding{Target: corev1.ObjectReference{Name: nodeName}})
	}
	reached := loaded
	switch {
	case object.Spec.NodeName == "":
		reached = unscheduled
	case behaviour.ImagePullFails:
		reached = pulling
	case behaviour.KeepsLoading || behaviour.LoadError != nil:
		reached = loading
	}
	// A pod from a pool has its code by now.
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
		if reached >= loading && !p.fetcher.tried {
			p.fetcher.tried, p.fetcher.err = true, fetchErr
		}
		if p.fetcher.err != nil {
			p.stage = loading // The guard comes with the code, so nothing listens.
		} else if p.stage = max(p.stage, reached); p.stage >= loading {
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
		sidecar.RestartCount, sidecar.LastTerminationState.Terminated = p.fetcher.restarts, p.fetcher.lastEnd
	}
	runtime := &status.ContainerStatuses[0]
	runtime.RestartCount, runtime.LastTerminationState.Terminated = p.restarts, p.lastEnd
	if p.stage == pulling {
		runtime.State = corev1.ContainerState{Waiting: &corev1.ContainerStateWaiting{
			Reason: "ImagePullBackOff", Message: fmt.Sprintf("Back-off pulling image %q", runtime.Image),
		}}
		return status
	}
	status.Phase = corev1.PodRunning
	if p.stage == loaded {
		status.Conditions[1].Status = corev1.ConditionTrue
	}
	return status
}

// notePod takes a deleted pod off the network.
func (f *Fission) notePod(object *corev1.Pod, deleted bool) {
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
