package app

import (
	"testing"
	"time"

	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"

	"functionapp.dev/operator/internal/fission"
)

func TestARestartOfTheExecutorIsNoNewsToApps(t *testing.T) {
	g := NewWithT(t)
	ready := &appsv1.Deployment{Status: appsv1.DeploymentStatus{ObservedGeneration: 1, ReadyReplicas: 1}}
	restarting := &appsv1.Deployment{Status: appsv1.DeploymentStatus{ObservedGeneration: 2}}
	restarting.Spec.Template.Annotations = map[string]string{"kubectl.kubernetes.io/restartedAt": "now"}
	g.Expect(fission.TenancyChanged(ready, restarting)).To(BeFalse())

	var watch executorWatch
	now := time.Now()
	for _, executor := range []*appsv1.Deployment{nil, nil, nil, {}, {}, {}, ready, restarting, restarting, ready, restarting, restarting} {
		now = now.Add(executorGrace - time.Second)
		g.Expect(watch.update(executor, now)).To(BeFalse())
	}
	g.Expect(watch.update(restarting, now.Add(time.Second))).To(BeTrue(), "one that outlasts the grace is an outage")
}
