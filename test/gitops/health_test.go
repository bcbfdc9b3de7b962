package gitops

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	kstatus "sigs.k8s.io/cli-utils/pkg/kstatus/status"
)

// recorded reads an object that make record-statuses saved from a real cluster.
func recorded(t *testing.T, name string) *unstructured.Unstructured {
	t.Helper()
	object := &unstructured.Unstructured{}
	NewWithT(t).Expect(readYAML(filepath.Join("testdata", name+".yaml"), object)).To(Succeed())
	return object
}

var verdicts = []struct {
	kind, states string
	argoCD       string
	kstatus      kstatus.Status
}{
	{"FunctionApp", "Deployed CanaryHeld", Healthy, kstatus.CurrentStatus},
	{"FunctionApp", "Building Verifying Shifting CanaryRunning", Progressing, kstatus.InProgressStatus},
	{"FunctionApp", "AwaitingPromotion Suspended", Suspended, kstatus.InProgressStatus},
	{"FunctionApp", "ReferenceNotFound QuotaExceeded ImagePullFailed Unschedulable RouteConflict NamespaceNotServed FissionNotInstalled",
		Progressing, kstatus.InProgressStatus},
	{"FunctionApp", "ReferenceNotFound-overdue", Degraded, kstatus.FailedStatus},
	{"FunctionApp", "SyntaxError EntrypointNotFound LoadFailed LoadTimeout BuildFailed CheckFailed InvalidSource UnknownLanguage RouteNotAllowed " +
		"RevisionNotFound CanaryRejected Aborted RolledBack DeadlineExceeded", Degraded, kstatus.FailedStatus},
	{"FunctionApp", "unseen stale", Progressing, kstatus.InProgressStatus},
	// kstatus cannot know of requests.
	{"FunctionApp", "unanswered", Progressing, kstatus.CurrentStatus},

	{"FunctionTenant", "Provisioned", Healthy, kstatus.CurrentStatus},
	{"FunctionTenant", "unseen Provisioning", Progressing, kstatus.InProgressStatus},
	{"FunctionTenant", "Expired", Suspended, kstatus.FailedStatus},
	{"FunctionTenant", "QuotaTooSmall", Degraded, kstatus.FailedStatus},

	{"NamespaceCleanupPolicy", "DryRun", Healthy, kstatus.CurrentStatus},
	{"NamespaceCleanupPolicy", "unseen", Progressing, kstatus.InProgressStatus},
	{"NamespaceCleanupPolicy", "InvalidPolicy", Degraded, kstatus.FailedStatus},

	// A revision is a record with no conditions, which nothing waits for.
	{"FunctionRevision", "Stable Retired", Healthy, kstatus.CurrentStatus},
	{"FunctionRevision", "Candidate Draining", Progressing, kstatus.CurrentStatus},
	{"FunctionRevision", "Rejected", Degraded, kstatus.CurrentStatus},
}

func TestArgoCDAndKstatusJudgeEveryRecordedStatus(t *testing.T) {
	var judged []string
	for _, want := range verdicts {
		for state := range strings.FieldsSeq(want.states) {
			name := want.kind + "-" + state
			judged = append(judged, filepath.Join("testdata", name+".yaml"))
			t.Run(name, func(t *testing.T) {
				g, object := NewWithT(t), recorded(t, name)
				g.Expect(HealthOf(object)).To(And(HaveField("Status", want.argoCD), HaveField("Message", Not(BeEmpty()))))
				g.Expect(kstatus.Compute(object)).To(HaveField("Status", want.kstatus))
			})
		}
	}
	NewWithT(t).Expect(filepath.Glob("testdata/*")).To(ConsistOf(judged))
}

func TestHealthNamesTheFileAndLine(t *testing.T) {
	NewWithT(t).Expect(HealthOf(recorded(t, "FunctionApp-SyntaxError"))).To(HaveField("Message", HavePrefix("SyntaxError: main.py:1:")))
}

func TestScriptsHaveNoMoreThanArgoCDGivesThem(t *testing.T) {
	g, app := NewWithT(t), recorded(t, "FunctionApp-Deployed")
	var result []any
	g.Expect(runLua(`return {table.concat({obj.kind}), require("os").time()}`, app, &result)).To(Succeed())
	for _, closed := range []string{`string.len("")`, `("").len("")`, `math.abs(1)`, `os.time()`, `require("os").clock()`, `io.type(1)`} {
		g.Expect(runLua("return {"+closed+"}", app, &result)).To(MatchError(ContainSubstring("attempt to")), closed)
	}
}

func TestTheComponentAddsToArgoCDsOwnSettings(t *testing.T) {
	g := NewWithT(t)
	objects := kustomized(t, "config/argocd", "resources: [cm.yaml]", map[string]string{
		"cm.yaml": "{apiVersion: v1, kind: ConfigMap, metadata: {name: argocd-cm, namespace: argocd}, data: {url: kept}}",
	})
	g.Expect(objects).To(HaveLen(1))
	g.Expect(objects[0].GetNamespace() + "/" + objects[0].GetName()).To(Equal("argocd/argocd-cm"))
	g.Expect(objects[0].Object["data"]).To(And(HaveKeyWithValue("url", "kept"), HaveKey("resource.customizations.health.functionapp.dev_FunctionApp")))
}

// kustomized builds the files with one of the repository's components, or with none.
func kustomized(t *testing.T, component, kustomization string, files map[string]string) []*unstructured.Unstructured {
	t.Helper()
	g, folder := NewWithT(t), t.TempDir()
	if component != "" {
		g.Expect(os.CopyFS(filepath.Join(folder, "component"), os.DirFS(root+component))).To(Succeed())
		kustomization += "\ncomponents: [component]"
	}
	files["kustomization.yaml"] = kustomization
	for name, content := range files {
		g.Expect(os.WriteFile(filepath.Join(folder, name), []byte(content), 0o600)).To(Succeed())
	}
	objects, err := Kustomize(folder)
	g.Expect(err).NotTo(HaveOccurred())
	return objects
}
