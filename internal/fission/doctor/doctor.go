// Package doctor checks that Fission is set up to lose no request and no data. The plugin and
// the operator both use it, so they cannot disagree. Only Read does I/O. To add a check, write
// a function that returns a Finding, and list it in Examine.
package doctor

import (
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	policyv1 "k8s.io/api/policy/v1"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/internal/fission"
	"functionapp.dev/operator/internal/kube"
)

// Installation is what the checks look at.
type Installation struct {
	fission.SystemNamespaces
	// Pods are those of Fission's namespace. Checks read the settings from pods, so they work however Fission was installed.
	Pods []corev1.Pod
	// Services are those of Fission's namespace, and ServicesUnread says why they are missing.
	Services       []corev1.Service
	ServicesUnread error
	// Budgets are those of Fission's namespace, and BudgetsUnread says why they are missing.
	Budgets       []policyv1.PodDisruptionBudget
	BudgetsUnread error
	// Policies are the NetworkPolicies of Fission's namespace, and of the namespaces that have apps.
	Policies []networkingv1.NetworkPolicy
	// NamespaceLabels holds the labels of the two SystemNamespaces.
	NamespaceLabels map[string]map[string]string
	// PoliciesUnread says why Policies or NamespaceLabels are missing.
	PoliciesUnread error
	// Guardless are the apps whose pods cannot get the guard from its image, and GuardlessUnread says why they are missing.
	Guardless       []v1alpha1.FunctionApp
	GuardlessUnread error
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

// Examine runs every check, in a fixed order.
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
		{"executor", installation.checkReady(executor, Failed, "calls to all apps stall")},
		{"router", installation.checkReady(router, Failed, "no app can be called")},
		{"storage", installation.checkReady(storage, Failed, "builds fail, and a built or large app gets no new pods")},
		{"webhook", installation.checkReady(webhook, Failed, "no app can be created or updated")},
		{"builder", installation.checkReady(builder, Failed, "no new code is deployed, whether or not it needs a build")},
		{"tenants", installation.checkTenantController()},
		{"timer", installation.checkReady(timer, Warning, "no schedule fires")},
		{"triggers", installation.checkOtherTriggers()},
		{"leaderElection", installation.checkLeaderElection()},
		{"routerSpread", installation.checkRouterSpread()},
		{"drainBudgets", installation.checkBudgets()},
		{"deadNode", installation.checkTolerations()},
		{"tenancy", installation.eachPod(executor, checkTenancy)},
		{"adoption", installation.eachPod(executor, checkAdoption)},
		{"endpointLB", installation.eachPod(router, checkEndpointLB)},
		{"routerPreStop", installation.eachPod(router, checkPreStop)},
		{"routerDial", installation.eachPod(router, checkDialTimeout)},
		{"routerCPU", installation.eachPod(router, checkRouterCPU)},
		{"routerExposure", installation.checkExposure()},
		{"timerCPU", installation.checkTimerCPU()},
		{"archivePruner", installation.eachPod(storage, checkPruner)},
		{"archiveVolume", installation.eachPod(storage, checkArchiveVolume)},
		{"networkPolicy", installation.checkNetwork()},
		{"guardImage", installation.checkGuardImage()},
	}
	findings := make([]Finding, len(checks))
	for i, check := range checks {
		findings[i] = check.finding
		findings[i].Check = check.name
	}
	return findings
}

// These are Fission's components, by the value of their label svc. Most have a container of that name.
const (
	executor         = "executor"
	router           = "router"
	storage          = "storagesvc"
	webhook          = "webhook-service"
	builder          = "buildermgr"
	tenantController = "tenantcontroller"
	timer            = "timer"
)

// podsOf returns a component's pods. It leaves out terminating ones, since their settings no longer matter.
func (i Installation) podsOf(component string) []corev1.Pod {
	return slices.DeleteFunc(slices.Clone(i.Pods), func(pod corev1.Pod) bool {
		return pod.Labels["svc"] != component || pod.DeletionTimestamp != nil || len(pod.Spec.Containers) == 0 || kube.PodEnded(&pod)
	})
}

// eachPod returns the worst finding on any pod of a component.
func (i Installation) eachPod(name string, check func(container) Finding) Finding {
	worst := Finding{
		Result: Unknown, Message: fmt.Sprintf("Namespace %s has no pod of Fission's %s", i.Fission, name),
		Cure: fmt.Sprintf("Find out why with: kubectl get deployments,daemonsets,events --namespace %s", i.Fission),
	}
	severity := []Result{Unknown, OK, Warning, Failed}
	for _, pod := range i.podsOf(name) {
		if finding := check(containerOf(&pod, name)); slices.Index(severity, finding.Result) > slices.Index(severity, worst.Result) {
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
