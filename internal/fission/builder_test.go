package fission_test

import (
	"testing"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/internal/fission"
)

func TestAnyContainerOfABuilderThatIsKilledForMemoryIsNamedBeforeItRestarts(t *testing.T) {
	killed := func(name string) []corev1.ContainerStatus {
		return []corev1.ContainerStatus{{Name: name, State: corev1.ContainerState{Terminated: &corev1.ContainerStateTerminated{Reason: "OOMKilled"}}}}
	}
	for words, status := range map[string]corev1.PodStatus{
		"the builder":       {ContainerStatuses: killed("builder")},
		"Fission's fetcher": {ContainerStatuses: killed("fetcher")},
		"container proxy":   {InitContainerStatuses: killed("proxy")},
	} {
		NewWithT(t).Expect(fission.BuilderBlocker(nil, nil, []corev1.Pod{{Status: status}})).To(And(
			HaveField("Reason", v1alpha1.ReasonBuildFailed), HaveField("Message", And(HavePrefix(words), ContainSubstring("ran out of memory")))))
	}
}
