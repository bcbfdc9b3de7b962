package e2e

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	coordinationv1 "k8s.io/api/coordination/v1"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"functionapp.dev/operator/test/gitops"
	. "functionapp.dev/operator/test/harness"
	"functionapp.dev/operator/test/load"
)

// make e2e runs this spec only if a file that hack/install-digest.sh lists has changed since the spec last passed.
// The CRDs stay throughout, since deleting them would delete every app in the cluster.
var _ = It("The operator installs from each release file and from Git, and no app passes for healthy while it is away", Serial, Label("install"), func() {
	state := os.Getenv("FUNCTIONAPP_CLUSTER_DIR")
	if state == "" {
		Skip("needs the release that make cluster-up builds and loads")
	}
	outside := GinkgoT().TempDir()
	run := func(program string, args ...string) {
		GinkgoHelper()
		command := exec.Command(program, args...)
		command.Dir = outside
		output, err := command.CombinedOutput()
		Expect(err).NotTo(HaveOccurred(), "%s\n%s", command, output)
	}
	charts, err := filepath.Glob(state + "/dist/*.tgz")
	Expect(err).NotTo(HaveOccurred())
	run("cp", state+"/dist/install.yaml", "install.yaml")
	run("cp", charts[0], "chart.tgz")
	Expect(os.CopyFS(outside+"/git/config", os.DirFS("../../config"))).To(Succeed())
	run("git", "init", "--initial-branch=main", "git")
	run("git", "-C", "git", "add", ".")
	run("git", "-C", "git", "-c", "user.name=test", "-c", "user.email=test@example.com", "-c", "commit.gpgsign=false", "commit", "--message=Release")

	// The stock runtime images cannot be pulled here, so each installation gets the flags that name their stand-ins.
	deployment := &appsv1.Deployment{ObjectMeta: Named(OperatorNamespace, "functionapp-operator")}
	Expect(K8s.Get(Ctx, client.ObjectKeyFromObject(deployment), deployment)).To(Succeed())
	standIns := slices.DeleteFunc(deployment.Spec.Template.Spec.Containers[0].Args, func(flag string) bool {
		return !strings.HasPrefix(flag, "--runtime-image=")
	})
	applyAndUseStandIns := func(source string) {
		GinkgoHelper()
		installed := pausedOperator()
		Create(installed)
		run("kubectl", "apply", "--server-side", "--force-conflicts", source)
		Update(installed, func() {
			manager := &installed.Spec.Template.Spec.Containers[0]
			manager.Args, installed.Spec.Paused = slices.Concat(manager.Args, standIns), false
		})
	}
	namespace, home := NewNamespace("install"), NewLabelledNamespace("chart", map[string]string{"pod-security.kubernetes.io/enforce": "restricted"})
	DeferCleanup(func() {
		uninstallOperator()
		installOperator(state + "/operator")
	})

	By("installing from install.yaml")
	uninstallOperator()
	applyAndUseStandIns("--filename=install.yaml")
	app := Deploy(namespace, "hello", PythonSaying("from install.yaml", 0))
	Expect(app.Call()).To(Say("from install.yaml"))
	expectRevisionsGuarded(namespace)

	By("changing the Ready app with no operator there")
	uninstallOperator()
	app.Edit(PythonSaying("from Git", 0))
	wait := []string{"wait", "--for=condition=Ready", "functionapp/hello", "--namespace=" + namespace}
	Expect(healthOf(app.Object()).Status).To(Equal(gitops.Progressing))
	output, _ := TryKubectl("", append(wait, "--timeout=1s")...)
	Expect(output).To(ContainSubstring("timed out"))
	Expect(app.Call()).To(Say("from install.yaml"))

	By("installing from a Git URL")
	applyAndUseStandIns("--kustomize=file://" + outside + "/git//config/default?ref=main")
	afterWait := make(chan load.Answers, 1)
	go func() {
		defer GinkgoRecover()
		defer close(afterWait)
		Kubectl(append(wait, "--timeout="+WaitTimeout.String())...)
		afterWait <- app.Sample(20)
	}()
	Eventually(healthOf).WithArguments(app.Object()).WithPolling(50 * time.Millisecond).Should(HaveField("Status", gitops.Healthy))
	Expect(app.Sample(20)).To(HaveEach(Say("from Git")))
	Expect(<-afterWait).To(HaveEach(Say("from Git")))

	By("installing two replicas from the chart, in another namespace")
	uninstallOperator()
	run("helm", "install", "functionapp", "chart.tgz", "--namespace="+home, "--set=replicas=2,crds.enabled=false", "--set-json=extraArgs="+jsonOf(standIns))
	Kubectl("rollout", "status", "deployment/functionapp-operator", "--namespace="+home)
	expectWebhookAnswers(namespace)
	expectRevisionsGuarded(namespace)

	By("stopping the leader, so that the other rolls out the next change")
	leader := func() string {
		lease := &coordinationv1.Lease{}
		if err := K8s.Get(Ctx, client.ObjectKey{Namespace: home, Name: "functionapp.dev"}, lease); err != nil {
			return ""
		}
		pod, _, _ := strings.Cut(*lease.Spec.HolderIdentity, "_")
		return pod
	}
	Eventually(leader).ShouldNot(BeEmpty())
	first := leader()
	Expect(K8s.Delete(Ctx, &corev1.Pod{ObjectMeta: Named(home, first)})).To(Succeed())
	Eventually(leader).ShouldNot(BeElementOf("", first))
	app.Edit(PythonSaying("from the chart", 0)).WaitReady()
	Expect(app.Call()).To(Say("from the chart"))
})

// expectWebhookAnswers waits for the webhook to refuse broken code. It refuses nothing until its Service has endpoints.
func expectWebhookAnswers(namespace string) {
	GinkgoHelper()
	Eventually(func() error {
		return K8s.Create(Ctx, BuildApp(namespace, "refused", Python("def main(:")), client.DryRunAll)
	}).Should(MatchError(ContainSubstring("SyntaxError")))
}

// expectRevisionsGuarded waits for the policy that the operator applies, and tries it as a user who has what OLM gives to editors.
func expectRevisionsGuarded(namespace string) {
	GinkgoHelper()
	editor := metav1.ObjectMeta{Namespace: namespace, Name: "editor"}
	for _, object := range []client.Object{
		&rbacv1.Role{ObjectMeta: editor, Rules: []rbacv1.PolicyRule{
			{APIGroups: []string{"functionapp.dev"}, Resources: []string{"functionrevisions"}, Verbs: []string{"*"}},
		}},
		&rbacv1.RoleBinding{
			ObjectMeta: editor, RoleRef: rbacv1.RoleRef{Kind: "Role", Name: editor.Name}, Subjects: []rbacv1.Subject{{Kind: rbacv1.UserKind, Name: editor.Name}},
		},
	} {
		Expect(client.IgnoreAlreadyExists(K8s.Create(Ctx, object))).To(Succeed())
	}
	Eventually(func() string {
		output, _ := TryKubectl("", "delete", "functionrevisions", "--all", "--namespace="+namespace, "--dry-run=server", "--as="+editor.Name)
		return output
	}).Should(ContainSubstring("only the operator writes FunctionRevisions"))
}

// pausedOperator is an empty shell for an apply to fill, so that no pod starts before it has its flags.
func pausedOperator() *appsv1.Deployment {
	labels := map[string]string{"app.kubernetes.io/name": "functionapp-operator"}
	return &appsv1.Deployment{ObjectMeta: metav1.ObjectMeta{Namespace: OperatorNamespace, Name: "functionapp-operator", Labels: labels}, Spec: appsv1.DeploymentSpec{
		Paused:   true,
		Selector: &metav1.LabelSelector{MatchLabels: labels},
		Template: corev1.PodTemplateSpec{
			ObjectMeta: metav1.ObjectMeta{Labels: labels},
			Spec:       corev1.PodSpec{Containers: []corev1.Container{{Name: "manager", Image: "replaced:1"}}},
		},
	}}
}

// uninstallOperator removes any installation, except for its CRDs and its namespace. It also removes
// the admission policy that the operator applies, so that the next installation must apply it again.
func uninstallOperator() {
	GinkgoHelper()
	remove := func(kinds, selector string) {
		Kubectl("delete", kinds, "--all-namespaces", "--selector="+selector, "--wait=false")
	}
	// The pods go first, while they may still give up the lease.
	remove("deployments", "app.kubernetes.io/name=functionapp-operator")
	Eventually(func() []corev1.Pod {
		return List(&corev1.PodList{}, client.MatchingLabels{"app.kubernetes.io/name": "functionapp-operator"}).Items
	}).Should(BeEmpty())
	remove("validatingwebhookconfigurations,validatingadmissionpolicybindings,validatingadmissionpolicies,"+
		"clusterrolebindings,clusterroles,rolebindings,roles,serviceaccounts,services,poddisruptionbudgets", "app.kubernetes.io/part-of=functionapp")
}
