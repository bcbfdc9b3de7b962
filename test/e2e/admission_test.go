package e2e

import (
	"fmt"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"functionapp.dev/operator/api/v1alpha1"
	. "functionapp.dev/operator/test/harness"
)

const brokenPython = "import os\ndef main()\n"

// manifestOf returns an app named hello, which refers to a Secret that does not exist.
func manifestOf(language, code string) string {
	return fmt.Sprintf(`{apiVersion: functionapp.dev/v1alpha1, kind: FunctionApp, metadata: {name: hello},
spec: {language: %s, code: {inline: %q}, secrets: [absent]}}`, language, code)
}

func applyManifest(namespace, manifest string, flags ...string) (string, error) {
	// The comment keeps kubectl from taking the manifest for JSON.
	return TryKubectl("#\n"+manifest, append([]string{"apply", "--namespace=" + namespace, "--filename=-"}, flags...)...)
}

var _ = Describe("Applying broken code", Label("admission"), func() {
	It("is refused with the file, the line and its text, also in a dry run", func() {
		namespace := NewNamespace("admission")
		for manifest, want := range map[string]string{
			manifestOf("python", brokenPython):        "SyntaxError: main.py:2: expected ':': def main()",
			manifestOf("nodejs", "\n\nconst b = ;\n"): `SyntaxError: main.js:3: Unexpected ";": const b = ;`,
		} {
			for _, dryRun := range []string{"--dry-run=none", "--dry-run=server"} {
				output, err := applyManifest(namespace, manifest, dryRun)
				Expect(output).To(ContainSubstring(want))
				Expect(err).To(HaveOccurred())
			}
			output, err := TryKubectl(manifest, "fnapp", "validate", "--filename=-")
			Expect(output).To(ContainSubstring(want))
			Expect(err).To(HaveOccurred())
		}
		Expect(List(&v1alpha1.FunctionAppList{}, client.InNamespace(namespace)).Items).To(BeEmpty())

		Expect(applyManifest(namespace, manifestOf("python", "def main(): pass"), "--dry-run=server")).
			To(ContainSubstring(`Warning: ReferenceNotFound: Secret "absent" does not exist`))
	})
})
