package guard

import (
	"testing"
	"time"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
)

// toleranceOf is the time from a probe's first failure to its last.
func toleranceOf(probe *corev1.Probe) time.Duration {
	return time.Duration((probe.FailureThreshold-1)*probe.PeriodSeconds) * time.Second
}

func TestProbesOutwaitTheGuardsOwnDeadlines(t *testing.T) {
	g := NewWithT(t)
	for _, limit := range []time.Duration{time.Millisecond, 2 * time.Second, 61500 * time.Millisecond, time.Hour} {
		container := Container(Config{TimeoutMillis: limit.Milliseconds(), LoadTimeoutMillis: 2 * limit.Milliseconds()})
		g.Expect(toleranceOf(container.LivenessProbe)).To(BeNumerically(">=", limit+frozenAfter))
		g.Expect(toleranceOf(container.StartupProbe)).To(BeNumerically(">=", 2*limit+FailureLinger))
	}
}

func TestOnlyTheStartupProbeGoesWhereCallsQueue(t *testing.T) {
	g := NewWithT(t)
	container := Container(Config{ProbeToken: "token"})
	g.Expect(container.StartupProbe.HTTPGet.Port.IntValue()).To(Equal(Port))
	g.Expect(container.StartupProbe.HTTPGet.HTTPHeaders).To(ConsistOf(corev1.HTTPHeader{Name: ProbeHeader, Value: "token"}))
	g.Expect(container.LivenessProbe.HTTPGet.Port.IntValue()).To(Equal(HealthPort))
	g.Expect(container.ReadinessProbe).To(BeNil())
}

func TestAPoolsPodExpectsNoGuardBeforeItIsTaken(t *testing.T) {
	g := NewWithT(t)
	container := Container(Config{})
	g.Expect(container.Env).To(ContainElement(HaveField("Name", HealthVariable)))
	AdaptForPool(&container)
	g.Expect(container.Env).NotTo(ContainElement(HaveField("Name", HealthVariable)))
	g.Expect(container.LivenessProbe).To(BeNil())
	g.Expect(container.StartupProbe.HTTPGet).To(BeNil())
	g.Expect(container.StartupProbe.TCPSocket.Port.IntValue()).To(Equal(Port))
}

func TestRestartsAreExplainedWithoutQuotingTheContainer(t *testing.T) {
	g := NewWithT(t)
	for _, c := range []struct {
		last corev1.ContainerStateTerminated
		want string
	}{
		{corev1.ContainerStateTerminated{Reason: "OOMKilled", ExitCode: 137, Message: loadFailedNote}, "OutOfMemory"},
		{corev1.ContainerStateTerminated{Reason: "Error", ExitCode: 1, Message: hangNote + " hunter2"}, "Hang"},
		{corev1.ContainerStateTerminated{Reason: "Error", ExitCode: 137}, "Hang"},
		{corev1.ContainerStateTerminated{Reason: "Error", ExitCode: 137, Message: loadFailedNote}, "LoadFailed"},
		{corev1.ContainerStateTerminated{Reason: "Completed", Message: "hunter2"}, "Exit"},
	} {
		restart := ExplainRestart(c.last)
		g.Expect(restart.Reason).To(Equal(c.want), "%+v", c.last)
		g.Expect(restart.Message).NotTo(ContainSubstring("hunter2"))
	}
}
