package fission

import (
	"testing"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"

	"functionapp.dev/operator/internal/guard"
)

func TestRestartsAreExplainedWithoutQuotingTheContainer(t *testing.T) {
	g := NewWithT(t)
	for _, c := range []struct {
		last corev1.ContainerStateTerminated
		want string
	}{
		{corev1.ContainerStateTerminated{Reason: "OOMKilled", ExitCode: 137, Message: guard.LoadFailedNote}, "OutOfMemory"},
		{corev1.ContainerStateTerminated{Reason: "Error", ExitCode: 137}, "Hang"},
		{corev1.ContainerStateTerminated{Reason: "Error", ExitCode: 137, Message: guard.LoadFailedNote + " hunter2"}, "LoadFailed"},
		{corev1.ContainerStateTerminated{Reason: "Completed", Message: "hunter2"}, "Exit"},
	} {
		restart := ExplainRestart(c.last)
		g.Expect(restart.Reason).To(Equal(c.want), "%+v", c.last)
		g.Expect(restart.Message).NotTo(ContainSubstring("hunter2"))
	}
}
