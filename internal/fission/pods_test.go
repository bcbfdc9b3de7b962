package fission

import (
	"testing"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"

	"functionapp.dev/operator/api/v1alpha1"
)

func TestAGuardThatCannotBeInstalledIsNamedWithItsImage(t *testing.T) {
	waiting := func(reason, message string) corev1.ContainerState {
		return corev1.ContainerState{Waiting: &corev1.ContainerStateWaiting{Reason: reason, Message: message}}
	}
	ended := func(code int32, message string) corev1.ContainerState {
		return corev1.ContainerState{Terminated: &corev1.ContainerStateTerminated{ExitCode: code, Message: message}}
	}
	for name, c := range map[string]struct {
		state, last   corev1.ContainerState
		reason, cause string
	}{
		"starting":       {state: waiting("PodInitializing", "")},
		"done at last":   {state: ended(0, ""), last: ended(1, "")},
		"not pulled":     {state: waiting("ErrImagePull", "denied"), reason: v1alpha1.ReasonImagePullFailed, cause: "--guard-pull-secret: denied"},
		"runs as root":   {state: waiting("CreateContainerConfigError", "will run as root"), reason: v1alpha1.ReasonPodRefused, cause: "will run as root"},
		"has no program": {waiting("CrashLoopBackOff", ""), ended(128, "no such file"), v1alpha1.ReasonPodRefused, "no such file"},
		"says nothing":   {state: ended(2, ""), reason: v1alpha1.ReasonPodRefused, cause: "exited with code 2"},
	} {
		g, pod := NewWithT(t), corev1.Pod{Status: corev1.PodStatus{InitContainerStatuses: []corev1.ContainerStatus{
			{Name: GuardName, Image: "operator:1", State: c.state, LastTerminationState: c.last},
		}}}
		g.Expect(LacksGuard(pod)).To(Equal(c.reason != ""), name)
		if c.reason != "" {
			g.Expect(PodBlocker(&pod)).To(And(HaveField("Reason", c.reason), HaveField("Message", MatchRegexp("operator:1.*--guard-image.*"+c.cause))), name)
		}
	}
}
