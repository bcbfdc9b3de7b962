package fission

import (
	"testing"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

func TestTheExecutorThatBecameReadyLastLeads(t *testing.T) {
	pod := func(name string, ready corev1.ConditionStatus, since int64) corev1.Pod {
		return corev1.Pod{ObjectMeta: metav1.ObjectMeta{Name: name}, Status: corev1.PodStatus{
			Conditions: []corev1.PodCondition{{Type: corev1.PodReady, Status: ready, LastTransitionTime: metav1.Unix(since, 0)}},
		}}
	}
	dead, leader := pod("dead", corev1.ConditionTrue, 1), pod("leader", corev1.ConditionTrue, 2)
	standby, stopping := pod("standby", corev1.ConditionFalse, 3), pod("stopping", corev1.ConditionTrue, 4)
	stopping.DeletionTimestamp = &metav1.Time{}

	g := NewWithT(t)
	g.Expect(leadingExecutor([]corev1.Pod{dead, leader, standby, stopping})).To(HaveField("Name", "leader"))
	g.Expect(leadingExecutor([]corev1.Pod{stopping, standby, leader, dead})).To(HaveField("Name", "leader"))
	g.Expect(leadingExecutor([]corev1.Pod{standby, stopping})).To(BeNil())
}
