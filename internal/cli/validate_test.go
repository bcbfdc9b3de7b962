package cli

import (
	"context"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	"k8s.io/cli-runtime/pkg/genericiooptions"
)

const validApp = `apiVersion: functionapp.dev/v1alpha1
kind: FunctionApp
metadata: {name: hello}
spec:
  language: python
  code: {inline: "def main(): return 'hi'"}
`

// validateIn runs the command in a folder of these files, with no cluster to be found.
func validateIn(t *testing.T, files map[string]string, stdin string, args ...string) (code int, output string) {
	g := NewWithT(t)
	t.Chdir(t.TempDir())
	t.Setenv("KUBECONFIG", "absent")
	for name, content := range files {
		g.Expect(os.MkdirAll(filepath.Dir(name), 0o750)).To(Succeed())
		g.Expect(os.WriteFile(name, []byte(content), 0o600)).To(Succeed())
	}
	var out strings.Builder
	streams := genericiooptions.IOStreams{In: strings.NewReader(stdin), Out: &out, ErrOut: &out}
	return Run(t.Context(), append([]string{"kubectl-fnapp", "validate"}, args...), streams), out.String()
}

func TestValidateReadsFilesFoldersAndStandardInput(t *testing.T) {
	files := map[string]string{
		"apps/a.yaml": validApp, "apps/notes.txt": "{", "apps/.git/x.yaml": "{", "other.yaml": "kind: Service",
		"apps/deep/b.YML": strings.NewReplacer("hello", "b", "main()", "main(").Replace(validApp),
	}
	for _, c := range []struct {
		args   string
		code   int
		output string
	}{
		{"-f apps/a.yaml", 0, "1 object checked: 0 errors, 0 warnings\n"},
		{"-f -", 0, "1 object checked: 0 errors, 0 warnings\n"},
		{"-f apps --recursive=false", 0, "1 object checked: 0 errors, 0 warnings\n"},
		{"-f other.yaml ./apps/a.yaml apps", 1,
			"apps/deep/b.YML:6: error: FunctionApp b: SyntaxError: main.py:1: '(' was never closed: def main(: return 'hi'\n" +
				"2 objects checked: 1 error, 0 warnings\n"},
		{"-f other.yaml", 1, "error: the input holds no FunctionApp, FunctionTenant or NamespaceCleanupPolicy\n"},
		{"-f absent.yaml", 1, "error: open absent.yaml: no such file or directory\n"},
		{"", 1, "error: name a file or folder with -f, or -f - for standard input\n"},
	} {
		t.Run(c.args, func(t *testing.T) {
			code, output := validateIn(t, files, validApp, strings.Fields(c.args)...)
			NewWithT(t).Expect(output).To(Equal(c.output))
			NewWithT(t).Expect(code).To(Equal(c.code))
		})
	}
}

func TestValidateRefusesAnOversizeInput(t *testing.T) {
	_, output := validateIn(t, nil, strings.Repeat(" ", maxManifestMiB<<20+1), "-f", "-")
	NewWithT(t).Expect(output).To(ContainSubstring("stdin is larger than 32 MiB"))
}

func TestAnInterruptEndsTheWaitForStandardInput(t *testing.T) {
	terminal, keyboard := io.Pipe()
	defer keyboard.Close()
	ctx, interrupt := context.WithCancel(t.Context())
	var out strings.Builder
	exited := make(chan int, 1)
	go func() {
		exited <- Run(ctx, []string{"kubectl-fnapp", "validate", "-f", "-"}, genericiooptions.IOStreams{In: terminal, Out: &out, ErrOut: &out})
	}()
	g := NewWithT(t)
	g.Expect(io.WriteString(keyboard, "kind: ")).Error().NotTo(HaveOccurred())

	interrupt()

	g.Eventually(exited, time.Minute).Should(Receive(Equal(exitFailure)))
	g.Expect(out.String()).To(HavePrefix("error: interrupted"))
}
