package fission_test

import (
	"testing"
	"time"

	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"functionapp.dev/operator/internal/fission"
)

func TestRoutersMayHoldCallsForAPodThatComesLate(t *testing.T) {
	leftRoute := time.Date(2030, 1, 1, 0, 0, 0, 0, time.UTC)
	with := func(condition corev1.PodCondition) corev1.Pod {
		return corev1.Pod{Status: corev1.PodStatus{Conditions: []corev1.PodCondition{condition}}}
	}
	readyAfter := func(delay time.Duration) corev1.Pod {
		return with(corev1.PodCondition{Type: corev1.PodReady, Status: corev1.ConditionTrue, LastTransitionTime: metav1.NewTime(leftRoute.Add(delay))})
	}
	starting := corev1.Pod{}
	unschedulable := with(corev1.PodCondition{Type: corev1.PodScheduled, Status: corev1.ConditionFalse, Reason: corev1.PodReasonUnschedulable})

	for name, c := range map[string]struct {
		pods []corev1.Pod
		held bool
	}{
		"still starting":              {[]corev1.Pod{starting}, true},
		"ready just now":              {[]corev1.Pod{readyAfter(9 * time.Second)}, true},
		"ready for a while":           {[]corev1.Pod{readyAfter(2 * time.Second)}, false},
		"beside one that had no gap":  {[]corev1.Pod{starting, readyAfter(-time.Minute)}, false},
		"with no prospect of running": {[]corev1.Pod{unschedulable}, false},
	} {
		NewWithT(t).Expect(fission.MayHoldCalls(nil, c.pods, leftRoute, leftRoute.Add(10*time.Second))).To(Equal(c.held), name)
	}

	counted := func(pods int32, delay time.Duration) bool {
		deployment := &appsv1.Deployment{Status: appsv1.DeploymentStatus{AvailableReplicas: pods, Conditions: []appsv1.DeploymentCondition{
			{Type: appsv1.DeploymentAvailable, LastTransitionTime: metav1.NewTime(leftRoute.Add(delay))},
		}}}
		return fission.MayHoldCalls(deployment, []corev1.Pod{readyAfter(-time.Minute)}, leftRoute, leftRoute.Add(10*time.Second))
	}
	g := NewWithT(t)
	g.Expect(counted(0, -time.Minute)).To(BeTrue(), "its Deployment does not count it yet")
	g.Expect(counted(1, 9*time.Second)).To(BeTrue(), "its Deployment has only just counted it")
	g.Expect(counted(1, -time.Minute)).To(BeFalse())
}

func TestTheExecutorMayHoldCallsUntilAWarmPodIsLeftAlone(t *testing.T) {
	now := time.Date(2030, 1, 1, 0, 0, 0, 0, time.UTC)
	pod := func(managed string, condition corev1.PodCondition) []corev1.Pod {
		return []corev1.Pod{{
			ObjectMeta: metav1.ObjectMeta{Labels: map[string]string{"managed": managed}},
			Status:     corev1.PodStatus{Conditions: []corev1.PodCondition{condition}},
		}}
	}
	readyFor := func(length time.Duration) corev1.PodCondition {
		return corev1.PodCondition{Type: corev1.PodReady, Status: corev1.ConditionTrue, LastTransitionTime: metav1.NewTime(now.Add(-length))}
	}
	unschedulable := corev1.PodCondition{Type: corev1.PodScheduled, Status: corev1.ConditionFalse, Reason: corev1.PodReasonUnschedulable}

	for name, c := range map[string]struct {
		pods []corev1.Pod
		held bool
	}{
		"all taken":                   {pod("false", readyFor(time.Hour)), true},
		"filling":                     {pod("true", corev1.PodCondition{}), true},
		"ready just now":              {pod("true", readyFor(time.Second)), true},
		"ready for a while":           {pod("true", readyFor(time.Minute)), false},
		"with no prospect of filling": {pod("true", unschedulable), false},
	} {
		pool := fission.PoolWorkloads{Deployments: make([]appsv1.Deployment, 1), Pods: c.pods}
		NewWithT(t).Expect(pool.MayHoldCalls(now)).To(Equal(c.held), name)
	}
	NewWithT(t).Expect(fission.PoolWorkloads{}.MayHoldCalls(now)).To(BeFalse(), "a pool that is gone")
}
