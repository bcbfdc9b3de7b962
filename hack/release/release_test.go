package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/apimachinery/pkg/api/validation"

	"functionapp.dev/operator/test/gitops"
)

const releasedImage = "registry.example.com:5000/team/operator:v9"

// released makes the files of a release, and leaves the test in the repository's root.
func released(t *testing.T) (folder string, installed []object) {
	t.Chdir("../..")
	g, folder := NewWithT(t), t.TempDir()
	g.Expect(dist(folder, releasedImage)).To(Succeed())
	return folder, objectsIn(t, filepath.Join(folder, "install.yaml"))
}

func contentOf(t *testing.T, path string) string {
	content, err := os.ReadFile(path)
	NewWithT(t).Expect(err).NotTo(HaveOccurred())
	return string(content)
}

func objectsIn(t *testing.T, path string) []object {
	objects, err := gitops.Decode([]byte(contentOf(t, path)))
	NewWithT(t).Expect(err).NotTo(HaveOccurred())
	return objects
}

func deploymentIn(objects []object) appsv1.Deployment {
	return convert[appsv1.Deployment](ofKind(objects, "Deployment")[0])
}

func TestTheOperatorRunsWithoutPrivileges(t *testing.T) {
	_, installed := released(t)
	g, pod := NewWithT(t), deploymentIn(installed).Spec.Template.Spec
	g.Expect(pod.SecurityContext.RunAsNonRoot).To(HaveValue(BeTrue()))
	g.Expect(pod.Containers).To(ConsistOf(And(
		HaveField("Image", releasedImage),
		HaveField("SecurityContext.ReadOnlyRootFilesystem", HaveValue(BeTrue())),
		HaveField("SecurityContext.AllowPrivilegeEscalation", HaveValue(BeFalse())),
		HaveField("SecurityContext.Capabilities.Drop", ConsistOf(BeEquivalentTo("ALL"))),
	)))
	for _, role := range ofKind(installed, "ClusterRole", "Role") {
		for _, rule := range convert[rbacv1.Role](role).Rules {
			g.Expect(slices.Concat(rule.APIGroups, rule.Resources, rule.Verbs)).
				NotTo(ContainElement(BeElementOf("*", "escalate", "impersonate", "pods/exec", "serviceaccounts/token")), role.GetName())
			if slices.Contains(rule.Verbs, "bind") {
				g.Expect(rule.ResourceNames).NotTo(BeEmpty())
			}
		}
	}
}

// knowsItsOwnPod matches a container that can look up its image, which is the guard's too.
var knowsItsOwnPod = HaveField("Env", ContainElements(
	And(HaveField("Name", "POD_NAME"), HaveField("ValueFrom.FieldRef.FieldPath", "metadata.name")),
	And(HaveField("Name", "POD_NAMESPACE"), HaveField("ValueFrom.FieldRef.FieldPath", "metadata.namespace")),
))

func TestTheOperatorCanFindTheGuardsImage(t *testing.T) {
	_, installed := released(t)
	NewWithT(t).Expect(deploymentIn(installed).Spec.Template.Spec.Containers).To(ConsistOf(knowsItsOwnPod))
}

func TestEveryCRDFitsAClientSideApply(t *testing.T) {
	folder, installed := released(t)
	g, crds := NewWithT(t), objectsIn(t, filepath.Join(folder, "crds.yaml"))
	g.Expect(crds).To(And(HaveLen(4), Equal(ofKind(installed, "CustomResourceDefinition"))))
	for _, crd := range crds {
		g.Expect(len(must(crd.MarshalJSON()))).To(BeNumerically("<", validation.TotalAnnotationSizeLimitB), crd.GetName())
	}
}

func TestAnImageWithoutATagIsRefused(t *testing.T) {
	t.Chdir("../..")
	for _, image := range []string{"registry.example.com:5000/operator", "operator@sha256:abc", "an operator:1"} {
		NewWithT(t).Expect(dist(t.TempDir(), image)).To(MatchError(ContainSubstring("must have a tag")))
	}
}

func TestTheDockerfileBuildsTheSamePrograms(t *testing.T) {
	t.Chdir("../..")
	g := NewWithT(t)
	command := regexp.MustCompile(`CGO_ENABLED=0 go build .* -o `).FindString(contentOf(t, "hack/dist.sh"))
	g.Expect(contentOf(t, "Dockerfile")).To(ContainSubstring("RUN " + command + "/programs/ ./cmd/manager ./cmd/guard"))

	const module = "functionapp.dev/operator/"
	imports, err := exec.Command("go", "list", "-deps", "./cmd/manager", "./cmd/guard").Output()
	g.Expect(err).NotTo(HaveOccurred())
	sent := strings.Fields(contentOf(t, ".dockerignore"))
	for name := range strings.FieldsSeq(string(imports)) {
		if path, ours := strings.CutPrefix(name, module); ours {
			g.Expect(sent).To(ContainElement("!"+strings.Split(path, "/")[0]), ".dockerignore must let %s through", path)
		}
	}
}
