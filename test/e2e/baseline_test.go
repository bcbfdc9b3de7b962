package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"functionapp.dev/operator/api/v1alpha1"
	. "functionapp.dev/operator/test/harness"
)

var _ = DescribeTable("An upgrade from the baseline loses no call, makes no revision, and rolls only pods whose guard changed",
	Serial, Label("upgrade"), upgradeFromBaseline,
	Entry("in the languages that need no build", false),
	Entry("in all six languages", Label("extended"), true),
)

func upgradeFromBaseline(withGo bool) {
	const absentImage = "localhost:1/absent-guard:1"
	state := os.Getenv("FUNCTIONAPP_CLUSTER_DIR")
	if state == "" {
		Skip("needs the local cluster, into which make e2e loads the baseline")
	}
	Expect(state+"/baseline/operator").To(BeADirectory(), "make cluster-baseline builds it")

	By("installing the commit that hack/baseline names")
	DeferCleanup(installOperator, state+"/operator")
	uninstallOperator()
	installOperator(state + "/baseline/operator")

	By("creating every kind")
	tenant := NewTenant("baseline", v1alpha1.FunctionTenantSpec{Expiry: &v1alpha1.Expiry{After: "1h"}}).WaitReady()
	policy := &v1alpha1.NamespaceCleanupPolicy{ObjectMeta: Named("", tenant.Name), Spec: v1alpha1.NamespaceCleanupPolicySpec{
		Match: v1alpha1.NamespaceMatch{NamePrefixes: []string{tenant.Name}}, Expiry: v1alpha1.Expiry{After: "1h"},
	}}
	Create(policy)
	Create(secretWith(tenant.Name, "api", "token", "secret"))
	apps := []App{
		NewApp(tenant.Name, "node", NodeSaying("v1", 0)),
		NewApp(tenant.Name, "ruby", rubySaying("v1"), secretVariable("TOKEN", "api", "token"), secretFiles("api")),
		NewApp(tenant.Name, "python", PythonSaying("v1", 0), Timeout("30s")),
		NewApp(tenant.Name, "php", Files("php", map[string]v1alpha1.FileText{"main.php": "<?php function handler($context) { return 'v1'; }"})),
		NewApp(tenant.Name, "pooled-perl", Files("perl", map[string]v1alpha1.FileText{"main.pl": "sub { 'v1' }"}), Pooled("")),
	}
	if withGo {
		apps = append(apps, NewApp(tenant.Name, "go", dependentGo.with()))
		// The baseline builds a plugin, from a cold cache.
		Eventually(apps[len(apps)-1].Status, 3*WaitTimeout).Should(HaveField("Phase", BeElementOf(v1alpha1.PhaseReady, v1alpha1.PhaseFailed)))
	}
	var traffic []Traffic
	for _, app := range apps {
		app.WaitReady()
		traffic = append(traffic, app.StartTraffic(2, gentlePause))
	}

	By("holding a canary at a gate")
	canary := apps[0].Edit(NodeSaying("v2", 0), CanarySteps(v1alpha1.CanaryStep{Weight: 50}), Unjudged)
	canary.WaitFor(And(HaveReason(v1alpha1.ReasonAwaitingPromotion), HaveField("Candidate.StepStartedAt", Not(BeNil()))))
	var before []deployed
	for _, app := range apps {
		before = append(before, deployedOf(app))
	}
	tenantBefore := tenant.Status()

	By("upgrading to an operator whose guard's image cannot be pulled")
	installOperator(withFlags(state+"/operator", "--guard-image="+absentImage, "--upgrade-concurrency=10"))
	latecomer := NewApp(tenant.Name, "latecomer", PythonSaying("hi", 0))

	By("changing each spec in a way that only the new operator can have seen")
	editAll(apps, progressDeadline("11m"))
	Update(policy, func() { policy.Spec.GracePeriod = "11m" })
	tenant.Edit(func(spec *v1alpha1.FunctionTenantSpec) {
		spec.PathPrefixes = append(spec.PathPrefixes, "/e2e-baseline")
	}).WaitReady()
	Expect(tenant.Status().ExpiresAt).To(Equal(tenantBefore.ExpiresAt))
	Eventually(func(g Gomega) {
		g.Expect(K8s.Get(Ctx, client.ObjectKeyFromObject(policy), policy)).To(Succeed())
		g.Expect(policy.Status).To(And(HaveField("ObservedGeneration", policy.Generation), HaveReason(v1alpha1.ReasonDryRun)))
	}).Should(Succeed())
	unpulled := And(HaveField("Type", v1alpha1.ConditionUpToDate),
		HaveField("Reason", v1alpha1.ReasonImagePullFailed), HaveField("Message", ContainSubstring(absentImage)))
	for i, app := range apps {
		// An app whose guard is the baseline's needs no new pod.
		status := app.WaitFor(Or(HaveCondition(v1alpha1.ConditionUpToDate, metav1.ConditionTrue), HaveField("Conditions", ContainElement(unpulled))))
		Expect(status).To(HaveCondition(v1alpha1.ConditionServing, metav1.ConditionTrue))
		now := deployedOf(app)
		for instance, pods := range before[i].pods {
			Expect(now.pods[instance]).To(Equal(pods), app.Name)
		}
	}
	expectReason(latecomer, v1alpha1.ReasonImagePullFailed, absentImage)
	findings, err := TryKubectl("", "fnapp", "doctor")
	Expect(err).To(HaveOccurred())
	Expect(findings).To(MatchRegexp(`Failed +guardImage .*` + absentImage))

	By("mending the flag, so that the apps follow")
	installOperator(state + "/operator")
	expectRecovery(latecomer)
	for i, app := range apps {
		app.WaitFor(HaveCondition(v1alpha1.ConditionUpToDate, metav1.ConditionTrue))
		expectUpgraded(app, before[i])
	}

	By("finishing the canary")
	Expect(traffic[0].Next(40).Bodies()).To(And(HaveKey("v1"), HaveKey("v2")))
	canary.Ask(v1alpha1.RequestPromote, before[0].status.Candidate.Revision).WaitReason(v1alpha1.ReasonDeployed)
	Expect(traffic[0].Next(10)).To(HaveEach(Say("v2")))
	for _, calls := range traffic {
		calls.ExpectNoLoss()
	}
}

// deployed is what an app has at one moment.
type deployed struct {
	status    v1alpha1.FunctionAppStatus
	revisions []string
	// pods holds the names and restarts of each instance's pods.
	pods map[string][]string
}

func deployedOf(app App) deployed {
	GinkgoHelper()
	d := deployed{status: app.Status(), pods: map[string][]string{}}
	for _, revision := range List(&v1alpha1.FunctionRevisionList{}, app.Owned()...).Items {
		d.revisions = append(d.revisions, fmt.Sprint(revision.Name, " ", revision.UID))
	}
	for _, pod := range app.Pods() {
		instance := pod.Labels[v1alpha1.InstanceLabel]
		for _, container := range pod.Status.ContainerStatuses {
			d.pods[instance] = append(d.pods[instance], fmt.Sprint(pod.Name, " ", container.ContainerID))
		}
	}
	return d
}

// guardOf identifies a release's guard. It includes the pool, whose pods may hold the guard.
func (d deployed) guardOf(release *v1alpha1.Release) string {
	instance := d.status.Instances[slices.IndexFunc(d.status.Instances, func(i v1alpha1.Instance) bool { return i.Name == release.FunctionName })]
	return instance.Guard + instance.Pool
}

func expectUpgraded(app App, before deployed) {
	GinkgoHelper()
	after := deployedOf(app)
	Expect(after.revisions).To(Equal(before.revisions), app.Name)
	expectSame := func(old, now *v1alpha1.Release) {
		GinkgoHelper()
		Expect(now).To(And(HaveField("Revision", old.Revision), HaveField("Weight", old.Weight)))
		if after.guardOf(now) != before.guardOf(old) {
			GinkgoWriter.Printf("%s has a new guard\n", now.Revision)
			return
		}
		Expect(now.FunctionName).To(Equal(old.FunctionName))
		Expect(after.pods[now.FunctionName]).To(And(Not(BeEmpty()), ConsistOf(before.pods[old.FunctionName])), "the pods of %s", now.Revision)
	}
	expectSame(before.status.Stable, after.status.Stable)
	if candidate := before.status.Candidate; candidate != nil {
		Expect(after.status.Candidate).To(And(HaveField("Step", candidate.Step), HaveField("StepStartedAt", Equal(candidate.StepStartedAt))))
		expectSame(&candidate.Release, &after.status.Candidate.Release)
	}
}

func rubySaying(text string) Option {
	return Files("ruby", map[string]v1alpha1.FileText{"main.rb": v1alpha1.FileText(fmt.Sprintf("def handler\n  '%s'\nend", text))})
}

// withFlags returns a kustomization that adds flags to the operator of another.
func withFlags(kustomization string, flags ...string) string {
	GinkgoHelper()
	overlay := GinkgoT().TempDir()
	base, err := filepath.Rel(overlay, kustomization)
	Expect(err).NotTo(HaveOccurred())
	text := fmt.Appendf(nil, "resources: [%q]\npatches:\n- target: {kind: Deployment}\n  patch: |\n", base)
	for _, flag := range flags {
		text = fmt.Appendf(text, "    - {op: add, path: /spec/template/spec/containers/0/args/-, value: %q}\n", flag)
	}
	Expect(os.WriteFile(filepath.Join(overlay, "kustomization.yaml"), text, 0o600)).To(Succeed())
	return overlay
}

// installOperator applies a kustomization, CRDs included, and returns once no earlier operator runs.
func installOperator(kustomization string) {
	GinkgoHelper()
	Kubectl("apply", "--server-side", "--force-conflicts", "--kustomize="+kustomization)
	Kubectl("rollout", "status", "deployment/functionapp-operator", "--namespace="+OperatorNamespace)
	Eventually(OperatorPods).Should(HaveLen(1))
	expectWebhookAnswers(corev1.NamespaceDefault)
}
