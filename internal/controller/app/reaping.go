package functionapp

import (
	"context"
	"errors"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/internal/fission"
	"functionapp.dev/operator/internal/guard"
	"functionapp.dev/operator/internal/guard/probe"
)

// +kubebuilder:rbac:groups="",resources=pods,verbs=patch

const (
	// reaperLead lets Fission's reaper come first, since it also keeps the executor's books.
	reaperLead = 20 * time.Second
	// surveyAge lets one reading of the routers serve many apps.
	surveyAge = 5 * time.Second
)

// inspection is what is known of a serving pooled pod. No kubelet probe or ReplicaSet
// looks after one, and Fission loses track of those that a timer started or that outlived its executor.
type inspection struct {
	due time.Time
	// calls identifies the routers' counts at the last inspection.
	calls string
	// specializing says that the pod had no code then.
	specializing bool
}

// tendPooledPods labels the pods that instances have taken, and deletes those that are idle, broken or too many.
func (p *pass) tendPooledPods(ctx context.Context) (err error) {
	known := p.memory.inspections
	p.memory.inspections = map[types.UID]*inspection{}
	for _, instance := range p.app.Status.Instances {
		if !instance.Pooled() || instance.State == v1alpha1.InstanceRemoving {
			continue
		}
		objects := p.objectsOf(instance.Name)
		pods := slices.Clone(objects.pods)
		slices.SortStableFunc(pods, func(a, b corev1.Pod) int { return a.CreationTimestamp.Compare(b.CreationTimestamp.Time) })
		var kept int32
		for i := range pods {
			pod := &pods[i]
			cause := ""
			if instance.State == v1alpha1.InstanceServing {
				cause = p.judgePod(ctx, instance, pod, kept, known[pod.UID])
			}
			if cause != "" {
				// The pod's grace period lets its calls finish, and the next call takes a new one.
				ctrl.LoggerFrom(ctx).Info("Giving up a pooled pod", "pod", pod.Name, "cause", cause)
				err = errors.Join(err, p.delete(ctx, pod))
				continue
			}
			if !fission.Specializing(pod) {
				kept++
			}
			if patch := client.StrategicMergeFrom(pod.DeepCopy()); fission.Enrol(pod, objects.function) {
				err = errors.Join(err, client.IgnoreNotFound(p.store(ctx, "labelling", pod, func() error { return p.client.Patch(ctx, pod, patch) })))
			}
		}
	}
	return err
}

// judgePod says why a serving instance's pod should go, or nothing. older counts those of its pods that stay.
func (p *pass) judgePod(ctx context.Context, instance v1alpha1.Instance, pod *corev1.Pod, older int32, last *inspection) string {
	switch {
	case fission.Specializing(pod):
		return p.judgeSpecializing(pod, last)
	case fission.Released(pod):
		return "it is idle"
	case fission.RuntimeStatus(pod).RestartCount > 0:
		return "its runtime restarted"
	case older >= instance.MaxPods:
		return "there are more than maxReplicas"
	}
	now := p.Clock.Now()
	if last == nil || last.specializing {
		last = &inspection{due: now.Add(guard.FailureLinger)}
	}
	if p.memory.inspections[pod.UID] = last; now.Before(last.due) {
		return ""
	}
	report := probe.Each(ctx, []corev1.Pod{*pod}, func(ctx context.Context, pod *corev1.Pod) *guard.Report {
		return probe.Guard(ctx, p.Pods, pod, fission.ProbeToken(p.app, instance.Name))
	})[0]
	before := last.calls
	last.due = now.Add(time.Duration(instance.IdleSeconds)*time.Second + reaperLead)
	last.calls = p.Activity.Survey(ctx, surveyAge).CallsTo(client.ObjectKey{Namespace: pod.Namespace, Name: instance.Name})
	switch {
	case report == nil:
		return ""
	case report.State == guard.Failed:
		p.events.Eventf(p.app, pod, corev1.EventTypeWarning, "RuntimeLoadFailed", "Reconcile",
			"Pod %s could not load the code, and is replaced; its log says why", pod.Name)
		return "it could not load the code"
	case report.InFlight == 0 && before != "" && before == last.calls && instance.Replicas == 0:
		return "it is idle"
	}
	return ""
}

// judgeSpecializing gives up a pod that Fission took from the pool for a request that was then cut off.
func (p *pass) judgeSpecializing(pod *corev1.Pod, last *inspection) string {
	if last == nil {
		last = &inspection{due: p.Clock.Now().Add(specializePatience), specializing: true}
	}
	if !p.Clock.Now().Before(last.due) {
		return "it never got the code"
	}
	p.memory.inspections[pod.UID] = last
	return ""
}
