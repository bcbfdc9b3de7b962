// Package doctor judges whether Fission is set up so that the operator can keep its promises.
// The plugin and the operator both use it, so they cannot disagree. Only Read has a client.
package doctor

import (
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"

	"functionapp.dev/operator/internal/fission"
	"functionapp.dev/operator/internal/podphase"
)

// Installation is what the checks look at.
type Installation struct {
	fission.Homes
	// Pods are those of Fission's namespace. They show what runs, whatever made them.
	Pods []corev1.Pod
	// Services are those of Fission's namespace, and ServicesUnread says why they are missing.
	Services       []corev1.Service
	ServicesUnread error
	// Policies are the NetworkPolicies of Fission's namespace, and of the namespaces that have apps.
	Policies []networkingv1.NetworkPolicy
	// NamespaceLabels holds the labels of the two Homes.
	NamespaceLabels map[string]map[string]string
	// PoliciesUnread says why Policies or NamespaceLabels are missing.
	PoliciesUnread error
}

// Result is the outcome of a check.
type Result string

// The results.
const (
	OK Result = "OK"
	// Warning is a setting that limits what works, or is a risk in some uses.
	Warning Result = "Warning"
	// Failed is a setting that costs requests or data.
	Failed Result = "Failed"
	// Unknown is a check that could not be made.
	Unknown Result = "Unknown"
)

// Finding is the result of one check.
type Finding struct {
	Check   string `json:"check"`
	Result  Result `json:"result"`
	Message string `json:"message"`
	Cure    string `json:"cure,omitempty"`
}

// Examine makes every check, in a fixed order.
func Examine(installation Installation) []Finding {
	if len(installation.podsOf(executor))+len(installation.podsOf(router)) == 0 {
		return []Finding{{
			Check: "version", Result: Failed, Message: fmt.Sprintf("Namespace %s has no pod of Fission's executor or router", installation.Fission),
			Cure: fmt.Sprintf("Install Fission v%s there, or name its namespace with --fission-namespace", testedVersion),
		}}
	}
	checks := []struct {
		name    string
		finding Finding
	}{
		{"version", installation.eachPod(executor, checkVersion)},
		{"executor", installation.checkExecutor()},
		{"tenancy", installation.eachPod(executor, checkTenancy)},
		{"adoption", installation.eachPod(executor, checkAdoption)},
		{"endpointLB", installation.eachPod(router, checkEndpointLB)},
		{"routerPreStop", installation.eachPod(router, checkPreStop)},
		{"routerDial", installation.eachPod(router, checkDialTimeout)},
		{"routerCPU", installation.eachPod(router, checkRouterCPU)},
		{"routerExposure", installation.checkExposure()},
		{"timerCPU", installation.checkTimer()},
		{"archivePruner", installation.eachPod(storage, checkPruner)},
		{"archiveVolume", installation.eachPod(storage, checkArchiveVolume)},
		{"networkPolicy", installation.checkNetwork()},
	}
	findings := make([]Finding, len(checks))
	for i, check := range checks {
		findings[i] = check.finding
		findings[i].Check = check.name
	}
	return findings
}

func (i Installation) checkExecutor() Finding {
	if slices.ContainsFunc(i.podsOf(executor), func(pod corev1.Pod) bool { return fission.PodReady(&pod) }) {
		return ok("The executor has a ready pod")
	}
	return Finding{
		Result: Failed, Message: "Fission's executor has no ready pod, and calls to all apps stall without it",
		Cure: fmt.Sprintf("Find out why with: kubectl describe deployments,pods --namespace %s --selector svc=%s", i.Fission, executor),
	}
}

// The programs of Fission, as its label svc names them. Each has a container of that name.
const executor, router, storage, timer = "executor", "router", "storagesvc", "timer"

// podsOf leaves out pods that are on their way out, since their settings no longer count.
func (i Installation) podsOf(program string) []corev1.Pod {
	return slices.DeleteFunc(slices.Clone(i.Pods), func(pod corev1.Pod) bool {
		return pod.Labels["svc"] != program || pod.DeletionTimestamp != nil || len(pod.Spec.Containers) == 0 || podphase.Ended(&pod)
	})
}

// eachPod returns the worst finding on any pod of a program.
func (i Installation) eachPod(name string, check func(program) Finding) Finding {
	worst := Finding{
		Result: Unknown, Message: fmt.Sprintf("Namespace %s has no pod of Fission's %s", i.Fission, name),
		Cure: fmt.Sprintf("Find out why with: kubectl get deployments,daemonsets,events --namespace %s", i.Fission),
	}
	gravity := []Result{Unknown, OK, Warning, Failed}
	for _, pod := range i.podsOf(name) {
		if finding := check(programIn(&pod, name)); slices.Index(gravity, finding.Result) > slices.Index(gravity, worst.Result) {
			worst = finding
		}
	}
	return worst
}

func ok(format string, args ...any) Finding {
	return Finding{Result: OK, Message: fmt.Sprintf(format, args...)}
}

// chartValues is the cure for a setting of Fission's chart.
func chartValues(values string) string {
	return "Upgrade Fission's chart with --reuse-values " + values
}
