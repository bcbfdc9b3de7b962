package manifest_test

import (
	"os"
	"path/filepath"
	"regexp"
	"testing"

	fv1 "github.com/fission/fission/pkg/apis/core/v1"
	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	clientgoscheme "k8s.io/client-go/kubernetes/scheme"
	kustomize "sigs.k8s.io/kustomize/api/types"
	"sigs.k8s.io/yaml"

	"functionapp.dev/operator/api/v1alpha1"
)

// Validate passes over other projects' kinds, so these are held to their Go types.
func TestOtherKindsInTheDocsAndSamplesHaveNoUnknownField(t *testing.T) {
	g, scheme := NewWithT(t), runtime.NewScheme()
	g.Expect(clientgoscheme.AddToScheme(scheme)).To(Succeed())
	g.Expect(fv1.AddToScheme(scheme)).To(Succeed())

	var checked int
	for name, text := range yamlIn(t, "*.md", "docs/*.md", "config/samples/*/*.yaml", "config/fission/*-*.yaml") {
		for _, document := range regexp.MustCompile(`(?m)^---$`).Split(text, -1) {
			var header metav1.TypeMeta
			if yaml.Unmarshal([]byte(document), &header) != nil || header.APIVersion == "" || header.APIVersion == v1alpha1.GroupVersion.String() {
				continue
			}
			var object any = &kustomize.Kustomization{}
			if header.Kind != kustomize.KustomizationKind {
				var err error
				object, err = scheme.New(header.GroupVersionKind())
				g.Expect(err).NotTo(HaveOccurred(), name)
			}
			g.Expect(yaml.UnmarshalStrict([]byte(document), object)).To(Succeed(), name)
			checked++
		}
	}
	g.Expect(checked).To(BeNumerically(">=", 5))
}

// yamlIn gives the YAML of each file, which for a page is that of its blocks.
func yamlIn(t *testing.T, patterns ...string) map[string]string {
	g, found := NewWithT(t), map[string]string{}
	for _, pattern := range patterns {
		names, err := filepath.Glob("../../../" + pattern)
		g.Expect(err).NotTo(HaveOccurred())
		for _, name := range names {
			content, err := os.ReadFile(name)
			g.Expect(err).NotTo(HaveOccurred())
			if filepath.Ext(name) == ".yaml" {
				found[name] = string(content)
			}
			for _, block := range embedded.FindAllStringSubmatch(string(content), -1) {
				found[name] += "---\n" + block[1] + block[2]
			}
		}
	}
	return found
}
