package main

import (
	"os/exec"
	"path/filepath"
	"testing"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/labels"

	"functionapp.dev/operator/test/gitops"
)

func helmTemplate(t *testing.T, chart string, args ...string) []object {
	t.Helper()
	objects, err := gitops.Manifests("helm", append([]string{"template", "any", chart, "--kube-version=1.32.0"}, args...)...)
	NewWithT(t).Expect(err).NotTo(HaveOccurred())
	return objects
}

func TestTheChartInstallsWhatInstallYAMLDoes(t *testing.T) {
	folder, installed := released(t)
	g, packaged := NewWithT(t), must(filepath.Glob(folder + "/*.tgz"))[0]
	output, err := exec.Command("helm", "lint", "--strict", "--kube-version=1.32.0", packaged).CombinedOutput()
	g.Expect(err).NotTo(HaveOccurred(), "%s", output)

	rendered := helmTemplate(t, packaged, "--namespace=functionapp-system")

	want, got := deploymentIn(installed), deploymentIn(rendered)
	want.Spec.Template.Spec.Affinity = &corev1.Affinity{}
	manager := &want.Spec.Template.Spec.Containers[0]
	manager.ImagePullPolicy, manager.Args = "IfNotPresent", append(manager.Args, "--fission-namespace=fission")
	g.Expect(equality.Semantic.DeepEqual(got, want)).To(BeTrue(), "got\n%s\nwant\n%s", toYAML(got), toYAML(want))
	for _, crd := range ofKind(rendered, "CustomResourceDefinition") {
		annotations := at(crd.Object, "metadata", "annotations")
		g.Expect(annotations).To(HaveKeyWithValue("helm.sh/resource-policy", "keep"))
		delete(annotations, "helm.sh/resource-policy")
		delete(annotations, "argocd.argoproj.io/sync-options")
	}
	rest := func(o object) bool { return o.GetKind() != "Deployment" && o.GetKind() != "Namespace" }
	g.Expect(where(rendered, rest)).To(ConsistOf(where(installed, rest)))
}

func TestTheChartPassesOnTheMonitoringFilesWithTheirOwnTemplates(t *testing.T) {
	folder, _ := released(t)
	g, want := NewWithT(t), objectsIn(t, filepath.Join(folder, "monitoring.yaml"))
	g.Expect(documents(want)).To(ContainSubstring("{{"))
	for _, o := range want {
		o.SetLabels(labels.Merge(o.GetLabels(), labels.Set{"release": "prometheus"}))
	}
	g.Expect(helmTemplate(t, must(filepath.Glob(folder + "/*.tgz"))[0], "--namespace=functionapp-system", "--set=monitoring.labels.release=prometheus",
		"--set=monitoring.serviceMonitor=true,monitoring.alerts=true,monitoring.dashboard=true")).To(ContainElements(want))
}

func TestTheChartFollowsItsValues(t *testing.T) {
	t.Chdir("../..")
	g := NewWithT(t)
	rendered := helmTemplate(t, chartFolder, "--namespace=elsewhere", "--set=replicas=2,crds.enabled=false,webhook.enabled=false",
		"--set=image.repository=mirror/operator,routerURL=https://fn.example.com,resources.limits.memory=2Gi,extraEnv[0].name=MORE",
		"--set=image.tag=7,guard.image=public/guard:7,guard.pullSecret=registry", `--set-json=extraArgs=["--max-tenant-quota=a=1,b={{ 2 }}: #"]`)

	g.Expect(documents(rendered)).NotTo(ContainSubstring("functionapp-system"))
	g.Expect(ofKind(rendered, "PodDisruptionBudget")).To(ConsistOf(HaveField("GetNamespace()", "elsewhere")))
	g.Expect(ofKind(rendered, "CustomResourceDefinition")).To(BeEmpty())
	g.Expect(where(rendered, isOfWebhook)).To(BeEmpty())
	spec := deploymentIn(rendered).Spec
	manager := spec.Template.Spec.Containers[0]
	g.Expect(spec.Replicas).To(HaveValue(BeEquivalentTo(2)))
	g.Expect(manager.Image).To(Equal("mirror/operator:7"))
	g.Expect(manager.Args).To(ContainElements("--leader-elect", "--router-url=https://fn.example.com", "--webhook-bind-address=0", "--max-tenant-quota=a=1,b={{ 2 }}: #"))
	g.Expect(manager.Args).To(ContainElements("--guard-image=public/guard:7", "--guard-pull-secret=registry"))
	g.Expect(manager.Env).To(ContainElements(HaveField("Name", "POD_NAMESPACE"), HaveField("Name", "MORE")))
	g.Expect(manager.Resources.Limits.Memory().String()).To(Equal("2Gi"))
	g.Expect(manager.Env).To(ContainElement(And(HaveField("Name", "MEMORY_LIMIT"), HaveField("ValueFrom.ResourceFieldRef.Resource", "limits.memory"))))
	g.Expect(manager.Resources.Requests).To(HaveLen(2))

	g.Expect(gitops.Manifests("helm", "template", "any", chartFolder, "--set=replicaCount=2")).Error().To(MatchError(ContainSubstring("replicaCount")))
}
