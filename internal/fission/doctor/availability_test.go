package doctor

import (
	"testing"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/yaml"
)

func TestARollingUpdateNeedsNoLeader(t *testing.T) {
	pods := []corev1.Pod{podOf(executor, ""), podOf(executor, "")}
	NewWithT(t).Expect(results(Installation{Pods: pods})).To(HaveKeyWithValue("leaderElection", Failed))
	pods[1].Labels["pod-template-hash"] = "new"
	NewWithT(t).Expect(results(Installation{Pods: pods})).NotTo(HaveKey("leaderElection"))
}

func TestRoutersThatShareANodeAreToBeRestarted(t *testing.T) {
	for second, want := range map[string]Result{"a": Warning, "": Warning, "b": OK} {
		pods := []corev1.Pod{podOf(router, ""), podOf(router, "")}
		pods[0].Spec.NodeName, pods[1].Spec.NodeName = "a", second
		finding := Installation{Pods: pods}.checkRouterSpread()
		NewWithT(t).Expect(finding.Result).To(Equal(want), second)
		if want == Warning {
			NewWithT(t).Expect(finding).To(And(HaveField("Message", ContainSubstring("node a,")), HaveField("Cure", ContainSubstring("rollout restart"))))
		}
	}
}

func TestBudgets(t *testing.T) {
	for budget, want := range map[string]string{
		"spec: {selector: {matchLabels: {svc: router}}}": "cannot evict all",
		"spec: {selector: {matchLabels: {svc: other}}}":  "routers have no PodDisruptionBudget",
		"spec: {}":             "routers have no PodDisruptionBudget",
		"spec: {selector: {}}": "PodDisruptionBudget own blocks every drain",
		"spec: {selector: {}}, status: {disruptionsAllowed: 1}": "cannot evict all",
	} {
		g := NewWithT(t)
		installation := Installation{Pods: []corev1.Pod{podOf(executor, ""), podOf(router, "")}, Budgets: make([]policyv1.PodDisruptionBudget, 1)}
		g.Expect(yaml.UnmarshalStrict([]byte("{metadata: {name: own}, "+budget+"}"), &installation.Budgets[0])).To(Succeed())
		g.Expect(installation.checkBudgets().Message).To(ContainSubstring(want), budget)
	}
}

func TestRoutersOfADaemonSetNeedNoBudget(t *testing.T) {
	pod := podOf(router, "")
	pod.OwnerReferences = []metav1.OwnerReference{{Kind: "DaemonSet"}}
	NewWithT(t).Expect(Installation{Pods: []corev1.Pod{pod}}.checkBudgets().Result).To(Equal(OK))
}

func TestTheFirstTolerationOfADeadNodeCounts(t *testing.T) {
	const unreachable = "key: node.kubernetes.io/unreachable, operator: Exists"
	for tolerations, want := range map[string]Result{
		"{" + unreachable + ", tolerationSeconds: 300}":                                       Warning,
		"{" + unreachable + ", tolerationSeconds: 5}":                                         OK,
		"{operator: Exists}, {" + unreachable + ", tolerationSeconds: 5}":                     Warning,
		"{operator: Exists, effect: NoSchedule}, {" + unreachable + ", tolerationSeconds: 5}": OK,
	} {
		pod := podOf(executor, "")
		NewWithT(t).Expect(yaml.UnmarshalStrict([]byte("["+tolerations+"]"), &pod.Spec.Tolerations)).To(Succeed())
		NewWithT(t).Expect(Installation{Pods: []corev1.Pod{pod}}.checkTolerations().Result).To(Equal(want), tolerations)
	}
}
