package build_test

import (
	"testing"

	. "github.com/onsi/gomega"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/internal/app/build"
	"functionapp.dev/operator/internal/language/catalogue"
)

func FuzzAnyLogIsExplainedAtAPlaceOfTheUsers(f *testing.F) {
	names := catalogue.Names()
	f.Fuzz(func(t *testing.T, which uint8, manifest, log string) {
		language, _ := catalogue.Find(names[int(which)%len(names)])
		code := files{language.InlineFile: ""}
		if language.Build != nil {
			code[language.Build.Manifests[0]] = manifest
		}
		g, job := NewWithT(t), jobOf(specOf(language.Name, code, &v1alpha1.Build{Command: "make"}))

		failure := job.Explain(log + "\n" + build.FailureLine)

		g.Expect(failure.Describe()).NotTo(Or(BeEmpty(), ContainSubstring("\x1b")))
		if failure.File != "" {
			g.Expect(code).To(HaveKey(failure.File))
		}
	})
}
