package doctor

import (
	"testing"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/yaml"
)

func TestAStorageServiceThatIsNotReadyFailsWithItsCause(t *testing.T) {
	for status, cause := range map[string]string{
		`phase: Pending, conditions: [{type: PodScheduled, status: "False", message: unbound claim}]`: "has no node: unbound claim",
		`phase: Running, containerStatuses: [{state: {waiting: {reason: CrashLoopBackOff}}}]`:         "reason CrashLoopBackOff",
		`phase: Pending`: "is Pending",
		`phase: Running`: "or its node is down",
	} {
		g, pod := NewWithT(t), podOf(storage, "")
		g.Expect(yaml.UnmarshalStrict([]byte("{"+status+"}"), &pod.Status)).To(Succeed())
		g.Expect(amiss(Installation{Pods: []corev1.Pod{podOf(executor, ""), pod}})["storage"]).To(And(
			HaveField("Result", Failed), HaveField("Message", HaveSuffix(cause)), HaveField("Cure", HaveSuffix("svc=storagesvc"))))
	}
}

func TestOnlyStaticTenancyDoesWithoutATenantController(t *testing.T) {
	for mode, want := range map[string]Result{"static": OK, "dynamic": Failed, "cluster": Failed} {
		pods := []corev1.Pod{podOf(executor, "", corev1.EnvVar{Name: "FISSION_TENANCY_MODE", Value: mode})}
		NewWithT(t).Expect(Installation{Pods: pods}.checkTenantController().Result).To(Equal(want), mode)
	}
}
