package e2e

import (
	"fmt"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	admissionv1 "k8s.io/api/admissionregistration/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/internal/webhook"
	. "functionapp.dev/operator/test/harness"
)

var _ = Describe("Applying broken code", Label("admission"), func() {
	manifestOf := func(language, code string) string {
		return fmt.Sprintf(`{apiVersion: functionapp.dev/v1alpha1, kind: FunctionApp, metadata: {name: hello},
spec: {language: %s, code: {inline: %q}, secrets: [absent]}}`, language, code)
	}
	// The comment keeps kubectl from taking the manifest for JSON.
	apply := func(namespace, manifest string, flags ...string) (string, error) {
		return TryKubectl("#\n"+manifest, append([]string{"apply", "--namespace=" + namespace, "--filename=-"}, flags...)...)
	}
	brokenPython := manifestOf("python", "import os\ndef main()\n")

	It("is refused with the file, the line and its text, also in a dry run", func() {
		namespace := NewNamespace("admission")
		for manifest, want := range map[string]string{
			brokenPython: "SyntaxError: main.py:2: expected ':': def main()",
			manifestOf("nodejs", "\n\nconst b = ;\n"): `SyntaxError: main.js:3: Unexpected ";": const b = ;`,
		} {
			for _, dryRun := range []string{"--dry-run=none", "--dry-run=server"} {
				output, err := apply(namespace, manifest, dryRun)
				Expect(output).To(ContainSubstring(want))
				Expect(err).To(HaveOccurred())
			}
			output, err := TryKubectl(manifest, "fnapp", "validate", "--filename=-")
			Expect(output).To(ContainSubstring(want))
			Expect(err).To(HaveOccurred())
		}
		Expect(List(&v1alpha1.FunctionAppList{}, client.InNamespace(namespace)).Items).To(BeEmpty())

		Expect(apply(namespace, manifestOf("python", "def main(): pass"), "--dry-run=server")).
			To(ContainSubstring(`Warning: ReferenceNotFound: Secret "absent" does not exist`))
	})

	It("goes through while the operator is down, which then names the same fault", Serial, func() {
		namespace := NewNamespace("unchecked")
		bundle := func() []byte {
			configuration := &admissionv1.ValidatingWebhookConfiguration{}
			Expect(K8s.Get(Ctx, client.ObjectKey{Name: webhook.ConfigurationName}, configuration)).To(Succeed())
			return configuration.Webhooks[0].ClientConfig.CABundle
		}
		before := bundle()
		StopOperator()

		Expect(apply(namespace, brokenPython)).To(ContainSubstring("created"))

		StartOperator()
		app := App{Namespace: namespace, Name: "hello"}
		Expect(app.WaitReason(v1alpha1.ReasonSyntaxError).Failure.Describe()).To(Equal("main.py:2: expected ':': def main()"))
		Eventually(func() string {
			output, _ := apply(namespace, manifestOf("python", "def"), "--dry-run=server")
			return output
		}).Should(ContainSubstring("denied the request"))
		Expect(bundle()).To(Equal(before), "a restart keeps the certificate")
	})
})
