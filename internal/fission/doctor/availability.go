package doctor

import (
	"fmt"
	"slices"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// longestToleration is how many seconds a pod may stay on a dead node without a warning.
const longestToleration = 60

// checkLeaderElection finds replicas that all work at once, where only one should.
// The cure is one replica, since turning on leader election with no other change leaves the rollout waiting for a standby.
func (i Installation) checkLeaderElection() Finding {
	var components, values []string
	for _, part := range []struct{ component, value string }{
		{executor, "executor"}, {timer, "timer"}, {builder, "buildermgr"}, {tenantController, "tenantController"},
	} {
		if i.runsUnelectedReplicas(part.component) {
			components, values = append(components, part.component), append(values, part.value+".replicas=1")
		}
	}
	if len(components) == 0 {
		return ok("No controller of Fission runs twice without a leader")
	}
	return Finding{
		Result: Failed, Message: fmt.Sprintf("Fission runs several replicas of %s without leader election, so each repeats the other's work", strings.Join(components, ", ")),
		Cure: chartValues("--set " + strings.Join(values, ",")),
	}
}

// runsUnelectedReplicas counts the pods of each version apart, since a rolling update runs one of each for a moment.
func (i Installation) runsUnelectedReplicas(component string) bool {
	versions := map[string]bool{}
	for _, pod := range i.podsOf(component) {
		version := pod.Labels[appsv1.DefaultDeploymentUniqueLabelKey]
		if versions[version] && !containerOf(&pod, component).enabled("LEADER_ELECTION_ENABLED", false) {
			return true
		}
		versions[version] = true
	}
	return false
}

func (i Installation) checkRouterSpread() Finding {
	routers := i.podsOf(router)
	var nodes []string
	for _, pod := range routers {
		if node := pod.Spec.NodeName; node != "" && !slices.Contains(nodes, node) {
			nodes = append(nodes, node)
		}
	}
	switch {
	case len(nodes) == 0:
		return Finding{Result: Unknown, Message: "No router has a node", Cure: "See the check router"}
	case len(nodes) > 1:
		return ok("The routers run on %d nodes", len(nodes))
	case len(routers) == 1:
		return Finding{Result: Warning, Message: "There is one router, so every call fails while it is replaced", Cure: chartValues("--set router.replicas=2")}
	}
	return Finding{
		Result: Warning, Message: fmt.Sprintf("Every running router is on node %s, so all calls fail if that node dies", nodes[0]),
		Cure: "Once a second node has room, run: kubectl rollout restart deployment router --namespace " + i.Fission,
	}
}

func (i Installation) checkBudgets() Finding {
	if i.BudgetsUnread != nil {
		return Finding{Result: Unknown, Message: i.BudgetsUnread.Error(), Cure: "Run this as someone who may list poddisruptionbudgets in namespace " + i.Fission}
	}
	// Only one pod of these is ever ready, so no replacement can make room in a budget.
	for _, component := range []string{executor, builder, storage} {
		for _, budget := range i.budgetsOf(component) {
			if budget.Status.DisruptionsAllowed > 0 {
				continue
			}
			cure := fmt.Sprintf("Run: kubectl delete poddisruptionbudget %s --namespace %s", budget.Name, i.Fission)
			if budget.Name == executor {
				cure = chartValues("--set executor.podDisruptionBudget.enabled=false")
			}
			return Finding{Result: Warning, Cure: cure, Message: fmt.Sprintf(
				"PodDisruptionBudget %s blocks every drain of the node of Fission's %s, which never has a second ready pod", budget.Name, component)}
		}
	}
	if len(i.budgetsOf(router)) == 0 && !slices.ContainsFunc(i.podsOf(router), ofDaemonSet) {
		return Finding{
			Result: Warning, Message: "The routers have no PodDisruptionBudget, so a drain can evict them all at once",
			Cure: chartValues("--set router.podDisruptionBudget.enabled=true,router.podDisruptionBudget.minAvailable=0,router.podDisruptionBudget.maxUnavailable=1"),
		}
	}
	return ok("A drain cannot evict all the routers at once")
}

func (i Installation) budgetsOf(component string) []policyv1.PodDisruptionBudget {
	return slices.DeleteFunc(slices.Clone(i.Budgets), func(budget policyv1.PodDisruptionBudget) bool {
		// A budget with no selector covers no pod.
		return budget.Spec.Selector == nil ||
			!slices.ContainsFunc(i.podsOf(component), func(pod corev1.Pod) bool { return selects(budget.Spec.Selector, pod.Labels) })
	})
}

func (i Installation) checkTolerations() Finding {
	var slow []string
	for _, component := range []string{executor, storage, webhook, builder, tenantController, timer} {
		if slices.ContainsFunc(i.podsOf(component), staysOnDeadNode) {
			slow = append(slow, component)
		}
	}
	if len(slow) == 0 {
		return ok("Fission's pods soon leave a dead node")
	}
	const toleration = `{"key":%q,"operator":"Exists","effect":"NoExecute","tolerationSeconds":5}`
	return Finding{
		Result: Warning, Message: fmt.Sprintf("The pods of %s stay on a dead node for minutes before they are replaced", strings.Join(slow, ", ")),
		Cure: "Add any tolerations of your own to this list. " + chartValues(fmt.Sprintf(
			"--set-json 'extraCoreComponentPodConfig.tolerations=["+toleration+","+toleration+"]'", corev1.TaintNodeUnreachable, corev1.TaintNodeNotReady)),
	}
}

// staysOnDeadNode follows Kubernetes, which goes by the first toleration that matches, and adds one of 5 minutes if none does.
func staysOnDeadNode(pod corev1.Pod) bool {
	for _, t := range pod.Spec.Tolerations {
		if (t.Key == "" || t.Key == corev1.TaintNodeUnreachable) && (t.Effect == "" || t.Effect == corev1.TaintEffectNoExecute) {
			return t.TolerationSeconds == nil || *t.TolerationSeconds > longestToleration
		}
	}
	return true
}

func ofDaemonSet(pod corev1.Pod) bool {
	return slices.ContainsFunc(pod.OwnerReferences, func(owner metav1.OwnerReference) bool { return owner.Kind == "DaemonSet" })
}
