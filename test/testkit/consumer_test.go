package testkit

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	. "github.com/onsi/gomega"
)

// The module requires this one alone, and replaces it with the checkout, so that nothing is compiled twice.
func TestAnotherModuleUsesTheKit(t *testing.T) {
	g, module := NewWithT(t), t.TempDir()
	checkout, err := filepath.Abs("../..")
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(os.CopyFS(module, os.DirFS("testdata/consumer"))).To(Succeed())
	sums, err := os.ReadFile("../../go.sum")
	g.Expect(os.WriteFile(filepath.Join(module, "go.sum"), sums, 0o600), err).To(Succeed())

	var output []byte
	for _, args := range [][]string{
		{"mod", "init", "example.com/shop"},
		{"mod", "edit", "-require=functionapp.dev/operator@v0.0.0", "-replace=functionapp.dev/operator=" + checkout},
		{"test", "-mod=mod", "-vet=off", "-count=1", "-v"},
	} {
		command := exec.CommandContext(t.Context(), "go", args...)
		command.Dir, command.Env = module, append(os.Environ(), "GOWORK=off")
		output, err = command.CombinedOutput()
		g.Expect(err).NotTo(HaveOccurred(), "go %v\n%s", args, output)
	}
	g.Expect(string(output)).To(ContainSubstring("--- PASS: TestBadReleasesReachNoCaller"))
}

func TestTheManualShowsThatModulesSuite(t *testing.T) {
	suite, err := os.ReadFile("testdata/consumer/shop_test.go")
	NewWithT(t).Expect(err).NotTo(HaveOccurred())
	NewWithT(t).Expect(os.ReadFile("../../docs/testing.md")).To(ContainSubstring(string(suite)))
}
