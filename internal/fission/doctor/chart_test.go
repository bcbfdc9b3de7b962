package doctor

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	policyv1 "k8s.io/api/policy/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/yaml"
	"k8s.io/utils/ptr"

	"functionapp.dev/operator/internal/fission"
)

var homes = fission.SystemNamespaces{Fission: "fission", Operator: "functionapp-system"}

func output(t *testing.T, program string, args ...string) []byte {
	var complaints strings.Builder
	command := exec.CommandContext(t.Context(), program, args...)
	command.Stderr = &complaints
	printed, err := command.Output()
	NewWithT(t).Expect(err).NotTo(HaveOccurred(), "%s; make test installs the tools", complaints.String())
	return printed
}

// rendered is what Fission's own chart installs with these arguments to Helm, with apps in every namespace.
func rendered(t *testing.T, args ...string) Installation {
	module := strings.TrimSpace(string(output(t, "go", "list", "-m", "-f", "{{.Dir}}", "github.com/fission/fission")))
	args = append([]string{"template", "fission", module + "/charts/fission-all", "--namespace", homes.Fission, "--kube-version", "1.34.0"}, args...)
	return installing(t, Installation{SystemNamespaces: homes}, output(t, "helm", args...))
}

func installing(t *testing.T, installation Installation, manifests []byte) Installation {
	g := NewWithT(t)
	for decoder := yaml.NewYAMLOrJSONDecoder(bytes.NewReader(manifests), 4096); ; {
		var object unstructured.Unstructured
		err := decoder.Decode(&object.Object)
		if errors.Is(err, io.EOF) {
			return installation
		}
		g.Expect(err).NotTo(HaveOccurred())
		switch object.GetKind() {
		case "Deployment":
			var deployment appsv1.Deployment
			g.Expect(runtime.DefaultUnstructuredConverter.FromUnstructured(object.Object, &deployment)).To(Succeed())
			deployment.Spec.Template.Namespace = homes.Fission
			for replica := range ptr.Deref(deployment.Spec.Replicas, 1) {
				pod := corev1.Pod{ObjectMeta: deployment.Spec.Template.ObjectMeta, Spec: deployment.Spec.Template.Spec, Status: ready}
				pod.Spec.NodeName = fmt.Sprint("node-", replica)
				installation.Pods = append(installation.Pods, pod)
			}
		case "PodDisruptionBudget":
			var budget policyv1.PodDisruptionBudget
			g.Expect(runtime.DefaultUnstructuredConverter.FromUnstructured(object.Object, &budget)).To(Succeed())
			installation.Budgets = append(installation.Budgets, budget)
		case "Service":
			var service corev1.Service
			g.Expect(runtime.DefaultUnstructuredConverter.FromUnstructured(object.Object, &service)).To(Succeed())
			installation.Services = append(installation.Services, service)
		case "NetworkPolicy":
			var policy networkingv1.NetworkPolicy
			g.Expect(runtime.DefaultUnstructuredConverter.FromUnstructured(object.Object, &policy)).To(Succeed())
			installation.Policies = append(installation.Policies, policy)
		}
	}
}

// amiss returns the findings that are not OK, by their check.
func amiss(installation Installation) map[string]Finding {
	findings := map[string]Finding{}
	for _, finding := range Examine(installation) {
		if finding.Result != OK {
			findings[finding.Check] = finding
		}
	}
	return findings
}

func results(installation Installation) map[string]Result {
	results := map[string]Result{}
	for check, finding := range amiss(installation) {
		results[check] = finding.Result
	}
	return results
}

// cured adds the chart values that the cures of these checks print.
func cured(installation Installation, args []string, checks ...string) []string {
	for _, check := range checks {
		_, values, _ := strings.Cut(amiss(installation)[check].Cure, "--reuse-values")
		args = append(args, strings.Fields(strings.ReplaceAll(values, "'", ""))...)
	}
	return args
}

func TestThePrintedCuresMendTheChartsDefaults(t *testing.T) {
	t.Parallel()
	g, args := NewWithT(t), []string{"--set", "persistence.enabled=false"}
	installation := rendered(t, args...)
	g.Expect(results(installation)).To(Equal(map[string]Result{
		"tenancy": Warning, "adoption": Failed, "endpointLB": Failed, "routerPreStop": Failed,
		"routerDial": Warning, "routerCPU": Warning, "routerExposure": Warning, "timerCPU": Warning, "archiveVolume": Warning,
		"routerSpread": Warning, "drainBudgets": Warning, "deadNode": Warning,
	}))

	args = cured(installation, args, "tenancy", "adoption", "endpointLB", "routerDial", "routerCPU", "routerExposure", "timerCPU", "archiveVolume",
		"routerSpread", "drainBudgets", "deadNode")
	installation = rendered(t, args...)
	g.Expect(results(installation)).To(Equal(map[string]Result{"routerPreStop": Failed, "archivePruner": Failed}), "the pruner matters once there are tenants")

	installation = rendered(t, cured(installation, args, "archivePruner")...)
	var patch appsv1.Deployment
	g.Expect(yaml.Unmarshal([]byte(strings.Split(amiss(installation)["routerPreStop"].Cure, "'")[1]), &patch)).To(Succeed())
	for _, pod := range installation.podsOf(router) {
		pod.Spec.Containers[0].Lifecycle = patch.Spec.Template.Spec.Containers[0].Lifecycle
	}
	g.Expect(results(installation)).To(BeEmpty())
}

func TestTheShippedValuesLeaveOnlyThePatch(t *testing.T) {
	t.Parallel()
	NewWithT(t).Expect(results(rendered(t, "--values", "../../../config/fission/values.yaml"))).To(Equal(map[string]Result{"routerPreStop": Failed}))
}

func TestReplicasNeedALeader(t *testing.T) {
	t.Parallel()
	g, args := NewWithT(t), []string{"--set", "executor.replicas=2,timer.replicas=2,buildermgr.replicas=2,tenantController.replicas=2,tenancy.mode=cluster"}
	installation := rendered(t, args...)
	g.Expect(amiss(installation)["leaderElection"]).To(And(
		HaveField("Result", Failed), HaveField("Message", ContainSubstring("executor, timer, buildermgr, tenantcontroller"))))
	g.Expect(results(rendered(t, cured(installation, args, "leaderElection")...))).NotTo(HaveKey("leaderElection"))

	args = append(args, "--set", "executor.leaderElection.enabled=true,timer.leaderElection.enabled=true",
		"--set", "buildermgr.leaderElection.enabled=true,tenantController.leaderElection.enabled=true")
	g.Expect(results(rendered(t, args...))).NotTo(HaveKey("leaderElection"))
}

func TestTheExecutorsBudgetBlocksDrains(t *testing.T) {
	t.Parallel()
	g, args := NewWithT(t), []string{"--values", "../../../config/fission/values.yaml", "--set", "executor.podDisruptionBudget.enabled=true"}
	installation := rendered(t, args...)
	g.Expect(amiss(installation)["drainBudgets"].Message).To(HavePrefix("PodDisruptionBudget executor blocks"))
	g.Expect(results(rendered(t, cured(installation, args, "drainBudgets")...))).NotTo(HaveKey("drainBudgets"))
}

func TestNoPartOfTheChartPassesWithoutAReadyPod(t *testing.T) {
	t.Parallel()
	g, installation := NewWithT(t), rendered(t, "--values", "../../../config/fission/values.yaml")
	sound := results(installation)
	g.Expect(installation.Pods).NotTo(BeEmpty())
	for _, part := range installation.Pods {
		broken := installation
		broken.Pods = slices.Clone(installation.Pods)
		for i, pod := range broken.Pods {
			if pod.Labels["svc"] == part.Labels["svc"] {
				broken.Pods[i].Status = corev1.PodStatus{Phase: corev1.PodPending}
			}
		}
		g.Expect(amiss(broken)).To(And(HaveLen(len(sound)+1), ContainElement(HaveField("Message", ContainSubstring(part.Labels["svc"]+" has no ready pod")))))
	}
}

func TestTheLocalClusterKeepsItsNodePort(t *testing.T) {
	t.Parallel()
	installation := rendered(t, "--values", "../../../config/fission/values.yaml", "--values", "../../../hack/cluster/fission-values.yaml")
	NewWithT(t).Expect(amiss(installation)["routerExposure"]).To(And(HaveField("Result", Warning), HaveField("Message", HavePrefix("Service router is a NodePort, so"))))
}

func TestDynamicTenancyNeedsAnotherCureThanEndpointLB(t *testing.T) {
	t.Parallel()
	args := []string{"--set", "tenancy.mode=dynamic", "--set", "router.endpointSliceCache.endpointLB=true"}
	installation := rendered(t, args...)
	NewWithT(t).Expect(results(installation)).To(HaveKeyWithValue("endpointLB", Failed))
	NewWithT(t).Expect(results(rendered(t, cured(installation, args, "endpointLB")...))).NotTo(HaveKey("endpointLB"))
}

func TestTheChartsNetworkPoliciesShutTheOperatorOut(t *testing.T) {
	t.Parallel()
	installation := rendered(t, "--set", "networkPolicy.enabled=true")
	finding := amiss(installation)["networkPolicy"]
	NewWithT(t).Expect(finding.Result).To(Equal(Failed))
	NewWithT(t).Expect(strings.Split(finding.Message, "; ")).To(HaveExactElements(
		"NetworkPolicy fission/executor-allow-internal keeps the operator from port 8888 of the executor",
		"fission/storagesvc-allow-internal keeps the operator from port 8000 of storagesvc",
		"default/functionpods-allow-internal keeps the operator from port 8888 of function pods",
	))

	shipped, err := os.ReadFile("../../../config/fission/network-policy.yaml")
	NewWithT(t).Expect(err).NotTo(HaveOccurred())
	installation.NamespaceLabels = map[string]map[string]string{homes.Operator: {corev1.LabelMetadataName: homes.Operator}}
	NewWithT(t).Expect(amiss(installing(t, installation, shipped))["networkPolicy"].Message).
		To(MatchRegexp(`^NetworkPolicy default/[^;]*$`), "the shipped policies mend Fission's own namespace")
}
